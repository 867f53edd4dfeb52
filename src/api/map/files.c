// The option "o": a map as a picture or a spreadsheet.
#include <inttypes.h>
#include <math.h>

#include "api/map/request.h"
#include "api/out_file.h"
#include "observe/value_text.h"

const char *ur_map_subtitle(ur_query *query) {
  static const char *const inputs[] = {"read", "seed", "state"};
  ur_buf text = {0};
  ur_buf_puts(&text, ur_text_of(query, "model"));
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "set", at));)
    ur_buf_printf(&text, ", %s", at->value);
  for (size_t i = 0; i < UR_COUNT_OF(inputs); i++)
    for (const ur_setting *at = NULL; (at = ur_next_setting(query, inputs[i], at));)
      ur_buf_printf(&text, ", %s %s", inputs[i], at->value);
  const char *copy = text.failed ? NULL : ur_arena_string(&query->work, text.text, text.length);
  ur_buf_free(&text);
  return copy;
}

// A spreadsheet would take "-inf" for a formula, unless an apostrophe stands before it.
static bool is_minus_infinity(const ur_type *type, ur_value value) {
  return type->scalar.kind == UR_FLOAT && value == ur_from_double(type->scalar, -INFINITY);
}

static ur_status render_csv(ur_buf *out, const ur_grid *grid, ur_diag *diag) {
  ur_area area = grid->area;
  ur_buf_puts(out, "y\\x");
  for (uint32_t i = 0; i < area.width; i++)
    ur_buf_printf(out, ",%" PRId64, area.x + i);
  const uint64_t *value = grid->values;
  for (uint32_t row = 0; row < area.height; row++) {
    ur_buf_printf(out, "\n%" PRId64, area.y + row);
    for (uint32_t i = 0; i < area.width; i++) {
      ur_buf_puts(out, is_minus_infinity(grid->type, *value) ? ",'" : ",");
      ur_value_print(out, grid->type, *value++, 10);
    }
  }
  ur_buf_puts(out, "\n");
  return out->failed ? ur_fail_memory(diag) : UR_OK;
}

// Frees `bytes`, which are saved only if `status`, from rendering them, is UR_OK.
static ur_status save(const ur_map_request *request, ur_buf *bytes, ur_status status) {
  if (status == UR_OK)
    status = ur_save_output(request->session->query, NULL, bytes);
  ur_buf_free(bytes);
  return status;
}

ur_status ur_map_write_file(const ur_map_request *request, const ur_map_picture *picture) {
  ur_diag *diag = request->session->diag;
  ur_buf bytes = {0};
  return save(request, &bytes,
              request->is_picture ? ur_map_picture_render(&bytes, picture, request->format, diag)
                                  : render_csv(&bytes, picture->grid, diag));
}

ur_status ur_map_write_sheet(const ur_map_request *request, const ur_map_sheet *sheet) {
  ur_buf bytes = {0};
  return save(request, &bytes,
              ur_map_sheet_render(&bytes, sheet, request->format, request->session->diag));
}
