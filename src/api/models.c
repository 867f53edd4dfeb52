// The commands "list" and "show".
#include "api/outline.h"
#include "base/text.h"
#include "lang/library.h"

#define CHECKED_LABEL "Checked against:"
#define UNVERIFIED_LABEL "Unverified:"

// What follows "//" on the line at `*at`, which moves to the next line. Empty when it is no
// comment.
static const char *next_comment(const char **at, size_t *length) {
  *length = 0;
  if (strncmp(*at, "//", 2) != 0)
    return *at;
  const char *start = *at + 2 + strspn(*at + 2, " ");
  *length = strcspn(start, "\r\n");
  *at = start + strcspn(start, "\n");
  *at += **at == '\n';
  return start;
}

// Joins the comment lines at `at`, up to an empty one.
static void read_paragraph(ur_buf *out, const char *at) {
  size_t length = 0;
  for (const char *line = next_comment(&at, &length); length; line = next_comment(&at, &length)) {
    ur_buf_add(out, line, length);
    ur_buf_puts(out, " ");
  }
}

// Adds the text from `label` to the next label, or a null if the paragraph lacks it.
static ur_status add_labelled(ur_query *query, ur_node *node, const char *key,
                              const char *paragraph, const char *label) {
  static const char *const labels[] = {CHECKED_LABEL, UNVERIFIED_LABEL, "Left out:"};
  const char *start = paragraph ? strstr(paragraph, label) : NULL;
  if (!start) {
    ur_add_string(node, key, NULL);
    return UR_OK;
  }
  start += strlen(label);
  start += strspn(start, " ");
  const char *end = start + strlen(start);
  for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
    const char *next = strstr(start, labels[i]);
    if (next && next < end)
      end = next;
  }
  while (end > start && end[-1] == ' ')
    end--;
  const char *text = ur_arena_string(&query->work, start, (size_t)(end - start));
  if (!text)
    return ur_fail_memory(&query->diag);
  ur_add_string(node, key, text);
  return UR_OK;
}

static ur_status add_model(ur_query *query, const char *name, const char *summary,
                           const char *paragraph) {
  ur_node *node = ur_add_node(query->results, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", name);
  ur_add_string(node, "summary", summary);
  UR_TRY(add_labelled(query, node, "checked_against", paragraph, CHECKED_LABEL));
  UR_TRY(add_labelled(query, node, "unverified", paragraph, UNVERIFIED_LABEL));
  return ur_results_flush(query);
}

// A library file opens with a comment: a line of summary, then how far the model was checked.
static ur_status describe(ur_query *query, const ur_source *model) {
  const char *at = model->text;
  size_t length = 0;
  const char *first = next_comment(&at, &length);
  const char *summary = ur_arena_string(&query->work, first, length);
  ur_buf paragraph = {0};
  read_paragraph(&paragraph, at);
  ur_status status = summary && !paragraph.failed
                         ? add_model(query, model->name, summary, paragraph.text)
                         : ur_fail_memory(&query->diag);
  ur_buf_free(&paragraph);
  return status;
}

ur_status ur_answer_list(ur_query *query) {
  ur_results_begin(query, "models");
  for (size_t i = 0; i < ur_library_count; i++)
    UR_TRY(describe(query, &ur_library[i]));
  return UR_OK;
}

ur_status ur_answer_show(ur_query *query) {
  if (ur_has(query, "outline"))
    return ur_with_session(query, ur_add_outline);
  const char *model = ur_text_of(query, "model");
  const ur_source *source = NULL;
  if (ur_query_file(query, model) || strpbrk(model, "./"))
    UR_TRY(ur_text_read(&source, &query->work, &query->host, model, &query->diag));
  else
    UR_TRY(ur_library_find(&source, model, UR_NOWHERE, &query->diag));
  ur_add_string(query->answer, "name", source->name);
  ur_add_string(query->answer, "source", source->text);
  return UR_OK;
}
