#include "api/commands.h"

#include <string.h>

#include "api/options.h"
#include "base/suggest.h"
#include "lang/library.h"

// clang-format off
#define MODEL_OPERAND \
  {"model", "MODEL", "a library model's name, or a model file", UR_OPERAND | UR_REQUIRED}

#define START_OPTIONS \
  {"seed", "N", "start from the state that seed(N) gives", 0}, \
  {"state", "STATE", "start from V, from a=1,b=2 or from @file.json", 0}

#define READ_OPTION \
  {"read", "FILE", "take the params marked `at` from a game's file; may be repeated", UR_REPEATS}

#define MODEL_OPTIONS \
  {"set", "NAME=V", "give a param, or an element NAME[I], a value; may be repeated", UR_REPEATS}, \
  READ_OPTION, \
  {"step", "EXPR", "what one step is, in place of the model's step()", 0}, \
  {"budget", "N", "loop turns and calls allowed in one evaluation (default 10000000)", 0}, \
  {"radix", "R", "print states in base 2, 8, 10 or 16", 0}

#define SPACE_OPTIONS \
  {"seeds", "A..B", "the argument of seed() is unknown: numbers, dates in UTC, or all", 0}, \
  {"within", "A..B", "the number of steps taken from the start point is unknown", 0}, \
  {"unknown", "NAME[=A..B]", "a param is unknown; may be repeated", UR_REPEATS}, \
  {"all-states", NULL, "the whole state is unknown", 0}, \
  START_OPTIONS

#define DEVICE_OPTION \
  {"device", "WHICH", "sweep on the best gpu, on OpenCL device N, or on the cpu (the default)", 0}

#define SHARING_OPTIONS \
  {"journal", "FILE", "record progress here, so that the same command can go on later", 0}, \
  {"shard", "I/N", "take only part I of N, from 1; 'unroll merge' joins the parts' journals", 0}

#define SEARCH_OPTIONS \
  {"explain", NULL, "show the structure found, the bits, the method and its cost", 0}, \
  {"exhaustive", NULL, "cover the unlikely cases too", 0}, \
  {"force", NULL, "run a search that would take too long", 0}, \
  {"threads", "N", "use N threads (default: every core)", 0}, \
  DEVICE_OPTION, \
  SHARING_OPTIONS

// These two are for the front end, and change nothing in an answer.
#define LAST_OPTIONS \
  {"json", NULL, "print the answer as one JSON document", 0}, \
  {"help", NULL, "print this help", 0}, \
  {0}

#define COLUMN_OPTION {"column", "NAME", "with --of: the spreadsheet column that holds the values", 0}

#define CARDS_OPTION \
  {"cards", "FILE", "card data from Scryfall, MTGJSON or Forge; it is indexed and remembered", 0}
#define ONCE_OPTION {"once", NULL, "with --cards: do not remember the card data", 0}

static const ur_option run_options[] = {
  MODEL_OPERAND,
  {"expr", "EXPR", "the expression to evaluate", UR_OPERAND},
  START_OPTIONS,
  {"n", "N", "how many values (default 1)", 0},
  {"skip", "K", "first move K steps on, or back if K is negative", 0},
  {"draws", "A,B,...", "make the draws give these results, in order", 0},
  {"against", "FILE", "replay these observations and show the first that differs", 0},
  {"of", "EXPR", "with --against: the file holds the values that EXPR gave", 0},
  COLUMN_OPTION,
  MODEL_OPTIONS,
  LAST_OPTIONS,
};

static const ur_option jump_options[] = {
  MODEL_OPERAND,
  START_OPTIONS,
  {"by", "K", "the state K steps on, or back if K is negative", 0},
  {"to", "STATE", "the number of steps from the start to this state", 0},
  {"table", "STRIDE", "multiply-add constants for STRIDE steps, twice that, and so on", 0},
  {"n", "N", "with --table: how many rows (default 1)", 0},
  {"cycles", NULL, "the cycles, longest first, and the period of any start point", 0},
  {"limit", "N", "with --cycles: list at most N of them (default 100)", 0},
  {"exhaustive", NULL, "with --cycles: walk every state, even where algebra applies", 0},
  {"threads", "N", "use N threads (default: every core)", 0},
  MODEL_OPTIONS,
  LAST_OPTIONS,
};

static const ur_option crack_options[] = {
  MODEL_OPERAND,
  {"file", "FILE", "the observations; - reads standard input", UR_OPERAND},
  {"saw", "TEXT", "the observations themselves, in place of FILE", 0},
  {"of", "EXPR", "the observations are the values that EXPR gave", 0},
  COLUMN_OPTION,
  {"live", NULL, "type entries one at a time, and see what each leaves; help there lists commands", 0},
  {"next", "N", "predict N more values of --of, or of --predict", 0},
  {"predict", "EXPR", "what --next predicts", 0},
  {"errors", "K", "allow up to K wrong entries, and name them", 0},
  {"limit", "N", "list at most N solutions (default 100)", 0},
  SPACE_OPTIONS,
  SEARCH_OPTIONS,
  MODEL_OPTIONS,
  LAST_OPTIONS,
};

static const ur_option find_options[] = {
  MODEL_OPERAND,
  {"cond", "COND", "the condition that must hold", UR_OPERAND | UR_REQUIRED},
  {"show", "EXPR", "add a column, evaluated after COND; may be repeated", UR_REPEATS},
  {"best", "EXPR", "search everything, and list the highest EXPR first", 0},
  {"limit", "N", "stop at N matches, or with --best list N (default 100)", 0},
  SPACE_OPTIONS,
  SEARCH_OPTIONS,
  MODEL_OPTIONS,
  LAST_OPTIONS,
};

static const ur_option odds_options[] = {
  MODEL_OPERAND,
  {"expr", "EXPR", "the expression whose values are the outcomes", UR_OPERAND | UR_REQUIRED},
  {"given", "COND", "count only the runs where COND, evaluated first, holds", 0},
  {"vs", "NAME=V", "put the odds with this param changed beside them; may be repeated", UR_REPEATS},
  {"both", NULL, "give the ideal and the real odds, however long the second takes", 0},
  {"samples", "N", "estimate from N runs, with confidence intervals", 0},
  {"sample-seed", "N", "which runs --samples takes (default 1)", 0},
  {"all", NULL, "give each value a row, however long the table", 0},
  {"o", "OUT", "also write a chart (.svg, .png) or a spreadsheet (.csv)", 0},
  {"table", NULL, "with --json: add the table's text, and the other basis if it is cheap", 0},
  {"all-states", NULL, "use the real generator, from each of its states", 0},
  {"seeds", "A..B", "use the real generator, from each seed: numbers, dates in UTC, or all", 0},
  {"within", "A..B", "use the real generator, after each number of steps from the start point", 0},
  {"unknown", "NAME[=A..B]", "use the real generator, with each value of a param", UR_REPEATS},
  START_OPTIONS,
  {"force", NULL, "run a count that would take too long", 0},
  {"threads", "N", "use N threads (default: every core)", 0},
  DEVICE_OPTION,
  SHARING_OPTIONS,
  MODEL_OPTIONS,
  LAST_OPTIONS,
};

static const ur_option merge_options[] = {
  {"journal", "JOURNAL", "the journals of one search, such as one from each --shard", UR_OPERAND | UR_REQUIRED | UR_REPEATS},
  {"o", "OUT", "write them as one journal, for the search's own command to go on from", 0},
  {"limit", "N", "list at most N matches or values; all are counted (default 100)", 0},
  LAST_OPTIONS,
};

static const ur_option check_options[] = {
  MODEL_OPERAND,
  {"expr", "EXPR", "what to check (default: each function of the file that takes no arguments)", UR_OPERAND},
  {"set", "NAME=V", "fix a param, or an element NAME[I], at one value; may be repeated", UR_REPEATS},
  READ_OPTION,
  {"timeout", "SECONDS", "give up on any one question after this long (default 10)", 0},
  {"budget", "N", "loop turns and calls allowed in one evaluation (default 10000000)", 0},
  {"sarif", NULL, "print the findings as a SARIF 2.1.0 log, for CI", 0},
  LAST_OPTIONS,
};

static const ur_option map_options[] = {
  MODEL_OPERAND,
  {"expr", "EXPR", "the value of the square at x, y", UR_OPERAND | UR_REQUIRED},
  {"x", "A..B", "the columns, from left to right", UR_REQUIRED},
  {"y", "A..B", "the rows, from top to bottom", UR_REQUIRED},
  {"o", "OUT", "write a picture (.png, .svg) or a spreadsheet (.csv), in place of drawing", 0},
  {"layer", "EXPR", "mark the squares where EXPR is not 0, on top; up to 4 times", UR_REPEATS},
  {"count", NULL, "only count the squares of each value; takes any size", 0},
  {"densest", "WxH", "find the windows of this size with the most squares that are not 0", 0},
  {"vary", "NAME=A..B", "rank a map for each value of a param; once or twice", UR_REPEATS},
  {"rank", "MEASURE", "with --vary: spacing (default), density, evenness, clumping, closest, hole, stripes, repeat or empty", 0},
  {"reverse", NULL, "with --vary: rank the other way round", 0},
  {"limit", "N", "list N windows (default 5) or variants (default 10; all in JSON)", 0},
  {"drawing", NULL, "with --json: give the terminal's characters and legend, in place of values", 0},
  START_OPTIONS,
  {"force", NULL, "run a count that would take too long", 0},
  {"threads", "N", "use N threads (default: every core)", 0},
  DEVICE_OPTION,
  MODEL_OPTIONS,
  LAST_OPTIONS,
};

static const ur_option patch_options[] = {
  MODEL_OPERAND,
  {"file", "FILE", "the game's file, which is never changed", UR_OPERAND | UR_REQUIRED},
  {"o", "OUT", "where to write the patched copy, or a patch if it ends in .ips", UR_REQUIRED},
  {"set", "NAME=V", "the new value of a param, or of an element NAME[I]; may be repeated", UR_REPEATS},
  {"read", "FILE", "take params from a game's file; name FILE itself to patch a save", UR_REPEATS},
  {"force", NULL, "patch a file that does not hold the params' defaults", 0},
  LAST_OPTIONS,
};

static const ur_option cards_options[] = {
  {"query", "QUERY", "a name, or a search in Scryfall's syntax: t: o: c: id: m: kw: mv pow tou, or, -", UR_OPERAND | UR_REQUIRED | UR_REPEATS},
  CARDS_OPTION,
  ONCE_OPTION,
  {"sort", "KEY", "list by name (default), mv, pow, tou or type, the least first", 0},
  {"reverse", NULL, "list the other way round", 0},
  {"limit", "N", "list at most N cards; all are counted (default 100)", 0},
  LAST_OPTIONS,
};

static const ur_option deck_options[] = {
  {"file", "FILE", "a deck list, in any usual format; - reads standard input", UR_OPERAND | UR_REQUIRED},
  {"want", "COND", "the chance of a condition on count(\"NAME\") or count(\"QUERY\")", 0},
  {"turn", "N", "by turn N, in place of a table; turn 1 has seen 7 cards", 0},
  {"on-draw", NULL, "draw on turn 1 too", 0},
  {"keep", "COND", "take London mulligans until seven cards meet COND", 0},
  {"down-to", "N", "with --keep: keep any hand of N cards (default 5)", 0},
  {"vary", "NAME=A..B", "the want, or else casting on curve, for each count of a card", 0},
  {"hand", NULL, "deal a sample hand and its draws", 0},
  {"seed", "N", "with --hand: which shuffle (default 1)", 0},
  {"n", "N", "with --hand: how many hands (default 1)", 0},
  {"o", "OUT", "write a chart (.svg, .png) or the deck (.txt, .dek, .dck, .cod, .csv)", 0},
  {"format", "FORMAT", "with -o: arena, mtgo, dek, forge, xmage, cockatrice or csv", 0},
  CARDS_OPTION,
  ONCE_OPTION,
  LAST_OPTIONS,
};

static const ur_option combat_options[] = {
  {"file", "FILE", "the board; - reads standard input", UR_OPERAND | UR_REQUIRED},
  {"turns", "N", "look N of the attacker's turns ahead, with the swings back between (default 1)", 0},
  {"blocks", NULL, "advise the defender: the creatures marked `attacking` attack, or else all that can", 0},
  {"timeout", "SECONDS", "give the best so far after this long (default 10)", 0},
  CARDS_OPTION,
  ONCE_OPTION,
  LAST_OPTIONS,
};

static const ur_option devices_options[] = {LAST_OPTIONS};

static const ur_option list_options[] = {LAST_OPTIONS};

static const ur_option show_options[] = {
  MODEL_OPERAND,
  {"outline", NULL, "list its state, params and functions, with those that it brings in", 0},
  LAST_OPTIONS,
};

static const ur_option serve_options[] = {
  {"port", "N", "listen on this port; 0 takes any free one (default 7655, if it is free)", 0},
  {"no-open", NULL, "leave the browser alone", 0},
  CARDS_OPTION,
  {"timeout", "SECONDS", "give up on any one question after this long (default 600)", 0},
  LAST_OPTIONS,
};

static const ur_option help_options[] = {
  {"command", "COMMAND", "the command to describe", UR_OPERAND},
  LAST_OPTIONS,
};

static ur_status answer_help(ur_query *query);

static const ur_command commands[] = {
  {"run", "Evaluate an expression from a known state", ur_answer_run, run_options},
  {"jump", "Move a state any distance, or measure one", ur_answer_jump, jump_options},
  {"crack", "Recover the generator's state from what was seen", ur_answer_crack, crack_options},
  {"find", "Find the seeds, frames or params where a condition holds", ur_answer_find, find_options},
  {"odds", "Work out the chance of each value of an expression", ur_answer_odds, odds_options},
  {"merge", "Join the journals of a search's shards, and say what is missing", ur_answer_merge, merge_options},
  {"check", "Find a model's bugs, over all params and draws", ur_answer_check, check_options},
  {"map", "Draw an expression of x and y, and say what pattern it makes", ur_answer_map, map_options},
  {"patch", "Write params into a copy of the game's file", ur_answer_patch, patch_options},
  {"cards", "Search Magic cards, in Scryfall's syntax", ur_answer_cards, cards_options},
  {"deck", "Work out a Magic deck's odds", ur_answer_deck, deck_options},
  {"combat", "Find the best attack on a Magic board, or the best blocks", ur_answer_combat, combat_options},
  {"devices", "List the GPUs and other OpenCL devices that --device can name", ur_answer_devices, devices_options},
  {"list", "List the library's models", ur_answer_list, list_options},
  {"show", "Print a model's source", ur_answer_show, show_options},
  {"serve", "Open the workbench in a browser", ur_answer_serve, serve_options},
  {"help", "Describe the commands", answer_help, help_options},
};
// clang-format on

ur_status ur_command_find(const ur_command **out, const char *name, ur_diag *diag) {
  for (size_t i = 0; i < UR_COUNT_OF(commands); i++) {
    *out = &commands[i];
    if (strcmp(commands[i].name, name) == 0)
      return UR_OK;
  }
  ur_diag_set(diag, UR_NOWHERE, "there is no command '%s'", name);
  ur_suggestion near = {.typed = name};
  for (size_t i = 0; i < UR_COUNT_OF(commands); i++)
    ur_suggest_offer(&near, commands[i].name);
  if (!ur_suggest_hint(&near, diag))
    ur_diag_hint(diag, "'unroll help' lists the commands");
  return UR_ERR_INPUT;
}

static bool is_example_of(const ur_command *command, const char *example) {
  size_t length = strcspn(example, " ");
  return length == strlen(command->name) && memcmp(example, command->name, length) == 0;
}

const char *ur_command_example(const ur_command *command) {
  for (const char *const *example = ur_library_examples; *example; example++)
    if (is_example_of(command, *example))
      return *example;
  return command->name;
}

static void describe_option(ur_node *list, const ur_option *option) {
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", option->name);
  ur_add_string(node, "value", option->value);
  ur_add_string(node, "help", option->help);
  ur_add_bool(node, "required", option->traits & UR_REQUIRED);
  ur_add_bool(node, "repeats", option->traits & UR_REPEATS);
}

static void describe_command(ur_node *list, const ur_command *command) {
  ur_node *node = ur_add_node(list, NULL, UR_NODE_OBJECT);
  ur_add_string(node, "name", command->name);
  ur_add_string(node, "summary", command->summary);
  ur_node *operands = ur_add_node(node, "operands", UR_NODE_LIST);
  ur_node *options = ur_add_node(node, "options", UR_NODE_LIST);
  for (const ur_option *option = command->options; option->name; option++)
    describe_option(option->traits & UR_OPERAND ? operands : options, option);
  ur_node *examples = ur_add_node(node, "examples", UR_NODE_LIST);
  for (const char *const *example = ur_library_examples; *example; example++)
    if (is_example_of(command, *example))
      ur_add_string(examples, NULL, *example);
}

static ur_status answer_help(ur_query *query) {
  const ur_command *only = NULL;
  if (ur_has(query, "command"))
    UR_TRY(ur_command_find(&only, ur_text_of(query, "command"), &query->diag));
  ur_node *list = ur_add_node(query->answer, "commands", UR_NODE_LIST);
  for (size_t i = 0; i < UR_COUNT_OF(commands); i++)
    if (!only || only == &commands[i])
      describe_command(list, &commands[i]);
  return UR_OK;
}
