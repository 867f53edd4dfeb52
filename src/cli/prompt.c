// Reads lines. libedit is slow to load, so only a terminal opens it.
#include <dlfcn.h>
#include <histedit.h>
#include <locale.h>
#include <termios.h>
#include <unistd.h>

#include "live.h"

enum { HISTORY_LINES = 100000 };

#define EDIT_FUNCTIONS(X)                                                                          \
  X(el_init) X(el_end) X(el_set) X(el_gets) X(history_init) X(history_end) X(history)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the second use declares a name.
#define AS_POINTER(name) __typeof__(&(name)) name;
#define AS_LOOK_UP(name) &&(*(void **)&editor->name = dlsym(library, #name))

struct cli_editor {
  EDIT_FUNCTIONS(AS_POINTER)
  EditLine *line;
  History *past;
};

// libedit gives its prompt's callback nothing but a handle that needs libedit to read.
static char *shown_label;

static char *label_of(EditLine *line) {
  (void)line;
  return shown_label;
}

static bool load(cli_editor *editor) {
  void *library = dlopen("libedit.so.2", RTLD_LAZY | RTLD_LOCAL); // Debian's name for it.
  if (!library)
    library = dlopen("libedit.so.0", RTLD_LAZY | RTLD_LOCAL);
  return library EDIT_FUNCTIONS(AS_LOOK_UP);
}

static bool start(cli_editor *editor) {
  setlocale(LC_CTYPE, "");
  editor->past = editor->history_init();
  editor->line = editor->past ? editor->el_init("unroll", stdin, stderr, stderr) : NULL;
  if (!editor->line)
    return false;
  editor->history(editor->past, &(HistEvent){0}, H_SETSIZE, HISTORY_LINES);
  editor->el_set(editor->line, EL_HIST, editor->history, editor->past);
  editor->el_set(editor->line, EL_EDITOR, "emacs");
  editor->el_set(editor->line, EL_PROMPT, label_of);
  editor->el_set(editor->line, EL_SIGNAL, 1);
  return true;
}

static void close_editor(cli_prompt *prompt) {
  cli_editor *editor = prompt->editor;
  if (editor && editor->line)
    editor->el_end(editor->line);
  if (editor && editor->past)
    editor->history_end(editor->past);
  free(editor);
  prompt->editor = NULL;
}

// Sets whether Ctrl-C makes the terminal drop what was typed ahead, and gives the old setting.
static bool flush_on_interrupt(bool flushes) {
  struct termios mode;
  if (tcgetattr(STDIN_FILENO, &mode) != 0)
    return false;
  bool flushed = !(mode.c_lflag & NOFLSH);
  mode.c_lflag = flushes ? mode.c_lflag & ~(tcflag_t)NOFLSH : mode.c_lflag | NOFLSH;
  tcsetattr(STDIN_FILENO, TCSANOW, &mode);
  return flushed;
}

void cli_prompt_open(cli_prompt *prompt) {
  *prompt = (cli_prompt){.is_terminal = isatty(STDIN_FILENO)};
  prompt->flushed_on_interrupt = prompt->is_terminal && flush_on_interrupt(false);
  if (!prompt->is_terminal || !isatty(STDERR_FILENO))
    return;
  shown_label = prompt->label;
  prompt->editor = calloc(1, sizeof *prompt->editor);
  if (prompt->editor && !(load(prompt->editor) && start(prompt->editor)))
    close_editor(prompt);
}

void cli_prompt_close(cli_prompt *prompt) {
  close_editor(prompt);
  if (prompt->flushed_on_interrupt)
    flush_on_interrupt(true);
  free(prompt->line);
}

static bool read_edited(cli_prompt *prompt) {
  cli_editor *editor = prompt->editor;
  int length = 0;
  const char *text = editor->el_gets(editor->line, &length);
  flush_on_interrupt(false); // libedit puts its own modes back.
  free(prompt->line);
  prompt->line = text && length > 0 ? strndup(text, strcspn(text, "\n")) : NULL;
  if (prompt->line && *prompt->line)
    editor->history(editor->past, &(HistEvent){0}, H_ENTER, prompt->line);
  return prompt->line != NULL;
}

static bool read_plain(cli_prompt *prompt) {
  if (prompt->is_terminal)
    fputs(prompt->label, stderr);
  clearerr(stdin);
  ssize_t length = getline(&prompt->line, &prompt->room, stdin);
  if (length < 0 || ferror(stdin))
    return false;
  // A NUL would silently cut the line short; the library refuses what stands for it.
  for (ssize_t i = 0; i < length; i++)
    if (!prompt->line[i])
      prompt->line[i] = '\x01';
  while (length && strchr("\r\n", prompt->line[length - 1]))
    prompt->line[--length] = '\0';
  return true;
}

char *cli_prompt_read(cli_prompt *prompt, size_t number) {
  snprintf(prompt->label, sizeof prompt->label, "%zu> ", number);
  prompt->lines_read++;
  if (prompt->editor ? read_edited(prompt) : read_plain(prompt))
    return prompt->line;
  if (prompt->is_terminal)
    fputc('\n', stderr);
  return NULL;
}
