#include "search/spread/haul.h"

void ur_haul_release(ur_haul *haul) {
  UR_LIST_FREE(&haul->matches);
  UR_LIST_FREE(&haul->notes);
}

void ur_haul_write(ur_buf *out, const ur_haul *haul) {
  ur_put_number(out, haul->replayed);
  ur_put_number(out, haul->most_fitted);
  ur_put_number(out, haul->all_replayed);
  ur_put_number(out, haul->unfinished);
  if (haul->unfinished)
    ur_put_diag(out, &haul->first_unfinished);
  ur_put_number(out, haul->matches.count);
  for (size_t i = 0; i < haul->matches.count; i++)
    ur_put_number(out, (uint64_t)(haul->matches.items[i] - haul->first));
  ur_put_number(out, haul->notes.count);
  for (size_t i = 0; i < haul->notes.count; i++)
    ur_put_wide(out, haul->notes.items[i]);
}

static ur_status read_matches(ur_haul *out, ur_reader *in) {
  size_t count = ur_get_up_to(in, in->left / sizeof(uint64_t));
  if (!UR_LIST_RESERVE(&out->matches, count))
    return UR_ERR_MEMORY;
  ur_u128 *matches = out->matches.items;
  for (size_t i = 0; i < count; i++) {
    matches[i] = out->first + ur_get_up_to(in, (uint64_t)(out->last - out->first));
    in->is_bad |= i > 0 && matches[i] <= matches[i - 1];
  }
  out->matches.count = count;
  return UR_OK;
}

static ur_status read_notes(ur_haul *out, ur_reader *in, const ur_scan *scan) {
  size_t width = ur_note_width(scan);
  size_t count = ur_get_up_to(in, scan->best || scan->notes_cells ? out->matches.count * width : 0);
  in->is_bad |= count % width != 0;
  if (!UR_LIST_RESERVE(&out->notes, count))
    return UR_ERR_MEMORY;
  for (size_t i = 0; i < count; i++)
    out->notes.items[i] = ur_get_wide(in);
  out->notes.count = count;
  return UR_OK;
}

ur_status ur_haul_read(ur_haul *out, ur_report report, const ur_scan *scan) {
  ur_reader *in = &report.findings;
  out->first = report.first;
  out->last = report.last;
  out->replayed = ur_get_number(in);
  out->most_fitted = ur_get_up_to(in, scan->confirmer->problem->entry_count);
  out->all_replayed = ur_get_up_to(in, true);
  out->unfinished = ur_get_up_to(in, (uint64_t)(report.last - report.first) + 1);
  if (out->unfinished)
    ur_get_diag(&out->first_unfinished, in);
  UR_TRY(read_matches(out, in));
  UR_TRY(read_notes(out, in, scan));
  return ur_read_exactly(in) ? UR_OK : UR_NO;
}
