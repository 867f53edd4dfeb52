// `unroll crack --live`.
#ifndef UR_CLI_LIVE_H
#define UR_CLI_LIVE_H

#include "cli.h"

// prompt.c

typedef struct cli_editor cli_editor;

// Lines from standard input. A terminal gets a prompt, and editing if libedit is installed.
typedef struct {
  bool is_terminal, flushed_on_interrupt;
  cli_editor *editor; // NULL for none.
  char label[32];
  char *line;
  size_t room, lines_read;
} cli_prompt;

// `prompt` must stay where it is until it is closed.
void cli_prompt_open(cli_prompt *prompt);
void cli_prompt_close(cli_prompt *prompt);

// Asks for entry `number`. The line has no line end, and lasts until the next call. NULL at the end
// of the input, or on Ctrl-C.
char *cli_prompt_read(cli_prompt *prompt, size_t number);

// live_view.c

// `line` is where in standard input a rejected line stood, or 0 to name no place.
void cli_live_print_error(const ur_node *record, size_t line);
void cli_live_print_record(const ur_node *record);
void cli_live_print_entries(const ur_node *texts);
void cli_live_print_help(void);

// live_save.c

// Writes a line for each text, whole or not at all. Gives 0 or an errno.
int cli_live_save(const char *path, bool overwrites, const ur_node *texts);

// live.c

typedef struct {
  cli_prompt prompt;
  cli_bar *bar;
  bool json;
  int json_output; // The real standard output, while it is kept for JSON; else -1.
  size_t entries;
  bool has_candidates, is_unsaved, is_leaving;
  const char *saving;               // The file for the list that was asked for, or NULL.
  bool overwrites, has_failed_save; // The second is about the last `save`.
  char *saved;                      // The file last saved, or NULL.
} cli_live;

// Gives the query its lines. `live` must stay where it is until cli_live_end.
void cli_live_begin(cli_live *live, ur_query *query, cli_bar *bar, bool json);

// True if the answer has something that the records did not show.
bool cli_live_end(cli_live *live);

#endif
