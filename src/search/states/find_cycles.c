// Chooses between algebra and a census.
#include "lang/cells.h"
#include "search/states/census.h"
#include "search/states/full_period.h"
#include "search/states/states.h"

enum { QUICK_BITS = 20 }; // A walk is then better than algebra that leaves states out.

static ur_status refuse_size(const ur_cycle_question *question, ur_diag *diag) {
  if (question->must_walk)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "over 2^32 states are too many to walk");
  ur_diag_set(diag, UR_NOWHERE,
              "cannot find the cycles: algebra does not give them (%s), and over 2^32 states are "
              "too many to walk",
              ur_stream_describe(question->stream));
  if (!ur_stream_jumps(question->stream))
    ur_diag_hint(diag, "if the state uses fewer values, bound it with `: BITS` or `in A..B`");
  else if (!question->wants_period)
    ur_diag_hint(diag, "give --seed or --state for the period of that start point");
  return UR_ERR_LIMIT;
}

// UR_NO when the census cannot tell.
static ur_status read_period(ur_cycle_answer *out, const ur_census *census, const ur_value *cells,
                             ur_diag *diag) {
  uint32_t rank = 0;
  uint64_t length = 0;
  if (!ur_rank_of(&rank, &census->leaper->ranks, cells))
    return UR_NO;
  UR_TRY(ur_census_period(&length, &out->tail, census, rank, diag));
  mpz_set_ui(out->period, length);
  return UR_OK;
}

static ur_status walk_states(ur_cycle_answer *out, const ur_cycle_question *question,
                             ur_diag *diag) {
  size_t limit = out->cycles.limit;
  ur_leaper leaper;
  ur_census census = {0};
  ur_status status = ur_leaper_init(&leaper, ur_stream_step(question->stream), true,
                                    question->machine, question->threads, diag);
  if (status == UR_NO)
    status = refuse_size(question, diag);
  if (status == UR_OK)
    status = ur_census_take(&census, &leaper, limit, diag);
  if (status == UR_OK) {
    ur_cycles_release(&out->cycles);
    ur_cycles_init(&out->cycles, question->machine->program, limit);
    out->cycles.is_partial = census.some_leave;
    out->has_walked = out->has_cycles = true;
    status = ur_cycle_tally_report(&out->cycles, &census.tally, &leaper.ranks, diag);
  }
  if (status == UR_OK && question->wants_period)
    status = read_period(out, &census, question->machine->cells, diag);
  ur_census_release(&census);
  ur_leaper_release(&leaper);
  return status == UR_NO ? UR_OK : status;
}

// 2^bits holds the declared states; UINT32_MAX if they cannot be walked.
static ur_status measure_states(unsigned *bits, const ur_step *step, ur_diag *diag) {
  ur_ranks ranks;
  ur_status status = ur_ranks_init(&ranks, step, true, diag);
  *bits = status == UR_OK ? ranks.bits : UINT32_MAX;
  ur_ranks_release(&ranks);
  return status == UR_NO ? UR_OK : status;
}

static ur_status use_algebra(ur_cycles *out, const ur_cycle_question *question, ur_diag *diag) {
  ur_status status = ur_stream_cycles(out, question->stream, question->machine->host, diag);
  if (status != UR_NO)
    return status;
  ur_cycles_release(out);
  ur_cycles_init(out, question->machine->program, out->limit);
  return ur_full_period_cycles(out, question->stream, question->machine, diag);
}

static ur_status find_all(ur_cycle_answer *out, const ur_cycle_question *question, ur_diag *diag) {
  unsigned bits = 0;
  UR_TRY(measure_states(&bits, ur_stream_step(question->stream), diag));
  ur_status status = question->must_walk ? UR_NO : use_algebra(&out->cycles, question, diag);
  out->has_cycles = status == UR_OK;
  if (status == UR_NO || (status == UR_OK && out->cycles.is_partial && bits <= QUICK_BITS))
    return walk_states(out, question, diag);
  return status;
}

ur_status ur_find_cycles(ur_cycle_answer *out, const ur_cycle_question *question, size_t limit,
                         ur_diag *diag) {
  *out = (ur_cycle_answer){0};
  ur_cycles_init(&out->cycles, question->machine->program, limit);
  mpz_init(out->period);
  const ur_step *step = ur_stream_step(question->stream);
  if (step->moving.count > step->moving_state) {
    const ur_variable *global =
        ur_cell_variable(step->program, step->moving.items[step->moving_state]);
    ur_diag_set(diag, global->span,
                "cannot find the cycles: the step may carry '%s' along, which is not state",
                global->name);
    ur_diag_hint(diag, "mark it as `state` if it is part of the generator");
    return UR_ERR_LIMIT;
  }
  ur_status status = find_all(out, question, diag);
  if (!question->wants_period || mpz_sgn(out->period) ||
      (status != UR_OK && status != UR_ERR_LIMIT))
    return status;
  ur_diag reason = {0};
  ur_status found =
      ur_stream_period(out->period, &out->tail, question->stream, question->machine, &reason);
  if (found == UR_NO && status == UR_OK)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "cannot find the start point's period: its path stops, or runs outside the "
                   "states whose cycles are known");
  if (found == UR_OK && status != UR_OK && diag)
    ur_host_warn(question->machine->host, diag);
  else if (found != UR_OK && found != UR_NO && diag)
    *diag = reason;
  return found == UR_NO ? status : found;
}

void ur_cycle_answer_release(ur_cycle_answer *answer) {
  ur_cycles_release(&answer->cycles);
  mpz_clear(answer->period);
}
