// Waiting for another thread while keeping an eye on the host.
#ifndef UR_BASE_WAITING_H
#define UR_BASE_WAITING_H

#include <pthread.h>
#include <time.h>

// As pthread_cond_wait, for at most `nanoseconds`, however the system's clock is set meanwhile.
static inline void ur_wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock,
                                   long nanoseconds) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_nsec += nanoseconds;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}

#endif
