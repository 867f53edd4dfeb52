#include "solve/count/bdd.h"

#include "base/hash.h"

enum { FIRST_SLOTS = 512 };

// A result that is kept until another takes its place.
struct ur_bdd_memo {
  ur_bdd test, yes, no, result;
};

static size_t hash_three(const ur_bdds *b, uint32_t x, uint32_t y, uint32_t z) {
  return ur_hash(ur_hash(0, (uint64_t)x << 32 | y), z) & (b->slot_count - 1);
}

static ur_bdd *slot_of(const ur_bdds *b, ur_bdd_node node) {
  size_t at = hash_three(b, node.level, node.no, node.yes);
  for (; b->slots[at]; at = (at + 1) & (b->slot_count - 1)) {
    const ur_bdd_node *there = &b->nodes.items[b->slots[at]];
    if (there->level == node.level && there->no == node.no && there->yes == node.yes)
      break;
  }
  return &b->slots[at];
}

static bool run_out_of_memory(ur_bdds *b) {
  b->failed = b->out_of_memory = true;
  return false;
}

static bool grow_tables(ur_bdds *b) {
  size_t count = b->slot_count ? 4 * b->slot_count : FIRST_SLOTS;
  ur_bdd *slots = calloc(count, sizeof *slots);
  struct ur_bdd_memo *memos = calloc(count / 2, sizeof *memos);
  if (!slots || !memos || !UR_LIST_RESERVE(&b->nodes, count / 2)) {
    free(slots);
    free(memos);
    return run_out_of_memory(b);
  }
  free(b->slots);
  free(b->memos);
  b->slots = slots;
  b->memos = memos;
  b->slot_count = count;
  for (ur_bdd f = 2; f < b->nodes.count; f++)
    *slot_of(b, b->nodes.items[f]) = f;
  return true;
}

bool ur_bdds_init(ur_bdds *b, uint64_t most_steps) {
  *b = (ur_bdds){.most_steps = most_steps};
  mpz_init(b->scratch);
  if (!grow_tables(b))
    return false;
  b->nodes.items[0] = b->nodes.items[1] = (ur_bdd_node){0};
  b->nodes.count = 2;
  return true;
}

void ur_bdds_release(ur_bdds *b) {
  for (size_t i = 0; i < b->counts.count; i++)
    mpz_clear(b->counts.items[i]);
  mpz_clear(b->scratch);
  UR_LIST_FREE(&b->counts);
  UR_LIST_FREE(&b->nodes);
  free(b->slots);
  free(b->memos);
}

static ur_bdd make_node(ur_bdds *b, ur_bdd_node node) {
  if (node.no == node.yes || (2 * b->nodes.count >= b->slot_count && !grow_tables(b)))
    return node.no;
  ur_bdd *slot = slot_of(b, node);
  if (!*slot) {
    b->nodes.items[b->nodes.count] = node;
    *slot = (ur_bdd)b->nodes.count++;
  }
  return *slot;
}

ur_bdd ur_bdd_variable(ur_bdds *b, uint32_t level) {
  return make_node(b, (ur_bdd_node){level, 0, 1});
}

static ur_bdd_node at_level(const ur_bdds *b, ur_bdd f, uint32_t level) {
  return b->nodes.items[f].level == level ? b->nodes.items[f] : (ur_bdd_node){level, f, f};
}

static uint32_t higher_level(const ur_bdds *b, ur_bdd f, uint32_t level) {
  return b->nodes.items[f].level > level ? b->nodes.items[f].level : level;
}

ur_bdd ur_bdd_if(ur_bdds *b, ur_bdd test, ur_bdd yes, ur_bdd no) {
  yes = yes == test ? 1 : yes;
  no = no == test ? 0 : no;
  if (test <= 1 || yes == no)
    return test ? yes : no;
  if (yes == 1 && no == 0)
    return test;
  const struct ur_bdd_memo *memo = &b->memos[hash_three(b, test, yes, no) / 2];
  if (memo->test == test && memo->yes == yes && memo->no == no)
    return memo->result;
  b->failed |= ++b->steps > b->most_steps;
  if (b->failed)
    return 0;
  uint32_t level = higher_level(b, test, higher_level(b, yes, higher_level(b, no, 0)));
  ur_bdd_node t = at_level(b, test, level);
  ur_bdd_node y = at_level(b, yes, level);
  ur_bdd_node n = at_level(b, no, level);
  ur_bdd low = ur_bdd_if(b, t.no, y.no, n.no);
  ur_bdd result = make_node(b, (ur_bdd_node){level, low, ur_bdd_if(b, t.yes, y.yes, n.yes)});
  b->memos[hash_three(b, test, yes, no) / 2] = (struct ur_bdd_memo){test, yes, no, result};
  return result;
}

// Adds the settings of the variables up to `levels` where `f` holds.
static void add_count(mpz_t sum, ur_bdds *b, ur_bdd f, uint32_t levels) {
  if (f == 0)
    return;
  ur_bdd_node node = b->nodes.items[f];
  mpz_ptr count = b->counts.items[f];
  if (mpz_sgn(count) == 0) {
    add_count(count, b, node.no, node.level - 1);
    add_count(count, b, node.yes, node.level - 1);
  }
  mpz_mul_2exp(b->scratch, count, levels - node.level);
  mpz_add(sum, sum, b->scratch);
}

void ur_bdd_count(mpz_t out, ur_bdds *b, ur_bdd f, uint32_t levels) {
  mpz_set_ui(out, 0);
  if (b->failed || (!UR_LIST_RESERVE(&b->counts, b->nodes.count) && !run_out_of_memory(b)))
    return;
  while (b->counts.count < b->nodes.count)
    mpz_init(b->counts.items[b->counts.count++]);
  mpz_set_ui(b->counts.items[1], 1);
  add_count(out, b, f, levels);
}
