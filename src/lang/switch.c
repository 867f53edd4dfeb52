// A switch becomes a flat row of ifs, one for each run of sections that fall into one another.
// Within a run, a break out of nested blocks skips to the right section.
#include <stdlib.h>

#include "lang/parser.h"

typedef struct {
  ur_range keys;
  ur_span span;
  const ur_expr *test;
} label;

typedef struct {
  size_t first_label, end_label;
  bool is_default;
  ur_sequence body;
} section;

typedef struct {
  ur_compiler *c;
  ur_node *block;
  const ur_expr *selector;
  const ur_type *written_type; // Of the selector, before promotion.
  UR_LIST(label) labels;
  UR_LIST(section) sections;
  bool has_default;
} lowering;

static const ur_expr *case_value(lowering *s) {
  ur_compiler *c = s->c;
  const ur_token *token = ur_peek(c);
  const ur_enumerator *own = ur_find_enumerator(s->written_type, token->name);
  const ur_expr *value = own && ur_among(token + 1, ": , -> ")
                             ? ur_constant(c, s->written_type, own->value, ur_next(c)->span)
                             : ur_parse_conditional(c);
  if (ur_require_integer(c, value) && !ur_is_constant(value))
    ur_refuse(c, value->span, "use `if` to compare with a variable", "a case must be a constant");
  return ur_convert(c, value, s->selector->type);
}

static const ur_expr *test(lowering *s, ur_op op, const ur_expr *a, const ur_expr *b) {
  return ur_implicit(ur_operation(s->c, op, ur_bool_type(), a, b, b->span));
}

// values = conditional ("..." conditional)?
static void case_values(lowering *s) {
  const ur_expr *low = case_value(s);
  const ur_expr *high = ur_accept(s->c, "...") || ur_accept(s->c, "..") ? case_value(s) : low;
  ur_scalar scalar = s->selector->type->scalar;
  label added = {{ur_key(scalar, low->value), ur_key(scalar, high->value)},
                 low->span,
                 low == high ? test(s, UR_OP_EQ, s->selector, low)
                             : test(s, UR_OP_AND, test(s, UR_OP_GE, s->selector, low),
                                    test(s, UR_OP_LE, s->selector, high))};
  UR_PUSH(s->c, &s->labels, added);
}

// section = (("case" values ("," values)* | "default") ":")+ statement*
//         | ("case" values ("," values)* | "default") "->" statement
static void parse_section(lowering *s) {
  ur_compiler *c = s->c;
  section added = {.first_label = s->labels.count};
  bool has_arrow = false;
  do {
    ur_span at = ur_peek(c)->span;
    if (ur_accept(c, "default")) {
      if (s->has_default)
        ur_error(c, at, "this switch already has a default");
      s->has_default = added.is_default = true;
    } else {
      ur_expect(c, "case");
      do
        case_values(s);
      while (ur_accept(c, ","));
    }
    has_arrow = ur_accept(c, "->");
    if (!has_arrow)
      ur_expect(c, ":");
  } while (!has_arrow && ur_among(ur_peek(c), "case default "));
  added.end_label = s->labels.count;
  while (!ur_failed(c) && !ur_among(ur_peek(c), "case default } "))
    ur_parse_statement(c, &added.body);
  if ((has_arrow || ur_sees(c, "}")) && ur_completes(added.body))
    ur_append(&added.body, ur_break(c, s->block, s->block->stmt.span));
  UR_PUSH(c, &s->sections, added);
}

// Balanced, to keep the tree shallow.
static const ur_expr *any_label(lowering *s, size_t first, size_t end) {
  if (end - first <= 1)
    return first < end ? s->labels.items[first].test
                       : ur_constant(s->c, ur_bool_type(), 0, s->selector->span);
  size_t middle = (first + end) / 2;
  const ur_expr *left = any_label(s, first, middle);
  return test(s, UR_OP_OR, left, any_label(s, middle, end));
}

// The code of sections `first` to `last`, for a selector known to lead to one of them.
static ur_sequence lower_run(lowering *s, const section *first, const section *last) {
  ur_compiler *c = s->c;
  ur_span at = s->block->stmt.span;
  if (first == last)
    return first->body;
  const section *fallback = last;
  for (const section *each = first; each <= last; each++)
    fallback = each->is_default ? each : fallback;
  ur_node *dispatcher = ur_new_node(c, UR_STMT_BLOCK, at);
  ur_node *fallback_entry = dispatcher;
  ur_sequence tests = {0};
  ur_sequence code = {dispatcher, dispatcher};
  for (const section *each = first; each <= last; each++) {
    ur_node *entry = dispatcher;
    if (each != first) {
      entry = ur_fill(ur_new_node(c, UR_STMT_BLOCK, at), code);
      code = (ur_sequence){entry, entry};
    }
    if (each == fallback)
      fallback_entry = entry;
    else
      ur_append(&tests, ur_exit_if(c, any_label(s, each->first_label, each->end_label), entry));
    ur_concatenate(&code, each->body);
  }
  ur_append(&tests, ur_break(c, fallback_entry, at));
  ur_fill(dispatcher, tests);
  return code;
}

static ur_sequence lower(lowering *s) {
  ur_sequence row = {0};
  ur_sequence otherwise = {0};
  for (size_t start = 0, end = 0; start < s->sections.count; start = ++end) {
    const section *sections = s->sections.items;
    bool is_default = sections[end].is_default;
    while (ur_completes(sections[end].body) && end + 1 < s->sections.count)
      is_default |= sections[++end].is_default;
    ur_sequence run = lower_run(s, &sections[start], &sections[end]);
    if (is_default) {
      otherwise = run;
      continue;
    }
    const ur_expr *matches = any_label(s, sections[start].first_label, sections[end].end_label);
    ur_node *branch = ur_if(s->c, matches, run, (ur_sequence){0});
    branch->stmt.is_implicit = true;
    ur_append(&row, branch);
  }
  ur_concatenate(&row, otherwise);
  return row;
}

static int by_key(const void *left, const void *right) {
  const label *a = left;
  const label *b = right;
  return (a->keys.low > b->keys.low) - (a->keys.low < b->keys.low);
}

static void refuse_repeats(lowering *s) {
  label *labels = s->labels.items;
  if (s->labels.count > 1)
    qsort(labels, s->labels.count, sizeof *labels, by_key);
  for (size_t i = 1; i < s->labels.count; i++)
    if (labels[i].keys.low <= labels[i - 1].keys.high)
      ur_error(s->c, labels[i - (labels[i].span.offset < labels[i - 1].span.offset)].span,
               "this case appears twice");
}

// switch = "switch" "(" expression ")" "{" section* "}"
void ur_parse_switch(ur_compiler *c, ur_sequence *out) {
  ur_body *body = c->at.body;
  lowering s = {.c = c, .block = ur_new_node(c, UR_STMT_BLOCK, ur_next(c)->span)};
  ur_expect(c, "(");
  const ur_expr *value = ur_parse_expression(c);
  ur_require_integer(c, value);
  ur_expect(c, ")");
  s.written_type = value->type;
  value = ur_promote(c, value);
  s.selector = ur_place(c, ur_temporary(c, value->type, value->span), value->span);
  ur_append(out, ur_evaluate(c, ur_implicit(ur_store(c, s.selector, value, value->span))));

  ur_exit exit = {body->exits, NULL, s.block, NULL};
  body->exits = &exit;
  ur_expect(c, "{");
  ur_open_scope(c);
  while (ur_before(c, "}"))
    parse_section(&s);
  // A case can skip the declaration of a variable that it then reads.
  for (const ur_symbol *local = c->newest_local; local && local->scope == c->scope;
       local = local->older)
    if (local->variable && local->variable->storage == UR_STORAGE_LOCAL)
      ur_append(out, ur_clear(c, local->variable));
  ur_close_scope(c);
  body->exits = exit.outer;

  if (!ur_failed(c))
    ur_append(out, ur_fill(s.block, lower(&s)));
  refuse_repeats(&s);
  UR_LIST_FREE(&s.labels);
  UR_LIST_FREE(&s.sections);
}
