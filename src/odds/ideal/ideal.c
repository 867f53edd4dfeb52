// The odds of an expression whose draws are independent and uniform.
#include "base/workers.h"
#include "odds/ideal/flow.h"

static ur_status make_frames(ur_flow *f) {
  ur_routines *routines = &f->routines;
  f->frames = ur_arena_array(&routines->arena, routines->routines.count, sizeof *f->frames);
  f->cells = ur_arena_array(&routines->arena, routines->cells.count, sizeof *f->cells);
  bool is_made = f->frames && f->cells && !f->wholes.failed;
  for (size_t i = 0; is_made && i < routines->routines.count; i++) {
    ur_frame *frame = &f->frames[i];
    frame->routine = &routines->routines.items[i];
    frame->stations =
        ur_arena_array(&routines->arena, frame->routine->actions.count, sizeof(ur_station));
    is_made = frame->stations;
  }
  return is_made ? UR_OK : ur_fail_memory(f->diag);
}

static void begin_attempt(ur_flow *f) {
  memcpy(f->cells, f->routines.cells.items, f->routines.cells.count * sizeof *f->cells);
  for (uint32_t i = 0; i < f->routines.program->state_end; i++)
    f->cells[i] = UR_TERM_MARK;
  f->cells[f->routines.condition] = UR_TRUE;
  f->saved.count = f->memo_bytes = f->callers_slots = 0;
  f->answer->first_error.message[0] = 0;
  for (size_t i = 0; i < f->routines.routines.count; i++) {
    ur_frame *frame = &f->frames[i];
    mpz_inits(frame->stopped.count, frame->left_out.count, NULL);
    frame->stopped.whole = frame->left_out.whole = frame->fence = 0;
  }
}

// Keeps only what has been learnt of the loops.
static void end_attempt(ur_flow *f) {
  for (size_t i = 0; i < f->routines.routines.count; i++) {
    ur_frame *frame = &f->frames[i];
    for (size_t place = 0; place < frame->routine->actions.count; place++)
      ur_crowd_release(&frame->stations[place].waiting);
    mpz_clears(frame->stopped.count, frame->left_out.count, NULL);
    ur_memo_release(&frame->calls);
  }
  ur_memo_release(&f->splits);
}

static ur_status take_answer(const ur_flow *f, const ur_frame *frame) {
  const ur_crowd *results = &frame->stations[frame->routine->actions.count - 1].waiting;
  if (f->wholes.failed)
    return ur_fail_memory(f->diag);
  if (results->rows.count > UR_MOST_OUTCOMES)
    return ur_flow_too_large(f, f->question->expr->span, "this has over 1,048,576 values");
  for (uint32_t i = 0; i < results->rows.count; i++) {
    const ur_mass *mass = &results->masses.items[i];
    UR_TRY(ur_distribution_add(f->answer, ur_row_at(&results->rows, i)[1], mass->count,
                               ur_whole_number(&f->wholes, mass->whole), f->diag));
  }
  ur_mass_fraction(f->answer->error_mass, &f->wholes, &frame->stopped);
  ur_mass_fraction(f->answer->left_out, &f->wholes, &frame->left_out);
  return UR_OK;
}

static ur_status work_out(ur_flow *f) {
  const ur_odds_question *question = f->question;
  UR_TRY(ur_routines_make(&f->routines, question->start->program, question->start->cells,
                          question->given, question->expr, f->diag));
  UR_TRY(make_frames(f));
  ur_frame *top = &f->frames[f->routines.routines.count - 1];
  ur_status status = UR_NO;
  while (status == UR_NO) {
    begin_attempt(f);
    status = ur_flow_routine(f, top);
    if (status == UR_OK)
      status = take_answer(f, top);
    end_attempt(f);
  }
  return status;
}

ur_status ur_odds_ideal(ur_distribution *out, const ur_odds_question *question, ur_diag *diag) {
  ur_flow f = {question, out, .wide.host = question->host, .started = ur_seconds(), .diag = diag};
  ur_wholes_init(&f.wholes);
  ur_status status = work_out(&f);
  ur_wide_release(&f.wide);
  ur_wholes_release(&f.wholes);
  ur_routines_release(&f.routines);
  UR_LIST_FREE(&f.saved);
  return status == UR_OK ? ur_distribution_finish(out, question->given, diag) : status;
}
