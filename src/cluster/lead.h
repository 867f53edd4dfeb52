// Rank 0's side of the protocol: hands a job's candidates out in ranges, and gathers the findings.
#ifndef UR_CLUSTER_LEAD_H
#define UR_CLUSTER_LEAD_H

#include "base/host.h"
#include "cluster/backlog.h"
#include "cluster/cluster.h"

// A member has tried these candidates.
typedef struct {
  ur_u128 first, last;
  ur_reader findings;
} ur_report;

// The callbacks run on the calling thread.
typedef struct {
  const char *identity; // Any text that differs between searches.
  ur_backlog *backlog;  // Holds the candidates to try.
  // Gets each report as it comes. UR_NO if it is malformed or untrue.
  ur_status (*record)(void *context, ur_report report, ur_diag *diag);
  // May be NULL. Gets each report again, in the order of the candidates. UR_NO ends the job.
  ur_status (*take)(void *context, ur_report report, ur_diag *diag);
  // Called every few milliseconds, with the candidates that are done and the pace of all members.
  ur_status (*poll)(void *context, double done, double pace, ur_diag *diag);
  void *context;
  const ur_host *host; // Gets the members' warnings that are new; may be NULL.
} ur_job;

// Returns once every candidate is done, `take` has had enough, or anything fails. A member's own
// failure names its rank.
ur_status ur_lead(ur_cluster *cluster, const ur_job *job, ur_diag *diag);

#endif
