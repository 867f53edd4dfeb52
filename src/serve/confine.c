#include "confine.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common.h"

static volatile sig_atomic_t is_cancelled;

static void cancel(int number) {
  (void)number;
  if (!is_cancelled)
    alarm(1);
  is_cancelled = 1;
}

bool serve_job_is_cancelled(void) { return is_cancelled; }

static void follow_server(void) {
  (void)sigaction(SIGTERM, &(struct sigaction){.sa_handler = cancel, .sa_flags = SA_RESTART}, NULL);
  (void)signal(SIGPIPE, SIG_IGN); // Dying of it would leave a compiler running.
  (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
  struct pollfd reply = {.fd = STDOUT_FILENO};
  if (poll(&reply, 1, 0) > 0) // The server died before that took hold.
    cancel(SIGTERM);
}

// Half of the machine's. A sanitizer maps terabytes, and so can have no limit.
static void limit_memory(void) {
#ifndef UR_SANITIZED
  struct rlimit limit;
  rlim_t half = (rlim_t)sysconf(_SC_PHYS_PAGES) / 2 * (rlim_t)sysconf(_SC_PAGESIZE);
  if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > half) {
    limit.rlim_cur = half;
    (void)setrlimit(RLIMIT_DATA, &limit);
  }
#endif
}

// If memory runs out even so, the kernel should take a job, not the server or the browser.
static void volunteer_to_die(void) {
  int file = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (file < 0)
    return;
  (void)serve_write_all(file, "1000", 4);
  (void)close(file);
}

void serve_confine_job(void) {
  (void)prctl(PR_SET_NAME, "unroll-job");
  follow_server();
  limit_memory();
  volunteer_to_die();
  (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}
