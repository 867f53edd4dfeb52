// The answer of "check" as a SARIF 2.1.0 log, which code hosts and editors read.
#ifndef UR_API_SARIF_H
#define UR_API_SARIF_H

#include "api/node.h"

// Adds the member "sarif" to an answer that has "findings" and "undecided".
ur_status ur_add_sarif(ur_node *answer, ur_diag *diag);

#endif
