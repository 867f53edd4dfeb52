// Models from strings. Each helper fails the test, with the diagnostic, when its step fails.
#ifndef UR_TESTS_MODELS_H
#define UR_TESTS_MODELS_H

#include "base/arena.h"
#include "eval/machine.h"
#include "support/testing.h"

typedef struct {
  ur_program *program;
  ur_machine machine; // Restarted, and ready to run.
  ur_arena arena;     // Holds the text of expressions.
} test_model;

// `text` is a model file's content, which messages call "test.roll".
test_model model_compile(const char *text);
// `name` is a library name or a path.
test_model model_load(const char *name);
void model_free(test_model *model);

// A span over a copy of `text` that lasts as long as the model.
ur_span model_span(test_model *model, const char *text);
const ur_expr *model_expression(test_model *model, const char *text);

// Evaluates `text` on the model's machine, and gives the value's bits.
ur_value model_eval(test_model *model, const char *text);
// The same for an integer of up to 64 bits, extended by its sign.
int64_t model_integer(test_model *model, const char *text);

#endif
