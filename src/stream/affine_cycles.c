// By the Chinese remainder theorem an affine step is one map for each prime power of each cell, and
// these run side by side. Two cycles of lengths a and b make gcd(a, b) of length lcm(a, b).
#include "stream/affine.h"
#include "stream/form.h"
#include "stream/prime_power.h"
#include "stream/primes.h"

enum { MAX_PAIRS = 1 << 18, MAX_LENGTHS = 1 << 14 };

typedef struct {
  ur_prime_power power;
  const ur_affine_cell *cell;
  ur_u128 residue; // Of the state that is being put together.
} factor;

// The cycles of one length, for factors `first` to `end` - 1 together.
typedef struct {
  mpz_t length, count;
  size_t first, end;
  size_t sources; // The head of a list; 0 ends it.
  bool omits_first;
} group;

// Some of a group's cycles: a family of one factor, or else the product of two groups.
typedef struct {
  const ur_cycle_family *family;
  size_t left, right, next;
  uint64_t shifts, count; // Clamped.
} source;

typedef struct {
  size_t first, end;
} group_run;

typedef struct {
  const ur_affine_shape *shape;
  UR_LIST(factor) factors;
  UR_LIST(group) groups;
  UR_LIST(source) sources;
  mpz_t length, count, shifts; // Scratch.
  const ur_host *host;
  ur_diag *diag;
} product;

static void set_size(mpz_t out, ur_u128 size) {
  ur_mpz_set_wide(out, size - 1);
  mpz_add_ui(out, out, 1);
}

// No list is long enough to tell the difference.
static uint64_t clamped(const mpz_t number) {
  return mpz_cmp_ui(number, UINT32_MAX) < 0 ? mpz_get_ui(number) : UINT32_MAX;
}

static ur_status add_factors(product *p, const ur_affine_cell *cell) {
  ur_factors primes;
  UR_TRY(ur_factor(&primes, cell->modulus, p->host, p->diag));
  for (unsigned i = 0, end = 0; i < primes.count; i = end) {
    while (end < primes.count && primes.primes[end] == primes.primes[i])
      end++;
    if (!UR_LIST_PUSH(&p->factors, (factor){.cell = cell}))
      return ur_fail_memory(p->diag);
    UR_TRY(ur_prime_power_init(&p->factors.items[p->factors.count - 1].power, cell->map,
                               primes.primes[i], end - i, p->host, p->diag));
  }
  return UR_OK;
}

// Adds p->count cycles of p->length to the run, which is the last.
static ur_status add_source(product *p, group_run *run, source from, size_t first, size_t end) {
  size_t place = run->first;
  while (place < run->end && mpz_cmp(p->groups.items[place].length, p->length) != 0)
    place++;
  if (p->sources.count > MAX_PAIRS || place - run->first == MAX_LENGTHS)
    return UR_FAIL(p->diag, UR_ERR_LIMIT, UR_NOWHERE,
                   "the cycles have too many different lengths to list");
  if (place == run->end) {
    if (!UR_LIST_PUSH(&p->groups, (group){.first = first, .end = end}))
      return ur_fail_memory(p->diag);
    mpz_init_set(p->groups.items[place].length, p->length);
    mpz_init(p->groups.items[run->end++].count);
  }
  from.count = clamped(p->count);
  if (!UR_LIST_PUSH(&p->sources, from))
    return ur_fail_memory(p->diag);
  mpz_add(p->groups.items[place].count, p->groups.items[place].count, p->count);
  size_t *link = &p->groups.items[place].sources;
  while (*link)
    link = &p->sources.items[*link].next;
  *link = p->sources.count - 1;
  return UR_OK;
}

static group_run new_run(const product *p) { return (group_run){p->groups.count, p->groups.count}; }

// The one cycle of no factors at all.
static ur_status start_run(group_run *out, product *p, size_t first_factor) {
  static const ur_cycle_family nothing = {.length = 1, .count = 1};
  *out = new_run(p);
  mpz_set_ui(p->length, 1);
  mpz_set_ui(p->count, 1);
  return add_source(p, out, (source){.family = &nothing}, first_factor, first_factor);
}

static ur_status multiply(group_run *left, product *p, group_run right) {
  group_run out = new_run(p);
  for (size_t i = left->first; i < left->end; i++) {
    for (size_t j = right.first; j < right.end; j++) {
      const group *a = &p->groups.items[i], *b = &p->groups.items[j];
      mpz_gcd(p->shifts, a->length, b->length);
      mpz_lcm(p->length, a->length, b->length);
      mpz_mul(p->count, a->count, b->count);
      mpz_mul(p->count, p->count, p->shifts);
      source pair = {.left = i, .right = j, .shifts = clamped(p->shifts)};
      if (mpz_sgn(p->count))
        UR_TRY(add_source(p, &out, pair, a->first, b->end));
    }
    UR_TRY(ur_host_poll(p->host, (ur_work){"combining cycles", 0, 0, 0}, p->diag));
  }
  *left = out;
  return UR_OK;
}

static ur_status multiply_by_factor(group_run *run, product *p, size_t index) {
  const ur_prime_power *power = &p->factors.items[index].power;
  group_run own = new_run(p);
  for (unsigned i = 0; i < power->family_count; i++) {
    set_size(p->length, power->families[i].length);
    set_size(p->count, power->families[i].count);
    UR_TRY(add_source(p, &own, (source){.family = &power->families[i]}, index, index + 1));
  }
  return multiply(run, p, own);
}

// Sets the residues of the group's factors to a state on its cycle number `index`.
static void choose_cycle(product *p, const group *from, uint64_t index) {
  index += from->omits_first;
  const source *at = &p->sources.items[from->sources];
  for (; at->next && index >= at->count; at = &p->sources.items[at->next])
    index -= at->count;
  if (at->family) {
    for (size_t i = from->first; i < from->end; i++)
      p->factors.items[i].residue =
          ur_family_member(at->family, index, p->factors.items[i].power.modulus);
    return;
  }
  const group *left = &p->groups.items[at->left], *right = &p->groups.items[at->right];
  choose_cycle(p, left, index / at->shifts % clamped(left->count));
  choose_cycle(p, right, index / at->shifts / clamped(left->count));
  for (size_t i = right->first; i < right->end; i++) {
    factor *f = &p->factors.items[i];
    ur_u128 m = f->power.modulus;
    f->residue =
        ur_affine_apply(ur_affine_power(f->power.map, index % at->shifts, m), f->residue, m);
  }
}

static ur_value chosen_value(const product *p, const ur_affine_cell *cell) {
  ur_u128 residue = 0, known = 1; // It is right modulo `known`.
  for (size_t i = 0; i < p->factors.count; i++) {
    const factor *f = &p->factors.items[i];
    ur_u128 m = f->power.modulus, inverse = 0;
    if (f->cell != cell || !ur_mod_inverse(&inverse, ur_mod(known, m), m))
      continue;
    residue += known * ur_mod_mul(ur_mod_sub(f->residue, ur_mod(residue, m), m), inverse, m);
    known *= m;
  }
  return ur_affine_value(cell, residue);
}

static bool holds(ur_range outer, ur_range inner) {
  return outer.low <= inner.low && inner.high <= outer.high;
}

// Whether `keys` has every residue but 0, which the step keeps apart.
static bool lacks_only_zero(const ur_affine_cell *cell, ur_range keys) {
  ur_range window = cell->window, shared = ur_shared_keys(keys, window);
  ur_u128 missing = shared.low == window.low ? window.high : window.low;
  return shared.low <= shared.high && shared.high - shared.low + 1 == window.high - window.low &&
         !ur_residue(cell->type, ur_from_key(cell->type, missing), cell->modulus) &&
         !cell->map.increment && ur_gcd(cell->map.multiplier, cell->modulus) == 1;
}

// Counts the cell's values: those that are declared and covered, and all that the step gives.
static ur_status count_values(ur_cycles *out, bool *omits_zero, product *p,
                              const ur_affine_cell *cell) {
  ur_range declared = ur_step_declared_range(p->shape->step, cell->address);
  ur_range keys = ur_shared_keys(declared, cell->domain);
  out->is_partial |= !holds(cell->domain, declared);
  *omits_zero = lacks_only_zero(cell, keys);
  ur_range given = cell->window;
  if (!cell->map.multiplier)
    given.low = given.high = ur_key(cell->type, ur_affine_value(cell, cell->map.increment));
  if (keys.low > keys.high || !(*omits_zero || holds(cell->domain, given)))
    return UR_NO;
  ur_range shared = ur_shared_keys(keys, given);
  set_size(p->count, keys.high - keys.low + 1);
  if (!*omits_zero && !holds(keys, given)) {
    ur_mpz_set_wide(p->length, shared.low <= shared.high ? shared.high - shared.low + 1 : 0);
    mpz_sub(p->count, p->count, p->length);
    set_size(p->length, given.high - given.low + 1);
    mpz_add(p->count, p->count, p->length);
  }
  mpz_mul(out->states, out->states, p->count);
  return UR_OK;
}

static ur_status multiply_cells(group_run *all, ur_cycles *out, product *p) {
  UR_TRY(start_run(all, p, 0));
  mpz_set_ui(out->states, 1);
  for (size_t i = 0, next = 0; i < p->shape->step->moving_state; i++) {
    const ur_affine_cell *cell = &p->shape->cells[i];
    bool omits_zero = false;
    group_run own;
    UR_TRY(count_values(out, &omits_zero, p, cell));
    UR_TRY(start_run(&own, p, next));
    while (next < p->factors.count && p->factors.items[next].cell == cell)
      UR_TRY(multiply_by_factor(&own, p, next++));
    group *fixed = &p->groups.items[own.first];
    fixed->omits_first = omits_zero;
    mpz_sub_ui(fixed->count, fixed->count, omits_zero);
    UR_TRY(multiply(all, p, own));
  }
  return UR_OK;
}

static ur_status list_cycles(ur_cycles *out, product *p, group_run all, ur_value *cells) {
  const ur_step *step = p->shape->step;
  memcpy(cells, step->cells, step->program->state_end * sizeof *cells);
  for (size_t place = 0; place < out->lengths.count && ur_cycles_has_room(out); place++) {
    const group *from = &p->groups.items[all.first];
    while (mpz_cmp(from->length, out->lengths.items[place].length) != 0)
      from++;
    for (uint64_t index = 0; index < clamped(from->count) && ur_cycles_has_room(out); index++) {
      choose_cycle(p, from, index);
      for (size_t i = 0; i < step->moving_state; i++)
        cells[p->shape->cells[i].address] = chosen_value(p, &p->shape->cells[i]);
      UR_TRY(ur_cycles_list(out, place, cells, p->diag));
    }
  }
  return UR_OK;
}

static ur_status find_cycles(ur_cycles *out, product *p) {
  group_run all;
  UR_TRY(multiply_cells(&all, out, p));
  for (size_t i = all.first; i < all.end; i++)
    UR_TRY(ur_cycles_count(out, p->groups.items[i].length, p->groups.items[i].count, p->diag));
  ur_value *cells = calloc((size_t)out->program->state_end + 1, sizeof *cells);
  ur_status status = cells ? list_cycles(out, p, all, cells) : ur_fail_memory(p->diag);
  free(cells);
  return status;
}

// Release the product whatever the status.
static ur_status open_product(product *p, const void *shape, const ur_host *host, ur_diag *diag) {
  *p = (product){.shape = shape, .host = host, .diag = diag};
  mpz_inits(p->length, p->count, p->shifts, NULL);
  if (!UR_LIST_PUSH(&p->sources, (source){0}))
    return ur_fail_memory(diag);
  for (size_t i = 0; i < p->shape->step->moving_state; i++)
    UR_TRY(add_factors(p, &p->shape->cells[i]));
  return UR_OK;
}

static void release_product(product *p) {
  for (size_t i = 0; i < p->groups.count; i++)
    mpz_clears(p->groups.items[i].length, p->groups.items[i].count, NULL);
  mpz_clears(p->length, p->count, p->shifts, NULL);
  UR_LIST_FREE(&p->factors);
  UR_LIST_FREE(&p->groups);
  UR_LIST_FREE(&p->sources);
}

ur_status ur_affine_cycles(ur_cycles *out, const void *shape, const ur_host *host, ur_diag *diag) {
  product p;
  ur_status status = open_product(&p, shape, host, diag);
  if (status == UR_OK)
    status = find_cycles(out, &p);
  release_product(&p);
  return status;
}

ur_status ur_affine_period(mpz_t length, uint64_t *tail, const void *shape, const ur_value *cells,
                           const ur_host *host, ur_diag *diag) {
  product p;
  ur_status status = open_product(&p, shape, host, diag);
  mpz_set_ui(length, 1);
  *tail = 0;
  for (size_t i = 0; i < p.shape->step->moving_state; i++) {
    const ur_affine_cell *cell = &p.shape->cells[i];
    *tail |= !ur_range_has(cell->window, ur_key(cell->type, cells[cell->address]));
  }
  for (size_t i = 0; status == UR_OK && i < p.factors.count; i++) {
    const factor *f = &p.factors.items[i];
    ur_u128 residue = ur_residue(f->cell->type, cells[f->cell->address], f->cell->modulus);
    uint64_t own_tail = 0;
    set_size(p.length, ur_prime_power_period(&own_tail, &f->power, residue));
    mpz_lcm(length, length, p.length);
    *tail = own_tail > *tail ? own_tail : *tail;
  }
  release_product(&p);
  return status;
}
