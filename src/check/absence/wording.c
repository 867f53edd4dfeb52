#include "check/absence/wording.h"

#include "base/span.h"
#include "term/compute.h"

static bool is_capital(char c) { return c != ur_lower(c); }

// Cuts the first word off a name in snake case or camel case.
static ur_span take_word(ur_span *name) {
  *name = ur_span_from(*name, ur_span_skip(*name, 0, "_.0123456789"));
  uint32_t end = name->length ? 1 : 0;
  while (ur_is_letter(ur_span_at(*name, end)) &&
         !(is_capital(ur_span_at(*name, end)) && !is_capital(ur_span_at(*name, end - 1))))
    end++;
  ur_span word = ur_span_slice(*name, 0, end);
  *name = ur_span_from(*name, end);
  return word;
}

static bool has_word(const char *name, bool (*test)(ur_span word)) {
  ur_source source = {.name = "", .text = name, .length = strlen(name)};
  for (ur_span rest = ur_span_all(&source); rest.length;)
    if (test(take_word(&rest)))
      return true;
  return false;
}

static bool ends_with(ur_span word, const char *ending) {
  uint32_t length = (uint32_t)strlen(ending);
  return word.length >= length && ur_span_is(ur_span_from(word, word.length - length), ending);
}

static bool is_maximum(ur_span word) {
  return ur_span_starts(word, "max") || ur_span_starts(word, "most") ||
         (ends_with(word, "max") && !ur_span_is(word, "climax")) || ends_with(word, "maximum") ||
         ends_with(word, "limit");
}

static bool is_count(ur_span word) {
  static const char *const words[] = {"count", "num", "number", "n",    "max",
                                      "last",  "end", "total",  "size", "length"};
  for (size_t i = 0; i < UR_COUNT_OF(words); i++)
    if (ur_span_is(word, words[i]))
      return true;
  return ur_span_starts(word, "num") || ends_with(word, "count");
}

bool ur_names_maximum(const char *name) { return has_word(name, is_maximum); }
bool ur_names_count(const char *name) { return has_word(name, is_count); }

void ur_blame_remainder(ur_buf *out, const ur_expr *remainder) {
  ur_buf_printf(out, ": '%.*s' is always below %.*s", UR_QUOTED(remainder->span),
                UR_QUOTED(remainder->b->span));
}

const ur_expr *ur_remainder_below(ur_buf *message, const ur_traced *traced,
                                  const ur_function *function, ur_i128 bound,
                                  const ur_value *inputs) {
  enum { MOST_TRIED = 64 };
  const ur_graph *graph = &traced->graph;
  for (size_t i = traced->watch.events.count, tried = 0; i-- > 0 && tried < MOST_TRIED;) {
    const ur_event *event = &traced->watch.events.items[i];
    if (event->kind != UR_EVENT_OP || event->expr->op != UR_OP_REM || event->function != function)
      continue;
    tried++;
    ur_value divisor = ur_constant_of(graph, event->b);
    ur_status status = ur_is_constant(graph, event->b) ? UR_OK : UR_NO;
    if (status == UR_NO && inputs)
      status = ur_term_compute(&divisor, graph, &event->b, 1, inputs, 0);
    message->failed |= status == UR_ERR_MEMORY;
    if (status == UR_OK && ur_as_integer(ur_node_of(graph, event->b)->type, divisor) == bound)
      return event->expr;
  }
  return NULL;
}
