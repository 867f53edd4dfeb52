#include "sweep/emit/select.h"

#include "sweep/emit/parts.h"
#include "term/demand.h"

// Up to this many elements, comparing with each beats going through memory.
enum { MOST_COMPARED_ELEMENTS = 10 };

typedef struct {
  ur_code *code;
  const ur_graph *graph;
  bool *needed;
  ur_u128 *read;   // By term: the bits that matter.
  ur_parts *parts; // By term. For a TABLE of constants, at[0] is 1 + its place in the pool.
  ur_reg *loops;   // By number, once made.
  UR_LIST(ur_reg) list;
} selector;

static void push(selector *s, ur_reg reg) {
  ur_code_allocated(s->code, UR_LIST_PUSH(&s->list, reg));
}

static ur_reg add_with_list(selector *s, ur_instruction instruction) {
  instruction.count = (uint32_t)s->list.count;
  return ur_code_add(s->code, instruction, s->list.items);
}

static ur_operand operand_of(const selector *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term);
  return (ur_operand){s->parts[term], node->type, node->range};
}

static ur_parts lane_by_lane(selector *s, const ur_operation *o) {
  s->list.count = 0;
  for (unsigned operand = 0; operand < ur_op_operands(o->op); operand++)
    for (unsigned i = 0; i < ur_register_count(o->a.type); i++)
      push(s, (operand ? o->b : o->a).parts.at[i]);
  ur_parts parts = UR_NO_PARTS;
  for (unsigned i = 0; i < ur_register_count(o->result); i++)
    parts.at[i] = add_with_list(
        s, (ur_instruction){UR_DO_CALL,
                            .immediate = ur_lanes_request(o->op, o->a.type, o->result, i)});
  return parts;
}

static ur_parts select_operation(selector *s, const ur_operation *o) {
  ur_parts parts = o->op >= UR_OP_CONVERT       ? ur_select_conversion(s->code, o)
                   : o->a.type.kind == UR_FLOAT ? ur_select_real(s->code, o)
                                                : ur_select_integer(s->code, o);
  return parts.at[0] ? parts : lane_by_lane(s, o);
}

static const ur_term *elements_of(const selector *s, ur_term table) {
  return &s->graph->elements.items[ur_node_of(s->graph, table)->index];
}

// Puts a long table of constants in the pool, a 32-bit word at a time.
static ur_parts place_table(selector *s, ur_term table) {
  const ur_node *node = ur_node_of(s->graph, table);
  const ur_term *elements = elements_of(s, table);
  for (uint32_t i = 0; i < node->count; i++)
    if (node->count <= MOST_COMPARED_ELEMENTS || !ur_is_constant(s->graph, elements[i]))
      return UR_NO_PARTS;
  ur_parts place = {{1 + (ur_reg)s->code->pool.count}};
  for (unsigned word = 0; word < ur_register_count(node->type); word++)
    for (uint32_t i = 0; i < node->count; i++) {
      uint32_t registers[8];
      ur_lane_put(registers, 2, 0, node->type, ur_constant_of(s->graph, elements[i]));
      ur_code_allocated(s->code, UR_LIST_PUSH(&s->code->pool, registers[word + (word & 2)]));
    }
  return place;
}

// Constants are made on demand, so that a long table of them costs no instructions.
static ur_parts parts_of(selector *s, ur_term term) {
  if (term && !s->parts[term].at[0] && ur_is_constant(s->graph, term))
    s->parts[term] = ur_parts_constant(s->code, ur_node_of(s->graph, term)->type,
                                       ur_constant_of(s->graph, term));
  return s->parts[term];
}

static ur_reg word_of(ur_code *code, ur_parts value, unsigned word) {
  if (!value.at[1])
    return value.at[0];
  ur_parts half = {{value.at[word & 2], value.at[(word & 2) + 1]}};
  return word & 1 ? ur_parts_high(code, half) : ur_parts_low(code, half);
}

static ur_reg look_up_word(selector *s, ur_term table, ur_reg index, unsigned word) {
  uint32_t count = ur_node_of(s->graph, table)->count;
  if (s->parts[table].at[0])
    return ur_do_by(s->code, UR_DO_GATHER, index, s->parts[table].at[0] - 1 + word * count);
  s->list.count = 0;
  push(s, index);
  for (uint32_t i = 0; i < count; i++)
    push(s, word_of(s->code, parts_of(s, elements_of(s, table)[i]), word));
  return add_with_list(s, (ur_instruction){.primitive = UR_DO_PICK});
}

static ur_parts look_up(selector *s, ur_term table, ur_reg index) {
  ur_code *code = s->code;
  const ur_node *node = ur_node_of(s->graph, table);
  if (node->count <= MOST_COMPARED_ELEMENTS) {
    ur_parts found = parts_of(s, elements_of(s, table)[node->count - 1]);
    for (uint32_t i = 0; i + 1 < node->count; i++) {
      ur_reg is_here = ur_do(code, UR_DO_EQ32, index, ur_do_constant(code, 32, i));
      found = ur_parts_select(code, is_here, parts_of(s, elements_of(s, table)[i]), found);
    }
    return found;
  }
  // Whatever the index's range says: lanes past the end of a search may leave it.
  index = ur_do(code, UR_DO_UMIN32, index, ur_do_constant(code, 32, node->count - 1));
  ur_parts found = UR_NO_PARTS;
  for (unsigned word = 0; word < ur_register_count(node->type); word++)
    found.at[word] = look_up_word(s, table, index, word);
  for (unsigned word = 0; word < 4 && found.at[word + 1]; word += 2)
    memcpy(&found.at[word], ur_parts_join(code, found.at[word], found.at[word + 1]).at,
           2 * sizeof(ur_reg));
  return found;
}

// Lanes that have left the loop keep their variables.
static ur_reg make_loop(selector *s, uint32_t number) {
  const ur_loop *loop = ur_loop_of(s->graph, number);
  ur_reg active = ur_code_add(
      s->code, (ur_instruction){UR_DO_ACTIVE, true, number, .immediate = number}, &(ur_reg){0});
  s->list.count = 0;
  push(s, active);
  push(s, parts_of(s, loop->entered).at[0]);
  push(s, parts_of(s, loop->again).at[0]);
  for (uint32_t i = 0; i < loop->count; i++) {
    const ur_loop_variable *variable = ur_loop_variable_of(s->graph, number, i);
    if (!s->needed[variable->carried])
      continue;
    ur_parts carried = s->parts[variable->carried];
    ur_parts next = ur_parts_select(s->code, active, parts_of(s, variable->next), carried);
    for (unsigned part = 0; part < 4 && carried.at[part]; part++) {
      push(s, carried.at[part]);
      push(s, parts_of(s, variable->initial).at[part]);
      push(s, next.at[part]);
    }
  }
  return add_with_list(s, (ur_instruction){UR_DO_LOOP, true, loop->parent, .immediate = number});
}

static ur_parts loop_result(selector *s, const ur_node *node) {
  if (!s->loops[node->count])
    s->loops[node->count] = make_loop(s, node->count);
  ur_parts parts = s->parts[ur_loop_variable_of(s->graph, node->count, node->index)->carried];
  for (unsigned i = 0; i < 4 && parts.at[i]; i++)
    parts.at[i] = ur_code_add(
        s->code, (ur_instruction){UR_DO_RESULT, true, node->loop, 0, 1, .immediate = parts.at[i]},
        &s->loops[node->count]);
  return parts;
}

// Registers with no operands, told apart by their immediates.
static ur_parts fresh(ur_code *code, ur_instruction first, ur_scalar type) {
  ur_parts parts = UR_NO_PARTS;
  for (unsigned i = 0; i < ur_register_count(type); i++, first.immediate++)
    parts.at[i] = ur_code_add(code, first, &(ur_reg){0});
  return parts;
}

static ur_parts select_term(selector *s, ur_term term) {
  const ur_node *node = ur_node_of(s->graph, term);
  parts_of(s, node->a);
  parts_of(s, node->b);
  parts_of(s, node->c);
  switch (node->kind) {
  case UR_TERM_OP:
    return select_operation(
        s, &(ur_operation){node->op, node->type, operand_of(s, node->a), operand_of(s, node->b),
                           s->read[term] >> 48 == 0 &&
                               node->range.high - node->range.low == UINT64_MAX});
  case UR_TERM_CHOICE:
    return ur_parts_select(s->code, s->parts[node->a].at[0], s->parts[node->b], s->parts[node->c]);
  case UR_TERM_TABLE: return place_table(s, term);
  case UR_TERM_LOOKUP: return look_up(s, node->a, s->parts[node->b].at[0]);
  case UR_TERM_CARRIED:
    return fresh(s->code,
                 (ur_instruction){UR_DO_CARRIED, true, node->loop, .immediate = 4ULL * term},
                 node->type);
  case UR_TERM_RESULT: return loop_result(s, node);
  default: return s->parts[term];
  }
}

static void select_inputs(selector *s, const ur_kernel_spec *spec) {
  for (size_t i = 0; i < spec->input_count; i++) {
    const ur_kernel_input *input = &spec->inputs[i];
    ur_scalar type = ur_node_of(s->graph, input->term)->type;
    ur_instruction first = {UR_DO_INPUT, input->next || input->initial,
                            .immediate = s->code->input_registers};
    s->parts[input->term] = fresh(s->code, first, type);
    s->code->input_registers += ur_register_count(type);
    s->needed[input->next] = s->needed[input->initial] = true;
  }
}

static void record_walkers(selector *s, const ur_kernel_input *input) {
  if (!input->next && !input->initial)
    return;
  ur_parts parts = s->parts[input->term];
  ur_parts next = input->next ? parts_of(s, input->next) : parts;
  for (unsigned i = 0; i < 4 && parts.at[i]; i++) {
    ur_walker walker = {parts.at[i], next.at[i], parts_of(s, input->initial).at[i]};
    ur_code_allocated(s->code, UR_LIST_PUSH(&s->code->walkers, walker));
  }
}

static void record_value(selector *s, ur_term term) {
  ur_parts parts = parts_of(s, term);
  ur_scalar type = ur_node_of(s->graph, term)->type;
  if (s->code->gives_bytes)
    parts.at[0] = parts.at[1] = word_of(s->code, parts, 0);
  else if (type.bits <= 32)
    parts =
        ur_parts_extend(s->code, ur_reg_wrap(s->code, parts.at[0], UR_UINT_TYPE(type.bits)), false);
  memcpy(s->code->value, parts.at, sizeof s->code->value);
}

// Values may share a register, so the first to claim both keeps them.
static void record_pair(ur_code *code, ur_reg even, ur_reg odd) {
  ur_instruction *first = &code->instructions.items[even], *second = &code->instructions.items[odd];
  if (first->even || second->even)
    return;
  first->even = second->even = even;
  first->odd = second->odd = odd;
}

// `needed` holds just the roots. A conversion to a small type trusts its operand's range in place
// of cutting it, so it reads a whole lane.
static void find_read_bits(const selector *s) {
  for (ur_term term = 1; term < s->graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(s->graph, term);
    s->read[term] = s->needed[term] ? ur_mask(node->type.bits) : 0;
    if (ur_is_op(s->graph, term, UR_OP_CONVERT) && node->type.bits < 32)
      s->read[node->a] |= UINT32_MAX & ur_mask(ur_node_of(s->graph, node->a)->type.bits);
  }
  ur_demand_bits(s->read, s->graph);
}

static void select_all(selector *s, const ur_kernel_spec *spec) {
  select_inputs(s, spec);
  for (size_t i = 0; i < spec->test_count; i++)
    s->needed[spec->tests[i].holds] = true;
  s->needed[spec->value] = true;
  find_read_bits(s);
  ur_demand_terms(s->needed, s->graph, NULL, 0);
  for (ur_term term = 1; term < s->graph->nodes.count && s->code->status == UR_OK; term++) {
    if (!s->needed[term])
      continue;
    const ur_node *node = ur_node_of(s->graph, term);
    s->parts[term] = select_term(s, term);
    if (node->kind != UR_TERM_TABLE && node->type.bits <= 64)
      record_pair(s->code, s->parts[term].at[0], s->parts[term].at[node->type.bits > 32]);
  }
  for (size_t i = 0; i < spec->input_count; i++)
    record_walkers(s, &spec->inputs[i]);
  for (size_t i = 0; i < spec->test_count; i++) {
    ur_code_test test = {parts_of(s, spec->tests[i].holds).at[0], spec->tests[i].chance};
    ur_code_allocated(s->code, UR_LIST_PUSH(&s->code->tests, test));
  }
  if (spec->value)
    record_value(s, spec->value);
}

ur_status ur_code_select(ur_code *code, const ur_kernel_spec *spec, ur_diag *diag) {
  size_t size = spec->graph->nodes.count;
  selector s = {.code = code,
                .graph = spec->graph,
                .needed = calloc(size, sizeof(bool)),
                .read = calloc(size, sizeof(ur_u128)),
                .parts = calloc(size, sizeof(ur_parts)),
                .loops = calloc(spec->graph->loops.count, sizeof(ur_reg))};
  if (s.needed && s.read && s.parts && s.loops && code->status == UR_OK)
    select_all(&s, spec);
  else
    ur_code_allocated(code, false);
  free(s.needed);
  free(s.read);
  free(s.parts);
  free(s.loops);
  UR_LIST_FREE(&s.list);
  return ur_code_check(code, diag);
}
