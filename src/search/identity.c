#include "search/identity.h"

#include "base/sha256.h"

static void add_number(ur_buf *out, ur_u128 number) {
  ur_buf_printf(out, " %llx:%llx", (unsigned long long)(number >> 64), (unsigned long long)number);
}

static void add_numbers(ur_buf *out, const char *label, const ur_u128 *numbers, size_t count) {
  ur_buf_printf(out, "\n%s", label);
  for (size_t i = 0; i < count; i++)
    add_number(out, numbers[i]);
}

static void add_text(ur_buf *out, const ur_expr *expr) {
  if (expr && expr->span.source)
    ur_buf_printf(out, " %.*s", (int)expr->span.length,
                  expr->span.source->text + expr->span.offset);
}

static void add_space(ur_buf *out, const ur_space *space, const ur_program *program) {
  for (size_t i = 0; i < space->axes.count; i++) {
    const ur_axis *axis = &space->axes.items[i];
    ur_u128 fields[] = {axis->kind, axis->address, axis->range.low, axis->range.high, axis->live};
    add_numbers(out, "axis", fields, UR_COUNT_OF(fields));
  }
  if (space->has_seed)
    add_numbers(out, "seed", &space->seed, 1);
  else if (space->state)
    add_numbers(out, "state", space->state, program->state_end);
}

static void add_entry(ur_buf *out, const ur_entry *entry) {
  ur_u128 fields[] = {entry->kind,     entry->keys.low,    entry->keys.high,
                      entry->excluded, entry->least_steps, entry->most_steps};
  add_numbers(out, "entry", fields, UR_COUNT_OF(fields));
  add_text(out, entry->expr);
}

void ur_identity_write(ur_buf *out, const ur_problem *problem, const char *fingerprint) {
  const ur_program *program = problem->start->program;
  ur_buf_printf(out, "%s\nbudget %llu\nstep", fingerprint ? fingerprint : program->name,
                (unsigned long long)problem->start->budget);
  add_text(out, problem->step);
  add_space(out, problem->space, program);
  add_numbers(out, "params", problem->start->cells + program->state_end,
              program->param_end - program->state_end);
  for (size_t i = 0; i < problem->entry_count; i++)
    add_entry(out, &problem->entries[i]);
}

void ur_identity_across_hosts(ur_buf *out, const ur_problem *problem) {
  const ur_source *source = NULL;
  for (uint32_t i = 0; (source = ur_program_source(problem->start->program, i)); i++)
    ur_buf_printf(out, "model %s\n", ur_sha256(source->text, source->length).text);
  ur_identity_write(out, problem, NULL);
}
