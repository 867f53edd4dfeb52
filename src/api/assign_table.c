// Sets an array from a CSV file.
#include "api/assign.h"
#include "base/text.h"
#include "lang/csv_table.h"

static bool lies_within(int64_t first, uint32_t length, uint32_t count) {
  return first >= 0 && (uint64_t)first + length <= count;
}

static ur_status check_axes(const ur_csv_table *table, ur_part part, ur_diag *diag) {
  uint32_t height = part.type->count;
  uint32_t width = part.type->element->count;
  if (lies_within(table->first_x, table->width, width) &&
      lies_within(table->first_y, table->height, height))
    return UR_OK;
  ur_diag_set(diag, table->first_row,
              "the table has x in %lld..%lld and y in %lld..%lld, but %s has 0..%u and 0..%u",
              (long long)table->first_x, (long long)table->first_x + (table->width - 1),
              (long long)table->first_y, (long long)table->first_y + (table->height - 1),
              part.variable->name, width - 1, height - 1);
  ur_diag_hint(diag, "renumber the axes, or remove them to fill the array from [0][0]");
  return UR_ERR_INPUT;
}

static ur_status store_cells(ur_assignment *to, ur_part part, const ur_csv_table *table,
                             const ur_type *element) {
  ur_diag *diag = to->session->diag;
  bool is_placed = table->has_axes && part.type->element != element;
  UR_TRY(is_placed ? check_axes(table, part, diag) : ur_csv_table_fits(table, part.type, diag));
  uint32_t stride = is_placed ? part.type->element->count : table->width;
  if (is_placed)
    part.address += (uint32_t)(table->first_y * stride + table->first_x);
  for (uint32_t i = 0; i < table->width * table->height; i++) {
    ur_part cell = {part.variable, element,
                    part.address + i / table->width * stride + i % table->width};
    UR_TRY(ur_csv_table_value(to->cells + cell.address, table, i, element, diag));
    UR_TRY(ur_assignment_accept(to, cell, table->cells[i]));
  }
  return UR_OK;
}

// The option's text has had its dashes and quotes made plain, but a file's name must keep them.
static ur_status name_as_typed(const char **out, ur_query *query, ur_span path) {
  *out = ur_arena_string(&query->work, ur_span_text(path), path.length);
  if (!*out)
    return ur_fail_memory(&query->diag);
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "set", at));) {
    const char *mark = strchr(at->value, '@');
    const ur_source *plain = NULL;
    if (mark)
      UR_TRY(ur_text_decode(&plain, &query->work, "", mark + 1, strlen(mark + 1), &query->diag));
    if (plain && strcmp(plain->text, *out) == 0) {
      *out = mark + 1;
      break;
    }
  }
  return UR_OK;
}

ur_status ur_assign_table(ur_assignment *to, ur_part part, ur_span path) {
  ur_query *query = to->session->query;
  ur_diag *diag = to->session->diag;
  const ur_type *element = NULL;
  UR_TRY(ur_csv_table_element(&element, part.type, path, diag));
  const char *name = NULL;
  UR_TRY(name_as_typed(&name, query, path));
  const ur_source *source = NULL;
  UR_TRY(ur_text_read(&source, &query->work, &query->host, name, diag));
  ur_csv_table table;
  UR_TRY(ur_csv_table_read(&table, &query->work, source, part.type, diag));
  return store_cells(to, part, &table, element);
}
