#include "lang/library.h"

#include <string.h>

#include "base/suggest.h"

ur_status ur_library_find(const ur_source **out, const char *name, ur_span at, ur_diag *diag) {
  for (size_t i = 0; i < ur_library_count; i++)
    if (strcmp(ur_library[i].name, name) == 0) {
      *out = &ur_library[i];
      return UR_OK;
    }
  *out = NULL;
  ur_diag_set(diag, at, "the library has no model '%s'", name);
  ur_suggestion suggestion = {.typed = name};
  for (size_t i = 0; diag && i < ur_library_count; i++)
    ur_suggest_offer(&suggestion, ur_library[i].name);
  if (!ur_suggest_hint(&suggestion, diag))
    ur_diag_hint(diag, "'unroll list' shows the library; a file needs its path, such as my.roll");
  return UR_ERR_INPUT;
}
