// Finds Forge's card scripts in folders and zip archives.
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/text.h"
#include "cards/data/import.h"
#include "cards/data/inflate.h"
#include "sweep/cache.h"

enum { DEEPEST_FOLDER = 4, LONGEST_SCRIPT = 1 << 20 };
// The fixed parts of a zip archive's records (PKWARE's APPNOTE, 4.3).
enum { LOCAL_HEADER = 30, DIRECTORY_ENTRY = 46, DIRECTORY_END = 22 };

typedef struct {
  const ur_card_sink *sink; // NULL when only the stamp is wanted.
  ur_diag *diag;
  uint64_t stamp, scripts;
} folder_walk;

static bool has_extension(const char *name, const char *extension) {
  const char *dot = strrchr(name, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

static ur_status read_script(folder_walk *w, const char *name, const void *bytes, size_t length) {
  ur_work work = {.task = "indexing cards", .done = (double)w->scripts++};
  UR_TRY(ur_host_poll(w->sink->host, work, w->diag));
  ur_arena arena = {0};
  const ur_source *script;
  ur_status status = ur_text_decode(&script, &arena, name, length ? bytes : "", length, w->diag);
  if (status == UR_OK)
    status = ur_import_forge_script(script, w->sink, w->diag);
  ur_arena_release(&arena);
  return status;
}

static size_t little_endian(const char *bytes, size_t count) {
  size_t value = 0;
  while (count--)
    value = value << 8 | (unsigned char)bytes[count];
  return value;
}

// Whether the member that a directory entry describes came out whole. `out` has room for it.
static bool extract(char *out, const ur_zlib *zlib, const ur_buf *zip, const char *entry) {
  size_t packed = little_endian(entry + 20, 4), size = little_endian(entry + 24, 4);
  size_t at = little_endian(entry + 42, 4);
  if (at + LOCAL_HEADER > zip->length)
    return false;
  at +=
      LOCAL_HEADER + little_endian(zip->text + at + 26, 2) + little_endian(zip->text + at + 28, 2);
  if (at + packed > zip->length)
    return false;
  z_stream stream = {.next_in = (Bytef *)zip->text + at,
                     .avail_in = (uInt)packed,
                     .next_out = (Bytef *)out,
                     .avail_out = (uInt)size};
  if (little_endian(entry + 10, 2) == 0 && packed == size) {
    memcpy(out, zip->text + at, size);
  } else if (zlib->inflateInit2_(&stream, -MAX_WBITS, ZLIB_VERSION, sizeof stream) == Z_OK) {
    (void)zlib->inflate(&stream, Z_FINISH);
    (void)zlib->inflateEnd(&stream);
  }
  return zlib->crc32(0, (Bytef *)out, (uInt)size) == little_endian(entry + 16, 4);
}

static ur_status read_member(folder_walk *w, const char *path, const ur_zlib *zlib,
                             const ur_buf *zip, const char *entry) {
  ur_path name;
  (void)snprintf(name.text, sizeof name.text, "%s/%.*s", path, (int)little_endian(entry + 28, 2),
                 entry + DIRECTORY_ENTRY);
  if (has_extension(name.text, ".json"))
    return UR_FAIL(w->diag, UR_ERR_INPUT, UR_NOWHERE, "%s holds JSON: unzip it first", path);
  if (!has_extension(name.text, ".txt") || strrchr(name.text, '/')[1] == '.')
    return UR_OK;
  size_t size = little_endian(entry + 24, 4);
  char *bytes = calloc(size < LONGEST_SCRIPT ? size + 1 : 1, 1);
  if (!bytes)
    return ur_fail_memory(w->diag);
  ur_status status = size < LONGEST_SCRIPT && extract(bytes, zlib, zip, entry)
                         ? read_script(w, name.text, bytes, size)
                         : UR_FAIL(w->diag, UR_ERR_INPUT, UR_NOWHERE, "cannot unzip %s", name.text);
  free(bytes);
  return status;
}

static ur_status read_archive(folder_walk *w, const char *path, const ur_buf *zip) {
  ur_zlib zlib;
  UR_TRY(ur_zlib_load(&zlib, w->diag));
  size_t end = zip->length < DIRECTORY_END ? 0 : zip->length - DIRECTORY_END;
  while (end && memcmp(zip->text + end, "PK\5\6", 4) != 0)
    end--;
  size_t at = end ? little_endian(zip->text + end + 16, 4) : 0;
  size_t stop = end ? at + little_endian(zip->text + end + 12, 4) : 0;
  while (stop <= end && at + DIRECTORY_ENTRY <= stop) {
    const char *entry = zip->text + at;
    size_t next = at + DIRECTORY_ENTRY + little_endian(entry + 28, 2) +
                  little_endian(entry + 30, 2) + little_endian(entry + 32, 2);
    if (next > stop || memcmp(entry, "PK\1\2", 4) != 0)
      break;
    UR_TRY(read_member(w, path, &zlib, zip, entry));
    at = next;
  }
  if (end && at == stop)
    return UR_OK;
  return UR_FAIL(w->diag, UR_ERR_INPUT, UR_NOWHERE,
                 "%s is cut off, damaged or over %d MiB: its list of files cannot be read", path,
                 UR_TEXT_LIMIT >> 20);
}

static ur_status read_file(folder_walk *w, const char *path, bool is_archive) {
  ur_buf bytes = {0};
  ur_status status = ur_host_read(&bytes, NULL, path, w->diag);
  if (status == UR_OK)
    status =
        is_archive ? read_archive(w, path, &bytes) : read_script(w, path, bytes.text, bytes.length);
  ur_buf_free(&bytes);
  return status;
}

static ur_status walk_folder(folder_walk *w, const char *path, unsigned depth);

static ur_status visit(folder_walk *w, const char *folder, const char *name, unsigned depth) {
  ur_path path;
  struct stat info;
  errno = ENAMETOOLONG;
  if (!ur_path_join(&path, folder, name) || stat(path.text, &info) != 0)
    return UR_FAIL(w->diag, UR_ERR_INPUT, UR_NOWHERE, "cannot read %s/%s: %s", folder, name,
                   strerror(errno));
  if (S_ISDIR(info.st_mode))
    return walk_folder(w, path.text, depth + 1);
  bool is_archive = has_extension(name, ".zip");
  if (!S_ISREG(info.st_mode) || (!is_archive && !has_extension(name, ".txt")))
    return UR_OK;
  w->stamp = ur_hash(ur_hash(w->stamp, (uint64_t)info.st_size), (uint64_t)info.st_mtim.tv_sec);
  w->stamp = ur_hash(w->stamp, (uint64_t)info.st_mtim.tv_nsec);
  return w->sink ? read_file(w, path.text, is_archive) : UR_OK;
}

static int is_shown(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static ur_status walk_folder(folder_walk *w, const char *path, unsigned depth) {
  if (depth > DEEPEST_FOLDER)
    return UR_FAIL(w->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "%s is too deep to be in a Forge card folder; name res/cardsfolder itself",
                   path);
  struct dirent **entries;
  int count = scandir(path, &entries, is_shown, alphasort);
  if (count < 0)
    return UR_FAIL(w->diag, UR_ERR_INPUT, UR_NOWHERE, "cannot read %s: %s", path, strerror(errno));
  ur_status status = UR_OK;
  for (int i = 0; i < count; i++) {
    if (status == UR_OK)
      status = visit(w, path, entries[i]->d_name, depth);
    free(entries[i]);
  }
  free((void *)entries);
  return status;
}

bool ur_is_zip_archive(const char *path) {
  FILE *file = fopen(path, "rbe");
  char start[4];
  bool is_zip = file && fread(start, 1, 4, file) == 4 && memcmp(start, "PK\3\4", 4) == 0;
  if (file)
    (void)fclose(file);
  return is_zip;
}

ur_status ur_import_forge(const char *path, const ur_card_sink *sink, ur_diag *diag) {
  folder_walk w = {.sink = sink, .diag = diag};
  return ur_is_zip_archive(path) ? read_file(&w, path, true) : walk_folder(&w, path, 0);
}

ur_status ur_forge_folder_stamp(uint64_t *out, const char *path, ur_diag *diag) {
  folder_walk w = {.diag = diag};
  ur_status status = walk_folder(&w, path, 0);
  *out = w.stamp;
  return status;
}
