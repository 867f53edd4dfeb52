#include "api/out_file.h"

#include <strings.h>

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
  if (query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "writing '%s' is not allowed here",
                   path);
  return UR_OK;
}
