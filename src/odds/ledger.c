#include "odds/ledger.h"

#include <math.h>

#include "base/workers.h"
#include "odds/distribution.h"

// With a journal, a range takes about this long, or this many times as long as recording one does.
static const double RANGE_SECONDS = 0.3, COUNTING_TO_RECORDING = 30;

static uint64_t size_of(ur_range range) { return (uint64_t)(range.high - range.low) + 1; }

static uint64_t left_of(const ur_ledger *ledger) {
  return size_of(ledger->range) - ledger->counted;
}

bool ur_ledger_hole(ur_range *out, const ur_ledger *ledger, ur_u128 from) {
  ur_range rest = {from > ledger->range.low ? from : ledger->range.low, ledger->range.high};
  return rest.low <= rest.high && ur_stretches_hole(out, &ledger->done, rest);
}

double ur_ledger_seconds(const ur_ledger *ledger) {
  return ur_exact_seconds(ledger->exact) *
         ((double)left_of(ledger) / (double)ur_exact_total(ledger->exact));
}

// Tells a range's progress as the whole's.
static bool proceed(void *context, const ur_work *work) {
  const ur_ledger *ledger = context;
  ur_work whole = {work->task, (double)ledger->counted + work->done, (double)size_of(ledger->range),
                   0};
  return ur_host_poll(ledger->host, whole, NULL) == UR_OK;
}

ur_status ur_ledger_count(ur_counts *out, const ur_ledger *ledger, ur_range range, ur_diag *diag) {
  ur_host host = {.context = (void *)ledger, .proceed = proceed};
  return ur_exact_count_range(out, ledger->exact, (uint64_t)range.low, size_of(range),
                              ledger->most_seconds, &host, diag);
}

// Machines may differ in the bits of a NaN, and their records must not.
static ur_status record(ur_ledger *ledger, ur_range range, const ur_counts *counts, ur_diag *diag) {
  ur_counts plain = {SIZE_MAX, .excluded = counts->excluded, .stopped = counts->stopped,
                     .first_stopped = counts->stopped ? counts->first_stopped : 0};
  bool floats = ledger->expr->type->scalar.kind == UR_FLOAT;
  ur_status status = UR_OK;
  for (size_t i = 0; floats && i < counts->slot_count && status == UR_OK; i++)
    status =
        ur_counts_add(&plain, ur_outcome_value(ledger->expr->type->scalar, counts->slots[i].value),
                      counts->slots[i].count);
  ur_stretch stretch = {range.low, range.high, .counts = floats ? &plain : counts};
  status = status == UR_OK ? ur_journal_add(ledger->journal, &stretch, diag) : ur_fail_memory(diag);
  ur_counts_release(&plain);
  return status;
}

ur_status ur_ledger_accept(ur_ledger *ledger, ur_range range, const ur_counts *counts,
                           ur_diag *diag) {
  UR_TRY(ur_counts_explain(&ledger->counts, ur_counts_merge(&ledger->counts, counts), ledger->expr,
                           diag));
  if (!ur_stretches_add(&ledger->done, &(ur_stretch){.first = range.low, .last = range.high}))
    return ur_fail_memory(diag);
  ledger->counted += size_of(range);
  return ledger->journal ? record(ledger, range, counts, diag) : UR_OK;
}

// Sets *size to what suits the next range.
static ur_status take_range(double *size, ur_ledger *ledger, ur_range range, ur_diag *diag) {
  ur_counts counts = {.most_values = ledger->counts.most_values};
  double started = ur_seconds();
  ur_status status = ur_ledger_count(&counts, ledger, range, diag);
  double counted = ur_seconds();
  if (status == UR_OK)
    status = ur_ledger_accept(ledger, range, &counts, diag);
  ur_counts_release(&counts);
  double wanted = fmax(RANGE_SECONDS, COUNTING_TO_RECORDING * (ur_seconds() - counted));
  if (ledger->journal && (double)size_of(range) > *size / 2)
    *size *= fmax(0.25, fmin(wanted / (counted - started), 4));
  return status;
}

// Without a journal nothing is gained by pausing, so each hole is one range.
ur_status ur_ledger_fill(ur_ledger *ledger, ur_diag *diag) {
  double size = ledger->journal ? (double)ur_exact_total(ledger->exact) * RANGE_SECONDS /
                                      ur_exact_seconds(ledger->exact)
                                : INFINITY;
  for (ur_range range; ur_ledger_hole(&range, ledger, 0);) {
    if (size < (double)size_of(range) / 2)
      range.high = range.low + (uint64_t)size;
    UR_TRY(take_range(&size, ledger, range, diag));
  }
  return UR_OK;
}

void ur_ledger_release(ur_ledger *ledger) {
  ur_counts_release(&ledger->counts);
  ur_stretches_release(&ledger->done);
}
