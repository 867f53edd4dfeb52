// Decides after which tests a kernel looks whether any lane is left. A branch saves the later
// tests' work, but one that is hard to predict costs more than several weak tests.
#include <math.h>

#include "sweep/emit/schedule.h"

// In simple operations.
#define BRANCH_COST 3.0
#define MISPREDICTION_COST 70.0
#define REPORT_COST 100.0
#define PACK_COST_A_LANE 1.5
// A guess at the turns that a loop takes until its last lane has left.
#define LOOP_TURNS 6.0

// The point after some number of tests.
typedef struct {
  double work;   // All before it.
  double chance; // That a lane gets there.
  double reach;  // The chance that a group has a lane left there.
  double rest;   // The least cost from there on, if a stage starts there,
  size_t stage_end;
} point;

// Marks what `root` needs, and gives the cost of what was not marked before.
static double added_work(const ur_code *code, bool *marked, bool *counted, ur_reg root) {
  marked[root] = true;
  ur_code_mark_operands(marked, code);
  double work = 0;
  for (ur_reg reg = 1; reg < code->instructions.count; reg++) {
    const ur_instruction *instruction = ur_instruction_of(code, reg);
    if (marked[reg] && !counted[reg] && instruction->varies)
      work += ur_instruction_cost(code, reg) * (instruction->loop ? LOOP_TURNS : 1);
    counted[reg] = marked[reg];
  }
  return work;
}

// Gives the work of an exact kernel's value.
static double measure(point *points, const ur_code *code, bool *marked, bool *counted) {
  for (size_t i = 0; i < code->walkers.count; i++)
    marked[code->walkers.items[i].next] = true;
  points[0] = (point){added_work(code, marked, counted, 0), .chance = 1};
  double chance = 1;
  for (size_t i = 0; i < code->tests.count; i++) {
    chance *= fmin(fmax(code->tests.items[i].chance, 0), 1);
    points[i + 1].work =
        points[i].work + 1 + added_work(code, marked, counted, code->tests.items[i].holds);
    points[i + 1].chance = chance;
  }
  marked[code->value[0]] = true;
  return added_work(code, marked, counted, code->value[1]);
}

// From point `first` on, for a group whose lanes have all got there.
static double find_cheapest(point *points, size_t first, size_t count, unsigned lanes) {
  for (size_t i = first; i <= count; i++)
    points[i].reach = 1 - pow(1 - points[i].chance / points[first].chance, lanes);
  points[count].rest = points[count].reach * REPORT_COST;
  for (size_t start = count; start-- > first;) {
    point *from = &points[start];
    from->rest = INFINITY;
    for (size_t end = start + 1; end <= count; end++) {
      const point *to = &points[end];
      // After the first stage there is a branch for the round, and then one for each group.
      double surprises = fmin(to->reach, from->reach - to->reach) * (start ? 1 : 2);
      double cost = from->reach * (to->work - from->work + BRANCH_COST) +
                    surprises * MISPREDICTION_COST + to->rest;
      if (cost < from->rest) {
        from->rest = cost;
        from->stage_end = end;
      }
    }
  }
  return points[first].rest;
}

// The number of tests after which to pack the lanes that are left, or 0 if branches cost less.
static size_t find_packing(double *least, point *points, const ur_code *code) {
  size_t count = code->tests.count, best = 0;
  *least = points[0].work + find_cheapest(points, 0, count, code->lanes);
  for (size_t i = 1; i < count && points[i].chance > 0; i++) {
    double cost = points[i].work + PACK_COST_A_LANE * code->lanes +
                  points[i].chance * find_cheapest(points, i, count, code->lanes);
    if (cost < *least) {
      *least = cost;
      best = i;
    }
  }
  return best;
}

static void add_stage(ur_schedule *schedule, ur_code *code, size_t first, size_t end) {
  ur_reg holds =
      first < end ? code->tests.items[first].holds : ur_do_constant(code, 32, UINT32_MAX);
  for (size_t i = first + 1; i < end; i++)
    holds = ur_do(code, UR_DO_AND, holds, code->tests.items[i].holds);
  ur_code_allocated(code, UR_LIST_PUSH(&schedule->stages, (ur_stage){.holds = holds}));
}

static double choose(ur_schedule *schedule, ur_code *code, point *points, bool *marks,
                     bool may_pack) {
  size_t count = code->tests.count;
  double value_work = measure(points, code, marks, marks + code->instructions.count);
  if (code->value[0] || count == 0) {
    add_stage(schedule, code, 0, count);
    return points[count].work + value_work + (code->value[0] ? 4 * BRANCH_COST : REPORT_COST);
  }
  double cost = 0;
  size_t first = may_pack ? find_packing(&cost, points, code) : 0;
  double rest = find_cheapest(points, first, count, code->lanes);
  if (first) {
    schedule->handover = UR_PACKED;
    add_stage(schedule, code, 0, first);
  }
  for (size_t start = first; start < count; start = points[start].stage_end)
    add_stage(schedule, code, start, points[start].stage_end);
  return first ? cost : points[0].work + rest;
}

double ur_stages_choose(ur_schedule *schedule, ur_code *code, bool may_pack) {
  point *points = calloc(code->tests.count + 1, sizeof *points);
  bool *marks = calloc(2, code->instructions.count);
  double cost = points && marks ? choose(schedule, code, points, marks, may_pack) : 0;
  ur_code_allocated(code, points && marks);
  free(points);
  free(marks);
  return cost;
}
