// A job, from inside its process: asks the library, and prints the reply a line at a time.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets.h"
#include "base64.h"
#include "confine.h"
#include "documents.h"
#include "request.h"

#define PROGRESS_SECONDS 0.1
enum { FLUSH_MICROSECONDS = 50000 };

typedef struct {
  serve_request request;
  ur_query *query;
  char sample_cards[PATH_MAX]; // Their path, or empty.
  double progress_due;
  size_t lines_given;
} job;

static bool write_out(void *unused, const char *bytes, size_t length) {
  (void)unused;
  return fwrite(bytes, 1, length, stdout) == length;
}

static void send_node(const char *key, const ur_node *node) {
  printf("{\"%s\":", key);
  ur_node_write_json(node, write_out, NULL);
  puts("}");
}

// Takes over `value`.
static void print_json(json_t *value) {
  (void)json_dumpf(value ? value : json_null(), stdout, JSON_COMPACT | JSON_ENCODE_ANY);
  json_decref(value);
}

static void send_json(const char *key, json_t *value) {
  printf("{\"%s\":", key);
  print_json(value);
  puts("}");
  fflush(stdout);
}

static bool may_go_on(void) { return !serve_job_is_cancelled() && !ferror(stdout); }

static void send_warning(void *unused, const ur_diagnostic *warning) {
  (void)unused;
  send_json("warning", serve_diagnostic_json(warning));
}

static double finite_or_zero(double number) { return isfinite(number) ? number : 0; }

static bool send_progress(void *context, const ur_progress *progress) {
  job *j = context;
  if (serve_now() >= j->progress_due) {
    j->progress_due = serve_now() + PROGRESS_SECONDS;
    send_json("progress",
              json_pack("{s:s? s:f s:f s:f}", "task", progress->task, "done",
                        finite_or_zero(progress->done), "total", finite_or_zero(progress->total),
                        "found", (double)progress->found));
  }
  return may_go_on();
}

static bool send_result(void *unused, const ur_node *item) {
  (void)unused;
  send_node("result", item);
  return may_go_on();
}

// A result must not wait in the buffer for the next one, which may be minutes away.
static void *keep_flushing(void *unused) {
  while (fflush(stdout) == 0)
    (void)usleep(FLUSH_MICROSECONDS);
  return unused;
}

static void stream_results(job *j) {
  pthread_t flusher;
  if (pthread_create(&flusher, NULL, keep_flushing, NULL) == 0)
    (void)pthread_detach(flusher);
  else
    setlinebuf(stdout);
  ur_query_on_result(j->query, send_result, NULL);
}

static const char *next_line(void *context, const ur_node *record) {
  job *j = context;
  if (record) {
    send_node("record", record);
    fflush(stdout);
  }
  if (!may_go_on())
    return "quit";
  return json_string_value(json_array_get(j->request.lines, j->lines_given++));
}

// The output's name can lead only into the job's own folder, which starts empty.
static bool allows_file(void *context, const char *path) {
  const job *j = context;
  return (j->request.output && strcmp(path, j->request.output) == 0) ||
         (*j->sample_cards && strcmp(path, j->sample_cards) == 0);
}

static bool add_file(ur_query *query, const char *name, const json_t *content) {
  if (json_is_string(content)) {
    ur_query_add_file(query, name, json_string_value(content), json_string_length(content));
    return true;
  }
  const json_t *coded = json_object_get(content, "base64");
  char *bytes = malloc(json_string_length(coded) + 1);
  if (!bytes)
    return false;
  size_t length = serve_base64_decode(bytes, json_string_value(coded), json_string_length(coded));
  ur_query_add_file(query, name, bytes, length);
  free(bytes);
  return true;
}

static bool add_inputs(job *j) {
  json_t *files = j->request.files;
  for (size_t i = 0; i < json_array_size(j->request.options); i++) {
    const json_t *pair = json_array_get(j->request.options, i);
    ur_query_set(j->query, json_string_value(json_array_get(pair, 0)),
                 json_string_value(json_array_get(pair, 1)));
  }
  for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
    if (!add_file(j->query, json_object_iter_key(at), json_object_iter_value(at)))
      return false;
  return true;
}

static bool takes_cards(const char *command) {
  return !strcmp(command, "cards") || !strcmp(command, "deck") || !strcmp(command, "combat");
}

// The server's folder stands in for the cache, so the user's own card data stays remembered.
static bool use_sample_cards(job *j) {
  char folder[PATH_MAX];
  if (!realpath("..", folder) || setenv("XDG_CACHE_HOME", folder, 1) != 0)
    return false;
  (void)snprintf(j->sample_cards, sizeof j->sample_cards, "../%s", serve_sample_cards.name);
  ur_query_set(j->query, "cards", j->sample_cards);
  return true;
}

// False sets errno.
static bool prepare(job *j) {
  j->query = ur_query_new();
  if (!j->query || !add_inputs(j))
    return false;
  ur_query_on_file(j->query, allows_file, j);
  ur_query_on_warning(j->query, send_warning, NULL);
  ur_query_on_progress(j->query, send_progress, j);
  ur_query_on_line(j->query, next_line, j);
  if (j->request.streams)
    stream_results(j);
  return !j->request.uses_sample_cards || !takes_cards(j->request.command) || use_sample_cards(j);
}

// A command that failed may have written nothing. False sets errno.
static bool send_output(const char *name) {
  int file = open(name, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return errno == ENOENT;
  serve_buffer content = {0};
  bool is_read = serve_buffer_read(&content, file);
  if (is_read) {
    fputs("{\"file\":{\"name\":", stdout);
    print_json(json_string(name));
    fputs(",\"base64\":\"", stdout);
    serve_base64_print(stdout, content.bytes, content.length);
    puts("\"}}");
  }
  free(content.bytes);
  (void)close(file);
  return is_read;
}

static void send_answer(const ur_query *query) {
  fputs(SERVE_ANSWER_START, stdout);
  ur_node_write_json(ur_query_answer(query), write_out, NULL);
  if (ur_query_error(query)) {
    fputs(",\"diagnostic\":", stdout);
    print_json(serve_diagnostic_json(ur_query_error(query)));
  }
  puts("}");
}

static void send_failure(const char *kind, const char *message) {
  char *line = serve_failure_text(kind, message, "");
  if (line)
    puts(line);
  free(line);
}

// False sets errno.
static bool answer(job *j) {
  if (!prepare(j))
    return false;
  ur_query_ask(j->query, j->request.command);
  errno = ENOMEM;
  if (!ur_query_answer(j->query) || (j->request.output && !send_output(j->request.output)))
    return false;
  send_answer(j->query);
  return true;
}

int serve_run_job(void) {
  serve_confine_job();
  job j = {.progress_due = serve_now() + PROGRESS_SECONDS};
  serve_buffer body = {0};
  serve_message why;
  bool has_body = serve_buffer_read(&body, STDIN_FILENO);
  if (has_body && !serve_request_read(&j.request, &body, &why))
    send_failure("input", why.text);
  else if (!has_body || !answer(&j))
    send_failure(errno == ENOMEM ? "memory" : "system", strerror(errno));
  bool is_sent = fflush(stdout) == 0;
  ur_query_free(j.query);
  serve_request_release(&j.request);
  free(body.bytes);
  return is_sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
