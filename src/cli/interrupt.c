// Ctrl-C asks the work to stop. A wait without an answer ends the process.
#include <signal.h>
#include <unistd.h>

#include "cli.h"

enum { GRACE_SECONDS = 2 };

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
  if (number == SIGALRM)
    _exit(CLI_EXIT_INTERRUPTED);
  if (interrupted) // `timeout` and its like send the signal twice.
    return;
  interrupted = 1;
  signal(SIGALRM, on_signal);
  alarm(GRACE_SECONDS);
}

void cli_catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
}

bool cli_interrupted(void) { return interrupted; }

static void on_live_signal(int number) {
  (void)number;
  interrupted = 1;
}

void cli_survive_interrupts(void) {
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_live_signal}, NULL);
}

void cli_forget_interrupt(void) { interrupted = 0; }
