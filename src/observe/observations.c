#include "observe/observations.h"

#include "observe/reader.h"

static ur_status read_values(const ur_entry_reader *reader, const char *column) {
  const ur_expr *of = reader->of;
  if (of->type->kind == UR_TYPE_SCALAR)
    return column ? ur_read_column(reader, column) : ur_read_list(reader);
  ur_diag_set(reader->diag, of->span, "--of needs a number, a bool or an enum, but this is %s",
              of->type->name);
  ur_diag_hint(reader->diag, "give the expression whose values you saw");
  return UR_ERR_INPUT;
}

ur_status ur_observations_read(ur_observations *out, ur_program *program, const ur_source *source,
                               ur_observation_format format, const ur_host *host, ur_diag *diag) {
  *out = (ur_observations){.source = source};
  if (format.column && !format.of)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--column needs --of, to say which expression gave the values");
  ur_entry_reader reader = {out, format.of, host, diag};
  UR_TRY(format.of ? read_values(&reader, format.column) : ur_read_events(&reader, program));
  if (out->entries.count)
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "%s holds no observations", source->name);
  ur_diag_hint(diag, "%s",
               format.of ? "list the values that you saw, in order"
                         : "write one event a line, such as nextInt(6) == 3");
  return UR_ERR_INPUT;
}

void ur_observations_release(ur_observations *observations) {
  UR_LIST_FREE(&observations->entries);
}
