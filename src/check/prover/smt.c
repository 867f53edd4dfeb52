#include <pthread.h>

#include "base/waiting.h"
#include "base/workers.h"
#include "check/prover/formula.h"

enum { POLL_NANOSECONDS = 5000000, SOLVER_STACK_BYTES = 64 << 20, MOST_TRANSLATED = 2000 };

// One run of the solver, on a thread of its own so that the caller's can watch the clock.
typedef struct {
  ur_smt *smt;
  Z3_solver solver;
  Z3_lbool answer;
  bool done;
  pthread_mutex_t lock;
  pthread_cond_t ended;
} solver_run;

static ur_status load(ur_z3_calls *calls, ur_diag *diag) {
  void *library = ur_open_library(UR_Z3_SONAME);
  if (library UR_Z3_FUNCTIONS(UR_AS_LOOK_UP))
    return UR_OK;
  return ur_fail_load(diag, UR_Z3_SONAME, "checking this model needs Z3", "install libz3-dev");
}

ur_status ur_smt_new(ur_smt **out, ur_diag *diag) {
  ur_smt *s = *out = calloc(1, sizeof *s);
  if (!s)
    return ur_fail_memory(diag);
  UR_TRY(load(&s->calls, diag));
  Z3_config config = s->calls.Z3_mk_config();
  if (!config)
    return ur_fail_memory(diag);
  s->context = s->calls.Z3_mk_context(config);
  s->calls.Z3_del_config(config);
  if (!s->context)
    return ur_fail_memory(diag);
  s->calls.Z3_set_error_handler(s->context, NULL); // Its own prints and exits.
  return UR_OK;
}

void ur_smt_free(ur_smt *smt) {
  if (!smt)
    return;
  for (size_t i = 0; i < UR_COUNT_OF(smt->tactics); i++)
    if (smt->tactics[i])
      smt->calls.Z3_tactic_dec_ref(smt->context, smt->tactics[i]);
  if (smt->context)
    smt->calls.Z3_del_context(smt->context);
  UR_LIST_FREE(&smt->by_term);
  free(smt);
}

bool ur_smt_is_crowded(const ur_smt *smt) { return smt->translated > MOST_TRANSLATED; }

static Z3_tactic kept(ur_smt *s, Z3_tactic tactic) {
  if (tactic)
    s->calls.Z3_tactic_inc_ref(s->context, tactic);
  return tactic;
}

// The named tactics, one after another. The caller holds a reference.
static Z3_tactic chain(ur_smt *s, const char *const *names) {
  Z3_tactic first = kept(s, s->calls.Z3_mk_tactic(s->context, names[0]));
  if (!first || !names[1])
    return first;
  Z3_tactic rest = chain(s, names + 1);
  Z3_tactic both = rest ? kept(s, s->calls.Z3_tactic_and_then(s->context, first, rest)) : NULL;
  if (rest)
    s->calls.Z3_tactic_dec_ref(s->context, rest);
  s->calls.Z3_tactic_dec_ref(s->context, first);
  return both;
}

// Straight to gates: Z3's own choice of tactics takes longer to set up than most questions do.
static Z3_tactic tactic_for(ur_smt *s, const ur_slice *slice) {
  static const char *const steps[2][8] = {
      {"simplify", "bit-blast", "sat"},
      {"simplify", "fpa2bv", "simplify", "ackermannize_bv", "simplify", "bit-blast", "sat"},
  };
  bool has_floats = false;
  for (size_t place = 1; place < slice->steps.count; place++)
    has_floats |= ur_slice_node(slice, place)->type.kind == UR_FLOAT;
  if (!s->tactics[has_floats])
    s->tactics[has_floats] = chain(s, steps[has_floats]);
  return s->tactics[has_floats];
}

static void *run_solver(void *context) {
  solver_run *run = context;
  Z3_lbool answer = run->smt->calls.Z3_solver_check(run->smt->context, run->solver);
  pthread_mutex_lock(&run->lock);
  run->answer = answer;
  run->done = true;
  pthread_cond_signal(&run->ended);
  pthread_mutex_unlock(&run->lock);
  return NULL;
}

static bool ends_soon(solver_run *run) {
  pthread_mutex_lock(&run->lock);
  if (!run->done)
    ur_wait_at_most(&run->ended, &run->lock, POLL_NANOSECONDS);
  bool done = run->done;
  pthread_mutex_unlock(&run->lock);
  return done;
}

static bool start_thread(pthread_t *thread, solver_run *run) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  bool started = pthread_attr_setstacksize(&attributes, SOLVER_STACK_BYTES) == 0 &&
                 pthread_create(thread, &attributes, run_solver, run) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

// An interruption is lost if the solver has not begun, so it is repeated.
static ur_status watch(solver_run *run, double deadline, const ur_host *host, ur_diag *diag) {
  pthread_t thread;
  if (!start_thread(&thread, run))
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot start a thread for Z3");
  ur_status status = UR_OK;
  while (!ends_soon(run)) {
    if (status == UR_OK)
      status = ur_host_poll(host, (ur_work){.task = "checking"}, diag);
    if (status != UR_OK || ur_seconds() > deadline)
      run->smt->calls.Z3_solver_interrupt(run->smt->context, run->solver);
  }
  pthread_join(thread, NULL);
  return status;
}

static bool read_input(ur_smt *s, Z3_model model, ur_slice *slice, uint32_t place) {
  Z3_ast wide = ur_smt_resize(s, s->by_term.items[slice->steps.items[place].term], 128, false);
  slice->values[place] = 0;
  const ur_node *node = ur_slice_node(slice, place);
  for (unsigned lowest = 0; lowest < node->type.bits; lowest += 64) {
    Z3_ast half = ur_smt_field(s, wide, lowest, 64);
    uint64_t word = 0;
    if (!half || !s->calls.Z3_model_eval(s->context, model, half, true, &half) ||
        !s->calls.Z3_get_numeral_uint64(s->context, half, &word))
      return false;
    slice->values[place] |= (ur_value)word << lowest;
  }
  return ur_range_has(node->range, ur_key(node->type, slice->values[place]));
}

static bool read_inputs(ur_smt *s, Z3_solver solver, ur_slice *slice) {
  Z3_model model = s->calls.Z3_solver_get_model(s->context, solver);
  if (!model)
    return false;
  s->calls.Z3_model_inc_ref(s->context, model);
  bool ok = true;
  for (size_t i = 0; ok && i < slice->inputs.count; i++)
    ok = read_input(s, model, slice, slice->inputs.items[i]);
  s->calls.Z3_model_dec_ref(s->context, model);
  return ok;
}

// Translations are kept, so they must rest on the inputs' whole ranges.
static void reset_ranges(ur_slice *slice) {
  for (size_t place = 0; place < slice->steps.count; place++)
    slice->ranges[place] = ur_slice_node(slice, place)->range;
  ur_slice_bound(slice);
}

ur_status ur_smt_solve(ur_verdict *out, ur_smt *smt, ur_slice *slice, double deadline,
                       const ur_host *host, ur_diag *diag) {
  *out = UR_GAVE_UP;
  reset_ranges(slice);
  Z3_ast truth = ur_smt_translate(smt, slice);
  Z3_tactic tactic = truth ? tactic_for(smt, slice) : NULL;
  Z3_solver solver = tactic ? smt->calls.Z3_mk_solver_from_tactic(smt->context, tactic) : NULL;
  if (!solver)
    return UR_OK;
  smt->calls.Z3_solver_inc_ref(smt->context, solver);
  smt->calls.Z3_solver_assert(smt->context, solver, truth);
  solver_run run = {
      smt, solver, Z3_L_UNDEF, false, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
  ur_status status = watch(&run, deadline, host, diag);
  if (run.answer == Z3_L_FALSE)
    *out = UR_PROVED_IMPOSSIBLE;
  else if (run.answer == Z3_L_TRUE && read_inputs(smt, solver, slice))
    *out = UR_FOUND_POSSIBLE;
  smt->calls.Z3_solver_dec_ref(smt->context, solver);
  return status;
}
