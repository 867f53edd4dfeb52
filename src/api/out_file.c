#include "api/out_file.h"

#include <strings.h>

#include "base/save.h"
#include "chart/picture.h"

static bool is_csv(const char *path) {
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, ".csv") == 0;
}

static ur_status check_allowed(ur_query *query, const char *path) {
  if (query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "writing '%s' is not allowed here",
                   path);
  return UR_OK;
}

ur_status ur_check_out_file(ur_query *query) {
  const char *path = ur_text_of(query, "o");
  ur_picture_format format;
  if (!path)
    return UR_OK;
  if (!is_csv(path) && !ur_picture_format_of(&format, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "-o needs a name that ends in .svg, .png or .csv, not '%s'", path);
  return check_allowed(query, path);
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

static ur_status fail_overwriting(ur_query *query, const char *input) {
  ur_diag_set(&query->diag, UR_NOWHERE, "-o %s would overwrite the input %s",
              ur_text_of(query, "o"), input);
  ur_diag_hint(&query->diag, "unroll never changes what it reads; give -o a new name");
  return UR_ERR_INPUT;
}

ur_status ur_check_output(ur_query *query, const char *const *inputs) {
  const char *path = ur_text_of(query, "o");
  if (strcmp(path, "-") == 0)
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "-o needs a file's name, not '-'");
  UR_TRY(check_allowed(query, path));
  for (; *inputs; inputs++) {
    const char *input = ur_input_at(query, *inputs, path);
    if (input)
      return fail_overwriting(query, input);
  }
  return UR_OK;
}
