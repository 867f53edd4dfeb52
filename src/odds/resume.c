#include "odds/resume.h"

#include <stdio.h>

#include "search/identity.h"
#include "search/legend.h"

typedef struct {
  ur_ledger *ledger;
  const ur_odds_question *question;
  ur_diag *diag;
} resumption;

static ur_status restore(void *context, const ur_stretch *stretch) {
  const resumption *r = context;
  const char *path = r->question->journal;
  if (!stretch->counts || stretch->last >= ur_exact_total(r->ledger->exact))
    return UR_FAIL(r->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "the journal %s records candidates that this count does not have", path);
  ur_range range = r->ledger->range;
  bool is_empty = r->question->shard.count && r->question->place->is_empty;
  if (is_empty || stretch->last < range.low || stretch->first > range.high)
    return UR_OK;
  if (stretch->first >= range.low && stretch->last <= range.high)
    return ur_ledger_accept(r->ledger, (ur_range){stretch->first, stretch->last}, stretch->counts,
                            r->diag);
  ur_diag_set(r->diag, UR_NOWHERE, "the journal %s has counts that reach outside this shard", path);
  ur_diag_hint(r->diag, "counts cannot be cut up; give each shard a journal of its own");
  return UR_ERR_INPUT;
}

ur_status ur_ledger_resume(ur_ledger *ledger, const ur_odds_question *question,
                           const ur_space *space, ur_diag *diag) {
  const ur_program *program = question->start->program;
  char title[256];
  snprintf(title, sizeof title, "odds %s over %.0f unknown bits", program->name,
           ur_space_bits(question->space));
  // The first space is what was asked; the second says how the candidates are numbered.
  ur_problem problem = {.start = question->start, .step = question->step, .space = question->space};
  ur_buf identity = {0};
  ur_identity_write(&identity, &problem, question->fingerprint);
  problem.space = space;
  ur_identity_write(&identity, &problem, "\nodds");
  resumption r = {ledger, question, diag};
  ur_status status = identity.failed ? ur_fail_memory(diag)
                                     : ur_journal_open(&ledger->journal, question->journal,
                                                       identity.text, title, restore, &r, diag);
  ur_buf_free(&identity);
  UR_TRY(status);
  return ur_journal_describe(ledger->journal, program, space, question->expr->type, question->shard,
                             diag);
}
