// Usage, under mpirun: bench_hand_out JOURNAL
// Runs a real search whose workers claim to be very slow, so that they get the least of ranges and
// ask again at once. Prints the CPU seconds that rank 0's leading thread spends on one hand-out,
// its waking and its journal included; then the seconds that a range usually lasts.
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "cluster/wire.h"
#include "mpi/link.h"
#include "unroll/unroll.h"

enum { WARM_UP = 1000, MEASURED = 20000 };
enum { SECONDS_AT = 40 }; // In a report: after its kind, job, first and count.

static const char MODEL[] = "state u64 s; u64 f() { return s * rotl(s, 23) + s; }";

static ur_transport plain;
static unsigned hand_outs;
static double started, ended;

static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool send_and_count(void *context, unsigned to, const void *bytes, size_t length) {
  if (*(const char *)bytes == UR_MESSAGE_RANGE) {
    if (++hand_outs == WARM_UP)
      started = thread_seconds();
    if (hand_outs == WARM_UP + MEASURED)
      ended = thread_seconds();
  }
  return plain.send(context, to, bytes, length);
}

static bool send_as_slow(void *context, unsigned to, const void *bytes, size_t length) {
  if (*(const char *)bytes != UR_MESSAGE_REPORT)
    return plain.send(context, to, bytes, length);
  ur_buf changed = {0};
  ur_buf_add(&changed, bytes, SECONDS_AT);
  ur_put_real(&changed, 1e9);
  ur_buf_add(&changed, (const char *)bytes + changed.length, length - changed.length);
  return ur_message_send(&changed, &plain, to) == UR_OK;
}

static bool proceed(void *context, const ur_progress *progress) {
  (void)context, (void)progress;
  return hand_outs < WARM_UP + MEASURED;
}

static bool lead(const ur_transport *transport, const char *journal) {
  ur_cluster *cluster = ur_cluster_new(transport);
  ur_query *query = ur_query_new();
  if (!cluster || !query)
    MPI_Abort(MPI_COMM_WORLD, 1);
  const char *options[][2] = {{"model", "wide.roll"}, {"cond", "f() == 0"}, {"seeds", "0..2^56"},
                              {"threads", "1"},       {"force", NULL},      {"journal", journal}};
  for (size_t i = 0; i < sizeof options / sizeof options[0]; i++)
    ur_query_set(query, options[i][0], options[i][1]);
  ur_query_add_file(query, "wide.roll", MODEL, strlen(MODEL));
  ur_query_set_cluster(query, cluster);
  ur_query_on_progress(query, proceed, NULL);
  bool is_measured = ur_query_ask(query, "find") == UR_ERR_CANCELLED;
  if (is_measured)
    printf("%.9f\n%g\n", (ended - started) / MEASURED, UR_RANGE_SECONDS);
  else if (ur_query_error(query))
    fprintf(stderr, "%s\n", ur_query_error(query)->message);
  ur_query_free(query);
  ur_cluster_free(cluster);
  return is_measured;
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  int threading = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
  mpi_link link = {0};
  plain = mpi_link_transport(&link);
  ur_transport transport = plain;
  transport.threads = 1;
  transport.all_threads = transport.size;
  transport.send = transport.rank ? send_as_slow : send_and_count;
  bool is_done = transport.rank ? ur_cluster_work(&transport) == UR_OK : lead(&transport, argv[1]);
  mpi_link_close(&link);
  MPI_Finalize();
  return !is_done;
}
