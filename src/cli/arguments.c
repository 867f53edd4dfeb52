// Turns the words of a command line into a query's options.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "cli.h"

// Past the library's limit on a file, so that the library refuses an endless input.
enum { INPUT_LIMIT = 128 << 20 };

#define INPUT_NAME "<stdin>"

typedef struct {
  ur_query *query;
  const ur_node *options, *operands;
  size_t position; // Of the next operand.
  char *suspect;   // An expression that may have been meant as a flag, or NULL.
  cli_request request;
  bool has_input;
} reader;

static void add_input(reader *in) {
  if (in->has_input)
    return;
  in->has_input = true;
  char *bytes = NULL;
  size_t length = 0;
  for (size_t room = 1 << 16; room <= INPUT_LIMIT && !feof(stdin); room *= 2) {
    char *grown = realloc(bytes, room);
    if (grown) {
      bytes = grown;
      length += fread(bytes + length, 1, room - length, stdin);
    }
    if (!grown || ferror(stdin)) {
      in->request.input_error = errno;
      break;
    }
  }
  ur_query_add_file(in->query, INPUT_NAME, bytes, length);
  free(bytes);
}

// Gives --set NAME=@- the name under which standard input is known. False for any other value.
static bool set_table_from_input(reader *in, const char *value) {
  const char *mark = strstr(value, "=@-");
  char named[512];
  if (!mark || mark[3] ||
      snprintf(named, sizeof named, "%.*s=@" INPUT_NAME, (int)(mark - value), value) >=
          (int)sizeof named)
    return false;
  add_input(in);
  ur_query_set(in->query, "set", named);
  return true;
}

// `kind` is what help calls the value.
static void set(reader *in, const char *name, const char *kind, const char *value) {
  if (name && value && strcmp(name, "set") == 0 && set_table_from_input(in, value))
    return;
  bool is_file = strcmp(kind, "FILE") == 0 || strcmp(kind, "MODEL") == 0;
  bool is_state = strcmp(kind, "STATE") == 0;
  if (value && (is_file || is_state) && strcmp(value, is_file ? "-" : "@-") == 0) {
    add_input(in);
    value = is_file ? INPUT_NAME : "@" INPUT_NAME;
  }
  ur_query_set(in->query, name, value);
}

// NULL for a name that is no option.
static const ur_node *find_option(const reader *in, const char *name) {
  for (size_t i = 0; i < ur_node_count(in->options); i++)
    if (strcmp(cli_text(ur_node_at(in->options, i), "name"), name) == 0)
      return ur_node_at(in->options, i);
  return NULL;
}

// Empty for a switch, and for a name that is no option.
static const char *value_kind(const reader *in, const char *name) {
  return cli_text(find_option(in, name), "value");
}

// The library cannot judge these, since to it every answer is a tree.
static bool needs_json(const ur_node *option) {
  static const char lead[] = "with --json:";
  return strncmp(cli_text(option, "help"), lead, strlen(lead)) == 0;
}

static bool is_long_flag(const char *word) {
  return word[0] == '-' && word[1] == '-' && isalpha((unsigned char)word[2]);
}

// "-n", "-n5" and "-n=5" are flags; "-nextInt(6)" and "-5" are expressions.
static bool is_short_flag(const reader *in, const char *word) {
  if (word[0] != '-' || !word[1] || !*value_kind(in, (char[]){word[1], '\0'}))
    return false;
  return !word[2] || word[2] == '=' || isdigit((unsigned char)word[2]);
}

// Gives the number of words used.
static size_t read_flag(reader *in, char **words) {
  char letter[2] = {words[0][1], '\0'};
  const char *name = letter;
  char *value = words[0] + 2;
  if (is_long_flag(words[0])) {
    name = value;
    value += strcspn(value, "=");
  }
  if (*value == '=')
    *value++ = '\0';
  else if (!*value)
    value = NULL;
  in->request.json |= strcmp(name, "json") == 0;
  in->request.help |= strcmp(name, "help") == 0;
  in->request.live |= strcmp(name, "live") == 0;
  const ur_node *option = find_option(in, name);
  if (needs_json(option))
    in->request.json_flag = cli_text(option, "name");
  const char *kind = cli_text(option, "value");
  bool takes_next = !value && *kind && words[1] && !is_long_flag(words[1]);
  set(in, name, kind, takes_next ? words[1] : value);
  return takes_next ? 2 : 1;
}

// Hyphens, and the dashes U+2010 to U+2015 and U+2212 that word processors make of them.
static const char *skip_dashes(const char *word) {
  for (;;)
    if (*word == '-')
      word++;
    else if (strncmp(word, "\u2212", 3) == 0 || (strncmp(word, "\u2010", 2) == 0 && word[2] &&
                                                 strchr("\x90\x91\x92\x93\x94\x95", word[2])))
      word += 3;
    else
      return word;
}

// Where the name ends in "-v", "-n5", "-seed=1" or "–seed"; 0 if the word has no flag's shape.
static size_t flag_length(const char *word) {
  const char *name = skip_dashes(word), *end = name;
  if (name == word || !isalpha((unsigned char)*name))
    return 0;
  while (isalpha((unsigned char)*end) || *end == '-')
    end++;
  const char *rest = end == name + 1 ? end + strspn(end, "0123456789") : end;
  return !*rest || (*rest == '=' && rest[1] != '=') ? (size_t)(end - word) : 0;
}

// In a card search "-word" and "-c=r" exclude cards. Nobody excludes a single letter, and a long
// dash before an option's name was two hyphens.
static bool is_flag_in_search(const reader *in, const char *word) {
  const char *name = skip_dashes(word);
  if (!isalpha((unsigned char)name[1]))
    return !strchr(name, '=');
  char option[32];
  snprintf(option, sizeof option, "%.*s", (int)strcspn(name, "="), name);
  return *word != '-' && find_option(in, option);
}

// No option's name has dashes, so the library refuses this one and suggests another.
static void set_unknown_flag(reader *in, char *word) {
  word[flag_length(word)] = '\0';
  ur_query_set(in->query, word, NULL);
}

// What help calls the next operand; empty if the command takes no more.
static const char *operand_kind(const reader *in) {
  const ur_node *last = ur_node_at(in->operands, ur_node_count(in->operands) - 1);
  const ur_node *next = ur_node_at(in->operands, in->position);
  return cli_text(!next && cli_holds(last, "repeats") ? last : next, "value");
}

// "-x" is an expression where one is due, unless that leaves an operand over.
static void read_operand(reader *in, char *word, bool may_be_flag) {
  const char *kind = operand_kind(in);
  bool is_flag = may_be_flag && flag_length(word);
  if (is_flag && (strcmp(kind, "EXPR") == 0 || strcmp(kind, "COND") == 0)) {
    in->suspect = word;
  } else if (is_flag && (strcmp(kind, "QUERY") != 0 || is_flag_in_search(in, word))) {
    set_unknown_flag(in, word);
    return;
  } else if (!*kind && in->suspect) {
    set_unknown_flag(in, in->suspect);
  }
  set(in, NULL, kind, word);
  in->position++;
}

cli_request cli_read_arguments(ur_query *query, const ur_node *command, char **words) {
  reader in = {.query = query,
               .options = ur_node_get(command, "options"),
               .operands = ur_node_get(command, "operands")};
  bool flags_ended = false;
  while (*words) {
    if (!flags_ended && (is_long_flag(*words) || is_short_flag(&in, *words))) {
      words += read_flag(&in, words);
      continue;
    }
    if (!flags_ended && strcmp(*words, "--") == 0)
      flags_ended = true;
    else if (!flags_ended && strcmp(*words, "-h") == 0)
      in.request.help = true;
    else
      read_operand(&in, *words, !flags_ended);
    words++;
  }
  return in.request;
}
