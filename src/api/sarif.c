#include "api/sarif.h"

#include "base/span.h"
#include "check/check.h"

#define SCHEMA                                                                                     \
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

#define AS_NAME(name, text) text,
static const char *const kind_names[] = {UR_BUG_KINDS(AS_NAME)};

static const char *const kind_summaries[UR_BUG_KIND_COUNT] = {
    [UR_BUG_UNREACHABLE] = "A promised value, an enum result or a branch can never come up.",
    [UR_BUG_OUT_OF_RANGE] = "A function returns a value outside the range that it promises.",
    [UR_BUG_WRAPAROUND] = "A value does not fit its type, and wraps around.",
    [UR_BUG_BIAS] = "A range reduction makes one outcome over 1% likelier than another.",
    [UR_BUG_DIVIDE] = "A divisor can be zero.",
    [UR_BUG_INDEX] = "An index can lie outside its array.",
    [UR_BUG_SHIFT] = "A shift count can lie outside the width of its type.",
    [UR_BUG_ASSERT] = "An assertion can fail.",
    [UR_BUG_ORDER] = "The result depends on an order of evaluation that C leaves open.",
    [UR_BUG_ENDLESS] = "A loop can come back to the same state, and never end.",
};

static const char *text_of(const ur_node *object, const char *key) {
  return ur_node_text(ur_node_get(object, key));
}

static ur_node *add_object(ur_node *parent, const char *key) {
  return ur_add_node(parent, key, UR_NODE_OBJECT);
}

static ur_node *add_list_of_one(ur_node *parent, const char *key) {
  return add_object(ur_add_node(parent, key, UR_NODE_LIST), NULL);
}

// Frees `text`. False when memory ran out.
static bool add_built(ur_node *parent, const char *key, ur_buf *text) {
  bool is_whole = !text->failed;
  ur_add_string(parent, key, text->text);
  ur_buf_free(text);
  return is_whole;
}

static void add_tool(ur_node *run) {
  ur_node *driver = add_object(add_object(run, "tool"), "driver");
  ur_add_string(driver, "name", "unroll");
  ur_add_string(driver, "version", ur_version());
  ur_node *rules = ur_add_node(driver, "rules", UR_NODE_LIST);
  for (size_t i = 0; i < UR_BUG_KIND_COUNT; i++) {
    ur_node *rule = add_object(rules, NULL);
    ur_add_string(rule, "id", kind_names[i]);
    ur_add_string(add_object(rule, "shortDescription"), "text", kind_summaries[i]);
  }
}

static bool add_uri(ur_node *artifact, const char *path) {
  ur_buf uri = {0};
  ur_buf_puts(&uri, *path == '/' ? "file://" : "");
  for (; *path; path++)
    if (ur_is_letter(*path) || ur_is_digit(*path) || strchr("-._~/", *path))
      ur_buf_add(&uri, path, 1);
    else
      ur_buf_printf(&uri, "%%%02X", (unsigned char)*path);
  return add_built(artifact, "uri", &uri);
}

static bool add_location(ur_node *result, const ur_node *bug) {
  if (!*text_of(bug, "file"))
    return true;
  ur_node *location = add_list_of_one(result, "locations");
  if (*text_of(bug, "function")) {
    ur_node *logical = add_list_of_one(location, "logicalLocations");
    ur_add_string(logical, "name", text_of(bug, "function"));
    ur_add_string(logical, "kind", "function");
  }
  ur_node *physical = add_object(location, "physicalLocation");
  ur_node *region = add_object(physical, "region");
  uint64_t column = strtoull(text_of(bug, "column"), NULL, 10);
  ur_add_text(region, "startLine", UR_NODE_NUMBER, text_of(bug, "line"));
  ur_add_count(region, "startColumn", column);
  ur_add_count(region, "endColumn", column + strtoull(text_of(bug, "width"), NULL, 10));
  return add_uri(add_object(physical, "artifactLocation"), text_of(bug, "file"));
}

// In a message, square brackets mark a link and braces a placeholder.
static void write_escaped(ur_buf *out, const char *text) {
  for (; *text; text++) {
    if (strchr("[]", *text))
      ur_buf_puts(out, "\\");
    if (strchr("{}", *text))
      ur_buf_add(out, text, 1);
    ur_buf_add(out, text, 1);
  }
}

// SARIF calls a question that a prover could not settle "open", and gives it no level.
static bool add_result(ur_node *results, const ur_node *bug, bool is_found) {
  ur_node *result = add_object(results, NULL);
  ur_add_string(result, "ruleId", text_of(bug, "kind"));
  ur_add_string(result, "kind", is_found ? "fail" : "open");
  ur_add_string(result, "level", is_found ? "error" : "none");
  ur_buf message = {0};
  write_escaped(&message, text_of(bug, "message"));
  if (*text_of(bug, "replay")) {
    ur_buf_puts(&message, "\nReplay: ");
    write_escaped(&message, text_of(bug, "replay"));
    ur_add_string(add_object(result, "properties"), "replay", text_of(bug, "replay"));
  }
  return add_built(add_object(result, "message"), "text", &message) && add_location(result, bug);
}

static bool add_results(ur_node *results, const ur_node *bugs, bool are_found) {
  for (size_t i = 0; i < ur_node_count(bugs); i++)
    if (!add_result(results, ur_node_at(bugs, i), are_found))
      return false;
  return true;
}

ur_status ur_add_sarif(ur_node *answer, ur_diag *diag) {
  ur_node *log = add_object(answer, "sarif");
  ur_add_string(log, "$schema", SCHEMA);
  ur_add_string(log, "version", "2.1.0");
  ur_node *run = add_list_of_one(log, "runs");
  add_tool(run);
  ur_add_string(run, "columnKind", "unicodeCodePoints");
  ur_node *results = ur_add_node(run, "results", UR_NODE_LIST);
  bool is_whole = add_results(results, ur_node_get(answer, "findings"), true) &&
                  add_results(results, ur_node_get(answer, "undecided"), false);
  return is_whole ? UR_OK : ur_fail_memory(diag);
}
