// --json: one document, written as the results come.
#include "cli.h"

static bool write_out(void *unused, const char *bytes, size_t length) {
  (void)unused;
  return fwrite(bytes, 1, length, stdout) == length;
}

// An answer's own keys never need escapes.
static const ur_node *open_member(cli_json *json, const ur_node *answer) {
  const ur_node *member = ur_node_at(answer, json->members);
  printf("%c\"%s\":", json->members++ ? ',' : '{', ur_node_key(member));
  return member;
}

static void write_members(cli_json *json, const ur_node *answer, size_t end) {
  while (json->members < end)
    ur_node_write_json(open_member(json, answer), write_out, NULL);
}

void cli_json_result(cli_json *json, const ur_node *answer, const ur_node *item) {
  if (json->items == 0) {
    write_members(json, answer, ur_node_count(answer) - 1);
    open_member(json, answer);
  }
  putchar(json->items++ ? ',' : '[');
  ur_node_write_json(item, write_out, NULL);
}

void cli_json_finish(cli_json *json, const ur_node *answer) {
  if (json->items)
    putchar(']');
  write_members(json, answer, ur_node_count(answer));
  puts("}");
}

void cli_json_document(const ur_node *root) {
  ur_node_write_json(root, write_out, NULL);
  putchar('\n');
}

void cli_json_failure(const char *kind, const char *message) {
  printf("{\"version\":\"%s\",\"error\":{\"kind\":\"%s\",\"message\":\"%s\"}}\n", ur_version(),
         kind, message);
}
