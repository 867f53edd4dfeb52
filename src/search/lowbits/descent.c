#include "search/lowbits/descent.h"

#include <math.h>
#include <pthread.h>

#include "sweep/coset/coset_kernel.h"
#include "term/demand.h"

enum {
  POLL_EVERY = 1 << 14,
  MOST_COMPILED_TESTS = 40,
  HELD_BITS = 16,      // A kernel takes so many candidates at once that about 2^this survive,
  MOST_CHUNK_BITS = 26 // and no more than this.
};

// A level's tests as steps: the terms to compute, in order.
typedef struct {
  ur_term term;
  bool is_test;
} step;

typedef struct {
  const ur_level *level;
  UR_LIST(step) steps;
  ur_value *directions;
  unsigned count;
  ur_coset_kernel *kernel; // NULL if the level is interpreted.
  UR_LIST(ur_value) held;  // What the kernel has passed.
  size_t width;
  pthread_mutex_t lock;
} stage;

struct ur_descent {
  const ur_hints *hints;
  size_t width, count;
  stage *stages;
  ur_value *values; // By term.
  uint64_t tried;
  ur_survivor_visit *visit;
  void *context;
};

static ur_value lowest_run(ur_value bits) { return bits & ~(bits + (bits & -bits)); }

unsigned ur_bits_as_directions(ur_value *directions, const ur_axis_words *mask, size_t width) {
  ur_axis_words left = *mask;
  unsigned count = 0;
  for (;;) {
    size_t axis = 0;
    ur_value run = 0;
    for (size_t i = 0; i < width; i++)
      for (ur_value bits = left.on[i]; bits; bits &= ~lowest_run(bits))
        if (ur_popcount(lowest_run(bits)) > ur_popcount(run)) {
          run = lowest_run(bits);
          axis = i;
        }
    if (!run)
      return count;
    for (left.on[axis] &= ~run; run; run &= run - 1, count++)
      for (size_t i = 0; i < width; i++)
        directions[count * width + i] = i == axis ? run & -run : 0;
  }
}

// `needed` and `done` have a flag for each term.
static bool add_steps(stage *s, const ur_graph *graph, ur_term test, bool *needed, bool *done) {
  memset(needed, 0, graph->nodes.count);
  ur_demand_terms(needed, graph, &test, 1);
  for (ur_term t = 0; t < test; t++) {
    uint8_t kind = ur_node_of(graph, t)->kind;
    if (!needed[t] || done[t] || kind == UR_TERM_CONSTANT || kind == UR_TERM_INPUT ||
        kind == UR_TERM_TABLE)
      continue;
    done[t] = true;
    if (!UR_LIST_PUSH(&s->steps, (step){t, false}))
      return false;
  }
  done[test] = true;
  return UR_LIST_PUSH(&s->steps, (step){test, true});
}

// Without a kernel the level is interpreted.
static ur_status compile(stage *s, const ur_hints *hints, const ur_kernel_test *tests,
                         ur_diag *diag) {
  size_t count = s->level->count < MOST_COMPILED_TESTS ? s->level->count : MOST_COMPILED_TESTS;
  ur_status status = ur_coset_kernel_new(&s->kernel, hints->graph, &hints->layout, tests, count,
                                         &(ur_coset){NULL, s->directions, s->count}, diag);
  if (status != UR_ERR_LIMIT && status != UR_ERR_SYSTEM)
    return status;
  ur_coset_kernel_free(s->kernel);
  s->kernel = NULL;
  return hints->graph->status = UR_OK;
}

static ur_status prepare(stage *s, const ur_hints *hints, const ur_levels *levels, ur_diag *diag) {
  const ur_kernel_test *tests = &levels->tests.items[s->level->first];
  size_t terms = hints->graph->nodes.count;
  bool *flags = calloc(2, terms);
  s->directions = calloc(ur_words_count(&s->level->bits) * s->width + 1, sizeof *s->directions);
  bool made = flags && s->directions;
  for (size_t i = 0; i < s->level->count && made; i++)
    made = add_steps(s, hints->graph, tests[i].holds, flags, flags + terms);
  free(flags);
  if (!made)
    return ur_fail_memory(diag);
  s->count = ur_bits_as_directions(s->directions, &s->level->bits, s->width);
  return s->level->compiled ? compile(s, hints, tests, diag) : UR_OK;
}

ur_status ur_descent_new(ur_descent **out, const ur_hints *hints, const ur_levels *levels,
                         ur_diag *diag) {
  const ur_graph *graph = hints->graph;
  ur_descent *d = *out = calloc(1, sizeof *d);
  if (!d || !(d->stages = calloc(levels->list.count, sizeof *d->stages)) ||
      !(d->values = calloc(graph->nodes.count, sizeof *d->values)))
    return ur_fail_memory(diag);
  d->hints = hints;
  d->width = hints->problem->space->axes.count;
  for (ur_term t = 0; t < graph->nodes.count; t++)
    d->values[t] = ur_is_constant(graph, t) ? ur_constant_of(graph, t) : 0;
  while (d->count < levels->list.count) {
    stage *s = &d->stages[d->count];
    *s = (stage){&levels->list.items[d->count++], .width = d->width,
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    UR_TRY(prepare(s, hints, levels, diag));
  }
  return UR_OK;
}

void ur_descent_free(ur_descent *descent) {
  if (!descent)
    return;
  for (stage *s = descent->stages; descent->count--; s++) {
    UR_LIST_FREE(&s->steps);
    UR_LIST_FREE(&s->held);
    free(s->directions);
    ur_coset_kernel_free(s->kernel);
    pthread_mutex_destroy(&s->lock);
  }
  free(descent->stages);
  free(descent->values);
  free(descent);
}

static inline ur_value compute(const ur_graph *graph, const ur_value *values, ur_term term) {
  const ur_node *node = ur_node_of(graph, term), *a = ur_node_of(graph, node->a);
  ur_value b = values[node->b];
  switch (node->kind) {
  case UR_TERM_OP: return ur_op_eval_inline(node->op, a->type, node->type, values[node->a], b);
  case UR_TERM_CHOICE: return values[node->a] ? b : values[node->c];
  case UR_TERM_LOOKUP:
    return values[graph->elements.items[a->index + (b < a->count ? (uint32_t)b : a->count - 1)]];
  default: return values[term];
  }
}

static bool passes(ur_descent *d, const stage *s, const ur_axis_words *candidate) {
  for (size_t i = 0; i < d->width; i++)
    d->values[d->hints->layout.inputs.items[i].term] = candidate->on[i];
  for (const step *at = s->steps.items; at < s->steps.items + s->steps.count; at++)
    if (!(d->values[at->term] = compute(d->hints->graph, d->values, at->term)) && at->is_test)
      return false;
  return true;
}

static ur_status descend(ur_descent *d, size_t depth, ur_axis_words candidate);

static ur_status try_candidate(ur_descent *d, size_t depth, const ur_axis_words *candidate) {
  return passes(d, &d->stages[depth], candidate) ? descend(d, depth + 1, *candidate) : UR_OK;
}

static ur_status hold(void *context, unsigned worker, const ur_value *candidate) {
  (void)worker;
  stage *s = context;
  pthread_mutex_lock(&s->lock);
  bool held = UR_LIST_RESERVE(&s->held, s->held.count + s->width);
  for (size_t i = 0; i < s->width && held; i++)
    s->held.items[s->held.count++] = candidate[i];
  pthread_mutex_unlock(&s->lock);
  return held ? UR_OK : UR_ERR_MEMORY;
}

static ur_status try_chunk(ur_descent *d, size_t depth, ur_axis_words base, unsigned count) {
  stage *s = &d->stages[depth];
  s->held.count = 0;
  UR_TRY(ur_coset_kernel_run(s->kernel, &(ur_coset){base.on, s->directions, count},
                             &(ur_sink){hold, .context = s}));
  for (size_t at = 0; at < s->held.count; at += d->width) {
    memcpy(base.on, &s->held.items[at], d->width * sizeof(ur_value));
    UR_TRY(try_candidate(d, depth, &base));
  }
  return UR_OK;
}

static ur_status descend(ur_descent *d, size_t depth, ur_axis_words candidate) {
  if (depth == d->count)
    return d->visit(d->context, &candidate);
  const stage *s = &d->stages[depth];
  unsigned chunk =
      s->kernel ? (unsigned)fmin(fmin(HELD_BITS + s->level->told, MOST_CHUNK_BITS), s->count) : 0;
  uint64_t total = (uint64_t)1 << (s->count - chunk);
  for (uint64_t done = 1;; done++) {
    UR_TRY(s->kernel ? try_chunk(d, depth, candidate, chunk) : try_candidate(d, depth, &candidate));
    if (++d->tried % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(d->hints->problem->host, (ur_work){.task = "low bits"}, NULL));
    if (done == total)
      return UR_OK;
    for (size_t i = 0; i < d->width; i++)
      candidate.on[i] ^= s->directions[(chunk + ur_trailing_zeros(done)) * d->width + i];
  }
}

ur_status ur_descent_run(ur_descent *descent, const ur_axis_words *root, ur_survivor_visit *visit,
                         void *context) {
  descent->visit = visit;
  descent->context = context;
  return descend(descent, 0, *root);
}
