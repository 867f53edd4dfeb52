// Errors and warnings, on standard error.
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

static const char *style(const char *code) {
  const char *no_colour = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  if ((no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0))
    return "";
  return isatty(STDERR_FILENO) ? code : "";
}

static void print_excerpt(const ur_diagnostic *diagnostic) {
  fprintf(stderr, "  %s\n  %*s%s^", diagnostic->excerpt, (int)diagnostic->caret, "", style(GREEN));
  for (uint32_t i = 1; i < diagnostic->width; i++)
    fputc('~', stderr);
  fprintf(stderr, "%s\n", style(PLAIN));
}

static void print(const ur_diagnostic *diagnostic, const char *severity, const char *colour) {
  fflush(stdout); // Keeps the order when both streams go to one place.
  fputs(style(BOLD), stderr);
  if (*diagnostic->file)
    fprintf(stderr, "%s:%u:%u", diagnostic->file, diagnostic->line, diagnostic->column);
  else
    fputs("unroll", stderr);
  fprintf(stderr, ": %s%s:%s %s\n", style(colour), severity, style(PLAIN), diagnostic->message);
  if (*diagnostic->excerpt)
    print_excerpt(diagnostic);
  if (*diagnostic->hint)
    fprintf(stderr, "  %shint:%s %s\n", style(CYAN), style(PLAIN), diagnostic->hint);
}

void cli_print_error(const ur_diagnostic *error) { print(error, "error", RED); }

void cli_print_warning(const ur_diagnostic *warning) { print(warning, "warning", MAGENTA); }
