// The one table of commands, their options and their help.
#ifndef UR_API_COMMANDS_H
#define UR_API_COMMANDS_H

#include "base/diag.h"
#include "unroll/unroll.h"

enum {
  UR_OPERAND = 1 << 0, // Given by position on a command line.
  UR_REQUIRED = 1 << 1,
  UR_REPEATS = 1 << 2,
};

typedef struct {
  const char *name;
  const char *value; // What help calls its value; NULL for a switch.
  const char *help;
  unsigned traits;
} ur_option;

typedef struct {
  const char *name, *summary;
  ur_status (*answer)(ur_query *query); // Any status but UR_OK sets the query's diagnostic.
  const ur_option *options;             // Ends at one with no name.
} ur_command;

// On failure the diagnostic suggests the nearest name.
ur_status ur_command_find(const ur_command **out, const char *name, ur_diag *diag);

// The first that help shows.
const char *ur_command_example(const ur_command *command);

ur_status ur_answer_run(ur_query *query);
ur_status ur_answer_jump(ur_query *query);
ur_status ur_answer_crack(ur_query *query);
ur_status ur_answer_find(ur_query *query);
ur_status ur_answer_odds(ur_query *query);
ur_status ur_answer_merge(ur_query *query);
ur_status ur_answer_check(ur_query *query);
ur_status ur_answer_map(ur_query *query);
ur_status ur_answer_patch(ur_query *query);
ur_status ur_answer_cards(ur_query *query);
ur_status ur_answer_deck(ur_query *query);
ur_status ur_answer_combat(ur_query *query);
ur_status ur_answer_devices(ur_query *query);
ur_status ur_answer_list(ur_query *query);
ur_status ur_answer_show(ur_query *query);
ur_status ur_answer_serve(ur_query *query);

#endif
