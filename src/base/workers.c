#include "base/workers.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// As deep as a main thread's usual stack, which the limits on nesting assume.
enum { STACK_BYTES = 8 << 20 };

unsigned ur_core_count(void) {
  long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    count = CPU_COUNT(&allowed);
#endif
  if (count < 1)
    return 1;
  return count > UR_MAX_WORKERS ? UR_MAX_WORKERS : (unsigned)count;
}

typedef struct {
  pthread_t thread;
  void (*work)(void *context, unsigned worker);
  void *context;
  unsigned number;
} worker;

static void *run_worker(void *argument) {
  const worker *self = argument;
  self->work(self->context, self->number);
  return NULL;
}

void ur_workers_run(unsigned count, void (*work)(void *context, unsigned worker), void *context) {
  worker *others = count > 1 ? calloc(count - 1, sizeof *others) : NULL;
  unsigned started = 0;
  pthread_attr_t attributes;
  if (others && pthread_attr_init(&attributes) == 0) {
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (; started < count - 1; started++) {
      others[started] = (worker){.work = work, .context = context, .number = started + 1};
      if (pthread_create(&others[started].thread, &attributes, run_worker, &others[started]) != 0)
        break;
    }
    pthread_attr_destroy(&attributes);
  }
  work(context, 0);
  for (unsigned i = 0; i < started; i++)
    pthread_join(others[i].thread, NULL);
  free(others);
}

double ur_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
