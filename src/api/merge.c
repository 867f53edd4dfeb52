// The command "merge": what the journals of one search hold together, and what they lack.
#include "search/merge.h"

#include <errno.h>
#include <math.h>

#include "api/out_file.h"
#include "api/values.h"
#include "search/journal_record.h"

enum { DEFAULT_LIMIT = 100, MOST_LISTED = 10000000 };

static ur_status open_input(FILE **out, ur_query *query, const char *path) {
  if (!ur_query_file(query, path) && query->on_file && !query->on_file(query->file_context, path))
    return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "reading '%s' is not allowed here",
                   path);
  if (query->lost_input)
    return ur_fail_memory(&query->diag);
  const ur_added_file *added = ur_query_file(query, path); // The callback may have added it.
  *out = added ? fmemopen((void *)added->bytes, added->length, "r") : fopen(path, "re");
  return *out ? UR_OK
              : UR_FAIL(&query->diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot read the journal %s: %s",
                        path, strerror(errno));
}

static ur_status add_input(ur_merge *merge, ur_query *query, const char *path) {
  UR_TRY(ur_host_poll(&query->host, (ur_work){.task = "reading journals"}, &query->diag));
  FILE *file = NULL;
  UR_TRY(open_input(&file, query, path));
  ur_status status = ur_merge_add(merge, file, path, &query->diag);
  fclose(file);
  if (status != UR_NO)
    return status;
  ur_diag warning;
  ur_diag_set(&warning, UR_NOWHERE, "%s records nothing: it ends before it names its search", path);
  ur_host_warn(&query->host, &warning);
  return UR_OK;
}

static void add_number(ur_node *parent, const char *key, ur_u128 number) {
  ur_add_wide(parent, key, (ur_integer){.magnitude = number}, 10);
}

// With the keys that a solution of `find` has for its unknowns.
static void add_candidate(ur_node *parent, const char *key, const ur_legend *legend,
                          ur_u128 number) {
  ur_node *node = ur_add_node(parent, key, UR_NODE_OBJECT), *group = node;
  ur_space_candidate(legend->candidate, &legend->space, number);
  const ur_axis *axes = legend->space.axes.items;
  for (size_t i = 0; i < legend->labels.count; i++) {
    bool is_cell = axes[i].kind == UR_AXIS_PARAM || axes[i].kind == UR_AXIS_STATE;
    if (is_cell && (i == 0 || axes[i - 1].kind != axes[i].kind))
      group = ur_add_node(node, axes[i].kind == UR_AXIS_PARAM ? "params" : "state", UR_NODE_OBJECT);
    const ur_axis_label *label = &legend->labels.items[i];
    ur_add_value(is_cell ? group : node, label->name, label->type, &legend->candidate[i], 10);
  }
}

static ur_status add_range(ur_node *node, const ur_merge *merge, ur_range range, ur_diag *diag) {
  ur_buf text = {0};
  ur_legend_describe(&text, &merge->legend, range);
  bool failed = text.failed;
  ur_add_string(node, "range", text.text);
  ur_buf_free(&text);
  add_candidate(node, "first", &merge->legend, range.low);
  add_candidate(node, "last", &merge->legend, range.high);
  add_number(node, "first_number", range.low);
  add_number(node, "last_number", range.high);
  return failed ? ur_fail_memory(diag) : UR_OK;
}

static void add_shards(ur_node *node, const ur_merge *merge, ur_range range) {
  ur_node *list = ur_add_node(node, "shards", UR_NODE_LIST);
  for (size_t i = 0; i < merge->shard_counts.count; i++) {
    uint32_t count = merge->shard_counts.items[i];
    ur_node *shards = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_count(shards, "first", ur_shard_holding(range.low, count, merge->legend.last));
    ur_add_count(shards, "last", ur_shard_holding(range.high, count, merge->legend.last));
    ur_add_count(shards, "of", count);
  }
}

static ur_status add_missing(size_t *count, ur_query *query, const ur_merge *merge) {
  ur_node *list = ur_add_node(query->answer, "missing", UR_NODE_LIST);
  ur_range rest = {0, merge->legend.last};
  for (ur_range hole; ur_stretches_hole(&hole, &merge->stretches, rest); rest.low = hole.high + 1) {
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    UR_TRY(add_range(node, merge, hole, &query->diag));
    add_shards(node, merge, hole);
    ++*count;
    if (hole.high == rest.high)
      break;
  }
  return UR_OK;
}

typedef struct {
  uint64_t count;
  uint64_t settled; // The matches before the first candidate that is missing or in doubt.
  bool left_out, has_unfinished;
  double miss_chance;
} findings;

static findings sum_up(const ur_stretches *stretches) {
  findings sum = {0};
  bool is_settled = true;
  for (size_t i = 0; i < stretches->count; i++) {
    const ur_stretch *stretch = &stretches->items[i];
    is_settled &= stretch->first == (i ? stretch[-1].last + 1 : 0) && !stretch->left_out &&
                  !stretch->unfinished;
    sum.count += stretch->match_count;
    sum.settled += is_settled ? stretch->match_count : 0;
    sum.left_out |= stretch->left_out;
    sum.has_unfinished |= stretch->unfinished > 0;
    sum.miss_chance = fmax(sum.miss_chance, stretch->miss_chance);
  }
  return sum;
}

static void add_matches(ur_node *answer, const ur_merge *merge, const findings *sum,
                        uint64_t limit) {
  ur_add_count(answer, "count", sum->count);
  ur_add_count(answer, "settled", sum->settled);
  if (sum->left_out)
    ur_add_measure(answer, "miss_chance", sum->miss_chance);
  if (sum->has_unfinished)
    ur_add_bool(answer, "unfinished", true);
  ur_node *list = ur_add_node(answer, "solutions", UR_NODE_LIST);
  for (size_t i = 0; i < merge->stretches.count; i++)
    for (size_t m = 0; m < merge->stretches.items[i].match_count && limit; m++, limit--)
      add_candidate(list, NULL, &merge->legend, merge->stretches.items[i].matches[m]);
}

static bool list_counts(ur_node *answer, const ur_counts *sum, const ur_type *type,
                        uint64_t limit) {
  ur_add_count(answer, "values", sum->value_count);
  add_number(answer, "excluded", sum->excluded);
  add_number(answer, "stopped", sum->stopped);
  ur_count_slot *sorted = ur_counts_sorted(sum, type->scalar);
  ur_node *list = ur_add_node(answer, "counts", UR_NODE_LIST);
  for (size_t i = 0; sorted && i < sum->value_count && i < limit; i++) {
    ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
    ur_add_value(node, "value", type, &sorted[i].value, 10);
    add_number(node, "count", sorted[i].count);
  }
  bool is_listed = sorted != NULL;
  free(sorted);
  return is_listed;
}

static ur_status add_counts(ur_query *query, const ur_merge *merge, uint64_t limit) {
  ur_counts sum = {.most_values = SIZE_MAX};
  ur_u128 counted = 0;
  bool has_memory = true;
  for (size_t i = 0; i < merge->stretches.count && has_memory; i++) {
    const ur_stretch *stretch = &merge->stretches.items[i];
    has_memory = ur_counts_merge(&sum, stretch->counts) == UR_OK;
    counted += stretch->last - stretch->first + 1;
  }
  add_number(query->answer, "counted", counted);
  has_memory = has_memory && list_counts(query->answer, &sum, merge->legend.outcome, limit);
  ur_counts_release(&sum);
  return has_memory ? UR_OK : ur_fail_memory(&query->diag);
}

// With all ranges there, it is as for the search itself, but that finding nothing is an answer.
static ur_status judge(ur_query *query, size_t missing, const findings *sum) {
  ur_diag *diag = &query->diag;
  if (missing) {
    ur_diag_set(diag, UR_NOWHERE, "%zu %s missing", missing,
                missing == 1 ? "range is" : "ranges are");
    ur_diag_hint(diag, "run those shards and merge again; or give the file that -o writes as the "
                       "--journal of the whole search, which then does only what is missing");
    return UR_NO;
  }
  if (sum->count || !(sum->left_out || sum->has_unfinished))
    return UR_OK;
  ur_diag_set(diag, UR_NOWHERE, "nothing was found, but the search was not complete");
  ur_diag_hint(diag, sum->left_out ? "--exhaustive goes on to the cases that were left out"
                                   : "some candidates used up the step budget; --budget raises it");
  return sum->left_out ? UR_ERR_LIMIT : UR_ERR_BUDGET;
}

static ur_status answer(ur_query *query, const ur_merge *merge, uint64_t limit) {
  findings sum = sum_up(&merge->stretches);
  size_t missing = 0;
  ur_add_string(query->answer, "title", merge->title);
  if (merge->legend.outcome)
    UR_TRY(add_counts(query, merge, limit));
  else
    add_matches(query->answer, merge, &sum, limit);
  UR_TRY(add_missing(&missing, query, merge));
  // An answer too large to give leaves no file behind.
  UR_TRY(ur_tree_status(&query->tree, &query->diag));
  if (ur_has(query, "o")) {
    UR_TRY(ur_merge_save(merge, ur_text_of(query, "o"), &query->diag));
    ur_add_string(query->answer, "written", ur_text_of(query, "o"));
  }
  ur_add_bool(query->answer, "complete", !missing && !sum.left_out && !sum.has_unfinished);
  return judge(query, missing, &sum);
}

static ur_status merge_all(ur_merge *merge, ur_query *query) {
  uint64_t limit = DEFAULT_LIMIT;
  UR_TRY(ur_option_count(&limit, query, "limit", 1, MOST_LISTED));
  if (ur_has(query, "o"))
    UR_TRY(ur_check_output(query));
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "journal", at));)
    UR_TRY(add_input(merge, query, at->value));
  UR_TRY(ur_merge_finish(merge, &query->diag));
  return answer(query, merge, limit);
}

ur_status ur_answer_merge(ur_query *query) {
  ur_merge merge = {0};
  ur_status status = merge_all(&merge, query);
  ur_merge_release(&merge);
  return status;
}
