// A lane that walks a generator's frames sees each draw several times: this round's second is the
// next round's first. So where a round computes both f(x) and f(next(x)), an input holds f(x).
#include "sweep/lower/editor.h"
#include "sweep/lower/linear_passes.h"

#define LEAST_WEIGHT 0.25
#define LEAST_SAVING 2.0 // An input takes a register and a move.

// Sets later[t] to t's value in the next round, for the terms that are worth it.
static void look_ahead(ur_term *later, const ur_editor *editor) {
  for (ur_term term = 1; term < editor->count; term++) {
    later[term] = term;
    if (editor->origin[term] == UR_FROM_SUPPLIED && editor->weight[term] >= LEAST_WEIGHT)
      later[term] =
          editor->next[term] ? editor->next[term] : ur_editor_rebuild(editor, later, term);
  }
}

static bool is_known_ahead(const ur_editor *editor, ur_term term, ur_term later) {
  return later != term && later < editor->count && editor->weight[later] >= 1;
}

static ur_term carry(ur_editor *editor, ur_term term, ur_term later) {
  ur_kernel_input *input = ur_editor_carry(editor, term, ur_node_of(editor->graph, term)->range);
  if (!input)
    return UR_NO_TERM;
  input->next = later;
  return input->term;
}

static void carry_overlap(ur_pass *pass, ur_lowered *kernel) {
  ur_editor editor;
  if (!ur_editor_init(&editor, pass, kernel))
    return;
  ur_term *later = ur_pass_array(pass, editor.count, sizeof *later);
  bool *is_known = ur_pass_array(pass, editor.count, sizeof *is_known);
  double *costs = ur_pass_array(pass, editor.count, sizeof *costs); // From the inputs up.
  if (pass->graph->status != UR_OK)
    return;
  look_ahead(later, &editor);
  for (ur_term term = 1; term < editor.count; term++)
    is_known[term] = is_known_ahead(&editor, term, later[term]);
  double *exits = ur_editor_exits(&editor, is_known);
  if (!exits)
    return;
  for (ur_term term = 1; term < editor.count; term++) {
    const ur_node *node = ur_node_of(editor.graph, term);
    double cost = ur_editor_cost(&editor, term) + costs[node->a] + costs[node->b] + costs[node->c];
    bool pays = is_known[term] && node->type.kind != UR_BOOL && cost * exits[term] >= LEAST_SAVING;
    ur_term input = pays ? carry(&editor, term, later[term]) : UR_NO_TERM;
    costs[term] = input ? 0 : cost;
    if (input)
      exits[later[term]] = 1; // The new input reads it.
    ur_editor_replace(&editor, term, input);
  }
  ur_editor_commit(&editor);
}

ur_rule ur_carry_overlap(void) { return (ur_rule){.finish = carry_overlap}; }
