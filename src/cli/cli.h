// The command line's parts. They see only the public API.
#ifndef UR_CLI_CLI_H
#define UR_CLI_CLI_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unroll/unroll.h"

// Prints one command's answer as text. `index` counts the results from 0.
typedef struct {
  const char *command;
  // Takes each result as it comes, with the answer so far. NULL to wait for the whole answer.
  void (*result)(const ur_node *item, const ur_node *answer, size_t index);
  void (*answer)(const ur_node *answer); // Called after a failure too; may be NULL.
} cli_view;

extern const cli_view cli_run, cli_jump, cli_crack, cli_find, cli_odds, cli_check, cli_map,
    cli_patch, cli_cards, cli_deck, cli_combat, cli_merge, cli_devices, cli_list, cli_show,
    cli_help;

static inline const char *cli_text(const ur_node *object, const char *key) {
  return ur_node_text(ur_node_get(object, key));
}

static inline bool cli_holds(const ur_node *object, const char *key) {
  return strcmp(cli_text(object, key), "true") == 0;
}

static inline double cli_number(const ur_node *object, const char *key) {
  return strtod(cli_text(object, key), NULL);
}

// arguments.c

typedef struct {
  bool json, help, live;
  const char *json_flag; // One that was given and applies only with --json, or NULL.
  int input_error;       // The errno from reading standard input, or 0.
} cli_request;

// Sets the query's options from the words after the command, which `command` describes, as the
// command "help" does. The words end at NULL. The library judges them.
cli_request cli_read_arguments(ur_query *query, const ur_node *command, char **words);

// values.c

// Arrays as [1,2], structs as {x=1,y=2}.
void cli_print_value(const ur_node *value);

// The characters that it prints.
size_t cli_value_width(const ur_node *value);

// As --state takes it: "a=1,b=2".
void cli_print_state(const ur_node *state);

// terminal.c

typedef struct {
  int columns, lines; // INT_MAX for a pipe.
  bool has_colour, has_true_colour, has_blocks;
} cli_terminal;

cli_terminal cli_terminal_of_output(void);

// Prints words from the start of a line, in lines that are short enough to read.
void cli_print_paragraph(const char *text);

enum { CLI_MOST_STRIP = 24 };

typedef struct {
  char text[3 * CLI_MOST_STRIP + 1];
  int width; // In characters.
} cli_strip;

// A chart's bar, which fills `share` of `room` characters, at most CLI_MOST_STRIP.
cli_strip cli_strip_of(double share, int room, bool has_blocks);

// crack.c

void cli_print_solution(const ur_node *solution, bool on_one_line);
void cli_print_prediction(const ur_node *values);

// merge.c

// If the answer is a shard's, says so in a paragraph and gives true.
bool cli_print_shard(const ur_node *answer);

// explain.c

void cli_print_explanation(const ur_node *answer);

// progress.c

typedef struct {
  double at, done;
} cli_sample;

typedef struct {
  bool is_on;
  int drawn;  // Characters now on the screen.
  double due; // When to draw next.
  char task[48];
  double counted_at;       // When the work last had a total.
  cli_sample older, newer; // The rate is measured from the older.
} cli_bar;

typedef struct {
  char text[32];
} cli_label;

// "3 s", "12 min".
cli_label cli_duration(double seconds);

// A bar that is on if standard error is a terminal.
cli_bar cli_bar_new(void);
void cli_bar_update(cli_bar *bar, const ur_progress *progress);

// Call it before printing anything else. The next updates bring the bar back.
void cli_bar_clear(cli_bar *bar);

// diagnostics.c

void cli_print_error(const ur_diagnostic *error);
void cli_print_warning(const ur_diagnostic *warning);

// The same form for a result of `check`, on standard output.
void cli_print_finding(const ur_diagnostic *finding, const char *label, bool is_certain);

// json.c

// Writes an answer while it grows. Zero-initialise.
typedef struct {
  size_t members, items; // Written so far.
} cli_json;

void cli_json_result(cli_json *json, const ur_node *answer, const ur_node *item);
void cli_json_finish(cli_json *json, const ur_node *answer);

// Writes a finished tree, as a document of its own.
void cli_json_document(const ur_node *root);

// The document for a failure that has no answer. Neither text may need escapes.
void cli_json_failure(const char *kind, const char *message);

// serve.c

// Runs the workbench until a signal comes. `settings` is the library's answer to "serve".
ur_status cli_serve(const ur_node *settings, bool json);

// If the program's first argument makes it one of the workbench's jobs, runs that to its end.
bool cli_serve_job(int *code, const char *argument);

// interrupt.c

enum { CLI_EXIT_INTERRUPTED = 130 };

void cli_catch_interrupts(void);
bool cli_interrupted(void);

// From now on Ctrl-C never ends the process, and cuts a wait for input short.
void cli_survive_interrupts(void);
void cli_forget_interrupt(void);

#endif
