#include "search/distance_map.h"

// UR_ERR_LIMIT if it is unknown, or 2^128 or more.
static ur_status find_period(ur_u128 *out, uint64_t *tail, const ur_stream *stream,
                             const ur_machine *from, ur_diag *diag) {
  uint64_t words[2] = {0};
  mpz_t period;
  mpz_init(period);
  ur_status status = ur_stream_period(period, tail, stream, from, diag);
  if (status == UR_NO || (status == UR_OK && mpz_sizeinbase(period, 2) > 128))
    status = UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "cannot find the generator's period");
  if (status == UR_OK)
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, period);
  mpz_clear(period);
  *out = (ur_u128)words[1] << 64 | words[0];
  return status;
}

ur_status ur_distance_map_back(const ur_stream *stream, ur_machine *from, const ur_value *to,
                               const ur_advance_visitor *visitor, ur_diag *diag) {
  ur_u128 first = 0, period = 0;
  uint64_t tail = 0;
  ur_status status = ur_stream_distance(&first, stream, from, to, diag);
  if (status == UR_NO || status == UR_ERR_MODEL ||
      (status == UR_OK && first > visitor->wanted.high))
    return UR_OK;
  if (status == UR_OK)
    status = find_period(&period, &tail, stream, from, diag);
  if (status != UR_OK && status != UR_ERR_MODEL)
    return status;
  if (status == UR_OK && first >= tail)
    return ur_advance_visit_laps(first, period, visitor);
  return first >= visitor->wanted.low ? visitor->visit(visitor->context, first) : UR_OK;
}

ur_status ur_distance_map_try(double *period, const ur_stream *stream, ur_machine *from,
                              ur_diag *diag) {
  ur_u128 length = 0, distance = 0;
  uint64_t tail = 0;
  if (!ur_stream_covers(stream, from))
    return UR_ERR_LIMIT;
  UR_TRY(find_period(&length, &tail, stream, from, diag));
  *period = (double)length;
  UR_TRY(ur_stream_advance(stream, from, tail, diag));
  ur_machine next;
  UR_TRY(ur_machine_clone(&next, from, diag));
  next.host = from->host;
  // One step back is the last that a logarithm finds, modulo each prime of the period.
  ur_status status = ur_stream_advance(stream, &next, 1, diag);
  if (status == UR_OK)
    status = ur_stream_distance(&distance, stream, &next, from->cells, diag);
  ur_machine_release(&next);
  return status;
}
