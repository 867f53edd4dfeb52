// Lowers gotos to blocks, loops and breaks.
//
// Statements are numbered in order, so a range of numbers says what a statement contains. A goto is
// settled in the innermost list that holds both it and its label. Going back, it restarts a loop
// made around the statements between; going forward, it leaves a block made around those before.
// Where the label lies deeper than that, the goto also puts the label's number in a selector, and
// each list and `if` on the way down steers by it. The label clears the selector.
#include "lang/parser.h"

typedef struct {
  ur_compiler *c;
  ur_goto *gotos, *end;
  const ur_variable *selector;
  ur_sequence prologue;
  uint32_t numbered;
} lowering;

static ur_node *next_of(const ur_node *node) { return ur_node_of(node->stmt.next); }

static void number(lowering *l, const ur_stmt *list, unsigned depth) {
  if (list && depth > UR_MAX_TREE_DEPTH)
    ur_too_deep(l->c, list->span);
  for (ur_node *node = ur_node_of(list); node && !ur_failed(l->c); node = next_of(node)) {
    node->first = ++l->numbered;
    number(l, node->stmt.body, depth + 1);
    number(l, node->stmt.otherwise, depth + 1);
    node->last = l->numbered;
  }
}

static bool within(const ur_node *node, uint32_t first, uint32_t last) {
  return first <= node->first && node->first <= last;
}

static bool is_settled(const ur_goto *jump) { return jump->leap->stmt.target != NULL; }

static bool leads_into(const ur_goto *jump, const ur_node *node) {
  return within(jump->label, node->first, node->last);
}

static uint32_t last_of(const ur_stmt *list, uint32_t when_empty) {
  while (list && list->next)
    list = list->next;
  return list ? ur_node_of(list)->last : when_empty;
}

static const ur_expr *selector(lowering *l, ur_span at) {
  if (!l->selector) {
    l->selector = ur_temporary(l->c, ur_scalar_type(UR_UINT_TYPE(32)), at);
    ur_append(&l->prologue, ur_clear(l->c, l->selector));
  }
  return ur_place(l->c, l->selector, at);
}

static const ur_expr *selector_is(lowering *l, ur_op op, uint32_t value, ur_span at) {
  const ur_expr *place = selector(l, at);
  const ur_expr *bound = ur_constant(l->c, place->type, value, at);
  return ur_implicit(ur_operation(l->c, op, ur_bool_type(), place, bound, at));
}

static ur_node *select_label(lowering *l, uint32_t value, ur_span at) {
  const ur_expr *place = selector(l, at);
  const ur_expr *store = ur_store(l->c, place, ur_constant(l->c, place->type, value, at), at);
  return ur_evaluate(l->c, ur_implicit(store));
}

// Leaving `exit` leads to `entry`, which is or holds the label.
static void settle(lowering *l, ur_goto *jump, ur_node *exit, const ur_node *entry) {
  jump->leap->stmt.target = &exit->stmt;
  if (entry == jump->label)
    return;
  ur_node *select = select_label(l, jump->label->first, jump->leap->stmt.span);
  select->stmt.next = &jump->leap->stmt;
  jump->block->stmt.body = &select->stmt;
  jump->label->stmt.body = &select_label(l, 0, jump->label->stmt.span)->stmt;
}

static ur_node *wrapper(lowering *l, ur_stmt_kind kind, ur_node *first, uint32_t last) {
  ur_node *node = ur_new_node(l->c, kind, first->stmt.span);
  node->stmt.body = &first->stmt;
  node->stmt.is_implicit = true;
  node->first = first->first;
  node->last = last;
  return node;
}

// Whether the goto reaches back to `item` from a later statement of its list, or from its other
// arm.
static bool goes_back(const ur_goto *jump, const ur_node *item, uint32_t list_last) {
  if (is_settled(jump) || !leads_into(jump, item) || !within(jump->block, item->first, list_last))
    return false;
  if (jump->block->first > item->last)
    return true;
  uint32_t divide = last_of(item->stmt.body, item->first);
  return item->stmt.kind == UR_STMT_IF &&
         (jump->block->first <= divide) != (jump->label->first <= divide);
}

// Makes LOOP { BLOCK { item ...; break the loop } } if a goto reaches back to `item`.
static ur_node *loop_from(lowering *l, ur_node *item, uint32_t list_last) {
  uint32_t reach = 0;
  for (const ur_goto *jump = l->gotos; jump < l->end; jump++)
    if (goes_back(jump, item, list_last) && jump->block->first > reach)
      reach = jump->block->first;
  if (!reach)
    return item;
  ur_node *last = item;
  while (last->last < reach) {
    last = next_of(last);
    for (const ur_goto *jump = l->gotos; jump < l->end; jump++)
      if (goes_back(jump, last, list_last) && jump->block->first > reach)
        reach = jump->block->first;
  }
  ur_node *turn = wrapper(l, UR_STMT_BLOCK, item, last->last);
  ur_node *loop = wrapper(l, UR_STMT_LOOP, turn, last->last);
  for (ur_goto *jump = l->gotos; jump < l->end; jump++)
    if (goes_back(jump, item, list_last))
      settle(l, jump, turn, item);
  ur_node *leave = ur_break(l->c, loop, item->stmt.span);
  leave->first = last->last + 1; // It holds nothing.
  leave->last = last->last;
  loop->stmt.next = last->stmt.next;
  last->stmt.next = &leave->stmt;
  return loop;
}

// Puts what comes before `item` in a block, if a goto leads forward to it or down through it.
static void skip_to(lowering *l, const ur_stmt **list, ur_node *previous, ur_node *item,
                    ur_node **steering) {
  uint32_t list_first = ur_node_of(*list)->first;
  ur_node *block = NULL;
  bool is_entered = false;
  for (ur_goto *jump = l->gotos; jump < l->end; jump++) {
    if (!leads_into(jump, item) ||
        !(is_settled(jump) || within(jump->block, list_first, previous->last)))
      continue;
    if (!block)
      block = wrapper(l, UR_STMT_BLOCK, ur_node_of(*list), previous->last);
    if (is_settled(jump))
      is_entered = true;
    else
      settle(l, jump, block, item);
  }
  if (!block)
    return;
  if (!*steering) {
    *steering = ur_new_node(l->c, UR_STMT_BLOCK, item->stmt.span);
    (*steering)->stmt.next = block->stmt.body;
    block->stmt.body = &(*steering)->stmt;
  }
  if (is_entered) {
    ur_node *test = ur_exit_if(l->c, selector_is(l, UR_OP_GE, item->first, item->stmt.span), block);
    test->stmt.next = (*steering)->stmt.body;
    (*steering)->stmt.body = &test->stmt;
  }
  previous->stmt.next = NULL;
  block->stmt.next = &item->stmt;
  *list = &block->stmt;
}

static void lower_list(lowering *l, const ur_stmt **list, unsigned depth);

static void lower_inside(lowering *l, ur_node *item, unsigned depth) {
  bool holds_label = false;
  bool is_entered = false;
  for (const ur_goto *jump = l->gotos; jump < l->end; jump++)
    if (leads_into(jump, item) && jump->label != item) {
      holds_label = true;
      is_entered |= is_settled(jump);
    }
  if (!holds_label)
    return;
  ur_stmt *stmt = &item->stmt;
  if (is_entered && stmt->kind == UR_STMT_IF) {
    const ur_expr *is_idle = selector_is(l, UR_OP_EQ, 0, stmt->span);
    const ur_expr *in_body = selector_is(l, UR_OP_LE, last_of(stmt->body, item->first), stmt->span);
    stmt->expr = ur_implicit(ur_choice(l->c, is_idle, stmt->expr, in_body, stmt->span));
  }
  lower_list(l, &stmt->body, depth + 1);
  lower_list(l, &stmt->otherwise, depth + 1);
}

static void lower_list(lowering *l, const ur_stmt **list, unsigned depth) {
  if (*list && depth > UR_MAX_TREE_DEPTH)
    ur_too_deep(l->c, (*list)->span);
  uint32_t list_last = last_of(*list, 0);
  ur_node *steering = NULL;
  ur_node *previous = NULL;
  for (ur_node *item = ur_node_of(*list); item && !ur_failed(l->c); item = next_of(item)) {
    item = loop_from(l, item, list_last);
    *(previous ? &previous->stmt.next : list) = &item->stmt;
    if (previous && !ur_failed(l->c))
      skip_to(l, list, previous, item, &steering);
    if (!ur_failed(l->c))
      lower_inside(l, item, depth);
    previous = item;
  }
}

static void find_label(ur_compiler *c, const ur_body *body, ur_goto *jump) {
  const ur_name *name = jump->label_name->name;
  for (size_t i = 0; i < body->labels.count; i++) {
    const ur_label *label = &body->labels.items[i];
    if (label->name->name == name && jump->label)
      ur_error(c, label->name->span, "the label '%s' is already defined", name->text);
    if (label->name->name == name)
      jump->label = label->marker;
  }
  if (jump->label || ur_failed(c))
    return;
  ur_error(c, jump->label_name->span, "unknown label '%s'", name->text);
  ur_suggestion suggestion = {.typed = name->text};
  for (size_t i = 0; i < body->labels.count; i++)
    ur_suggest_offer(&suggestion, body->labels.items[i].name->name->text);
  ur_suggest_hint(&suggestion, c->diag);
}

void ur_lower_gotos(ur_compiler *c, ur_body *body) {
  if (body->gotos.count == 0)
    return;
  lowering l = {.c = c, .gotos = body->gotos.items, .end = body->gotos.items + body->gotos.count};
  for (ur_goto *jump = l.gotos; jump < l.end; jump++)
    find_label(c, body, jump);
  const ur_stmt **list = &body->block->stmt.body;
  // A goto can skip the declaration of a variable that is read later.
  for (size_t i = 0; i < body->locals.count; i++)
    ur_append(&l.prologue, ur_clear(c, body->locals.items[i]));
  number(&l, *list, 0);
  if (!ur_failed(c))
    lower_list(&l, list, 0);
  if (l.prologue.tail) {
    l.prologue.tail->stmt.next = *list;
    *list = &l.prologue.head->stmt;
  }
}
