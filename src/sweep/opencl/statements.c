#include "sweep/opencl/statements.h"

#include <math.h>

#include "sweep/opencl/expression.h"

// A guess at the turns that a loop takes until the last of the lanes beside it has left.
#define LOOP_TURNS 6.0
#define LOAD_COST 8.0

// Up to this many elements, comparing with each beats going through memory.
enum { MOST_COMPARED_ELEMENTS = 8 };

#define NAME(term) ur_expression_name(s->graph, term).text

bool ur_statements_init(ur_statements *out, const ur_graph *graph, ur_opencl_source *source) {
  size_t size = graph->nodes.count;
  *out = (ur_statements){graph, source, .wanted = calloc(size, sizeof(bool)),
                         .written = calloc(size, sizeof(bool)),
                         .table_starts = calloc(size, sizeof(uint32_t))};
  return out->wanted && out->written && out->table_starts;
}

void ur_statements_release(ur_statements *s) {
  ur_buf_free(&s->text);
  free(s->wanted);
  free(s->written);
  free(s->table_starts);
}

void ur_statements_forget(ur_statements *s) {
  memset(s->wanted, 0, s->graph->nodes.count * sizeof *s->wanted);
  memset(s->written, 0, s->graph->nodes.count * sizeof *s->written);
}

static const ur_term *elements_of(const ur_statements *s, const ur_node *table) {
  return &s->graph->elements.items[table->index];
}

static const char *type_of(const ur_statements *s, ur_term term) {
  return ur_expression_type(ur_node_of(s->graph, term)->type);
}

// Starts the statement that defines the term.
static void declare(ur_statements *s, ur_term term, double cost) {
  ur_buf_printf(&s->text, "%s t%u=", type_of(s, term), term);
  s->cost += cost;
  s->source->statements++;
}

static void define(ur_statements *s, ur_term term, double cost, const char *value) {
  declare(s, term, cost);
  ur_buf_printf(&s->text, "%s;\n", value);
}

void ur_statements_refuse_nan(ur_statements *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term);
  if (node->type.kind != UR_FLOAT)
    return;
  double low = ur_as_double(node->type, ur_from_key(node->type, node->range.low));
  double high = ur_as_double(node->type, ur_from_key(node->type, node->range.high));
  if (isnan(low) || isnan(high))
    ur_buf_printf(&s->text, "lost|=ne_%s(%s,%s);\n", type_of(s, term), NAME(term), NAME(term));
}

static bool is_all_constant(const ur_statements *s, const ur_node *table) {
  for (uint32_t i = 0; i < table->count; i++)
    if (!ur_is_constant(s->graph, elements_of(s, table)[i]))
      return false;
  return true;
}

static void store_table(ur_statements *s, ur_term term) {
  const ur_node *table = ur_node_of(s->graph, term);
  s->table_starts[term] = 1 + (uint32_t)s->source->tables.count;
  for (uint32_t i = 0; i < table->count; i++)
    for (unsigned bit = 0; bit < table->type.bits; bit += 64) {
      uint64_t word = (uint64_t)(ur_constant_of(s->graph, elements_of(s, table)[i]) >> bit);
      s->out_of_memory |= !UR_LIST_PUSH(&s->source->tables, word);
    }
}

static void write_table(ur_statements *s, ur_term term) {
  const ur_node *table = ur_node_of(s->graph, term);
  if (table->count <= MOST_COMPARED_ELEMENTS || s->table_starts[term])
    return;
  if (is_all_constant(s, table)) {
    store_table(s, term);
    return;
  }
  ur_buf_printf(&s->text, "%s t%u[]={", type_of(s, term), term);
  for (uint32_t i = 0; i < table->count; i++)
    ur_buf_printf(&s->text, "%s,", NAME(elements_of(s, table)[i]));
  ur_buf_puts(&s->text, "};\n");
  s->cost += LOAD_COST * table->count;
  s->source->statements += table->count;
}

// The index is clamped whatever its range says: lanes past the end of a search may leave that.
static ur_expression loaded(const ur_statements *s, const ur_node *lookup) {
  uint32_t last = ur_node_of(s->graph, lookup->a)->count - 1, start = s->table_starts[lookup->a];
  ur_expression index = ur_expression_format("min(%s,%uU)", NAME(lookup->b), last);
  if (!start)
    return ur_expression_format("t%u[%s]", lookup->a, index.text);
  if (lookup->type.bits > 64)
    return ur_expression_format("vload2(%s,tables+%u)", index.text, start - 1);
  ur_expression bits = ur_expression_format(
      "%stables[%u+%s]", lookup->type.bits > 32 ? "" : "(u32)", start - 1, index.text);
  return ur_expression_from_bits(lookup->type, bits.text);
}

static void write_lookup(ur_statements *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term), *table = ur_node_of(s->graph, node->a);
  if (table->count > MOST_COMPARED_ELEMENTS) {
    define(s, term, LOAD_COST, loaded(s, node).text);
    return;
  }
  declare(s, term, 2.0 * table->count);
  for (uint32_t i = 0; i + 1 < table->count; i++)
    ur_buf_printf(&s->text, "%s==%u?%s:", NAME(node->b), i, NAME(elements_of(s, table)[i]));
  ur_buf_printf(&s->text, "%s;\n", NAME(elements_of(s, table)[table->count - 1]));
}

static void write_between(ur_statements *s, uint32_t loop, ur_term first, ur_term last);

// A variable's next value may be another variable, so all are read before any is set.
static void write_turn_end(ur_statements *s, uint32_t number) {
  const ur_loop *loop = ur_loop_of(s->graph, number);
  const ur_loop_variable *variables = ur_loop_variable_of(s->graph, number, 0);
  ur_buf_printf(&s->text, "again%u=%s;\n", number, NAME(loop->again));
  for (uint32_t i = 0; i < loop->count; i++)
    ur_buf_printf(&s->text, "%s next%u=%s;\n", type_of(s, variables[i].carried), i,
                  NAME(variables[i].next));
  for (uint32_t i = 0; i < loop->count; i++)
    ur_buf_printf(&s->text, "t%u=next%u;\n", variables[i].carried, i);
  ur_buf_puts(&s->text, "}\n");
}

// Its body lies between its variables and its results.
static void write_loop(ur_statements *s, uint32_t number, ur_term result) {
  const ur_loop *loop = ur_loop_of(s->graph, number);
  const ur_loop_variable *variables = ur_loop_variable_of(s->graph, number, 0);
  for (uint32_t i = 0; i < loop->count; i++) {
    define(s, variables[i].carried, 1, NAME(variables[i].initial));
    s->written[variables[i].carried] = true;
  }
  ur_buf_printf(&s->text, "for(u32 again%u=%s;again%u;){\nif(++turns>MOST_TURNS){lost=1;break;}\n",
                number, NAME(loop->entered), number);
  double before = s->cost;
  s->cost = 4;
  write_between(s, number, variables[0].carried, result);
  write_turn_end(s, number);
  s->turn_cost += s->cost;
  s->cost = before + LOOP_TURNS * s->cost;
}

static void write_result(ur_statements *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term);
  ur_term carried = ur_loop_variable_of(s->graph, node->count, node->index)->carried;
  if (!s->written[carried])
    write_loop(s, node->count, term);
  define(s, term, 0, NAME(carried));
}

static void write_term(ur_statements *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term);
  switch (node->kind) {
  case UR_TERM_OP:
    if (node->op == UR_OP_BITCAST)
      ur_statements_refuse_nan(s, node->a);
    define(s, term, ur_expression_cost(s->graph, node), ur_expression_of_op(s->graph, node).text);
    break;
  case UR_TERM_CHOICE:
    declare(s, term, ur_word_count(node->type));
    ur_buf_printf(&s->text, "%s?%s:%s;\n", NAME(node->a), NAME(node->b), NAME(node->c));
    break;
  case UR_TERM_TABLE: write_table(s, term); break;
  case UR_TERM_LOOKUP: write_lookup(s, term); break;
  case UR_TERM_RESULT: write_result(s, term); break;
  default: break;
  }
  s->has_doubles |= ur_scalar_equal(node->type, UR_FLOAT_TYPE(64));
  s->written[term] = true;
}

static void write_between(ur_statements *s, uint32_t loop, ur_term first, ur_term last) {
  for (ur_term term = first; term <= last; term++)
    if (s->wanted[term] && !s->written[term] && ur_node_of(s->graph, term)->loop == loop)
      write_term(s, term);
}

// A loop is written once, so it gets all its variables, whichever is asked for.
static void want_operands(ur_statements *s, const ur_node *node) {
  s->wanted[node->a] = s->wanted[node->b] = s->wanted[node->c] = true;
  for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
    s->wanted[elements_of(s, node)[i]] = true;
  if (node->kind != UR_TERM_RESULT)
    return;
  const ur_loop *loop = ur_loop_of(s->graph, node->count);
  s->wanted[loop->entered] = s->wanted[loop->again] = true;
  for (uint32_t i = 0; i < loop->count; i++) {
    const ur_loop_variable *variable = ur_loop_variable_of(s->graph, node->count, i);
    s->wanted[variable->initial] = s->wanted[variable->next] = true;
  }
}

void ur_statements_write(ur_statements *s, ur_term root) {
  s->wanted[root] = true;
  for (ur_term term = root; term > UR_NO_TERM; term--)
    if (s->wanted[term] && !s->written[term])
      want_operands(s, ur_node_of(s->graph, term));
  write_between(s, 0, 1, root);
}
