#include "lang/parser.h"

const ur_expr *ur_apply(ur_compiler *c, const ur_operator *operation, const ur_expr *a,
                        const ur_expr *b, ur_span at) {
  if (strcmp(operation->sign, ">>>") == 0)
    return ur_unsigned_shift(c, a, b, at);
  return ur_binary(c, operation->op, a, b, at);
}

static bool require_writable(ur_compiler *c, const ur_expr *place) {
  const ur_variable_info *root = ur_root_of(place);
  if (!root && !ur_is_constant(place))
    ur_refuse(c, place->span, "to compare, write ==", "'%.*s' cannot be assigned to",
              UR_QUOTED(place->span));
  else if (root && root->variable.storage == UR_STORAGE_PARAM)
    ur_refuse(c, place->span, "copy it to a variable, or make it a plain global",
              "'%s' is a param, which the model cannot change", root->variable.name);
  else if (!root || root->is_const)
    ur_error(c, place->span, "'%.*s' is a constant, and cannot be assigned to",
             UR_QUOTED(place->span));
  return !ur_failed(c);
}

const ur_expr *ur_assign(ur_compiler *c, const ur_expr *target, ur_part part,
                         const ur_operator *operation, const ur_expr *value, ur_span at) {
  bool is_part = part.expr == target;
  const ur_expr *place = is_part ? part.whole : target;
  if (!require_writable(c, place))
    return &c->no_expr;
  if (operation) {
    const ur_expr *old = ur_old_value(c, place);
    if (is_part)
      old = ur_read_part(c, old, target->type, part.shift, target->span);
    value = ur_apply(c, operation, old, value, at);
  }
  if (!is_part)
    return ur_store(c, place, value, at);
  const ur_expr *stored = ur_store(c, place, ur_replace_part(c, part, value, at), at);
  return ur_read_part(c, stored, target->type, part.shift, at);
}

const ur_expr *ur_increment(ur_compiler *c, const ur_expr *target, const ur_token *sign,
                            bool gives_old, ur_span at) {
  ur_operator operation = {.op = ur_is(sign, "++") ? UR_OP_ADD : UR_OP_SUB};
  const ur_expr *one = ur_implicit(ur_constant(c, ur_int_type(c), 1, sign->span));
  const ur_expr *expr = ur_assign(c, target, c->part, &operation, one, at);
  const ur_expr *store = expr == c->part.expr ? c->part.whole : expr;
  ((ur_expr *)store)->gives_old = gives_old;
  return expr;
}
