// Usage: bench_measure REPORT CPU_LIMIT COMMAND [ARG...]
//
// Runs COMMAND for at most CPU_LIMIT seconds and writes to REPORT
// "STATUS CPU_SECONDS ELAPSED_SECONDS PEAK_KIB".
// STATUS is the exit code, or minus the signal that ended it.
//
// Linux carries a process's peak memory across exec, so a direct child of the Python harness would
// never show less than Python uses. A child of this small program starts from about 1 MB.

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static int fail(const char *what) {
  perror(what);
  return 2;
}

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  rlim_t limit = argc < 4 ? 0 : strtoul(argv[2], NULL, 10);
  if (limit == 0) {
    fputs("usage: bench_measure REPORT CPU_LIMIT COMMAND [ARG...]\n", stderr);
    return 2;
  }
  // The soft limit sends SIGXCPU, which tells this end from any other.
  if (setrlimit(RLIMIT_CPU, &(struct rlimit){limit, limit + 1}) != 0 ||
      setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) != 0)
    return fail("setrlimit");

  double start = now();
  pid_t child = fork();
  if (child < 0)
    return fail("fork");
  if (child == 0) {
    execvp(argv[3], argv + 3);
    perror(argv[3]);
    _exit(127);
  }
  int status;
  struct rusage usage;
  if (wait4(child, &status, 0, &usage) < 0)
    return fail("wait4");
  double elapsed = now() - start;

  FILE *report = fopen(argv[1], "w");
  if (!report)
    return fail(argv[1]);
  fprintf(report, "%d %.6f %.6f %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          seconds(usage.ru_utime) + seconds(usage.ru_stime), elapsed, usage.ru_maxrss);
  return fclose(report) == 0 ? 0 : fail(argv[1]);
}
