#include "solve/lattice/crew.h"

#include <stdatomic.h>
#include <time.h>

#include "base/workers.h"

static const double solo_seconds = 2e-3; // A search that ends sooner starts no threads.
static const double poll_seconds = 2e-3;

struct ur_crew {
  void (*walk)(ur_walker *walker, const void *context);
  const void *context;
  const ur_lattice_sink *sink;
  double expected;
  atomic_uint_fast64_t next_task, nodes, found;
  atomic_uint busy;
  atomic_int status;
  atomic_bool finished;

  // Only worker 0 changes these, and `wants_help` only while it is alone.
  double started, polled;
  bool solo, wants_help;
  ur_diag *diag;
};

static void fail(ur_crew *crew, ur_status status) {
  int fine = UR_OK;
  atomic_compare_exchange_strong(&crew->status, &fine, (int)status);
}

static void watch_clock(ur_crew *crew) {
  double now = ur_seconds();
  if (crew->solo && crew->sink->threads > 1 && now > crew->started + solo_seconds)
    crew->wants_help = true;
  if (now < crew->polled + poll_seconds || crew->status != UR_OK)
    return;
  crew->polled = now;
  double done = (double)crew->nodes;
  ur_work work = {"lattice search", done, done < crew->expected ? crew->expected : 0, crew->found};
  ur_status status = ur_host_poll(crew->sink->host, work, crew->diag);
  if (status != UR_OK)
    fail(crew, status);
}

static void hand_in_counts(ur_walker *walker) {
  walker->crew->nodes += walker->nodes;
  walker->crew->found += walker->found;
  walker->nodes = walker->found = 0;
}

void ur_walker_check_in(ur_walker *walker) {
  hand_in_counts(walker);
  if (walker->number == 0)
    watch_clock(walker->crew);
  walker->stopped |= walker->crew->status != UR_OK || walker->crew->finished;
}

void ur_walker_finish(ur_walker *walker) {
  walker->crew->finished = true;
  walker->stopped = true;
}

bool ur_walker_claim(ur_walker *walker) {
  ur_crew *crew = walker->crew;
  walker->stopped |= crew->wants_help;
  if (walker->stopped)
    return false;
  if (!walker->has_claim)
    walker->claimed = crew->next_task++;
  walker->has_claim = walker->passed++ != walker->claimed;
  return !walker->has_claim;
}

void ur_walker_report(ur_walker *walker, ur_u128 x) {
  const ur_lattice_sink *sink = walker->crew->sink;
  ur_status status = sink->found(sink->context, walker->number, x);
  if (status != UR_OK) {
    fail(walker->crew, status);
    walker->stopped = true;
  }
  if (++walker->found >= 16) // The sink may take far longer than a node does.
    ur_walker_check_in(walker);
}

static void work(void *context, unsigned number) {
  ur_crew *crew = context;
  ur_walker walker = {.crew = crew, .number = number};
  crew->busy++;
  crew->walk(&walker, crew->context);
  hand_in_counts(&walker);
  crew->busy--;
  while (number == 0 && crew->busy > 0) { // No other thread may poll the host.
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    watch_clock(crew);
  }
}

ur_status ur_crew_run(double *nodes, void (*walk)(ur_walker *walker, const void *context),
                      const void *context, const ur_lattice_sink *sink, double expected,
                      ur_diag *diag) {
  ur_crew crew = {.walk = walk, .context = context, .sink = sink, .expected = expected};
  crew.started = crew.polled = ur_seconds();
  crew.solo = true;
  crew.diag = diag;
  work(&crew, 0);
  if (crew.wants_help && crew.status == UR_OK && !crew.finished) {
    crew.solo = crew.wants_help = false;
    ur_workers_run(sink->threads, work, &crew);
  }
  *nodes = (double)crew.nodes;
  return (ur_status)crew.status;
}
