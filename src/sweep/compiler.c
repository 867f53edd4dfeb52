#include "sweep/compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/list.h"
#include "sweep/cache.h"
#include "sweep/process.h"

#define SOURCE_NAME "kernel.c"
#define OBJECT_NAME "kernel.so"

// clang-format off
static const char *const fixed_options[] = {
    "-fPIC", "-shared", "-nostdlib",
    // Keeps interleaved instructions in the order that they are written.
    "-fno-tree-ter",
    // The model language's arithmetic.
    "-ffp-contract=off", "-fwrapv", "-fno-math-errno",
    // Work that a kernel has no use for.
    "-w", "-pipe", "-nostdinc", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
    "-fno-stack-protector", "-fno-use-linker-plugin",
    // libgcc has 128-bit division.
    SOURCE_NAME, "-o", OBJECT_NAME, "-lgcc"};
// clang-format on

enum { MAX_CPU_OPTIONS = 8, MAX_EFFORT_OPTIONS = 2, LONG_SOURCE_LINES = 3500 };

typedef struct {
  const char *source;
  ur_path compiler;
  const char *arguments[1 + MAX_CPU_OPTIONS + MAX_EFFORT_OPTIONS + UR_COUNT_OF(fixed_options) + 1];
  ur_digest key;
  const ur_host *host;
} build;

static bool is_program(const char *path) {
  struct stat info;
  return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

// Links are not followed, because wrappers such as ccache go by the name that they are called by.
// Relative folders in $PATH are passed over.
static bool find_program(ur_path *out, const char *name) {
  ur_path folder;
  if (strchr(name, '/')) {
    bool is_joined = *name == '/' ? ur_path_join(out, "", name + 1)
                                  : getcwd(folder.text, sizeof folder.text) &&
                                        ur_path_join(out, folder.text, name);
    return is_joined && is_program(out->text);
  }
  const char *rest = getenv("PATH");
  for (rest = rest ? rest : "/usr/bin:/bin"; *rest; rest += *rest == ':') {
    int length = (int)strcspn(rest, ":");
    (void)snprintf(folder.text, sizeof folder.text, "%.*s", length, rest);
    if (*rest == '/' && ur_path_join(out, folder.text, name) && is_program(out->text))
      return true;
    rest += length;
  }
  return false;
}

// A $CC of several words is passed over: its options could change a model's arithmetic.
static ur_status find_compiler(ur_path *out, ur_diag *diag) {
  const char *chosen = getenv("CC");
  if (chosen && *chosen) {
    if (find_program(out, chosen))
      return UR_OK;
    if (!strchr(chosen, ' '))
      return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE,
                     "no C compiler: CC is '%s', which is no program", chosen);
  }
  if (find_program(out, "cc") || find_program(out, "gcc") || find_program(out, "clang"))
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE,
                 "no C compiler: cc, gcc and clang are not on the PATH");
}

static bool is_long(const char *source) {
  size_t lines = 0;
  for (const char *end = strchr(source, '\n'); end; end = strchr(end + 1, '\n'))
    lines++;
  return lines > LONG_SOURCE_LINES;
}

static void list_arguments(build *b, unsigned vector_bits) {
  const char **next = b->arguments;
  *next++ = b->compiler.text;
  for (const char *const *option = ur_cpu_options(vector_bits); *option; option++)
    *next++ = *option;
  if (is_long(b->source)) {
    // At -O1, GCC can take minutes and gigabytes to fit thousands of live values into registers.
    // Most of them go to memory either way, so this code runs as fast.
    *next++ = "-Og";
    *next++ = "--param=ira-max-conflict-table-size=1";
  } else {
    *next++ = "-O1";
  }
  memcpy(next, fixed_options, sizeof fixed_options);
}

// Names all that the code depends on, without running the compiler.
static ur_status make_key(build *b, ur_diag *diag) {
  ur_path resolved;
  struct stat info;
  if (!realpath(b->compiler.text, resolved.text) || stat(resolved.text, &info) != 0)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot read the C compiler %s: %s",
                   b->compiler.text, strerror(errno));
  ur_buf text = {0};
  ur_buf_printf(&text, "%s\n%lld %lld.%ld\n", resolved.text, (long long)info.st_size,
                (long long)info.st_mtim.tv_sec, info.st_mtim.tv_nsec);
  ur_cpu_identify(&text);
  for (const char *const *argument = b->arguments; *argument; argument++)
    ur_buf_printf(&text, "\n%s", *argument);
  ur_buf_printf(&text, "\n\n%s", b->source);
  bool failed = text.failed;
  b->key = ur_sha256(text.text, text.length);
  ur_buf_free(&text);
  return failed ? ur_fail_memory(diag) : UR_OK;
}

static ur_status load(ur_module *out, const ur_path *file, ur_diag *diag) {
  out->handle = dlopen(file->text, RTLD_NOW | RTLD_LOCAL);
  out->entry = out->handle ? dlsym(out->handle, "ur_kernel_entry") : NULL;
  if (out->entry)
    return UR_OK;
  const char *reason = dlerror();
  ur_diag_set(diag, UR_NOWHERE, "cannot load what the C compiler built: %s", reason ? reason : "");
  ur_module_release(out);
  return UR_ERR_SYSTEM;
}

static ur_status write_source(const build *b, const ur_path *workshop, ur_diag *diag) {
  ur_path file;
  FILE *stream = ur_path_join(&file, workshop->text, SOURCE_NAME) ? fopen(file.text, "wxe") : NULL;
  bool is_written = stream && fputs(b->source, stream) >= 0;
  if (stream && fclose(stream) == 0 && is_written)
    return UR_OK;
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot write %s: %s", file.text,
                 strerror(errno));
}

// The loader knows code by its path, so the path has the key in it. `entry` may be NULL.
static ur_status compile(ur_module *out, const build *b, const ur_path *workshop,
                         const ur_path *entry, ur_diag *diag) {
  UR_TRY(write_source(b, workshop, diag));
  UR_TRY(ur_compiler_run(b->arguments, workshop->text, b->host, diag));
  ur_path object, keyed;
  if (!ur_path_join(&object, workshop->text, OBJECT_NAME) ||
      !ur_path_join(&keyed, workshop->text, b->key.text) || rename(object.text, keyed.text) != 0)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "the C compiler %s built nothing",
                   b->compiler.text);
  bool is_sealed = entry && ur_cache_seal(&keyed, &b->key);
  UR_TRY(load(out, &keyed, diag));
  if (is_sealed)
    (void)rename(keyed.text, entry->text);
  return UR_OK;
}

static ur_status compile_within(ur_module *out, const build *b, const char *parent,
                                const ur_path *entry, ur_diag *diag) {
  ur_path workshop;
  UR_TRY(ur_workshop_make(&workshop, parent, diag));
  ur_status status = compile(out, b, &workshop, entry, diag);
  ur_workshop_remove(&workshop);
  return status;
}

static ur_status build_with_cache(ur_module *out, const build *b, ur_diag *diag) {
  ur_path cache, entry;
  if (!ur_cache_open(&cache, b->host) || !ur_path_join(&entry, cache.text, b->key.text))
    return UR_ERR_SYSTEM;
  if (ur_cache_is_intact(&entry, &b->key) && load(out, &entry, NULL) == UR_OK) {
    (void)utimensat(AT_FDCWD, entry.text, NULL, 0); // Trimming goes by this time.
    out->was_cached = true;
    return UR_OK;
  }
  ur_cache_trim(&cache);
  return compile_within(out, b, cache.text, &entry, diag);
}

ur_status ur_module_build(ur_module *out, const char *source, unsigned vector_bits,
                          const ur_host *host, ur_diag *diag) {
  *out = (ur_module){0};
  build b = {.source = source, .host = host};
  UR_TRY(find_compiler(&b.compiler, diag));
  list_arguments(&b, vector_bits);
  UR_TRY(make_key(&b, diag));
  ur_status status = build_with_cache(out, &b, diag);
  if (status != UR_ERR_SYSTEM)
    return status;
  // The cache may be missing, full, read-only, or on a disk that code cannot run from.
  const char *temporary = getenv("TMPDIR");
  return compile_within(out, &b, temporary && *temporary == '/' ? temporary : "/tmp", NULL, diag);
}

void ur_module_release(ur_module *module) {
  if (module->handle)
    (void)dlclose(module->handle);
  *module = (ur_module){0};
}
