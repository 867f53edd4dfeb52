// The ways in which a run stops, and what it says about them.
#include <inttypes.h>

#include "base/number.h"
#include "eval/run.h"

enum { STEPS_BETWEEN_POLLS = 1 << 16 };

static ur_number_text show(ur_scalar type, ur_value value) {
  return ur_number_format(type, value, 10);
}

// Whether this is the run's first stop, and so the one to describe.
static bool stop(ur_run *run, ur_status status, ur_span at) {
  if (run->status != UR_OK)
    return false;
  run->status = status;
  run->stopped_at = at;
  return run->diag != NULL;
}

void ur_run_show(ur_run *run, ur_sight sight) {
  const ur_watcher *watcher = run->machine->watcher;
  if (watcher && run->status == UR_OK && !watcher->see(watcher->context, &sight))
    run->status = UR_FAIL(run->diag, UR_ERR_LIMIT, UR_NOWHERE, "the run's watcher stopped it");
}

void ur_stop_division(ur_run *run, const ur_expr *expr, ur_value dividend) {
  if (stop(run, UR_ERR_MODEL, expr->span))
    ur_diag_set(run->diag, expr->span, "division by zero: %s %s 0",
                show(expr->a->type->scalar, dividend).text, ur_op_symbol(expr->op));
}

void ur_stop_index(ur_run *run, const ur_expr *expr, ur_value index, uint32_t length) {
  ur_run_show(run, (ur_sight){UR_SEE_BAD_INDEX, expr, .a = index, .b = length});
  if (!stop(run, UR_ERR_MODEL, expr->span))
    return;
  ur_number_text shown = show(expr->b->type->scalar, index);
  if (expr->a->kind == UR_EXPR_VARIABLE && expr->a->variable->name && *expr->a->variable->name)
    ur_diag_set(run->diag, expr->span, "index %s is outside '%s', an array of %" PRIu32, shown.text,
                expr->a->variable->name, length);
  else
    ur_diag_set(run->diag, expr->span, "index %s is outside an array of %" PRIu32, shown.text,
                length);
  ur_diag_hint(run->diag, "if the game reaches a neighbouring variable here, add that value to "
                          "the array to model it");
}

void ur_stop_assert(ur_run *run, const ur_expr *expr) {
  ur_run_show(run, (ur_sight){UR_SEE_BAD_ASSERT, .expr = expr});
  if (stop(run, UR_ERR_MODEL, expr->span))
    ur_diag_set(run->diag, expr->span, "assertion failed");
}

bool ur_run_refuel(ur_run *run, ur_span at) {
  const ur_machine *machine = run->machine;
  uint64_t left = machine->budget - run->granted;
  if (left == 0) {
    if (stop(run, UR_ERR_BUDGET, at))
      ur_diag_set(run->diag, at, "the step budget of %" PRIu64 " loop turns and calls ran out",
                  machine->budget);
    return false;
  }
  if (run->granted) {
    ur_work work = {.task = "running the model", .done = (double)run->granted};
    run->status = ur_host_poll(machine->host, work, run->diag);
  }
  run->fuel = left < STEPS_BETWEEN_POLLS ? left : STEPS_BETWEEN_POLLS;
  run->granted += run->fuel;
  return run->status == UR_OK;
}

// The budget may run out in a short inner loop, so the blame goes to the one with most turns.
void ur_unwind_loop(ur_run *run, const ur_stmt *loop, uint64_t turns) {
  if (run->status != UR_ERR_BUDGET || turns <= run->most_turns)
    return;
  run->most_turns = turns;
  ur_diag_set(run->diag, loop->span,
              "the step budget of %" PRIu64 " loop turns and calls ran out, after %" PRIu64
              " turns of this loop",
              run->machine->budget, turns);
  ur_diag_hint(run->diag, "check that the loop can end, and that the state is seeded");
}

// Adds ", in roll(sides = 0)" to the message.
static void name_call(ur_diag *diag, const ur_function *function, const ur_value *arguments) {
  ur_buf text = {0};
  ur_buf_printf(&text, "%s, in %s(", diag->message, function->name);
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const ur_variable *argument = function->arguments[i];
    ur_buf_printf(&text, "%s%s", i ? ", " : "", argument->name ? argument->name : "");
    if (argument->type->kind == UR_TYPE_SCALAR)
      ur_buf_printf(&text, " = %s", show(argument->type->scalar, arguments[i]).text);
  }
  ur_buf_puts(&text, ")");
  if (!text.failed && text.length < sizeof diag->message)
    memcpy(diag->message, text.text, text.length + 1);
  ur_buf_free(&text);
}

void ur_unwind_call(ur_run *run, const ur_function *function, const ur_value *arguments,
                    ur_span call) {
  if (run->status != UR_ERR_MODEL || !run->diag)
    return;
  if (!run->named_call && function != run->machine->program->setup)
    name_call(run->diag, function, arguments);
  run->named_call = true;

  // A stop inside a library is most often the fault of the line that called into it.
  if (run->named_caller || !call.source || call.source == run->stopped_at.source)
    return;
  run->named_caller = true;
  if (!*run->diag->hint && !function->in_root)
    ur_diag_hint(run->diag, "called from %s:%" PRIu32, call.source->name, ur_span_line(call));
}

ur_value ur_run_draw(ur_run *run, const ur_function *function, ur_scalar type, ur_value low,
                     ur_value high, ur_span at) {
  const char *name = function ? function->name : "uniform";
  ur_run_show(run, (ur_sight){UR_SEE_DRAW, .function = function, type, low, high});
  ur_script *script = run->machine->script;
  if (run->status != UR_OK)
    return 0;
  if (ur_key(type, low) > ur_key(type, high)) {
    if (stop(run, UR_ERR_MODEL, at))
      ur_diag_set(run->diag, at, "%s has nothing to draw from: %s..%s is empty", name,
                  show(type, low).text, show(type, high).text);
    return 0;
  }
  if (!script) {
    if (stop(run, UR_ERR_INPUT, at)) {
      ur_diag_set(run->diag, at, "uniform is an ideal draw, with no generator to give it a value");
      ur_diag_hint(run->diag, "script its results with --draws, ask for the odds, or call a real "
                              "generator here");
    }
    return 0;
  }
  if (script->pick && type.kind == UR_FLOAT) {
    if (stop(run, UR_ERR_INPUT, at)) {
      ur_diag_set(run->diag, at, "%s draws a float, and floats are not evenly spaced", name);
      ur_diag_hint(run->diag, "draw an integer, and scale it as the game does");
    }
    return 0;
  }
  if (script->pick) {
    ur_u128 first = ur_key(type, low);
    return ur_from_key(type, first + script->pick(script->context, ur_key(type, high) - first));
  }
  if (script->used == script->count) {
    if (stop(run, UR_ERR_INPUT, at)) {
      ur_diag_set(run->diag, at, "the scripted draws ran out after %zu", script->count);
      ur_diag_hint(run->diag, "add a value in %s..%s for this call of %s", show(type, low).text,
                   show(type, high).text, name);
    }
    return 0;
  }

  ur_scalar wide = type.bits == 128 ? type : UR_INT_TYPE(128);
  ur_value wanted = (ur_value)script->values[script->used++];
  ur_value value = ur_op_eval(UR_OP_CONVERT, wide, type, wanted, 0);
  bool fits = ur_op_eval(UR_OP_CONVERT, type, wide, value, 0) == wanted;
  if (fits && ur_range_has((ur_range){ur_key(type, low), ur_key(type, high)}, ur_key(type, value)))
    return value;
  if (stop(run, UR_ERR_INPUT, at))
    ur_diag_set(run->diag, at, "scripted draw %zu is %s, but this call of %s draws %s..%s",
                script->used, show(wide, wanted).text, name, show(type, low).text,
                show(type, high).text);
  return 0;
}
