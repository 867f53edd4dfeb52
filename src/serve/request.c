#include "request.h"

#include <string.h>

#include "base64.h"

enum { MOST_OPTIONS = 4096, MOST_FILES = 256, LONGEST_NAME = 128 };

// A string that C can hold whole.
static bool is_text(const json_t *value) {
  return json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value);
}

static bool is_text_or_null(const json_t *value) { return json_is_null(value) || is_text(value); }

static bool is_plain_name(const char *name) {
  return *name && *name != '.' && !strchr(name, '/') && strlen(name) <= LONGEST_NAME;
}

static bool check_command(const char *command, serve_message *why) {
  if (strcmp(command, "serve") == 0 || strcmp(command, "patch") == 0 ||
      strcmp(command, "devices") == 0)
    return serve_fail(why, "%s runs only from the command line", command);
  return true;
}

static bool read_option(serve_request *request, const json_t *pair, serve_message *why) {
  const json_t *name = json_array_get(pair, 0), *value = json_array_get(pair, 1);
  if (json_array_size(pair) != 2 || !is_text_or_null(name) || !is_text_or_null(value))
    return serve_fail(why, "an option must be [NAME, VALUE], each a string with no NUL, or null");
  // A driver needs more address space than a job is allowed.
  if (json_is_string(name) && strcmp(json_string_value(name), "device") == 0)
    return serve_fail(why, "the option device works only from the command line");
  if (json_is_null(name) || json_is_null(value) || strcmp(json_string_value(name), "o") != 0)
    return true;
  request->output = json_string_value(value);
  return is_plain_name(request->output) ||
         serve_fail(why, "the option o must be a plain name, with no folder and no leading dot");
}

static bool read_options(serve_request *request, serve_message *why) {
  if (!json_is_array(request->options) || json_array_size(request->options) > MOST_OPTIONS)
    return serve_fail(why, "options must be a list of at most %d pairs", MOST_OPTIONS);
  for (size_t i = 0; i < json_array_size(request->options); i++)
    if (!read_option(request, json_array_get(request->options, i), why))
      return false;
  return true;
}

static bool is_content(const json_t *content) {
  const json_t *coded = json_object_get(content, "base64");
  if (!json_is_string(coded))
    return json_is_string(content);
  return serve_is_base64(json_string_value(coded), json_string_length(coded));
}

static bool check_files(json_t *files, serve_message *why) {
  if (!json_is_object(files) || json_object_size(files) > MOST_FILES)
    return serve_fail(why, "files must be an object of at most %d members", MOST_FILES);
  for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
    if (!is_content(json_object_iter_value(at)))
      return serve_fail(why, "a file must be a string, or an object with valid base64");
  return true;
}

static bool check_lines(const json_t *lines, serve_message *why) {
  bool is_sound = json_is_array(lines);
  for (size_t i = 0; i < json_array_size(lines); i++)
    is_sound &= is_text(json_array_get(lines, i));
  return is_sound || serve_fail(why, "lines must be a list of strings with no NUL");
}

static bool unpack(serve_request *out, serve_message *why) {
  json_error_t error;
  json_t *command = NULL;
  int streams = 0, uses_sample_cards = 0;
  if (json_unpack_ex(out->root, &error, JSON_STRICT, "{s:o s?o s?o s?o s?b s?b}", "command",
                     &command, "options", &out->options, "files", &out->files, "lines", &out->lines,
                     "stream", &streams, "sample_cards", &uses_sample_cards) != 0)
    return serve_fail(why, "the request has the wrong shape: %s", error.text);
  out->command = json_string_value(command);
  out->streams = streams;
  out->uses_sample_cards = uses_sample_cards;
  return is_text(command) || serve_fail(why, "command must be a string with no NUL");
}

bool serve_request_read(serve_request *out, const serve_buffer *body, serve_message *why) {
  json_error_t error;
  *out = (serve_request){.root = json_loadb(body->bytes ? body->bytes : "", body->length,
                                            JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error)};
  if (!out->root)
    return serve_fail(why, "the request is not JSON: %s", error.text);
  return unpack(out, why) && check_command(out->command, why) &&
         (!out->options || read_options(out, why)) &&
         (!out->files || check_files(out->files, why)) &&
         (!out->lines || check_lines(out->lines, why));
}

void serve_request_release(serve_request *request) {
  json_decref(request->root);
  *request = (serve_request){0};
}
