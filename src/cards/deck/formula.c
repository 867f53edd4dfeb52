// Evaluates a condition over intervals.
#include "cards/deck/formula.h"

#define OPEN INT32_MIN
#define UNKNOWN ((ur_bounds){1, 0}) // Anything, or undefined.
#define MAYBE ((ur_bounds){0, 1})

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }
static ur_bounds exactly(int64_t value) { return (ur_bounds){value, value}; }
static bool is_known(ur_bounds a) { return a.low <= a.high; }
static bool is_certain(ur_bounds a) { return a.low == a.high; }
static bool is_true(ur_bounds a) { return is_known(a) && (a.low > 0 || a.high < 0); }
static bool is_false(ur_bounds a) { return !a.low && !a.high; }
static ur_bounds truth(bool must, bool may) { return (ur_bounds){must, may}; }

static ur_bounds over_corners(ur_op op, ur_bounds a, ur_bounds b) {
  ur_bounds result = {INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; corner++) {
    int64_t x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low;
    int64_t value = op == UR_OP_MUL ? x * y : x / y;
    result = (ur_bounds){least(result.low, value), greatest(result.high, value)};
  }
  return result;
}

static ur_bounds on_certain_values(ur_op op, int64_t a, int64_t b) {
  bool is_shift = op == UR_OP_SHL || op == UR_OP_SHR;
  if ((op == UR_OP_REM && !b) || (is_shift && (b < 0 || b > 31)))
    return UNKNOWN;
  ur_scalar type = {.kind = UR_SIGNED, .bits = 64};
  return exactly((int64_t)(uint64_t)ur_op_eval(op, type, type, (uint64_t)a, (uint64_t)b));
}

static ur_bounds apply(ur_op op, ur_bounds a, ur_bounds b) {
  if (!is_known(a) || !is_known(b))
    return UNKNOWN;
  bool certain = is_certain(a) && is_certain(b), meet = a.low <= b.high && b.low <= a.high;
  switch (op) {
  case UR_OP_ADD: return (ur_bounds){a.low + b.low, a.high + b.high};
  case UR_OP_SUB: return (ur_bounds){a.low - b.high, a.high - b.low};
  case UR_OP_MUL: return over_corners(op, a, b);
  case UR_OP_DIV: return is_true(b) ? over_corners(op, a, b) : UNKNOWN;
  case UR_OP_MIN: return (ur_bounds){least(a.low, b.low), least(a.high, b.high)};
  case UR_OP_MAX: return (ur_bounds){greatest(a.low, b.low), greatest(a.high, b.high)};
  case UR_OP_EQ: return truth(certain && meet, meet);
  case UR_OP_NE: return truth(!meet, !(certain && meet));
  case UR_OP_LT: return truth(a.high < b.low, a.low < b.high);
  case UR_OP_LE: return truth(a.high <= b.low, a.low <= b.high);
  case UR_OP_GT: return truth(a.low > b.high, a.high > b.low);
  case UR_OP_GE: return truth(a.low >= b.high, a.high >= b.low);
  default: return certain ? on_certain_values(op, a.low, b.low) : UNKNOWN;
  }
}

// An undefined operand of && or || does no harm when the other decides, on whichever side it is.
static ur_bounds combine(const ur_want_part *part, const ur_bounds *all) {
  ur_bounds a = all[part->operands[0]], b = all[part->operands[1]];
  if (part->kind == UR_PART_OP)
    return apply(part->op, a, b);
  if (part->kind == UR_PART_CHOICE)
    return is_true(a) ? b : is_false(a) ? all[part->operands[2]] : UNKNOWN;
  bool both = part->kind == UR_PART_BOTH;
  if (both ? is_true(a) && is_true(b) : is_true(a) || is_true(b))
    return exactly(1);
  if (both ? is_false(a) || is_false(b) : is_false(a) && is_false(b))
    return exactly(0);
  return is_known(a) && is_known(b) ? MAYBE : UNKNOWN;
}

// Gives the root's bounds. With a NULL `to_come`, nothing is.
static ur_bounds bound_parts(ur_bounds *all, const int32_t *progress, const ur_want *want,
                             const ur_bounds *to_come) {
  ur_bounds last = UNKNOWN;
  for (size_t i = 0; i < want->part_count; i++) {
    const ur_want_part *part = &want->parts[i];
    if (part->kind == UR_PART_SUM && to_come)
      last = (ur_bounds){progress[i] + to_come[i].low, progress[i] + to_come[i].high};
    else
      last = progress[i] == OPEN ? combine(part, all) : exactly(progress[i]);
    if (last.low <= INT32_MIN || last.high > INT32_MAX)
      last = UNKNOWN;
    all[i] = last;
  }
  return last;
}

// The value above which the part treats all values of this operand alike.
static int64_t ceiling_for(const ur_want_part *part, int operand, int64_t own_ceiling,
                           const ur_bounds *all) {
  if (part->kind != UR_PART_OP)
    return part->kind == UR_PART_CHOICE && operand ? own_ceiling : 1;
  if (part->op == UR_OP_MIN || part->op == UR_OP_MAX)
    return own_ceiling;
  ur_bounds other = all[part->operands[!operand]];
  if (!ur_op_compares(part->op) || !is_certain(other))
    return INT64_MAX;
  bool meeting_suffices = operand ? part->op == UR_OP_LE || part->op == UR_OP_GT
                                  : part->op == UR_OP_GE || part->op == UR_OP_LT;
  return is_certain(all[part->operands[operand]]) ? INT64_MAX : other.high + !meeting_suffices;
}

void ur_progress_settle(int32_t *progress, const ur_want *want, const ur_bounds *to_come) {
  ur_bounds all[UR_MOST_PARTS];
  int64_t ceilings[UR_MOST_PARTS];
  bool matters[UR_MOST_PARTS];
  bound_parts(all, progress, want, to_come);
  ceilings[want->part_count - 1] = 1;
  matters[want->part_count - 1] = true;
  for (size_t i = want->part_count; i-- > 0;) {
    const ur_want_part *part = &want->parts[i];
    if (!matters[i])
      progress[i] = 0;
    else if (part->kind != UR_PART_SUM && is_certain(all[i]))
      progress[i] = (int32_t)least(all[i].low, ceilings[i]);
    else if (part->kind == UR_PART_SUM && !to_come[i].low)
      progress[i] = (int32_t)least(progress[i], ceilings[i]);
    for (int j = 0; j < part->operand_count; j++) {
      matters[part->operands[j]] = progress[i] == OPEN;
      ceilings[part->operands[j]] = ceiling_for(part, j, ceilings[i], all);
    }
  }
}

void ur_progress_start(int32_t *progress, const ur_want *want, uint32_t turn) {
  for (size_t i = 0; i < want->part_count; i++) {
    const ur_want_part *part = &want->parts[i];
    progress[i] =
        part->kind == UR_PART_SUM ? part->constant + part->per_turn * (int32_t)turn : OPEN;
  }
}

ur_want_verdict ur_progress_verdict(const int32_t *progress, const ur_want *want) {
  ur_bounds all[UR_MOST_PARTS];
  ur_bounds root = bound_parts(all, progress, want, NULL);
  return is_true(root) ? UR_WANT_HOLDS : is_false(root) ? UR_WANT_FAILS : UR_WANT_UNDEFINED;
}

ur_status ur_want_fail_undefined(const ur_want *want, ur_diag *diag) {
  ur_diag_set(diag, want->text, "for some hands, this divides by zero or overflows");
  ur_diag_hint(diag, "write a / b >= 2 as a >= 2 * b, or test b > 0 too");
  return UR_ERR_INPUT;
}

const ur_want_group *ur_want_group_at(const ur_want *want, size_t number) {
  return number < want->group_count ? &want->groups[number] : NULL;
}

uint64_t ur_want_groups_of(const ur_want *want, size_t entry) {
  uint64_t groups = 0;
  for (size_t i = 0; want && i < want->group_count; i++)
    groups |= (uint64_t)want->groups[i].has[entry] << i;
  return groups;
}

bool ur_want_counts(const ur_want *want, size_t entry) {
  return ur_want_groups_of(want, entry) != 0;
}

int32_t ur_want_weight(const ur_want_part *sum, uint64_t groups) {
  int32_t weight = 0;
  for (; groups; groups &= groups - 1)
    weight += sum->weights[__builtin_ctzll(groups)];
  return weight;
}

ur_status ur_want_holds(bool *out, const ur_want *want, const uint32_t *cards, size_t count,
                        uint32_t turn, ur_diag *diag) {
  *out = true;
  if (!want)
    return UR_OK;
  int32_t progress[UR_MOST_PARTS];
  ur_progress_start(progress, want, turn);
  for (size_t i = 0; i < count; i++) {
    uint64_t groups = ur_want_groups_of(want, cards[i]);
    for (size_t j = 0; j < want->part_count; j++)
      progress[j] += ur_want_weight(&want->parts[j], groups);
  }
  ur_want_verdict verdict = ur_progress_verdict(progress, want);
  *out = verdict == UR_WANT_HOLDS;
  return verdict == UR_WANT_UNDEFINED ? ur_want_fail_undefined(want, diag) : UR_OK;
}
