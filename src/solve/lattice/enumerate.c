// The search fixes the multiple of each vector in turn, last vector first. What it has fixed is w,
// the part of the point's offset p from the centre that the remaining vectors cannot change. For a
// point in the unit cube, Hölder's inequality gives |w|^2 = w.p <= |w|_1 / 2, so a node that breaks
// this holds no solution. Nor do its siblings farther out, where the same product is greater still.
#include "solve/lattice/enumerate.h"

#include "solve/lattice/cost.h"
#include "solve/lattice/line.h"
#include "solve/lattice/separate.h"

enum { TASK_NODES = 2000 };

// With more error than this, a point just outside the box could repeat an x from inside it.
static const double error_limit = 0.01;

typedef struct {
  const ur_basis *basis;
  const ur_target *target;
  const ur_lattice_problem *filter;
  unsigned task_level; // The nodes that fix this vector are the tasks; 0 shares out lines instead.
  double half;         // Half the cube's side, with the margin for rounding.
  double allowance;    // The margin in Hölder's inequality.
  double inverse_height[UR_BASIS_LIMIT];
  double taxicab[UR_BASIS_LIMIT];       // Of each direction.
  double inverse_first[UR_BASIS_LIMIT]; // Of the first direction's coordinates.
  bool crowded;
  ur_separator separator; // Only if crowded.
} tree;

// The choice of a multiple for one vector.
typedef struct {
  _Alignas(32) double fixed[UR_BASIS_LIMIT]; // w, from the later vectors.
  double point[UR_BASIS_LIMIT]; // An offset with that w near the cube, if the tree is crowded.
  double along[UR_BASIS_LIMIT]; // The offset along this and the earlier directions.
  double square, taxicab;       // Of w.
  // The multiple is nearest + step. They are kept apart since the sum may not fit a double.
  double nearest, step;
  double miss;    // The offset along this direction at `nearest`.
  double next[2]; // The next step down and up.
  bool open[2];   // Whether steps that way may still hold solutions.
  unsigned side;  // Of the present step.
} level;

static ur_u128 tag_of_line(const tree *self, const level *levels, double first) {
  const ur_basis *basis = self->basis;
  ur_u128 m = basis->modulus;
  ur_u128 tag = ur_tag_add(self->target->tag, first, basis->vectors[0].tag, m);
  for (unsigned k = 1; k < basis->size; k++) {
    tag = ur_tag_add(tag, levels[k].nearest, basis->vectors[k].tag, m);
    tag = ur_tag_add(tag, levels[k].step, basis->vectors[k].tag, m);
  }
  return tag;
}

// Searches every lift of every point on a line, with the longer of the two as the inner loop.
static void search_lifts(ur_walker *walker, const tree *self, ur_line line) {
  const ur_basis *basis = self->basis;
  ur_line lifts = {line.start, ur_mod(basis->lift_step, basis->modulus), basis->lifts - 1};
  ur_line inner = lifts.last > line.last ? lifts : line;
  ur_line outer = lifts.last > line.last ? line : lifts;
  do {
    ur_line_search(walker, self->filter, inner, self->task_level == 0);
    inner.start = ur_mod_add(inner.start, outer.step, basis->modulus);
  } while (outer.last-- > 0 && !walker->stopped);
}

// With only the first vector left, cuts its line by each pair of the cube's faces.
UR_INLINE void search_line(ur_walker *walker, const tree *self, const level *levels) {
  double low = -INFINITY;
  double high = INFINITY;
  for (unsigned i = 0; i < self->basis->size; i++) {
    double middle = -levels->fixed[i] * self->inverse_first[i];
    double reach = self->half * fabs(self->inverse_first[i]);
    low = middle - reach > low ? middle - reach : low;
    high = middle + reach < high ? middle + reach : high;
  }
  double first = ceil((low - levels->along[0]) * self->inverse_height[0]);
  double last = floor((high - levels->along[0]) * self->inverse_height[0]);
  if (low > high || first > last)
    return;
  ur_u128 start = tag_of_line(self, levels, first);
  search_lifts(walker, self,
               (ur_line){start, self->basis->vectors[0].tag, (ur_u128)(last - first)});
}

UR_INLINE void open_level(const tree *self, level *here, unsigned k) {
  here->nearest = -rint(here->along[k] * self->inverse_height[k]);
  here->miss = here->along[k] + here->nearest * ur_basis_height(self->basis, k);
  here->side = here->miss < 0; // So that the other side, which has step 0, goes first.
  here->next[0] = here->side ? 0 : -1;
  here->next[1] = here->side ? 1 : 0;
  here->open[0] = here->open[1] = true;
}

// Works out the child's w, which is `offset` along direction k from its parent's, and tests it.
UR_INLINE bool may_reach_cube(const tree *self, level *child, const level *parent, unsigned k,
                              double offset) {
  child->square = parent->square + offset * offset;
  double needed = 2 * (child->square - self->allowance);
  if (needed > parent->taxicab + fabs(offset) * self->taxicab[k])
    return false;
  unsigned n = self->basis->size;
  const double *direction = ur_basis_direction(self->basis, k);
  ur_quad sum = {0};
  for (unsigned i = 0; i < n; i += 4) {
    ur_quad fixed =
        *(const ur_quad *)(parent->fixed + i) + offset * *(const ur_quad *)(direction + i);
    *(ur_quad *)(child->fixed + i) = fixed;
    sum += UR_QUAD_ABS(fixed);
  }
  child->taxicab = UR_QUAD_SUM(sum);
  return needed <= child->taxicab;
}

// Moves level k to its next multiple that may hold a solution, from the centre outwards, so that
// a box full of solutions yields some at once.
UR_INLINE bool next_child(const tree *self, level *here, unsigned k) {
  const ur_basis_vector *vector = &self->basis->vectors[k];
  while (here->open[0] || here->open[1]) {
    unsigned side = here->open[!here->side] ? !here->side : here->side;
    here->side = side;
    here->step = here->next[side];
    here->next[side] += side ? 1 : -1;
    if (may_reach_cube(self, here - 1, here, k, here->miss + here->step * vector->along[k])) {
      ur_vector_add(here[-1].along, here->along, here->nearest + here->step, vector->along, k);
      return true;
    }
    here->open[side] = false;
  }
  return false;
}

// The child misses the cube by `gap`, which changes by `slope` for each unit along direction k.
// That rules out all later steps on this side too, or a stretch of them.
static void skip_doomed(const tree *self, level *here, unsigned k, double gap, double slope) {
  double outwards = here->side ? 1 : -1;
  double closing = -outwards * slope;
  if (closing * self->basis->size < gap) { // The cube ends before the gap can close.
    here->open[here->side] = false;
    return;
  }
  double doomed = floor(gap / closing * self->inverse_height[k]);
  double countable = fmax(0, 0x1p50 - fabs(here->next[here->side]));
  here->next[here->side] += outwards * fmin(doomed, countable);
}

static bool is_separated(const tree *self, level *here, unsigned k) {
  unsigned n = self->basis->size;
  const double *direction = ur_basis_direction(self->basis, k);
  double offset = here->miss + here->step * ur_basis_height(self->basis, k);
  double shift = offset - ur_vector_dot(here->point, direction, n);
  level *child = here - 1;
  ur_vector_add(child->point, here->point, shift, direction, n);
  _Alignas(32) double proof[UR_BASIS_LIMIT];
  double gap = k == 1 ? ur_separate_line(&self->separator, proof, child->fixed)
                      : ur_separate(&self->separator, proof, child->point, child->fixed, k);
  if (gap > 0)
    skip_doomed(self, here, k, gap, ur_vector_dot(proof, direction, n));
  return gap > 0;
}

UR_VECTORISED static void walk_levels(ur_walker *walker, const tree *self, level *levels) {
  unsigned n = self->basis->size;
  unsigned k = n - 1;
  if (k == 0) {
    search_line(walker, self, levels);
    return;
  }
  open_level(self, &levels[k], k);
  while (k < n && !walker->stopped) {
    if (!next_child(self, &levels[k], k)) {
      k++;
      continue;
    }
    ur_walker_tick(walker);
    if (self->crowded) {
      if (walker->nodes >= 64) // These nodes are slow.
        ur_walker_check_in(walker);
      if (is_separated(self, &levels[k], k))
        continue;
    }
    if (k == self->task_level && !ur_walker_claim(walker))
      continue;
    if (k == 1) {
      search_line(walker, self, levels);
    } else {
      k--;
      open_level(self, &levels[k], k);
    }
  }
}

static void walk(ur_walker *walker, const void *context) {
  const tree *self = context;
  unsigned n = self->basis->size;
  if (n == 0) {
    search_lifts(walker, self, (ur_line){0});
    return;
  }
  level levels[n]; // At most 104 KB.
  levels[n - 1] = (level){0};
  memcpy(levels[n - 1].along, self->target->along, sizeof self->target->along);
  walk_levels(walker, self, levels);
}

// The highest level whose nodes are small enough to be tasks.
static unsigned task_level(const ur_tree_forecast *forecast, unsigned size) {
  double below = forecast->points;
  unsigned chosen = 0;
  for (unsigned k = 1; k < size && below < TASK_NODES * forecast->width[k]; k++) {
    chosen = k;
    below += forecast->width[k];
  }
  return chosen;
}

// Whether a node may hide a vast number of others.
static bool is_crowded(const ur_basis *basis, const ur_tree_forecast *forecast) {
  return basis->size > 1 && (forecast->points > 0x1p40 || ur_basis_height(basis, 1) < 0x1p-8);
}

static void plant(tree *self) {
  const ur_basis *basis = self->basis;
  unsigned n = basis->size;
  double error = self->target->error;
  self->half = 0.5 + fmin(error, error_limit);
  self->allowance = error * (2 * sqrt(n) + error);
  for (unsigned k = 0; k < n; k++) {
    self->inverse_height[k] = 1 / ur_basis_height(basis, k);
    self->taxicab[k] = ur_vector_taxicab(ur_basis_direction(basis, k), n);
    double slope = ur_basis_direction(basis, 0)[k];
    self->inverse_first[k] = fabs(slope) > 0x1p-300 ? 1 / slope : 0x1p300;
  }
}

// Whether the last vectors are so tall that they plainly miss the box. Only then can a target stay
// far from the centre.
static bool misses_box(const ur_basis *basis, const ur_target *target) {
  double radius = sqrt(basis->size) / 2 + target->error;
  for (unsigned k = basis->size; k-- > 0;) {
    double offset = fabs(target->along[k]);
    if (ur_basis_height(basis, k) - offset <= radius)
      return false;
    if (offset > radius)
      return true;
  }
  return false;
}

ur_status ur_enumerate(double *nodes, const ur_basis *basis, const ur_target *target,
                       const ur_lattice_problem *filter, const ur_lattice_sink *sink,
                       ur_diag *diag) {
  *nodes = 0;
  if (misses_box(basis, target))
    return UR_OK;
  if (!(target->error <= error_limit))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the lattice of these %u observations needs more precision than a double has",
                   basis->size);
  ur_tree_forecast forecast;
  ur_forecast_tree(&forecast, basis);
  tree self = {.basis = basis, .target = target, .filter = filter};
  self.task_level = task_level(&forecast, basis->size);
  plant(&self);
  self.crowded = is_crowded(basis, &forecast);
  if (self.crowded && !ur_separator_init(&self.separator, basis, target->error))
    return ur_fail_memory(diag);
  ur_status status = ur_crew_run(nodes, walk, &self, sink, forecast.nodes, diag);
  ur_separator_free(&self.separator);
  return status;
}
