// The progress bar: one line of standard error, redrawn in place without escape codes.
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"

enum { LEAST_BAR = 5, MOST_BAR = 20, USUAL_COLUMNS = 80, LONGEST_LINE = 160 };

static const double FIRST_DELAY = 0.4, REDRAW_DELAY = 0.1;
static const double RATE_WINDOW = 5; // The rate is that of the last one to two of these.

typedef cli_label label;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

cli_bar cli_bar_new(void) {
  return (cli_bar){.is_on = isatty(STDERR_FILENO), .due = now() + FIRST_DELAY};
}

static label rate_label(double rate) {
  static const char *const units[] = {"", "k", "M", "G", "T", "P", "E"};
  size_t unit = 0;
  for (; rate >= 999.5 && unit + 1 < sizeof units / sizeof units[0]; unit++)
    rate /= 1000;
  label out;
  snprintf(out.text, sizeof out.text, "  %.3g %s/s", rate, units[unit]);
  return out;
}

cli_label cli_duration(double seconds) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"years", 31557600}, {"days", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}};
  size_t unit = 0;
  while (units[unit].seconds > 1 && seconds < 2 * units[unit].seconds)
    unit++;
  double count = seconds < 1 ? 1 : seconds / units[unit].seconds;
  label out;
  snprintf(out.text, sizeof out.text, count < 1e6 ? "%.0f %s" : "%.1e %s", count, units[unit].name);
  return out;
}

static label time_left_label(double seconds) {
  label out;
  snprintf(out.text, sizeof out.text, "  %.20s left", cli_duration(seconds).text);
  return out;
}

// Shrinks in steps to fit `space`, so that it seldom changes size.
static label bar_label(double fraction, int space) {
  label out = {"  ["};
  int width = MOST_BAR;
  while (width && width + (int)strlen("  []") > space)
    width -= LEAST_BAR;
  char *at = out.text + strlen(out.text);
  for (int i = 1; i <= width; i++)
    *at++ = i <= fraction * width ? '#' : '-';
  *at = ']';
  return width ? out : (label){""};
}

// One short of the terminal's width, where a line would wrap.
static int room(void) {
  struct winsize size = {0};
  bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col;
  int columns = is_known ? size.ws_col : USUAL_COLUMNS;
  return columns < LONGEST_LINE ? columns - 1 : LONGEST_LINE - 1;
}

static bool in_background(void) {
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

static void draw(cli_bar *bar, const ur_progress *progress, double rate) {
  bool has_total = progress->total > 0;
  double left = progress->done < progress->total ? progress->total - progress->done : 0;
  double fraction = has_total ? 1 - left / progress->total : 0;
  label none = {""}, percent = {""};
  if (has_total)
    snprintf(percent.text, sizeof percent.text, " %3d%%", (int)(fraction * 100));
  char figures[LONGEST_LINE], line[2 * LONGEST_LINE];
  int length =
      snprintf(figures, sizeof figures, "%s%s  %llu found%s", percent.text,
               (rate > 0 ? rate_label(rate) : none).text, (unsigned long long)progress->found,
               (rate > 0 && has_total ? time_left_label(left / rate) : none).text);
  int most = room();
  label picture = has_total ? bar_label(fraction, most - length - (int)strlen(bar->task)) : none;
  length = snprintf(line, sizeof line, "%s%s%s", bar->task, picture.text, figures);
  length = length > bar->drawn ? length : bar->drawn;
  bar->drawn = length < most ? length : most;
  fprintf(stderr, "\r%-*.*s", bar->drawn, bar->drawn, line);
}

// Measures from the first report of a task, since a journal may have done much of it already.
static void sample(cli_bar *bar, const ur_progress *progress, cli_sample latest) {
  if (strncmp(bar->task, progress->task, sizeof bar->task - 1) != 0 ||
      latest.done < bar->newer.done || bar->older.done == 0) {
    snprintf(bar->task, sizeof bar->task, "%s", progress->task);
    bar->older = bar->newer = latest;
  }
  if (latest.at - bar->newer.at > RATE_WINDOW) {
    bar->older = bar->newer;
    bar->newer = latest;
  }
}

void cli_bar_update(cli_bar *bar, const ur_progress *progress) {
  if (!bar->is_on)
    return;
  cli_sample latest = {now(), progress->done};
  // Uncounted work within a counted task, such as one long evaluation, is part of that task.
  if (progress->total > 0)
    bar->counted_at = latest.at;
  else if (latest.at - bar->counted_at < RATE_WINDOW)
    return;
  sample(bar, progress, latest);
  if (latest.at < bar->due)
    return;
  bar->due = latest.at + REDRAW_DELAY;
  double seconds = latest.at - bar->older.at;
  if (!in_background())
    draw(bar, progress, seconds >= REDRAW_DELAY ? (latest.done - bar->older.done) / seconds : 0);
}

void cli_bar_clear(cli_bar *bar) {
  if (bar->drawn == 0)
    return;
  int length = bar->drawn + (int)strlen("^C"), most = room();
  fprintf(stderr, "\r%*s\r", length < most ? length : most, "");
  bar->drawn = 0;
}
