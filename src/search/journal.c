// Records are appended, so a crash can only tear the last. When the file has grown well past what
// it says, a compact copy takes its place in one rename.
#include "search/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/workers.h"
#include "search/journal_text.h"
#include "search/unite.h"

#define WAIT_SECONDS 0.25

enum { SLACK_BYTES = 16 << 10 };

struct ur_journal {
  int file;        // Locked; -1 unless it is open.
  char *path;      // As the user gave it.
  char *real_path; // Past any link; NULL if that could not be found.
  ur_digest search;
  ur_buf header;
  ur_journal_notes notes;
  ur_stretches all, waiting; // `all` includes what is waiting.
  size_t length;             // Of the file's sound part.
  size_t compact_length;     // What the file took when it was last made compact.
  double written_at;
};

static ur_status fail_system(const ur_journal *journal, const char *verb, int error,
                             ur_diag *diag) {
  return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot %s the journal %s: %s", verb,
                 journal->path, strerror(error));
}

static ur_status fail_write(const ur_journal *journal, int error, ur_diag *diag) {
  ur_status status = fail_system(journal, "write", error, diag);
  ur_diag_hint(diag, "what it holds so far is kept; make room, and the same command goes on");
  return status;
}

// Gives 0, or the error's number.
static int write_at(int file, size_t offset, const char *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t wrote = pwrite(file, bytes + done, length - done, (off_t)(offset + done));
    if (wrote > 0)
      done += (size_t)wrote;
    else if (wrote == 0 || errno != EINTR)
      return wrote ? errno : ENOSPC;
  }
  return 0;
}

// After a failure, the next call writes over what this one left.
static ur_status append(ur_journal *journal, const char *bytes, size_t length, ur_diag *diag) {
  int error = write_at(journal->file, journal->length, bytes, length);
  if (error)
    return fail_write(journal, error, diag);
  journal->length += length;
  return UR_OK;
}

static bool replace_file(ur_journal *journal, const ur_buf *text) {
  ur_buf name = {0};
  ur_buf_printf(&name, "%s.XXXXXX", journal->real_path);
  int file = name.failed ? -1 : mkostemp(name.text, O_CLOEXEC);
  struct stat old;
  bool replaced = file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 &&
                  fstat(journal->file, &old) == 0 && fchmod(file, old.st_mode & 0777) == 0 &&
                  write_at(file, 0, text->text, text->length) == 0 && fsync(file) == 0 &&
                  rename(name.text, journal->real_path) == 0;
  if (replaced) {
    close(journal->file);
    journal->file = file;
  } else if (file >= 0) {
    unlink(name.text);
    close(file);
  }
  ur_buf_free(&name);
  return replaced;
}

// Failing loses nothing: the longer file stays, until it has doubled again.
static void compact(ur_journal *journal) {
  ur_buf text = {0};
  ur_buf_add(&text, journal->header.text, journal->header.length);
  for (size_t i = 0; i < journal->notes.count; i++)
    ur_journal_write_note(&text, &journal->search, journal->notes.items[i]);
  ur_journal_write_records(&text, &journal->search, &journal->all);
  if (!text.failed && journal->real_path && replace_file(journal, &text))
    journal->length = text.length;
  journal->compact_length = journal->length;
  ur_buf_free(&text);
}

static ur_status write_waiting(ur_journal *journal, ur_diag *diag) {
  ur_buf text = {0};
  ur_journal_write_records(&text, &journal->search, &journal->waiting);
  ur_status status =
      text.failed ? ur_fail_memory(diag) : append(journal, text.text, text.length, diag);
  ur_buf_free(&text);
  UR_TRY(status);
  ur_stretches_release(&journal->waiting);
  if (journal->length > 2 * journal->compact_length + SLACK_BYTES)
    compact(journal);
  journal->written_at = ur_seconds();
  return UR_OK;
}

static ur_status open_and_lock(ur_journal *journal, ur_diag *diag) {
  journal->file = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
  struct stat opened, named;
  if (journal->file < 0 || fstat(journal->file, &opened) != 0)
    return fail_system(journal, "open", errno, diag);
  if (!S_ISREG(opened.st_mode))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "%s cannot be a journal: it is not a plain file",
                   journal->path);
  bool locked = flock(journal->file, LOCK_EX | LOCK_NB) == 0;
  if (!locked && errno != EWOULDBLOCK)
    return fail_system(journal, "lock", errno, diag);
  // If the name has moved on to another file, a running search has just compacted it.
  if (!locked || stat(journal->path, &named) != 0 || named.st_ino != opened.st_ino) {
    ur_diag_set(diag, UR_NOWHERE, "the journal %s is in use by a running search", journal->path);
    ur_diag_hint(diag, "stop that search first, or name another file");
    return UR_ERR_INPUT;
  }
  journal->real_path = realpath(journal->path, NULL);
  return UR_OK;
}

static ur_status read_file(ur_journal_content *out, const ur_journal *journal, ur_diag *diag) {
  int copy = fcntl(journal->file, F_DUPFD_CLOEXEC, 0);
  FILE *file = copy < 0 ? NULL : fdopen(copy, "r");
  if (!file) {
    ur_status status = fail_system(journal, "read", errno, diag);
    if (copy >= 0)
      close(copy);
    return status;
  }
  ur_status status = ur_journal_read(out, file, journal->path, &journal->search, diag);
  fclose(file);
  return status;
}

static ur_status take_content(ur_journal *journal, ur_journal_content *content, ur_diag *diag) {
  journal->notes = content->notes;
  content->notes = (ur_journal_notes){0};
  journal->length = content->length;
  ur_clash clash;
  ur_status status = ur_unite(&journal->all, &clash, &content->records);
  if (status != UR_NO)
    return status == UR_OK ? UR_OK : ur_fail_memory(diag);
  ur_diag_set(diag, UR_NOWHERE, "the journal %s has records that disagree", journal->path);
  ur_diag_hint(diag, "it was left as it is; name another file, to search afresh");
  return UR_ERR_INPUT;
}

// Reads the file, and leaves it ending in a whole line.
static ur_status load(ur_journal *journal, ur_diag *diag) {
  ur_journal_content content = {0};
  ur_status status = read_file(&content, journal, diag);
  if (status == UR_OK)
    status = take_content(journal, &content, diag);
  ur_journal_content_release(&content);
  UR_TRY(status);
  if (ftruncate(journal->file, (off_t)content.length) != 0)
    return fail_write(journal, errno, diag);
  if (content.length == 0)
    return append(journal, journal->header.text, journal->header.length, diag);
  if (content.open_line)
    UR_TRY(append(journal, "\n", 1, diag));
  if (content.version < UR_JOURNAL_VERSION)
    compact(journal); // For the new header. Without it, later lines are still read.
  return UR_OK;
}

static void release(ur_journal *journal) {
  if (journal->file >= 0)
    close(journal->file);
  ur_stretches_release(&journal->all);
  ur_stretches_release(&journal->waiting);
  ur_journal_notes_release(&journal->notes);
  ur_buf_free(&journal->header);
  free(journal->path);
  free(journal->real_path);
  free(journal);
}

ur_status ur_journal_open(ur_journal **out, const char *path, const char *identity,
                          const char *title,
                          ur_status (*restore)(void *context, const ur_stretch *stretch),
                          void *context, ur_diag *diag) {
  *out = NULL;
  ur_journal *journal = malloc(sizeof *journal);
  if (!journal)
    return ur_fail_memory(diag);
  *journal = (ur_journal){
      .file = -1, .path = strdup(path), .search = ur_sha256(identity, strlen(identity))};
  ur_journal_write_header(&journal->header, &journal->search, title);
  bool allocated = journal->path && !journal->header.failed;
  ur_status status = allocated ? open_and_lock(journal, diag) : ur_fail_memory(diag);
  if (status == UR_OK)
    status = load(journal, diag);
  for (size_t i = 0; status == UR_OK && i < journal->all.count; i++)
    status = restore(context, &journal->all.items[i]);
  if (status == UR_OK)
    *out = journal;
  else
    release(journal);
  return status;
}

ur_status ur_journal_add(ur_journal *journal, const ur_stretch *stretch, ur_diag *diag) {
  if (!ur_stretches_add(&journal->all, stretch) || !ur_stretches_add(&journal->waiting, stretch))
    return ur_fail_memory(diag);
  return ur_seconds() - journal->written_at < WAIT_SECONDS ? UR_OK : write_waiting(journal, diag);
}

ur_status ur_journal_note(ur_journal *journal, const char *line, ur_diag *diag) {
  if (ur_journal_notes_have(&journal->notes, line, strlen(line)))
    return UR_OK;
  ur_buf text = {0};
  ur_journal_write_note(&text, &journal->search, line);
  ur_status status = !text.failed && ur_journal_notes_add(&journal->notes, line, strlen(line))
                         ? append(journal, text.text, text.length, diag)
                         : ur_fail_memory(diag);
  ur_buf_free(&text);
  return status;
}

void ur_journal_forget_left_out(ur_journal *journal, ur_range range) {
  for (size_t i = journal->all.count; i-- > 0;) {
    const ur_stretch *stretch = &journal->all.items[i];
    if (stretch->left_out && stretch->first <= range.high && stretch->last >= range.low)
      ur_stretches_remove(&journal->all, i);
  }
}

ur_status ur_journal_close(ur_journal *journal, ur_diag *diag) {
  if (!journal)
    return UR_OK;
  journal->compact_length = 0; // So that no file is left long for want of having doubled.
  ur_status status = write_waiting(journal, diag);
  if (close(journal->file) != 0 && status == UR_OK) // A network file may fail only now.
    status = fail_write(journal, errno, diag);
  journal->file = -1;
  release(journal);
  return status;
}
