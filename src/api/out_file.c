#include "api/out_file.h"

#include <strings.h>

#include "base/save.h"
#include "chart/picture.h"

static bool is_csv(const char *path) {
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, ".csv") == 0;
}

ur_status ur_check_out_file(ur_query *query) {
  const char *path = ur_text_of(query, "o");
  ur_picture_format format;
  if (!path)
    return UR_OK;
  if (!is_csv(path) && !ur_picture_format_of(&format, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "-o needs a name that ends in .svg, .png or .csv, not '%s'", path);
  return ur_check_output(query);
}

// The command line's standard input may have been redirected from a file.
const char *ur_real_path(const ur_query *query, const char *path) {
  if (!ur_query_file(query, path))
    return path;
  return strcmp(path, "<stdin>") == 0 ? "/dev/stdin" : NULL;
}

static bool is_input(const ur_query *query, const char *input, const char *path) {
  const char *real = ur_real_path(query, input);
  return strcmp(input, path) == 0 || (real && ur_same_file(real, path));
}

const char *ur_input_at(const ur_query *query, const char *option, const char *path) {
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, option, at));)
    if (is_input(query, at->value, path))
      return at->value;
  return NULL;
}

static ur_status check_spares(const ur_query *query, const char *option, const char *input,
                              ur_diag *diag) {
  const char *path = ur_text_of(query, option), *dashes = option[1] ? "--" : "-";
  if (!path || !is_input(query, input, path))
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "%s%s %s would overwrite the input %s", dashes, option, path,
              input);
  ur_diag_hint(diag, "unroll never changes what it reads; give %s%s a new name", dashes, option);
  return UR_ERR_INPUT;
}

ur_status ur_check_input(const ur_query *query, const char *input, ur_diag *diag) {
  UR_TRY(check_spares(query, "o", input, diag));
  return check_spares(query, "journal", input, diag);
}

static ur_status check_spares_journals(ur_query *query) {
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "journal", at));)
    UR_TRY(check_spares(query, "o", at->value, &query->diag));
  return UR_OK;
}

ur_status ur_check_output(ur_query *query) {
  const char *path = ur_text_of(query, "o");
  if (strcmp(path, "-") == 0)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "-o needs a file's name, not '-'");
  if (query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "writing '%s' is not allowed here",
                   path);
  return check_spares_journals(query);
}

ur_status ur_save_output(ur_query *query, const char *original, const ur_buf *bytes) {
  const char *path = ur_text_of(query, "o");
  if (bytes->failed)
    return ur_fail_memory(&query->diag);
  UR_TRY(check_spares_journals(query)); // A new journal had no file to compare at the start.
  UR_TRY(ur_file_save_like(path, original, bytes->text, bytes->length, &query->diag));
  ur_add_string(query->answer, "written", path);
  return UR_OK;
}
