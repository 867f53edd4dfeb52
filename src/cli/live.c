// The session of `crack --live`: passes lines to the library, but for help, save and quit.
#include <errno.h>
#include <unistd.h>

#include "live.h"

static void complain(const char *message, const char *hint) {
  cli_print_error(&(ur_diagnostic){.message = message, .hint = hint, .file = "", .excerpt = ""});
}

static void save(cli_live *live, const ur_node *texts) {
  const char *path = live->saving;
  live->saving = NULL;
  bool is_ours = live->saved && strcmp(live->saved, path) == 0;
  int error = cli_live_save(path, live->overwrites || is_ours, texts);
  live->has_failed_save = error != 0;
  if (error) {
    const char *hint = error == EEXIST ? "`save! FILE` overwrites it" : "";
    char message[1024];
    snprintf(message, sizeof message, "cannot write '%s': %s", path, strerror(error));
    complain(message, hint);
    return;
  }
  printf("Saved %zu %s to %s\n", live->entries, live->entries == 1 ? "entry" : "entries", path);
  free(live->saved);
  live->saved = strdup(path);
  live->is_unsaved = false;
}

static void show(cli_live *live, const ur_node *record) {
  const ur_node *texts = ur_node_get(record, "texts");
  if (texts) {
    (live->saving ? save(live, texts) : cli_live_print_entries(texts));
  } else if (!ur_node_get(record, "status")) {
    cli_live_print_error(record, live->prompt.is_terminal ? 0 : live->prompt.lines_read);
  } else {
    live->entries = (size_t)cli_number(record, "entries");
    live->has_candidates = ur_node_get(record, "count") != NULL;
    live->is_unsaved |= live->prompt.lines_read > 0;
    if (!live->json || live->prompt.is_terminal)
      cli_live_print_record(record);
  }
}

// What follows `word` at the start of the line, or NULL if the line starts otherwise.
static const char *after_word(const char *line, const char *word) {
  size_t length = strlen(word);
  line += strspn(line, " \t");
  if (strncasecmp(line, word, length) != 0 || !strchr(" \t", line[length]))
    return NULL;
  return line + length + strspn(line + length, " \t");
}

static bool is_word(const char *line, const char *word) {
  const char *rest = after_word(line, word);
  return rest && !*rest;
}

// Entries that are in no file are left on the screen.
static const char *leave(cli_live *live) {
  live->is_leaving = true;
  if (!live->prompt.is_terminal || !live->is_unsaved || !live->entries)
    return "quit";
  puts("The entries, which are not saved:");
  return "list";
}

// The line to give the library, or NULL if there is nothing for it to do.
static const char *translate(cli_live *live, char *line) {
  for (size_t end = strlen(line); end && strchr(" \t", line[end - 1]);)
    line[--end] = '\0';
  if (is_word(line, "quit") || is_word(line, "exit"))
    return leave(live);
  if (is_word(line, "help")) {
    cli_live_print_help();
    return NULL;
  }
  live->overwrites = after_word(line, "save!") != NULL;
  const char *path = after_word(line, live->overwrites ? "save!" : "save");
  if (!path)
    return line;
  if (!*path) {
    complain("save needs a file's name", "");
    return NULL;
  }
  live->saving = path;
  return "list";
}

static const char *next_line(void *context, const ur_node *record) {
  cli_live *live = context;
  cli_bar_clear(live->bar);
  if (live->prompt.is_terminal && live->prompt.lines_read == 0)
    puts("Type what you see, one entry at a time. `help` lists the commands.");
  if (live->prompt.is_terminal && cli_interrupted())
    putchar('\n'); // The terminal has echoed ^C.
  if (record)
    show(live, record);
  const char *line = live->is_leaving ? "quit" : NULL;
  while (!line) {
    if (fflush(stdout) != 0)
      return "quit";
    cli_forget_interrupt();
    char *typed = cli_prompt_read(&live->prompt, live->entries + 1);
    if (typed)
      line = translate(live, typed);
    else if (live->prompt.is_terminal && cli_interrupted())
      puts("`quit` or Ctrl-D leaves.");
    else
      return live->prompt.is_terminal || cli_interrupted() ? leave(live) : NULL;
  }
  *live->bar = cli_bar_new();
  return line;
}

void cli_live_begin(cli_live *live, ur_query *query, cli_bar *bar, bool json) {
  *live = (cli_live){.bar = bar, .json = json, .json_output = json ? dup(STDOUT_FILENO) : -1};
  if (live->json_output >= 0)
    dup2(STDERR_FILENO, STDOUT_FILENO);
  cli_prompt_open(&live->prompt);
  cli_survive_interrupts();
  ur_query_on_line(query, next_line, live);
}

bool cli_live_end(cli_live *live) {
  cli_prompt_close(&live->prompt);
  free(live->saved);
  if (live->json_output >= 0) {
    fflush(stdout);
    dup2(live->json_output, STDOUT_FILENO);
    close(live->json_output);
  }
  return !live->has_candidates && !live->is_leaving;
}
