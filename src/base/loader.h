// Libraries that are slow to start and seldom needed are opened only when they are used.
#ifndef UR_BASE_LOADER_H
#define UR_BASE_LOADER_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "base/diag.h"

// For a list X(name) X(name) ... of a library's functions: declares a pointer to each.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the second use declares a name.
#define UR_AS_FUNCTION_POINTER(name) __typeof__(&(name)) name;

// After `library`, sets those pointers in *calls, and is true if all were found.
#define UR_AS_LOOK_UP(name) &&ur_look_up((void *)&calls->name, library, #name)

// NULL if it is missing. It stays loaded, since most keep tables or caches of their own.
static inline void *ur_open_library(const char *soname) {
  return dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
}

// `need` says what wanted it: "a PNG needs libpng".
static inline ur_status ur_fail_load(ur_diag *diag, const char *soname, const char *need,
                                     const char *hint) {
  ur_diag_set(diag, UR_NOWHERE, "%s, and %s cannot be loaded", need, soname);
  ur_diag_hint(diag, "%s", hint);
  return UR_ERR_SYSTEM;
}

static inline bool ur_look_up(void *function_address, void *library, const char *name) {
  void *symbol = dlsym(library, name);
  memcpy(function_address, (const void *)&symbol, sizeof symbol);
  return symbol != NULL;
}

#endif
