// Goes through the parts of a cover.
#include "search/cover.h"

static size_t width_of(const ur_part *part) { return part->cover->to - part->cover->from; }

static const ur_entry *original(const ur_part *part, size_t i) {
  return &part->doubts->problem->entries[part->cover->from + i];
}

static bool is_blanked(const ur_part *part, size_t i) {
  for (size_t k = 0; k < part->doubts->free_errors; k++)
    if (part->blanked[k] == part->group_of[i])
      return true;
  return part->doubts->impossible[part->cover->from + i];
}

// The part ends with the last entry that tells anything.
static void blank(ur_part *part) {
  part->problem.entry_count = 0;
  for (size_t i = 0; i < width_of(part); i++) {
    if (original(part, i)->kind != UR_ENTRY_SEEN)
      continue;
    part->entries[i] = *original(part, i);
    if (is_blanked(part, i))
      part->entries[i] = (ur_entry){
          .kind = UR_ENTRY_UNSEEN, .expr = part->entries[i].expr, .span = part->entries[i].span};
    else
      part->problem.entry_count = i + 1;
  }
}

// An entry joins the group that its middle falls in, but none is left empty if that can be helped.
static void form_groups(ur_part *part) {
  const double *bits = part->doubts->bits + part->cover->from;
  size_t groups = part->cover->groups, left = 0, opened = 0;
  double total = 0, passed = 0;
  for (size_t i = 0; i < width_of(part); i++) {
    total += bits[i];
    left += bits[i] > 0;
  }
  for (size_t i = 0; i < width_of(part); i++) {
    if (bits[i] > 0) {
      bool is_due = (passed + bits[i] / 2) * (double)groups >= total * (double)opened;
      opened += opened < groups && (is_due || left <= groups - opened);
      passed += bits[i];
      left--;
    }
    part->group_of[i] = opened ? opened - 1 : 0;
  }
}

static void first_blanks(ur_part *part) {
  for (size_t k = 0; k < part->doubts->free_errors; k++)
    part->blanked[k] = k;
  blank(part);
}

static bool add_advance_axis(ur_part *part) {
  const ur_problem *whole = part->doubts->problem;
  part->space = *whole->space;
  memset(&part->space.axes, 0, sizeof part->space.axes);
  part->problem.space = &part->space;
  for (size_t i = 0; i < whole->space->axes.count; i++)
    if (!UR_LIST_PUSH(&part->space.axes, whole->space->axes.items[i]))
      return false;
  ur_range lengths = {whole->entries->least_steps, whole->entries->most_steps};
  return UR_LIST_PUSH(&part->space.axes,
                      (ur_axis){UR_AXIS_ADVANCE, 0, UR_UINT_TYPE(128), lengths, ur_mask(128)});
}

ur_status ur_part_open(ur_part *part, const ur_doubts *doubts, const ur_cover *cover,
                       ur_diag *diag) {
  *part = (ur_part){.problem = *doubts->problem, .doubts = doubts, .cover = cover};
  part->problem.entries = part->entries = calloc(width_of(part) + 1, sizeof *part->entries);
  part->group_of = calloc(width_of(part) + 1, sizeof *part->group_of);
  if (!part->entries || !part->group_of ||
      (cover->from && !cover->rewinds && !add_advance_axis(part)))
    return ur_fail_memory(diag);
  part->problem.explain = false;
  // Most parts have no solution, which is no reason to go on to their rare cases.
  if (part->problem.effort == UR_EFFORT_NORMAL)
    part->problem.effort = UR_EFFORT_LIKELY;
  for (size_t i = 0; i < width_of(part); i++) {
    part->entries[i] = *original(part, i);
    part->entries[i].most_steps = part->entries[i].least_steps;
  }
  form_groups(part);
  first_blanks(part);
  return UR_OK;
}

void ur_part_release(ur_part *part) {
  ur_space_release(&part->space);
  free(part->entries);
  free(part->group_of);
}

bool ur_part_next_blanks(ur_part *part) {
  size_t count = part->doubts->free_errors, k = count;
  while (k > 0 && part->blanked[k - 1] + (count - k) + 1 >= part->cover->groups)
    k--;
  if (k == 0) {
    first_blanks(part);
    return false;
  }
  for (part->blanked[k - 1]++; k < count; k++)
    part->blanked[k] = part->blanked[k - 1] + 1;
  blank(part);
  return true;
}

// Gaps beyond the part's end make no difference to it.
bool ur_part_next_lengths(ur_part *part) {
  for (size_t i = part->problem.entry_count; i-- > 0;) {
    ur_entry *skip = &part->entries[i];
    if (!ur_entry_is_gap(original(part, i)))
      continue;
    bool carries = skip->least_steps == original(part, i)->most_steps;
    skip->least_steps = carries ? original(part, i)->least_steps : skip->least_steps + 1;
    skip->most_steps = skip->least_steps;
    if (!carries)
      return true;
  }
  return false;
}
