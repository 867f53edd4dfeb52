// Errors, warnings and findings, with their place in the source.
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

static const char *style(FILE *to, const char *code) {
  const char *no_colour = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  if ((no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0))
    return "";
  return isatty(to == stdout ? STDOUT_FILENO : STDERR_FILENO) ? code : "";
}

static void print_excerpt(FILE *to, const ur_diagnostic *diagnostic) {
  fprintf(to, "  %s\n  %*s%s^", diagnostic->excerpt, (int)diagnostic->caret, "", style(to, GREEN));
  for (uint32_t i = 1; i < diagnostic->width; i++)
    fputc('~', to);
  fprintf(to, "%s\n", style(to, PLAIN));
}

static void print(FILE *to, const ur_diagnostic *diagnostic, const char *severity,
                  const char *colour) {
  fflush(stdout); // Keeps the order when both streams go to one place.
  fputs(style(to, BOLD), to);
  if (*diagnostic->file)
    fprintf(to, "%s:%u:%u", diagnostic->file, diagnostic->line, diagnostic->column);
  else
    fputs("unroll", to);
  fprintf(to, ": %s%s:%s %s\n", style(to, colour), severity, style(to, PLAIN), diagnostic->message);
  if (*diagnostic->excerpt)
    print_excerpt(to, diagnostic);
  if (*diagnostic->hint)
    fprintf(to, "  %shint:%s %s\n", style(to, CYAN), style(to, PLAIN), diagnostic->hint);
}

void cli_print_error(const ur_diagnostic *error) { print(stderr, error, "error", RED); }

void cli_print_warning(const ur_diagnostic *warning) { print(stderr, warning, "warning", MAGENTA); }

void cli_print_finding(const ur_diagnostic *finding, const char *label, bool is_certain) {
  print(stdout, finding, label, is_certain ? RED : MAGENTA);
}
