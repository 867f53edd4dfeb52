// A scan that is spread over a cluster.
#ifndef UR_SEARCH_SPREAD_SPREAD_H
#define UR_SEARCH_SPREAD_SPREAD_H

#include "cluster/cluster.h"
#include "search/planner.h"
#include "search/scan.h"
#include "search/search.h"

// Costs the methods that a cluster can share as if all its ranks ran them. It may be NULL.
void ur_plans_spread(ur_plans *plans, const ur_cluster *cluster);

// As ur_scan_run, for a plan that is not in sequence and has been spread, but it goes on past
// recorded stretches. The members' tallies are added to the confirmer's. Clears *all_replayed if a
// member rules candidates out unseen.
ur_status ur_scan_lead(bool *all_replayed, ur_scan *scan, ur_cluster *cluster,
                       const ur_option *option, double most, ur_diag *diag);

// Scans what rank 0 hands to the search's member. UR_NO if rank 0 has another search.
ur_status ur_scan_serve(const ur_search *search, const ur_problem *problem, ur_diag *diag);

#endif
