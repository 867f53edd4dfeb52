// unroll's command line: reads the arguments, asks the library, prints the answer.
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "front.h"
#include "live.h"

enum { EXIT_ANSWERED, EXIT_NO, EXIT_BAD_INPUT, EXIT_GAVE_UP };

static const cli_view *const views[] = {&cli_run,     &cli_jump,  &cli_crack, &cli_find,
                                        &cli_odds,    &cli_merge, &cli_check, &cli_map,
                                        &cli_patch,   &cli_cards, &cli_deck,  &cli_combat,
                                        &cli_devices, &cli_list,  &cli_show,  &cli_help};

typedef struct {
  const ur_query *query;
  const cli_view *view; // NULL for JSON.
  cli_json json;
  cli_bar bar;
  size_t results;
  bool has_lost_file; // A script's `save` failed, with nobody there to try again.
} printer;

static int exit_code(ur_status status) {
  switch (status) {
  case UR_OK: return EXIT_ANSWERED;
  case UR_NO: return EXIT_NO;
  case UR_ERR_BUDGET:
  case UR_ERR_LIMIT: return EXIT_GAVE_UP;
  case UR_ERR_CANCELLED: return CLI_EXIT_INTERRUPTED;
  default: return EXIT_BAD_INPUT;
  }
}

// Reports a failure of the front end's own.
static int fail(bool json, const char *what, int error) {
  char message[256];
  snprintf(message, sizeof message, "%s: %s", what, strerror(error));
  if (json)
    cli_json_failure(error == ENOMEM ? "memory" : "system", message);
  cli_print_error(&(ur_diagnostic){.message = message, .hint = "", .file = "", .excerpt = ""});
  return EXIT_BAD_INPUT;
}

static int fail_without_json(const char *flag) {
  char message[256];
  snprintf(message, sizeof message, "--%s applies only with --json", flag);
  cli_print_error(&(ur_diagnostic){.message = message, .hint = "", .file = "", .excerpt = ""});
  return EXIT_BAD_INPUT;
}

static const cli_view *find_view(const char *command) {
  for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
    if (strcmp(views[i]->command, command) == 0)
      return views[i];
  return &cli_help; // It prints nothing for the error that follows.
}

static void print_warning(void *context, const ur_diagnostic *warning) {
  printer *out = context;
  cli_bar_clear(&out->bar);
  cli_print_warning(warning);
}

// Results reach a pipe while the work goes on, without a write for each.
static bool proceed(void *context, const ur_progress *progress) {
  printer *out = context;
  fflush(stdout);
  cli_bar_update(&out->bar, progress);
  return !cli_interrupted() && !ferror(stdout);
}

static bool print_result(void *context, const ur_node *item) {
  printer *out = context;
  cli_bar_clear(&out->bar);
  // JSON leaves its line open, and the bar would overwrite it.
  if (!out->view && out->results == 0 && isatty(STDOUT_FILENO))
    out->bar.is_on = false;
  if (out->view)
    out->view->result(item, ur_query_answer(out->query), out->results);
  else
    cli_json_result(&out->json, ur_query_answer(out->query), item);
  out->results++;
  return !cli_interrupted() && !ferror(stdout);
}

// `*is_new` tells whether the answer holds more than the session has shown.
static ur_status ask_live(bool *is_new, ur_query *query, const char *command, printer *out) {
  cli_live live;
  cli_live_begin(&live, query, &out->bar, !out->view);
  ur_status status = ur_query_ask(query, command);
  *is_new = cli_live_end(&live);
  out->has_lost_file = live.has_failed_save && !live.prompt.is_terminal;
  return status;
}

static int ask(ur_query *query, const char *command, bool json, bool live) {
  printer out = {.query = query, .view = json ? NULL : find_view(command), .bar = cli_bar_new()};
  if (out.view == &cli_odds)
    ur_query_set(query, "table", NULL);
  if (out.view == &cli_map)
    ur_query_set(query, "drawing", NULL);
  ur_query_on_warning(query, print_warning, &out);
  ur_query_on_progress(query, proceed, &out);
  if (!live && (!out.view || out.view->result))
    ur_query_on_result(query, print_result, &out);
  bool is_new = true;
  ur_status status = live ? ask_live(&is_new, query, command, &out) : ur_query_ask(query, command);
  cli_bar_clear(&out.bar);
  const ur_node *answer = ur_query_answer(query);
  if (!answer)
    return fail(json && !out.json.members, "cannot answer", ENOMEM);
  if (status == UR_OK && strcmp(command, "serve") == 0)
    return exit_code(cli_serve(answer, json));
  if (!out.view)
    cli_json_finish(&out.json, answer);
  else if (out.view->answer && is_new)
    out.view->answer(answer);
  if (ur_query_error(query) && !ferror(stdout))
    cli_print_error(ur_query_error(query));
  return out.has_lost_file ? EXIT_BAD_INPUT : exit_code(status);
}

// `help` is a spare query, which finds out what options the command takes.
static int run(ur_query *query, ur_query *help, const char *command, char **words) {
  ur_query_set(help, "command", command);
  if (ur_query_ask(help, "help") == UR_ERR_MEMORY)
    return fail(false, "cannot start", ENOMEM);
  const ur_node *described = ur_node_at(ur_node_get(ur_query_answer(help), "commands"), 0);
  cli_request request = cli_read_arguments(query, described, words);
  if (request.help && described)
    return ask(help, "help", request.json, false);
  if (request.json_flag && !request.json)
    return fail_without_json(request.json_flag);
  if (request.input_error)
    return fail(request.json, "cannot read standard input", request.input_error);
  cli_catch_interrupts();
  return ask(query, command, request.json, request.live);
}

static int dispatch(char **words, ur_cluster *cluster) {
  const char *command = *words ? *words++ : "help";
  int code = 0;
  if (cli_serve_job(&code, command))
    return code;
  if (strcmp(command, "--version") == 0) {
    printf("unroll %s\n", ur_version());
    return EXIT_ANSWERED;
  }
  if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0)
    command = "help";
  ur_query *query = ur_query_new();
  ur_query *help = ur_query_new();
  if (query)
    ur_query_set_cluster(query, cluster);
  code = query && help ? run(query, help, command, words) : fail(false, "cannot start", ENOMEM);
  ur_query_free(query);
  ur_query_free(help);
  return code;
}

// The stream remembers that a write failed, but not why, and errno has moved on. So try again.
static int output_error(void) { return write(STDOUT_FILENO, "\n", 1) < 0 ? errno : EIO; }

int cli_main(char **words, ur_cluster *cluster) {
  signal(SIGXFSZ, SIG_IGN); // A file size limit is then a write error, like a full disk.
  int code = dispatch(words, cluster);
  if (fflush(stdout) != 0 || ferror(stdout))
    return fail(false, "cannot write to standard output", output_error());
  return code;
}
