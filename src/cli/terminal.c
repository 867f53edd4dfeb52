// What standard output can show.
#include <limits.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli.h"

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

static bool is_utf8(void) {
  const char *locale = *variable("LC_ALL")     ? variable("LC_ALL")
                       : *variable("LC_CTYPE") ? variable("LC_CTYPE")
                                               : variable("LANG");
  return strcasestr(locale, "UTF-8") || strcasestr(locale, "utf8");
}

cli_terminal cli_terminal_of_output(void) {
  struct winsize size = {0};
  bool is_known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
  bool has_colour =
      isatty(STDOUT_FILENO) && !*variable("NO_COLOR") && strcmp(variable("TERM"), "dumb") != 0;
  const char *depth = variable("COLORTERM");
  return (cli_terminal){
      .columns = is_known && size.ws_col ? size.ws_col : INT_MAX,
      .lines = is_known && size.ws_row ? size.ws_row : INT_MAX,
      .has_colour = has_colour,
      .has_true_colour = strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0,
      .has_blocks = has_colour && is_utf8(),
  };
}

cli_strip cli_strip_of(double share, int room, bool has_blocks) {
  static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  int steps = has_blocks ? 8 : 1;
  cli_strip strip = {0};
  char *end = strip.text;
  for (int left = (int)(share * room * steps + 0.5); left > 0; left -= steps, strip.width++)
    end = stpcpy(end, has_blocks ? eighths[left < steps ? left : steps] : "#");
  return strip;
}

void cli_print_paragraph(const char *text) {
  enum { LONGEST_LINE = 80 };
  int room = cli_terminal_of_output().columns, column = 0;
  room = room < LONGEST_LINE ? room : LONGEST_LINE;
  while (*text) {
    int length = (int)strcspn(text, " ");
    if (column) {
      bool fits = column + 1 + length <= room;
      putchar(fits ? ' ' : '\n');
      column = fits ? column + 1 : 0;
    }
    column += printf("%.*s", length, text);
    text += length + (text[length] == ' ');
  }
  putchar('\n');
}
