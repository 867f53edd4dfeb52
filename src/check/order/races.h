// Finds, from the tree alone, operands whose order may matter.
#ifndef UR_CHECK_ORDER_RACES_H
#define UR_CHECK_ORDER_RACES_H

#include "check/order/reorder.h"

// Whether two operands of `expr` use the state, and one of them moves it. If so, *out runs them
// from right to left.
bool ur_find_race(ur_reordering *out, const ur_expr *expr);

// Whether `expr` is a sum, product or the like of copies of one draw, so that no order matters.
bool ur_is_symmetric(const ur_expr *expr);

#endif
