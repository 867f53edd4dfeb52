// Finds the files that a model is made of, and keeps their instances apart.
#include "base/text.h"
#include "lang/library.h"
#include "lang/parser.h"

// Drops "./" and "folder/../", so that one file has one path.
static const char *normalise(ur_compiler *c, const char *path) {
  char *out = ur_allocate(c, strlen(path) + 2, 1);
  if (!out)
    return "";
  size_t floor = *path == '/'; // What no ".." can remove.
  size_t length = floor;
  out[0] = *path;
  while (*path) {
    size_t size = strcspn(path, "/");
    bool goes_up = size == 2 && path[0] == '.' && path[1] == '.';
    if (goes_up && length > floor) {
      for (length--; length > floor && out[length - 1] != '/';)
        length--;
    } else if (size > 1 || (size == 1 && path[0] != '.')) {
      memcpy(out + length, path, size);
      length += size;
      out[length++] = '/';
      floor = goes_up ? length : floor;
    }
    path += size + (path[size] == '/');
  }
  out[length ? length - 1 : 0] = '\0';
  return out;
}

static ur_module *compile_module(ur_compiler *c, ur_module module, ur_span at) {
  if (c->module_count == UR_MAX_MODULES)
    ur_error(c, at, "the model passes the limit of %d files and instances", UR_MAX_MODULES);
  module.index = c->module_count;
  module.is_loading = true;
  ur_module *kept = ur_failed(c) ? NULL : ur_keep(c, &module, sizeof module);
  if (!kept)
    return NULL;
  c->modules[c->module_count++] = kept;
  ur_cursor here = c->at;
  c->at = (ur_cursor){kept, c->end, NULL};
  ur_tokenize(c, &kept->tokens, (ur_span){kept->source, 0, (uint32_t)kept->source->length}, true);
  if (!ur_failed(c)) {
    c->at.token = kept->tokens.items;
    ur_parse_file(c);
  }
  kept->is_loading = false;
  c->at = here;
  return kept;
}

void ur_compile_root(ur_compiler *c, const ur_source *source) {
  compile_module(c, (ur_module){source, normalise(c, source->name), .instance = ""}, UR_NOWHERE);
}

void ur_load_root(ur_compiler *c, const char *model) {
  const ur_source *source = NULL;
  if (ur_library_find(&source, model, UR_NOWHERE, NULL) == UR_OK) {
    compile_module(c, (ur_module){source, source->name, "", .is_library = true}, UR_NOWHERE);
    return;
  }
  c->status = ur_text_read(&source, &c->arena, c->host, model, c->diag);
  if (!ur_failed(c))
    ur_compile_root(c, source);
  else if (c->status != UR_ERR_MEMORY && !strpbrk(model, "/."))
    c->status = ur_library_find(&source, model, UR_NOWHERE, c->diag);
}

const char *ur_resolve_path(ur_compiler *c, const ur_token *quoted) {
  const char *from = c->at.module->path;
  const char *slash = strrchr(from, '/');
  const char *path = quoted->name->text + 1;
  int folder = slash && *path != '/' ? (int)(slash + 1 - from) : 0;
  return normalise(c, ur_format(c, "%.*s%.*s", folder, from, (int)quoted->name->length - 2, path));
}

const ur_source *ur_read_source(ur_compiler *c, const char *path, ur_span at) {
  const ur_source *source = NULL;
  ur_diag cause = {0};
  c->status = ur_text_read(&source, &c->arena, c->host, path, &cause);
  if (ur_failed(c) && c->diag) {
    *c->diag = cause;
    if (!cause.line) {
      ur_diag_set(c->diag, at, "%s", cause.message);
      ur_diag_hint(c->diag, "%s", cause.hint);
    }
  }
  return source;
}

static void find_source(ur_compiler *c, ur_module *module, ur_span at) {
  if (module->is_library)
    c->status = ur_library_find(&module->source, module->path, at, c->diag);
  else
    module->source = ur_read_source(c, module->path, at);
}

static ur_module *instantiate(ur_compiler *c, ur_module wanted, ur_span at) {
  for (unsigned i = 0; i < c->module_count; i++) {
    ur_module *module = c->modules[i];
    if (module->is_library != wanted.is_library || strcmp(module->path, wanted.path) != 0)
      continue;
    if (module->is_loading)
      ur_refuse(c, at, "move what both need into a third file",
                "this makes a cycle: '%s' would use itself", wanted.path);
    if (strcmp(module->instance, wanted.instance) == 0)
      return module;
  }
  if (!ur_failed(c))
    find_source(c, &wanted, at);
  return compile_module(c, wanted, at);
}

// use = "use" (NAME | STRING) ("as" NAME)? ";"
void ur_parse_use(ur_compiler *c) {
  ur_module *user = c->at.module;
  ur_next(c);
  const ur_token *what = ur_next(c);
  ur_module wanted = {.instance = user->instance, .is_library = what->kind == UR_TOKEN_WORD};
  wanted.path = wanted.is_library ? what->name->text : ur_resolve_path(c, what);
  if (ur_sees(c, ".") || ur_sees(c, "/"))
    ur_refuse(c, what->span, "write `use \"my.roll\";`", "a path goes in double quotes");
  const ur_token *alias = ur_accept(c, "as") ? ur_expect_name(c) : NULL;
  ur_expect(c, ";");
  if (alias)
    wanted.instance = ur_format(c, "%s%s.", user->instance, alias->name->text);
  ur_module *used = instantiate(c, wanted, what->span);
  if (used && alias)
    ur_define(c, alias, (ur_symbol){.inside = used});
  else if (used)
    user->sees |= used->sees | UINT64_C(1) << used->index;
}
