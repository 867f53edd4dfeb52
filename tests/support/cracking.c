#include "support/cracking.h"

ur_observations observe_text(test_model *model, const char *of, const char *text) {
  ur_diag diag = {0};
  ur_observations seen = {0};
  ur_observation_format format = {.of = of ? model_expression(model, of) : NULL};
  const ur_source *source = model_span(model, text).source;
  assert_ok(ur_observations_read(&seen, model->program, source, format, NULL, &diag), &diag);
  return seen;
}

void append_values(ur_buf *text, test_model *model, const char *of, size_t count) {
  const ur_expr *expr = model_expression(model, of);
  for (size_t i = 0; i < count; i++) {
    ur_diag diag = {0};
    ur_value value = 0;
    assert_ok(ur_eval(&value, &model->machine, expr, &diag), &diag);
    ur_buf_printf(text, "%lld\n", (long long)ur_as_integer(expr->type->scalar, value));
  }
  assert_false(text->failed);
}

ur_search search_of(test_model *model, const ur_observations *seen) {
  return (ur_search){.start = &model->machine,
                     .step = model->program->step,
                     .seen = seen,
                     .limit = SIZE_MAX,
                     .threads = 2};
}

bool has_state(const ur_search_result *result, const test_model *model, const ur_value *state) {
  for (size_t i = 0; i < result->listed; i++)
    if (memcmp(result->solutions[i].state, state, model->program->state_end * sizeof *state) == 0)
      return true;
  return false;
}

size_t entries_that_fit(test_model *model, const ur_observations *seen, ur_value state) {
  assert_int_equal(ur_machine_restart(&model->machine, NULL), UR_OK);
  model->machine.cells[0] = state;
  for (size_t i = 0; i < seen->entries.count; i++) {
    const ur_entry *entry = &seen->entries.items[i];
    ur_value value = 0;
    if (entry->kind == UR_ENTRY_SKIP) {
      for (ur_u128 step = 0; step < entry->least_steps; step++)
        assert_int_equal(ur_eval(NULL, &model->machine, model->program->step, NULL), UR_OK);
    } else if (ur_eval(&value, &model->machine, entry->expr, NULL) != UR_OK ||
               !ur_entry_accepts(entry, value)) {
      return i;
    }
  }
  return seen->entries.count;
}
