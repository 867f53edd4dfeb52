#include "lang/build.h"

const ur_expr *ur_new_expr(ur_compiler *c, const ur_expr *expr) {
  const ur_expr *kept = ur_failed(c) ? NULL : ur_keep(c, expr, sizeof *expr);
  return kept ? kept : &c->no_expr;
}

const ur_expr *ur_implicit(const ur_expr *fresh) {
  ((ur_expr *)fresh)->is_implicit = true;
  return fresh;
}

const ur_expr *ur_constant(ur_compiler *c, const ur_type *type, ur_value value, ur_span at) {
  value &= ur_mask(type->scalar.bits);
  return ur_new_expr(c, &(ur_expr){UR_EXPR_CONSTANT, .type = type, .value = value, .span = at});
}

const ur_expr *ur_operation(ur_compiler *c, ur_op op, const ur_type *result, const ur_expr *a,
                            const ur_expr *b, ur_span at) {
  ur_value second = b ? b->value : 0;
  bool stops = (op == UR_OP_DIV || op == UR_OP_REM) && !ur_is_float(a->type) && second == 0;
  if (!ur_failed(c) && ur_is_constant(a) && (!b || ur_is_constant(b)) && !stops)
    return ur_constant(c, result, ur_op_eval(op, a->type->scalar, result->scalar, a->value, second),
                       at);
  return ur_new_expr(c, &(ur_expr){UR_EXPR_OP, op, result, a, b, .span = at});
}

const ur_expr *ur_choice(ur_compiler *c, const ur_expr *test, const ur_expr *yes, const ur_expr *no,
                         ur_span at) {
  const ur_type *type = yes->type;
  if (ur_is_scalar(type) && type != no->type)
    type = ur_scalar_type(type->scalar);
  const ur_expr *chosen = test->value ? yes : no;
  if (ur_is_constant(test) && ur_is_constant(chosen))
    return ur_constant(c, type, chosen->value, at);
  return ur_new_expr(c, &(ur_expr){UR_EXPR_CHOICE, .type = type, test, yes, no, .span = at});
}

const ur_expr *ur_then(ur_compiler *c, const ur_expr *first, const ur_expr *second) {
  return ur_new_expr(
      c, &(ur_expr){UR_EXPR_SEQUENCE, .type = second->type, first, second, .span = second->span});
}

const ur_expr *ur_assertion(ur_compiler *c, const ur_expr *claim, ur_span at) {
  return ur_new_expr(c, &(ur_expr){UR_EXPR_ASSERT, .type = &ur_void_type, claim, .span = at});
}

const ur_expr *ur_place(ur_compiler *c, const ur_variable *variable, ur_span at) {
  return ur_new_expr(
      c, &(ur_expr){UR_EXPR_VARIABLE, .type = variable->type, .variable = variable, .span = at});
}

const ur_expr *ur_index(ur_compiler *c, const ur_expr *array, const ur_expr *index, ur_span at) {
  if (!ur_is_array(array->type))
    return ur_error(c, array->span, "'%.*s' is not an array", UR_QUOTED(array->span));
  if (!ur_require_integer(c, index))
    return &c->no_expr;
  if (ur_is_bool(index->type))
    index = ur_promote(c, index);
  return ur_new_expr(
      c, &(ur_expr){UR_EXPR_INDEX, .type = array->type->element, array, index, .span = at});
}

const ur_expr *ur_select(ur_compiler *c, const ur_expr *whole, const ur_field *field, ur_span at) {
  if (!field)
    return &c->no_expr;
  return ur_new_expr(
      c, &(ur_expr){UR_EXPR_FIELD, .type = field->type, whole, .value = field->offset, .span = at});
}

const ur_expr *ur_length(ur_compiler *c, const ur_expr *array, ur_span at) {
  const ur_type *type = ur_int_type(c);
  if (array->type->count > ur_mask(type->scalar.bits - 1U) || array->type->count == 0)
    type = ur_scalar_type(UR_INT_TYPE(32));
  if (array->type->count == 0)
    return ur_new_expr(
        c, &(ur_expr){UR_EXPR_LENGTH, .type = type, .variable = array->variable, .span = at});
  const ur_expr *length = ur_constant(c, type, array->type->count, at);
  if (array->kind == UR_EXPR_VARIABLE || (array->kind == UR_EXPR_INDEX && ur_is_constant(array->b)))
    return length;
  return ur_new_expr(c, &(ur_expr){UR_EXPR_SEQUENCE, .type = type, array, length, .span = at});
}

const ur_expr *ur_old_value(ur_compiler *c, const ur_expr *place) {
  return ur_new_expr(c, &(ur_expr){UR_EXPR_OLD, .type = place->type, .span = place->span});
}

ur_variable_info *ur_root_of(const ur_expr *place) {
  while (place->kind == UR_EXPR_INDEX || place->kind == UR_EXPR_FIELD)
    place = place->a;
  return place->kind == UR_EXPR_VARIABLE ? ur_variable_info_of(place->variable) : NULL;
}

const ur_expr *ur_fold_read(ur_compiler *c, const ur_expr *expr) {
  const ur_variable_info *root = ur_root_of(expr);
  if (!root || !ur_is_scalar(expr->type) || root->variable.storage != UR_STORAGE_CONSTANT ||
      root->may_be_written)
    return expr;
  size_t offset = 0;
  for (const ur_expr *step = expr; step->kind != UR_EXPR_VARIABLE; step = step->a) {
    if (step->kind == UR_EXPR_FIELD)
      offset += (size_t)step->value;
    else if (ur_is_constant(step->b) && !ur_is_negative(step->b) &&
             step->b->value < step->a->type->count)
      offset += (size_t)step->b->value * step->type->cells;
    else
      return expr;
  }
  return ur_constant(c, expr->type, root->values ? root->values[offset] : 0, expr->span);
}

const ur_expr *ur_store(ur_compiler *c, const ur_expr *place, const ur_expr *value, ur_span at) {
  const ur_type *type = place->type;
  const ur_variable_info *root = ur_root_of(place);
  value = ur_convert(c, value, type);
  if (root && root->variable.kept_bits) {
    if (!ur_is_scalar(type))
      return ur_refuse(c, at, "assign its elements one by one",
                       "an array with `: BITS` cannot be assigned whole");
    const ur_expr *mask = ur_constant(c, type, ur_mask(root->variable.kept_bits), value->span);
    value = ur_implicit(ur_operation(c, UR_OP_AND, type, value, mask, value->span));
  }
  return ur_new_expr(c, &(ur_expr){UR_EXPR_ASSIGN, .type = type, place, value, .span = at});
}

ur_variable_info *ur_new_variable(ur_compiler *c, const char *name, const ur_type *type,
                                  ur_storage storage, ur_span at) {
  uint32_t cells = storage == UR_STORAGE_REFERENCE ? 2 : type->cells;
  if (cells > UR_MAX_CELLS - c->cell_count)
    ur_error(c, at, "the model's variables pass the limit of %d values", UR_MAX_CELLS);
  ur_variable_info *info = ur_failed(c) ? NULL : ur_allocate(c, 1, sizeof *info);
  if (!info || !UR_PUSH(c, &c->variables, info))
    return &c->no_variable;
  c->cell_count += cells;
  info->module = c->at.module;
  info->variable = (ur_variable){name, type, storage, .span = at};
  info->variable.range = ur_full_range(ur_type_cell(type, 0)->scalar);
  return info;
}

const ur_variable *ur_temporary(ur_compiler *c, const ur_type *type, ur_span at) {
  return &ur_new_variable(c, "(temporary)", type, UR_STORAGE_LOCAL, at)->variable;
}

ur_node *ur_new_node(ur_compiler *c, ur_stmt_kind kind, ur_span at) {
  ur_node *node = ur_allocate(c, 1, sizeof *node);
  if (!node)
    return &c->no_node;
  *node = (ur_node){{kind, .span = at}, .completes = true};
  return node;
}

void ur_append(ur_sequence *sequence, ur_node *node) {
  ur_concatenate(sequence, (ur_sequence){node, node});
}

void ur_concatenate(ur_sequence *sequence, ur_sequence more) {
  if (!more.head)
    return;
  if (sequence->tail)
    sequence->tail->stmt.next = &more.head->stmt;
  else
    sequence->head = more.head;
  sequence->tail = more.tail;
}

ur_node *ur_evaluate(ur_compiler *c, const ur_expr *expr) {
  ur_node *node = ur_new_node(c, UR_STMT_EXPR, expr->span);
  node->stmt.expr = expr;
  node->completes = !(expr->kind == UR_EXPR_ASSERT && ur_is_constant(expr->a) && !expr->a->value);
  return node;
}

ur_node *ur_clear(ur_compiler *c, const ur_variable *variable) {
  ur_node *node = ur_new_node(c, UR_STMT_CLEAR, variable->span);
  node->stmt.variable = variable;
  return node;
}

ur_node *ur_break(ur_compiler *c, ur_node *target, ur_span at) {
  ur_node *node = ur_new_node(c, UR_STMT_BREAK, at);
  node->completes = false;
  if (target) {
    node->stmt.target = &target->stmt;
    target->is_target = true;
  }
  return node;
}

ur_node *ur_if(ur_compiler *c, const ur_expr *test, ur_sequence yes, ur_sequence no) {
  ur_node *node = ur_new_node(c, UR_STMT_IF, test->span);
  node->stmt.expr = test;
  node->stmt.body = (const ur_stmt *)yes.head;
  node->stmt.otherwise = (const ur_stmt *)no.head;
  node->completes = ur_completes(yes) || ur_completes(no);
  return node;
}

ur_node *ur_exit_if(ur_compiler *c, const ur_expr *test, ur_node *target) {
  ur_node *leave = ur_break(c, target, test->span);
  ur_node *node = ur_if(c, test, (ur_sequence){leave, leave}, (ur_sequence){0});
  node->stmt.is_implicit = leave->stmt.is_implicit = true;
  return node;
}

ur_node *ur_fill(ur_node *block_or_loop, ur_sequence body) {
  block_or_loop->stmt.body = (const ur_stmt *)body.head;
  block_or_loop->completes =
      block_or_loop->is_target || (block_or_loop->stmt.kind == UR_STMT_BLOCK && ur_completes(body));
  return block_or_loop;
}
