#include "search/legend.h"

#include <stdio.h>

#include "lang/cells.h"
#include "observe/value_text.h"

static const ur_type advance_type = {
    .kind = UR_TYPE_SCALAR, .cells = 1, .scalar = {UR_UNSIGNED, 128}};

// Its name is NULL when memory runs out.
static ur_axis_label label_of(ur_arena *arena, const ur_program *program, const ur_axis *axis) {
  if (axis->kind == UR_AXIS_SEED)
    return (ur_axis_label){"seed", program->seed->arguments[0]->type};
  if (axis->kind == UR_AXIS_ADVANCE)
    return (ur_axis_label){"advance", &advance_type};
  ur_buf name = {0};
  ur_cell_name(&name, program, axis->address);
  ur_axis_label label = {name.failed ? NULL : ur_arena_string(arena, name.text, name.length),
                         ur_cell_type(program, axis->address)};
  ur_buf_free(&name);
  return label;
}

ur_status ur_legend_of(ur_legend *out, const ur_program *program, const ur_space *space,
                       ur_diag *diag) {
  *out = (ur_legend){0};
  (void)ur_space_last(&out->last, space);
  for (size_t i = 0; i < space->axes.count; i++) {
    ur_axis_label label = label_of(&out->arena, program, &space->axes.items[i]);
    if (!label.name || !UR_LIST_PUSH(&out->labels, label) ||
        !UR_LIST_PUSH(&out->space.axes, space->axes.items[i]))
      return ur_fail_memory(diag);
  }
  out->candidate = ur_arena_array(&out->arena, space->axes.count + 1, sizeof *out->candidate);
  return out->candidate ? UR_OK : ur_fail_memory(diag);
}

void ur_legend_release(ur_legend *legend) {
  ur_space_release(&legend->space);
  UR_LIST_FREE(&legend->labels);
  ur_arena_release(&legend->arena);
}

// Java's state variable is called `seed`, and must not pass for the argument of seed().
static void describe_candidate(ur_buf *out, const ur_legend *legend, ur_u128 number) {
  ur_space_candidate(legend->candidate, &legend->space, number);
  const ur_axis *axes = legend->space.axes.items;
  for (size_t i = 0; i < legend->labels.count; i++) {
    bool opens_state = axes[i].kind == UR_AXIS_STATE && (!i || axes[i - 1].kind != UR_AXIS_STATE);
    ur_buf_printf(out, "%s%s%s=", i ? " " : "", opens_state ? "state " : "",
                  legend->labels.items[i].name);
    ur_value_print(out, legend->labels.items[i].type, legend->candidate[i], 10);
  }
}

void ur_legend_describe(ur_buf *out, const ur_legend *legend, ur_range numbers) {
  describe_candidate(out, legend, numbers.low);
  if (numbers.high == numbers.low)
    return;
  ur_buf_puts(out, " to ");
  describe_candidate(out, legend, numbers.high);
}

static ur_status describe_place(ur_shard_place *place, const ur_legend *legend, ur_diag *diag) {
  ur_buf text = {0};
  ur_legend_describe(&text, legend, place->numbers);
  bool failed = text.failed;
  int room = (int)(sizeof place->text - sizeof "...");
  snprintf(place->text, sizeof place->text, "%.*s%s", room, text.text ? text.text : "",
           text.length > (size_t)room ? "..." : "");
  ur_buf_free(&text);
  return failed ? ur_fail_memory(diag) : UR_OK;
}

ur_status ur_shard_locate(ur_shard_place *out, ur_shard shard, const ur_program *program,
                          const ur_space *space, ur_diag *diag) {
  ur_u128 last = 0;
  if (!ur_space_last(&last, space)) {
    ur_diag_set(diag, UR_NOWHERE, "--shard cannot cut up over 2^128 candidates");
    ur_diag_hint(diag, "only a solver can search so many, and it needs no shards");
    return UR_ERR_INPUT;
  }
  *out = (ur_shard_place){.is_known = true};
  out->is_empty = !ur_shard_range(&out->numbers, shard, last);
  if (out->is_empty)
    return UR_OK;
  ur_legend legend;
  ur_status status = ur_legend_of(&legend, program, space, diag);
  if (status == UR_OK)
    status = describe_place(out, &legend, diag);
  ur_legend_release(&legend);
  return status;
}
