// unroll-mpi: rank 0 is the ordinary command line, and the other ranks work for it.
#include <mpi.h>
#include <signal.h>

#include "../cli/cli.h"
#include "../cli/front.h"
#include "cores.h"
#include "link.h"

enum { EXIT_FAILED = 2 };

// Without a launcher there is one rank, and MPI is not worth starting.
static bool is_launched(void) {
  return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static void interrupt(int number) {
  (void)number;
  raise(SIGINT);
}

// Launchers pass Ctrl-C on as SIGTERM, and end a job with it. Rank 0 then closes its journal; the
// others go on until it dismisses them or their time of grace is over.
static void catch_signals(void) {
  cli_catch_interrupts();
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
}

// For trouble that the other ranks cannot be told of, and would wait on for ever.
static int abandon(const ur_transport *transport, const char *why) {
  fprintf(stderr, "unroll: error: rank %u: %s\n", transport->rank, why);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
  return EXIT_FAILED;
}

// mpirun gives a rank a terminal of no size to write to, wherever its own output goes.
static void write_as_to_pipe(void) {
  setenv("NO_COLOR", "1", true);
  setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
}

static int lead(const ur_transport *transport, char **words) {
  ur_cluster *cluster = ur_cluster_new(transport);
  if (!cluster)
    return abandon(transport, "out of memory");
  write_as_to_pipe();
  int code = cli_main(words, cluster);
  ur_cluster_free(cluster);
  return code;
}

static int work(const ur_transport *transport) {
  return ur_cluster_work(transport) == UR_OK ? EXIT_SUCCESS
                                             : abandon(transport, "no memory for a message");
}

int main(int argc, char **argv) {
  char **words = argv + (argc > 0);
  if (!is_launched())
    return cli_main(words, NULL);
  mpi_undo_default_binding();
  int threading = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
  catch_signals();
  mpi_link link = {0};
  ur_transport transport = mpi_link_transport(&link);
  mpi_share_cores(&transport);
  int code = transport.rank == 0 ? lead(&transport, words) : work(&transport);
  mpi_link_close(&link);
  MPI_Finalize();
  return code;
}
