// `unroll combat`: the verdict, then the line of play in words.
#include "cli.h"

static const char *const sides[] = {"attacker", "defender"};

static int turns_of(const ur_node *answer, const char *key) { return (int)cli_number(answer, key); }
static const char *plural(int count) { return count == 1 ? "" : "s"; }

static void print_verdict(const ur_node *answer) {
  int wins = turns_of(answer, "wins_in"), loses = turns_of(answer, "loses_in");
  int turns = turns_of(answer, "turns_searched");
  bool is_given = cli_holds(answer, "attack_given");
  if (wins == 1)
    puts("The attacker wins this turn, whatever the blocks.");
  else if (wins)
    printf("The attacker wins in %d turns, whatever the defender does.\n", wins);
  else if (loses)
    printf("The defender wins by the swing back in turn %d, whatever the attacker does.\n", loses);
  else if (turns == 0)
    puts("Undecided: time ran out within the first turn.");
  else if (turns == 1)
    puts(is_given ? "The defender can survive this attack."
                  : "The attacker cannot force a win this turn.");
  else
    printf("Neither side can force a win within the attacker's %d turns.\n", turns);
}

static void print_plan(const ur_node *answer) {
  const char *plan = cli_text(answer, "plan");
  if (!cli_holds(answer, "complete") && ur_node_count(ur_node_get(answer, "line")))
    puts("Time ran out, so this line is the best so far.");
  if (strcmp(plan, "race") == 0)
    puts("Race: attack with everything that can.");
  else if (strcmp(plan, "split") == 0)
    puts("Race with some, and hold the rest back.");
  else if (strcmp(plan, "hold") == 0)
    puts("Hold: do not attack this turn.");
  if (turns_of(answer, "turns") == 1 && !turns_of(answer, "wins_in"))
    puts("The swing back is not counted; --turns 2 counts it.");
}

// "A, B and C", with semicolons if a name holds a comma.
static void print_names(const ur_node *names) {
  size_t count = ur_node_count(names);
  const char *comma = ", ";
  for (size_t i = 0; i < count; i++)
    if (strchr(ur_node_text(ur_node_at(names, i)), ','))
      comma = "; ";
  for (size_t i = 0; i < count; i++) {
    const char *gap = i + 1 < count ? comma : " and ";
    printf("%s%s", i ? gap : "", ur_node_text(ur_node_at(names, i)));
  }
}

static void print_attack(const ur_node *attack) {
  const ur_node *blockers = ur_node_get(attack, "blockers");
  printf("  %s is %s", cli_text(attack, "creature"),
         ur_node_count(blockers) ? "blocked by " : "not blocked");
  print_names(blockers);
  puts(".");
}

static void print_clash(const ur_node *clash) {
  const ur_node *attacks = ur_node_get(clash, "attacks"), *life = ur_node_get(clash, "life");
  const char *side = cli_text(clash, "side");
  int count = (int)ur_node_count(attacks);
  printf("Turn %s: the %s ", cli_text(clash, "turn"), side);
  if (!count) {
    puts("holds.");
    return;
  }
  printf("%s with %d creature%s.\n", strcmp(side, sides[0]) == 0 ? "attacks" : "swings back", count,
         plural(count));
  for (size_t i = 0; i < ur_node_count(attacks); i++)
    print_attack(ur_node_at(attacks, i));
  for (size_t i = 0; i < 2; i++) {
    const ur_node *died = ur_node_get(ur_node_get(clash, "died"), sides[i]);
    if (ur_node_count(died)) {
      printf("  The %s loses ", sides[i]);
      print_names(died);
      puts(".");
    }
  }
  printf("  Life: attacker %s, defender %s.\n", cli_text(life, sides[0]), cli_text(life, sides[1]));
}

// Only the creatures whose names do not say what they are.
static void print_named(const ur_node *answer) {
  const char *heading = "\nRead as:\n";
  for (size_t side = 0; side < 2; side++) {
    const ur_node *creatures = ur_node_get(ur_node_get(answer, sides[side]), "creatures");
    for (size_t i = 0; i < ur_node_count(creatures); i++) {
      const char *name = cli_text(ur_node_at(creatures, i), "name");
      const char *words = cli_text(ur_node_at(creatures, i), "read_as");
      if (strncmp(name, words, strlen(words)) == 0)
        continue;
      printf("%s  The %s's %s: %s\n", heading, sides[side], name, words);
      heading = "";
    }
  }
}

static void print_rules(const ur_node *rules) {
  if (ur_node_count(rules))
    puts("\nNot modelled, and may change the answer:");
  for (size_t i = 0; i < ur_node_count(rules); i++) {
    const ur_node *rule = ur_node_at(rules, i);
    printf("  %s (line %s): %s\n", cli_text(rule, "creature"), cli_text(rule, "line"),
           cli_text(rule, "text"));
  }
}

static void print_answer(const ur_node *answer) {
  const ur_node *line = ur_node_get(answer, "line");
  if (!line)
    return;
  print_verdict(answer);
  print_plan(answer);
  if (ur_node_count(line))
    putchar('\n');
  for (size_t i = 0; i < ur_node_count(line); i++)
    print_clash(ur_node_at(line, i));
  print_named(answer);
  print_rules(ur_node_get(answer, "not_modelled"));
}

const cli_view cli_combat = {"combat", NULL, print_answer};
