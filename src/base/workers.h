// Threads and clocks.
#ifndef UR_BASE_WORKERS_H
#define UR_BASE_WORKERS_H

enum { UR_MAX_WORKERS = 1024 };

// The cores that this process may use; at least 1.
unsigned ur_core_count(void);

// Runs `work` as workers 0 to count - 1 and waits for them all. Worker 0 is the calling thread.
// Workers that the system will not start are left out, so they must draw from a shared queue.
void ur_workers_run(unsigned count, void (*work)(void *context, unsigned worker), void *context);

// Seconds on a clock that never goes back.
double ur_seconds(void);

#endif
