#include "search/narrowing.h"

#include "base/workers.h"

// Solutions that agree on this many values are taken to share their future.
enum { LEAST_LOOKAHEAD = 32, MOST_KEPT_VALUES = 1 << 24, POLL_EVERY = 1024 };

// A search is started if it should end within the first, and stopped at the second.
static const double QUICK_SECONDS = 0.5, OVERDUE_SECONDS = 1.5;

// A miss that is less likely than this is far less likely than a wrong entry.
static const double TYPING_CHANCE = 1e-4;

// One pass over the solutions.
typedef struct {
  ur_search search;
  ur_standing *standing;
  ur_known found;
  const ur_host *host;
  double deadline; // 0 for none.
  ur_diag *diag;
} survey;

static void pass_warning(void *context, const ur_diag *warning) {
  ur_host_warn(((const survey *)context)->host, warning);
}

static bool proceed(void *context, const ur_work *work) {
  survey *s = context;
  if (ur_host_poll(s->host, *work, NULL) != UR_OK)
    return false;
  s->standing->ran_over |= s->deadline > 0 && ur_seconds() > s->deadline;
  return !s->standing->ran_over;
}

static bool keep_candidate(ur_known *found, const ur_value *candidate, size_t width) {
  // Solutions that differ only in their gaps come together.
  if (found->count && found->values.count < MOST_KEPT_VALUES &&
      (!width || memcmp(&found->values.items[found->values.count - width], candidate,
                        width * sizeof *candidate) == 0))
    return true;
  for (size_t i = 0; i < width && found->values.count < MOST_KEPT_VALUES; i++)
    if (!UR_LIST_PUSH(&found->values, candidate[i]))
      return false;
  found->count++;
  return true;
}

static bool note_future(ur_standing *standing, const ur_solution *solution, bool is_first) {
  for (size_t i = 0; is_first && i < solution->next_count; i++)
    if (!UR_LIST_PUSH(&standing->agreed, solution->next[i]))
      return false;
  size_t alike = 0;
  while (alike < standing->agreed.count && alike < solution->next_count &&
         standing->agreed.items[alike] == solution->next[alike])
    alike++;
  standing->agreed.count = alike;
  return !solution->next_count || UR_LIST_PUSH(&standing->shares, (ur_share){solution->next[0], 1});
}

static ur_status take_solution(void *context, const ur_solution *solution) {
  survey *s = context;
  uint64_t count = s->standing->result.count;
  if (count % POLL_EVERY == 0)
    UR_TRY(ur_host_poll(s->search.host, (ur_work){.task = "predicting", .found = count}, s->diag));
  if (!note_future(s->standing, solution, s->found.count == 0) ||
      !keep_candidate(&s->found, solution->candidate, s->search.space->axes.count))
    return ur_fail_memory(s->diag);
  return UR_OK;
}

static int by_value(const void *a, const void *b) {
  const ur_share *x = a, *y = b;
  return (x->value > y->value) - (x->value < y->value);
}

static int by_count(const void *a, const void *b) {
  const ur_share *x = a, *y = b;
  return x->count == y->count ? by_value(a, b) : x->count > y->count ? -1 : 1;
}

static void add_up_shares(ur_standing *standing) {
  ur_share *shares = standing->shares.items;
  if (!shares)
    return;
  qsort(shares, standing->shares.count, sizeof *shares, by_value);
  size_t last = 0;
  for (size_t i = 1; i < standing->shares.count; i++)
    if (shares[i].value == shares[last].value)
      shares[last].count++;
    else
      shares[++last] = shares[i];
  standing->shares.count = last + 1;
  qsort(shares, standing->shares.count, sizeof *shares, by_count);
}

// Takes over what the survey found, if that is whole and will save time.
static ur_status remember(ur_narrowing *narrowing, survey *s) {
  const ur_search_result *result = &s->standing->result;
  ur_known *found = &s->found;
  if (found->values.count == MOST_KEPT_VALUES ||
      (s->search.known && found->count > s->search.known->count / 2))
    return UR_OK;
  found->entry_count = s->search.seen->entries.count;
  found->bits_unknown = result->explanation.bits_unknown;
  found->complete = result->complete;
  found->miss_chance = result->miss_chance;
  if (!s->search.known)
    ur_narrowing_forget(narrowing, 0);
  if (!UR_LIST_PUSH(&narrowing->known, *found))
    return ur_fail_memory(s->diag);
  *found = (ur_known){0};
  return UR_OK;
}

static ur_status take_survey(ur_standing *out, ur_narrowing *narrowing, const ur_search *search,
                             ur_diag *diag) {
  ur_standing_release(out);
  survey s = {.search = *search, .standing = out, .host = search->host, .diag = diag};
  if (search->patience > 0)
    s.deadline = ur_seconds() + OVERDUE_SECONDS;
  ur_host host = {.context = &s, .warn = pass_warning, .proceed = proceed};
  s.search.host = &host;
  s.search.limit = SIZE_MAX;
  s.search.report = take_solution;
  s.search.report_context = &s;
  ur_status status = ur_search_run(&out->result, &s.search, diag);
  if (out->ran_over && status == UR_ERR_CANCELLED)
    status = UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "the search was stopped for taking long");
  if (status == UR_OK)
    status = remember(narrowing, &s);
  UR_LIST_FREE(&s.found.values);
  return status;
}

// Filtering settles nothing if a new kind of entry sees bits of the state that were merged, or if
// nothing is left and the search may have missed the true candidate.
static bool filter_settles(const ur_standing *standing, ur_status status, const ur_known *known,
                           ur_pace pace) {
  if (standing->ran_over || (status != UR_OK && status != UR_NO && status != UR_ERR_LIMIT))
    return true;
  bool blames_typing =
      pace == UR_PACE_QUICK && known->miss_chance > 0 && known->miss_chance < TYPING_CHANCE;
  return standing->result.explanation.bits_unknown == known->bits_unknown &&
         (status == UR_OK || known->complete || blames_typing);
}

static ur_status look_one_ahead(ur_standing *out, ur_narrowing *narrowing, ur_pace pace,
                                ur_diag *diag) {
  ur_search search = ur_narrowing_search(narrowing);
  search.next = search.predict != NULL;
  search.force |= pace == UR_PACE_FORCED;
  search.patience = pace == UR_PACE_QUICK && !search.force ? QUICK_SECONDS : 0;
  if (search.known) {
    ur_known before = *search.known;
    ur_status status = take_survey(out, narrowing, &search, diag);
    if (filter_settles(out, status, &before, pace))
      return status;
    if (out->result.explanation.bits_unknown != before.bits_unknown)
      ur_narrowing_forget(narrowing, 0);
    search.known = NULL;
  }
  return take_survey(out, narrowing, &search, diag);
}

ur_status ur_narrowing_update(ur_standing *out, ur_narrowing *narrowing, ur_pace pace,
                              ur_diag *diag) {
  *out = (ur_standing){0};
  UR_TRY(look_one_ahead(out, narrowing, pace, diag));
  ur_search search = ur_narrowing_search(narrowing);
  search.next = search.next > LEAST_LOOKAHEAD ? search.next : LEAST_LOOKAHEAD;
  if (out->agreed.count && search.known) {
    const char *method = out->result.method;
    UR_TRY(take_survey(out, narrowing, &search, diag));
    out->result.method = method;
  }
  out->locked = out->result.count == 1 || out->agreed.count == search.next;
  if (out->agreed.count > narrowing->search->next)
    out->agreed.count = narrowing->search->next;
  add_up_shares(out);
  return UR_OK;
}

void ur_standing_release(ur_standing *standing) {
  ur_search_result_release(&standing->result);
  UR_LIST_FREE(&standing->shares);
  UR_LIST_FREE(&standing->agreed);
  *standing = (ur_standing){0};
}

ur_search ur_narrowing_search(const ur_narrowing *narrowing) {
  ur_search search = *narrowing->search;
  if (narrowing->known.count)
    search.known = &narrowing->known.items[narrowing->known.count - 1];
  return search;
}

void ur_narrowing_forget(ur_narrowing *narrowing, size_t kept) {
  for (; narrowing->known.count; narrowing->known.count--) {
    ur_known *last = &narrowing->known.items[narrowing->known.count - 1];
    if (last->entry_count <= kept)
      break;
    UR_LIST_FREE(&last->values);
  }
}

void ur_narrowing_release(ur_narrowing *narrowing) {
  ur_narrowing_forget(narrowing, 0);
  UR_LIST_FREE(&narrowing->known);
}
