#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// How long a cancelled job has to stop its compiler and remove that one's files.
#define GRACE_SECONDS 0.5

// This and the next two give 0 or an errno value.
static int spawn_in_own_session(pid_t *out, const posix_spawn_file_actions_t *actions) {
  posix_spawnattr_t attributes;
  if (posix_spawnattr_init(&attributes) != 0)
    return ENOMEM;
  sigset_t none, all;
  (void)sigemptyset(&none);
  (void)sigfillset(&all);
  (void)posix_spawnattr_setsigmask(&attributes, &none);
  (void)posix_spawnattr_setsigdefault(&attributes, &all);
  (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK |
                                                  POSIX_SPAWN_SETSIGDEF);
  char *arguments[] = {"unroll", SERVE_JOB_ARGUMENT, NULL};
  // This path leads to the running program even after an upgrade has replaced its file.
  int error = posix_spawn(out, "/proc/self/exe", actions, &attributes, arguments, environ);
  (void)posix_spawnattr_destroy(&attributes);
  return error;
}

static int spawn(serve_process *process, int input, int output) {
  posix_spawn_file_actions_t actions;
  if (posix_spawn_file_actions_init(&actions) != 0)
    return ENOMEM;
  bool failed = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ||
                posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
                posix_spawn_file_actions_addchdir_np(&actions, process->folder.path);
  int error = failed ? ENOMEM : spawn_in_own_session(&process->pid, &actions);
  (void)posix_spawn_file_actions_destroy(&actions);
  return error;
}

// The request lies in a file in memory: writing it to a pipe could block.
static int spawn_with_request(serve_process *process, const serve_buffer *request) {
  int input = memfd_create("request", MFD_CLOEXEC);
  if (input < 0)
    return errno;
  int ends[2] = {-1, -1};
  bool is_ready = serve_write_all(input, request->bytes, request->length) &&
                  lseek(input, 0, SEEK_SET) == 0 && pipe2(ends, O_CLOEXEC) == 0;
  int error = is_ready ? spawn(process, input, ends[1]) : errno;
  process->output = ends[0];
  (void)close(input);
  if (is_ready)
    (void)close(ends[1]);
  if (is_ready && error)
    (void)close(ends[0]);
  return error;
}

bool serve_process_start(serve_process *out, const serve_folder *root, const serve_buffer *request,
                         serve_message *why) {
  if (!serve_folder_make_within(&out->folder, root, why))
    return false;
  int error = spawn_with_request(out, request);
  if (!error)
    return true;
  out->pid = 0;
  serve_folder_remove(&out->folder);
  return serve_fail(why, "cannot start a job: %s", strerror(error));
}

// The pipe ends when the process does. Reading it lets a job that is stuck in a write go on.
static void await_exit(const serve_process *process) {
  struct pollfd output = {.fd = process->output, .events = POLLIN};
  char unwanted[1 << 14];
  for (double end = serve_now() + GRACE_SECONDS; serve_now() < end;)
    if (poll(&output, 1, 10) > 0 && read(output.fd, unwanted, sizeof unwanted) <= 0)
      return;
}

// A compiler has a process group of its own, but stays in the job's session.
static void kill_session(pid_t session) {
  DIR *processes = opendir("/proc");
  if (!processes)
    return;
  for (const struct dirent *entry; (entry = readdir(processes));) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    pid_t group = pid > 0 && getsid(pid) == session ? getpgid(pid) : 0;
    if (group > 1)
      (void)kill(-group, SIGKILL);
  }
  (void)closedir(processes);
}

int serve_process_end(serve_process *process) {
  if (!process->pid)
    return 0;
  (void)kill(process->pid, SIGTERM);
  await_exit(process);
  (void)kill(process->pid, SIGKILL);
  // Until it is reaped, no other session can take its id.
  siginfo_t death = {0};
  if (waitid(P_PID, (id_t)process->pid, &death, WEXITED | WNOWAIT) == 0 &&
      (death.si_code != CLD_EXITED || death.si_status != 0))
    kill_session(process->pid);
  int status = 0;
  (void)waitpid(process->pid, &status, 0);
  (void)close(process->output);
  serve_folder_remove(&process->folder);
  process->pid = 0;
  return status;
}
