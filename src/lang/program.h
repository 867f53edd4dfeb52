// Compiles model files, and expressions against them.
#ifndef UR_LANG_PROGRAM_H
#define UR_LANG_PROGRAM_H

#include "base/host.h"
#include "lang/tree.h"

enum { UR_MAX_ARGUMENTS = 32 };

// Cells lie in this order: state, params, globals, then constants and locals in any order.
typedef struct {
  const char *name;
  const ur_variable *const *variables; // State, params and globals, by address.
  uint32_t variable_count;
  const ur_function *const *functions;
  uint32_t function_count;
  uint32_t state_end, param_end, global_end, cell_count;
  const ur_value *initial;     // `cell_count` values: constant initialisers, and 0 elsewhere.
  const ur_scalar *cell_types; // `cell_count` types. Both cells of a reference are u32.
  // Runs the initialisers of globals that read params or call functions. May be NULL.
  const ur_function *setup;
  // What `--seed` calls, with one scalar argument: the `seed()` that the root file sees, else one
  // made up to set the only state variable, else NULL.
  const ur_function *seed;
  // A call of the `step()` that the root file sees, else of the only argument-free `draws`
  // function, else NULL.
  const ur_expr *step;
  struct ur_compiler *compiler;
} ur_program;

// `model` is a library name or a path. The caller releases *out; on failure it is NULL.
ur_status ur_program_load(ur_program **out, const char *model, const ur_host *host, ur_diag *diag);

// The same for text, of which it keeps a copy. `name` stands for the file in messages and in `use`.
ur_status ur_program_compile(ur_program **out, const char *name, const char *text, size_t length,
                             const ur_host *host, ur_diag *diag);

void ur_program_free(ur_program *program);

// Compiles the text under `span` as one expression of the root file. The result lives as long as
// the program; the span's source must too. This may add cells, which moves `initial` and
// `cell_types`, so nothing may be running the program meanwhile. A failure leaves it usable.
ur_status ur_program_expression(const ur_expr **out, ur_program *program, ur_span span,
                                const ur_host *host, ur_diag *diag);

// Adds a variable that later expressions see as `name`, in place of whatever had that name, and can
// only read. It has the root file's int type, widened to at least `bits`. Its cell lies past the
// globals, so a restart leaves it alone. The same cautions hold as for an expression.
ur_status ur_program_add_input(uint32_t *address, ur_program *program, const char *name,
                               unsigned bits, ur_diag *diag);

// The text of the root file, of each that it brings in, and of each table. NULL past the last.
const ur_source *ur_program_source(const ur_program *program, uint32_t index);

// Whether the text at `at` is C, which leaves the order of operands open; Java and C# do not.
bool ur_program_is_c(const ur_program *program, ur_span at);

// The state variable or param that the root file, or else JSON output, calls `name`. On failure the
// diagnostic suggests the nearest name.
ur_status ur_program_variable(const ur_variable **out, const ur_program *program,
                              ur_storage storage, const char *name, ur_diag *diag);

#endif
