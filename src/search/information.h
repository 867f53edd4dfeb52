// How much observations tell, whatever the generator.
#ifndef UR_SEARCH_INFORMATION_H
#define UR_SEARCH_INFORMATION_H

#include "solve/method.h"

typedef struct {
  double bits; // An estimate, which takes the observations as independent.
  // The first entry that no state can give, whatever came before; the entry count if there is none.
  size_t impossible;
} ur_information;

// Stops adding up at `enough` bits. UR_ERR_BUDGET, with the place, if an entry can never end.
ur_status ur_information_measure(ur_information *out, const ur_problem *problem, double enough,
                                 ur_diag *diag);

// Sets `bits` for each entry, from fewer samples; INFINITY where no state can give it.
ur_status ur_information_each(double *bits, const ur_problem *problem, ur_diag *diag);

// The most bits that observations could ever give: those of the cells that a candidate can set.
double ur_state_bits(const ur_problem *problem);

#endif
