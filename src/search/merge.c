#include "search/merge.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/save.h"
#include "search/unite.h"

static ur_status check_search(ur_merge *merge, const ur_journal_content *content, const char *path,
                              ur_diag *diag) {
  if (!merge->first_path) {
    merge->first_path = path;
    merge->search = content->search;
    memcpy(merge->title, content->title, sizeof merge->title);
  }
  if (strcmp(merge->search.text, content->search.text) == 0)
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "%s is the journal of a different search from %s", path,
              merge->first_path);
  if (strcmp(merge->title, content->title) == 0)
    ur_diag_hint(diag, "their model, observations, expressions, params, space or budget differ");
  else
    ur_diag_hint(diag, "it is of `%s`, not `%s`", content->title, merge->title);
  return UR_ERR_INPUT;
}

// Moves the records out of `content`.
static bool take_content(ur_merge *merge, ur_journal_content *content, const char *path) {
  size_t total = merge->records.count + content->records.count;
  if (!UR_LIST_RESERVE(&merge->records, total) || !UR_LIST_RESERVE(&merge->sources, total))
    return false;
  for (size_t i = 0; i < content->records.count; i++) {
    merge->records.items[merge->records.count++] = content->records.items[i];
    merge->sources.items[merge->sources.count++] = path;
  }
  content->records.count = 0;
  for (size_t i = 0; i < content->notes.count; i++)
    if (!ur_journal_notes_add(&merge->notes, content->notes.items[i],
                              strlen(content->notes.items[i])))
      return false;
  return true;
}

ur_status ur_merge_add(ur_merge *merge, FILE *file, const char *path, ur_diag *diag) {
  ur_journal_content content = {0};
  ur_status status = ur_journal_read(&content, file, path, NULL, diag);
  if (status == UR_OK)
    status = content.length ? check_search(merge, &content, path, diag) : UR_NO;
  if (status == UR_OK && !take_content(merge, &content, path))
    status = ur_fail_memory(diag);
  ur_journal_content_release(&content);
  return status;
}

static ur_status find_legend(ur_merge *merge, ur_diag *diag) {
  if (!merge->first_path)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "none of these files records a search");
  for (size_t i = 0; i < merge->notes.count; i++) {
    ur_status status = ur_legend_read(&merge->legend, merge->notes.items[i]);
    if (status != UR_NO)
      return status == UR_OK ? UR_OK : ur_fail_memory(diag);
    ur_legend_release(&merge->legend);
  }
  ur_diag_set(diag, UR_NOWHERE, "%s does not say what its candidates are", merge->first_path);
  ur_diag_hint(diag, "run its search again with this --journal, if only for a moment, to add that; "
                     "a search of over 2^128 candidates cannot be merged");
  return UR_ERR_INPUT;
}

static bool find_shard_counts(ur_merge *merge) {
  for (size_t i = 0; i < merge->notes.count; i++) {
    ur_shard shard;
    if (!ur_shard_read(&shard, merge->notes.items[i]))
      continue;
    size_t at = 0;
    while (at < merge->shard_counts.count && merge->shard_counts.items[at] != shard.count)
      at++;
    if (at == merge->shard_counts.count && !UR_LIST_PUSH(&merge->shard_counts, shard.count))
      return false;
  }
  return true;
}

static ur_status check_records(const ur_merge *merge, ur_diag *diag) {
  for (size_t i = 0; i < merge->records.count; i++) {
    const ur_stretch *record = &merge->records.items[i];
    if (record->last > merge->legend.last || !record->counts != !merge->legend.outcome)
      return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                     "the journal %s records candidates that its search does not have",
                     merge->sources.items[i]);
  }
  return UR_OK;
}

static ur_status report_clash(const ur_merge *merge, const ur_clash *clash, ur_diag *diag) {
  ur_buf where = {0};
  ur_legend_describe(&where, &merge->legend, clash->candidates);
  ur_diag_set(diag, UR_NOWHERE, "%s and %s disagree about %s", merge->sources.items[clash->one],
              merge->sources.items[clash->other], where.failed ? "some candidates" : where.text);
  ur_diag_hint(diag,
               "search that part again with a new journal, and leave out the one that differs");
  ur_buf_free(&where);
  return UR_ERR_INPUT;
}

ur_status ur_merge_finish(ur_merge *merge, ur_diag *diag) {
  UR_TRY(find_legend(merge, diag));
  UR_TRY(check_records(merge, diag));
  ur_clash clash;
  ur_status status = ur_unite(&merge->stretches, &clash, &merge->records);
  if (status == UR_NO)
    return report_clash(merge, &clash, diag);
  return status == UR_OK && find_shard_counts(merge) ? UR_OK : ur_fail_memory(diag);
}

// A running search would go on writing to a file that no longer has a name.
static bool is_in_use(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
  if (file < 0)
    return false;
  bool is_locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return is_locked;
}

ur_status ur_merge_save(const ur_merge *merge, const char *path, ur_diag *diag) {
  if (is_in_use(path))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "the journal %s is in use by a running search",
                   path);
  ur_buf text = {0};
  ur_journal_write_header(&text, &merge->search, merge->title);
  for (size_t i = 0; i < merge->notes.count; i++)
    ur_journal_write_note(&text, &merge->search, merge->notes.items[i]);
  ur_journal_write_records(&text, &merge->search, &merge->stretches);
  ur_status status =
      text.failed ? ur_fail_memory(diag) : ur_file_save(path, text.text, text.length, diag);
  ur_buf_free(&text);
  return status;
}

void ur_merge_release(ur_merge *merge) {
  ur_journal_notes_release(&merge->notes);
  ur_stretches_release(&merge->records);
  ur_stretches_release(&merge->stretches);
  ur_legend_release(&merge->legend);
  UR_LIST_FREE(&merge->sources);
  UR_LIST_FREE(&merge->shard_counts);
}
