#include "api/live.h"

#include "api/values.h"
#include "base/text.h"
#include "observe/reader.h"

// Gives a line's record. Any status but UR_OK means that the line changed nothing.
typedef ur_status action(ur_node **record, ur_live *live, ur_span text, ur_diag *diag);

static void update(ur_live *live, ur_pace pace) {
  ur_standing_release(&live->standing);
  live->why = (ur_diag){0};
  live->status = live->session->seen.entries.count
                     ? ur_narrowing_update(&live->standing, &live->narrowing, pace, &live->why)
                     : UR_FAIL(&live->why, UR_ERR_LIMIT, UR_NOWHERE, "there are no observations");
}

// Whether the entries cannot be run at all, as opposed to fitting nothing.
static bool is_unusable(const ur_live *live) {
  return live->status == UR_ERR_INPUT || live->status == UR_ERR_MODEL;
}

// Call it once the entries from `kept` on have been put back as they were.
static ur_status take_back(ur_live *live, size_t kept, ur_diag *diag) {
  ur_status status = live->status;
  *diag = live->why;
  ur_narrowing_forget(&live->narrowing, kept);
  update(live, UR_PACE_QUICK);
  return status;
}

static ur_node *new_record(ur_live *live, const char *name) {
  ur_node *record = ur_add_node(live->records, NULL, UR_NODE_OBJECT);
  ur_add_string(record, "action", name);
  return record;
}

static ur_node *record_entry(ur_live *live, const char *name, size_t index) {
  ur_node *record = new_record(live, name);
  ur_add_count(record, "entry", index + 1);
  ur_live_add_entry(record, "text", live, index);
  return record;
}

static ur_status record_standing(ur_node *record, ur_live *live, uint64_t count_before) {
  ur_live_add_standing(record, live);
  return live->standing.result.count == count_before ? UR_OK : ur_live_add_solutions(record, live);
}

// Entries with the same text share one expression, as those of a file do.
static void share_expression(ur_entry *entry, const ur_observations *seen) {
  for (size_t i = seen->entries.count; i-- > 0;) {
    const ur_entry *other = &seen->entries.items[i];
    if (other->span.length == entry->span.length &&
        memcmp(ur_span_text(other->span), ur_span_text(entry->span), entry->span.length) == 0) {
      entry->expr = other->expr;
      return;
    }
  }
}

// The caller releases *out, even on failure.
static ur_status read_entries(ur_observations *out, ur_live *live, ur_span text, ur_diag *diag) {
  ur_session *session = live->session;
  const ur_source *source = NULL;
  *out = (ur_observations){0};
  UR_TRY(ur_text_decode(&source, &session->query->work, "", ur_span_text(text), text.length, diag));
  ur_status status =
      ur_observations_read(out, session->program, source,
                           (ur_observation_format){.of = session->of}, &session->query->host, diag);
  if (status == UR_ERR_INPUT && !diag->excerpt[0])
    ur_diag_set(diag, text, "this line holds no entry");
  UR_TRY(status);
  for (size_t i = 0; !session->of && i < out->entries.count; i++)
    share_expression(&out->entries.items[i], &session->seen);
  return ur_machine_grow(&session->machine, diag);
}

static ur_status append(ur_observations *seen, const ur_observations *more, ur_diag *diag) {
  size_t total = seen->entries.count + more->entries.count;
  if (total > UR_MAX_ENTRIES)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "too many observations: the limit is %d",
                   UR_MAX_ENTRIES);
  if (!UR_LIST_RESERVE(&seen->entries, total))
    return ur_fail_memory(diag);
  for (size_t i = 0; i < more->entries.count; i++)
    seen->entries.items[seen->entries.count++] = more->entries.items[i];
  return UR_OK;
}

// Each entry from `first` on gets a record, and the last of them the standing.
static ur_status take_new_entries(ur_node **record, ur_live *live, size_t first, ur_diag *diag) {
  ur_observations *seen = &live->session->seen;
  const ur_expr *predict = live->narrowing.search->predict;
  bool was_foretold = live->standing.locked && live->standing.agreed.count &&
                      predict == live->session->of && seen->entries.count == first + 1 &&
                      seen->entries.items[first].kind == UR_ENTRY_SEEN;
  ur_value foretold = was_foretold ? live->standing.agreed.items[0] : 0;
  uint64_t count_before = live->standing.result.count;
  update(live, UR_PACE_QUICK);
  if (is_unusable(live)) {
    seen->entries.count = first;
    return take_back(live, first, diag);
  }
  for (size_t i = first; i < seen->entries.count; i++)
    *record = record_entry(live, "add", i);
  if (was_foretold) {
    ur_add_value(*record, "predicted", predict->type, &foretold, 10);
    ur_add_bool(*record, "as_predicted", ur_entry_accepts(&seen->entries.items[first], foretold));
  }
  return record_standing(*record, live, count_before);
}

static ur_status add(ur_node **record, ur_live *live, ur_span text, ur_diag *diag) {
  size_t first = live->session->seen.entries.count;
  ur_observations more;
  ur_status status = read_entries(&more, live, text, diag);
  if (status == UR_OK)
    status = append(&live->session->seen, &more, diag);
  ur_observations_release(&more);
  UR_TRY(status);
  return take_new_entries(record, live, first, diag);
}

static ur_span take_word(ur_span *text) {
  uint32_t end = 0;
  while (end < text->length && !ur_is_space(ur_span_at(*text, end)))
    end++;
  ur_span word = ur_span_slice(*text, 0, end);
  *text = ur_span_trim(ur_span_from(*text, end));
  return word;
}

// Reads a number from 1 to the count of entries; no text stands for 1.
static ur_status read_number(size_t *out, const ur_live *live, ur_span text, ur_diag *diag) {
  size_t count = live->session->seen.entries.count;
  if (count == 0)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "there are no entries yet");
  ur_integer number = {.magnitude = 1};
  if (text.length)
    UR_TRY(ur_integer_parse(&number, text, diag));
  if (number.negative || number.magnitude < 1 || number.magnitude > count)
    return UR_FAIL(diag, UR_ERR_INPUT, text, "the entries are numbered 1..%zu", count);
  *out = (size_t)number.magnitude;
  return UR_OK;
}

// undo [COUNT]
static ur_status undo(ur_node **record, ur_live *live, ur_span text, ur_diag *diag) {
  ur_observations *seen = &live->session->seen;
  size_t count = 0;
  UR_TRY(read_number(&count, live, text, diag));
  size_t kept = seen->entries.count - count;
  *record = new_record(live, "undo");
  ur_node *removed = ur_add_node(*record, "removed", UR_NODE_LIST);
  for (size_t i = kept; i < seen->entries.count; i++)
    ur_live_add_entry(removed, NULL, live, i);
  seen->entries.count = kept;
  ur_narrowing_forget(&live->narrowing, kept);
  update(live, UR_PACE_QUICK);
  return record_standing(*record, live, 0);
}

static ur_status replace(ur_node **record, ur_live *live, size_t index, ur_entry entry,
                         ur_diag *diag) {
  ur_entry *place = &live->session->seen.entries.items[index];
  ur_entry old = *place;
  *place = entry;
  ur_narrowing_forget(&live->narrowing, index);
  update(live, UR_PACE_QUICK);
  if (is_unusable(live)) {
    *place = old;
    return take_back(live, index, diag);
  }
  *record = record_entry(live, "fix", index);
  *place = old;
  ur_live_add_entry(*record, "was", live, index);
  *place = entry;
  return record_standing(*record, live, 0);
}

// fix NUMBER ENTRY
static ur_status fix(ur_node **record, ur_live *live, ur_span text, ur_diag *diag) {
  size_t number = 0;
  UR_TRY(read_number(&number, live, take_word(&text), diag));
  ur_observations one = {0};
  ur_status status = text.length ? read_entries(&one, live, text, diag) : UR_OK;
  if (status == UR_OK)
    status = one.entries.count == 1
                 ? replace(record, live, number - 1, one.entries.items[0], diag)
                 : UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                           "fix needs an entry's number, and one entry to put in its place");
  ur_observations_release(&one);
  return status;
}

static ur_status go(ur_node **record, ur_live *live, ur_span text, ur_diag *diag) {
  (void)text;
  (void)diag;
  update(live, UR_PACE_FORCED);
  *record = new_record(live, "go");
  return record_standing(*record, live, 0);
}

// Its record is for the caller alone, and stays out of the answer.
static ur_status list(ur_node **record, ur_live *live, ur_span text, ur_diag *diag) {
  (void)text;
  ur_tree *tree = &live->session->query->passing;
  ur_tree_release(tree);
  *record = ur_tree_root(tree, UR_NODE_OBJECT);
  ur_add_string(*record, "action", "list");
  ur_node *texts = ur_add_node(*record, "texts", UR_NODE_LIST);
  for (size_t i = 0; i < live->session->seen.entries.count; i++)
    ur_live_add_entry(texts, NULL, live, i);
  return ur_tree_status(tree, diag);
}

static ur_status obey(ur_node **record, ur_live *live, const char *line, ur_diag *diag) {
  static const struct {
    const char *word;
    action *act;
    bool takes_more;
  } commands[] = {
      {"undo", undo, true}, {"fix", fix, true}, {"go", go, false}, {"list", list, false}};
  const ur_source *source = NULL;
  UR_TRY(ur_text_decode(&source, &live->session->query->work, "", line, strlen(line), diag));
  ur_span rest = ur_without_comment(ur_span_all(source));
  ur_span word = take_word(&rest);
  for (size_t i = 0; i < UR_COUNT_OF(commands); i++)
    if (ur_span_is(word, commands[i].word) && (commands[i].takes_more || !rest.length))
      return commands[i].act(record, live, rest, diag);
  return word.length ? add(record, live, ur_span_all(source), diag) : UR_OK;
}

// A line that ran out of memory may be half obeyed, so it cannot pass for a rejected one.
static ur_status answer_line(ur_node **record, ur_live *live, const char *line) {
  *record = NULL;
  ur_diag why = {0};
  ur_status status = obey(record, live, line, &why);
  if (status == UR_OK || status == UR_ERR_MEMORY)
    return status == UR_OK ? UR_OK : ur_fail_memory(live->session->diag);
  *record = new_record(live, "reject");
  ur_add_string(*record, "text", line);
  ur_add_count(*record, "entries", live->session->seen.entries.count);
  ur_live_add_error(*record, status, &why);
  return UR_OK;
}

static ur_status converse(ur_live *live) {
  ur_query *query = live->session->query;
  ur_node *record = NULL;
  UR_TRY(take_new_entries(&record, live, 0, &query->diag));
  for (const char *line = NULL; (line = query->on_line(query->line_context, record));) {
    if (strcmp(line, "quit") == 0)
      return UR_OK;
    UR_TRY(answer_line(&record, live, line));
    UR_TRY(ur_tree_status(&query->tree, &query->diag));
  }
  if (live->status == UR_ERR_LIMIT && !live->standing.result.too_few)
    update(live, UR_PACE_USUAL);
  return UR_OK;
}

static ur_status conclude(ur_live *live) {
  ur_search search = ur_narrowing_search(&live->narrowing);
  if (live->status == UR_OK)
    return ur_answer_search(live->session, &search);
  ur_add_summary(live->session->query, &live->standing.result);
  ur_results_begin(live->session->query, "solutions");
  *live->session->diag = live->why;
  return live->status;
}

ur_status ur_answer_live(ur_session *session, ur_search *search) {
  ur_live live = {.session = session,
                  .narrowing = {.search = search},
                  .records = ur_add_node(session->query->answer, "records", UR_NODE_LIST)};
  ur_status status = converse(&live);
  if (status == UR_OK)
    status = conclude(&live);
  ur_standing_release(&live.standing);
  ur_narrowing_release(&live.narrowing);
  return status;
}
