#include "cores.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { NAP_NANOSECONDS = 500000 };

// Under mpirun, each of these shows that the user has placed the ranks.
static const char *const placements[] = {"OMPI_MCA_hwloc_base_binding_policy",
                                         "OMPI_MCA_hwloc_base_cpu_set",
                                         "OMPI_MCA_hwloc_base_cpu_list",
                                         "OMPI_MCA_rmaps_base_cpus_per_rank",
                                         "OMPI_MCA_orte_rankfile",
                                         "OMPI_MCA_rmaps_rank_file_path"};

static bool is_bound_by_default(void) {
  for (size_t i = 0; i < sizeof placements / sizeof placements[0]; i++)
    if (getenv(placements[i]))
      return false;
  const char *mapping = getenv("OMPI_MCA_rmaps_base_mapping_policy");
  return getenv("OMPI_MCA_orte_bound_at_launch") && !(mapping && strcasestr(mapping, "pe="));
}

// The launcher may use just the cores that the job was given.
void mpi_undo_default_binding(void) {
  cpu_set_t given;
  if (is_bound_by_default() && sched_getaffinity(getppid(), sizeof given, &given) == 0)
    sched_setaffinity(0, sizeof given, &given);
}

static void add_up(void *values, int count, MPI_Datatype type, MPI_Comm ranks) {
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, values, count, type, MPI_SUM, ranks, &request);
  int is_done = 0;
  while (MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !is_done)
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// Each core is divided evenly among the ranks that may use it.
static double own_share(void) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    CPU_ZERO(&allowed);
  int users[CPU_SETSIZE];
  for (int core = 0; core < CPU_SETSIZE; core++)
    users[core] = CPU_ISSET(core, &allowed) != 0;
  MPI_Comm host;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  add_up(users, CPU_SETSIZE, MPI_INT, host);
  MPI_Comm_free(&host);
  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; core++)
    share += CPU_ISSET(core, &allowed) ? 1.0 / users[core] : 0;
  return share;
}

static unsigned whole_threads(double cores) { return cores < 1 ? 1 : (unsigned)(cores + 0.5); }

void mpi_share_cores(ur_transport *transport) {
  double cores = own_share();
  transport->threads = whole_threads(cores);
  add_up(&cores, 1, MPI_DOUBLE, MPI_COMM_WORLD);
  transport->all_threads = whole_threads(cores);
}
