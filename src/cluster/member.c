#include "cluster/member.h"

#include <stdio.h>
#include <string.h>

#include "base/sha256.h"
#include "base/workers.h"

static const double POLL_SECONDS = 0.002;

typedef struct {
  ur_u128 first;
  uint64_t count;
} range;

struct ur_member {
  const ur_transport *transport;
  ur_status link; // Not UR_OK once the transport has failed.
  uint64_t job;
  ur_digest identity;
  bool is_found; // The search with that identity.
  bool is_stopped, is_confused;
  double next_poll;
  range held[UR_RANGES_HELD];
  unsigned held_count;
};

unsigned ur_member_threads(const ur_member *member) { return member->transport->threads; }

bool ur_member_is_asked(ur_member *member, const char *identity) {
  ur_digest own = ur_sha256(identity, strlen(identity));
  return member->is_found = strcmp(own.text, member->identity.text) == 0;
}

// A message that there was no memory to write leaves the link whole.
static ur_status tell(ur_member *m, ur_buf *message) {
  ur_status status = ur_message_send(message, m->transport, 0);
  if (status == UR_ERR_SYSTEM)
    m->link = status;
  return status;
}

static bool receive(ur_reader *out, ur_member *m) {
  ur_message message;
  ur_status status = m->transport->receive(m->transport->context, &message);
  if (status == UR_OK)
    *out = (ur_reader){message.bytes, message.length, .is_bad = message.from != 0};
  else if (status != UR_NO)
    m->link = status;
  return status == UR_OK;
}

static bool is_working(const ur_member *m) {
  return m->link == UR_OK && !m->is_stopped && !m->is_confused;
}

static void read_order(ur_member *m, ur_reader in) {
  uint64_t kind = ur_get_number(&in);
  in.is_bad |= ur_get_number(&in) != m->job;
  if (kind == UR_MESSAGE_STOP && ur_read_exactly(&in)) {
    m->is_stopped = true;
    return;
  }
  range given = {.first = ur_get_wide(&in)};
  given.count = ur_get_number(&in);
  m->is_confused = kind != UR_MESSAGE_RANGE || !ur_read_exactly(&in) || given.count == 0 ||
                   m->held_count == UR_RANGES_HELD;
  if (!m->is_confused)
    m->held[m->held_count++] = given;
}

// What follows the end of a job is left with the transport.
static bool read_orders(ur_member *m) {
  for (ur_reader in; is_working(m) && receive(&in, m);)
    read_order(m, in);
  m->next_poll = ur_seconds() + POLL_SECONDS;
  return is_working(m);
}

bool ur_member_poll(ur_member *member) {
  return ur_seconds() < member->next_poll ? is_working(member) : read_orders(member);
}

void ur_member_warn(ur_member *member, const ur_diag *warning) {
  if (!member->is_found)
    return;
  ur_buf message = ur_message_start(UR_MESSAGE_WARNING, member->job);
  ur_put_diag(&message, warning);
  tell(member, &message);
}

static ur_status report(ur_member *m, range done, double seconds, ur_status verdict,
                        const ur_buf *findings, ur_diag *diag) {
  ur_buf message = ur_message_start(UR_MESSAGE_REPORT, m->job);
  ur_put_wide(&message, done.first);
  ur_put_number(&message, done.count);
  ur_put_real(&message, seconds);
  ur_put_number(&message, verdict);
  if (verdict != UR_OK)
    ur_put_diag(&message, diag);
  ur_put_bytes(&message, findings->text, findings->length);
  message.failed |= findings->failed;
  return tell(m, &message) == UR_ERR_MEMORY ? ur_fail_memory(diag) : UR_OK;
}

static ur_status work_on_oldest(ur_member *m, const ur_service *service, ur_diag *diag) {
  range taken = m->held[0];
  memmove(m->held, m->held + 1, --m->held_count * sizeof *m->held);
  ur_buf findings = {0};
  double started = ur_seconds();
  ur_status status = service->work(service->context, taken.first, &taken.count, &findings, diag);
  if (status == UR_OK || ur_is_verdict(status))
    status = report(m, taken, ur_seconds() - started, status, &findings, diag);
  ur_buf_free(&findings);
  return status;
}

ur_status ur_member_serve(ur_member *member, const ur_service *service, ur_diag *diag) {
  ur_buf message = ur_message_start(UR_MESSAGE_READY, member->job);
  ur_put_text(&message, UR_VERSION);
  ur_put_text(&message, member->identity.text);
  ur_put_real(&message, service->pace);
  ur_put_number(&message, service->grain);
  if (tell(member, &message) == UR_ERR_MEMORY)
    return ur_fail_memory(diag);
  for (unsigned naps = 0; read_orders(member);) {
    if (member->held_count == 0) {
      ur_nap(&naps);
      continue;
    }
    naps = 0;
    UR_TRY(work_on_oldest(member, service, diag));
  }
  return UR_FAIL(diag, UR_ERR_CANCELLED, UR_NOWHERE, "interrupted");
}

static ur_status try_job(ur_member *m, ur_reader in, ur_take_job_fn *take_job, ur_diag *diag) {
  const char *version = ur_get_text(&in);
  if (!in.is_bad && strcmp(version, UR_VERSION) != 0)
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE, "it runs unroll %s, but rank 0 runs %.32s",
                   UR_VERSION, version);
  snprintf(m->identity.text, sizeof m->identity.text, "%s", ur_get_text(&in));
  m->is_confused = in.is_bad;
  ur_status status = m->is_confused ? UR_OK : take_job(m, in, diag);
  if (m->is_confused)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "it got a damaged message");
  if (status != UR_OK && status != UR_NO)
    return status;
  ur_diag_set(diag, UR_NOWHERE, "it reads the command as another search than rank 0 does");
  ur_diag_hint(diag, "every host needs the same build of unroll");
  return UR_ERR_INPUT;
}

static void do_job(ur_member *m, ur_reader in, ur_take_job_fn *take_job) {
  ur_diag diag = {0};
  ur_status status = try_job(m, in, take_job, &diag);
  if (m->is_stopped || m->link != UR_OK)
    return;
  ur_buf message = ur_message_start(UR_MESSAGE_FAILURE, m->job);
  ur_put_number(&message, status);
  ur_put_diag(&message, &diag);
  m->link = tell(m, &message);
}

// Between jobs, the orders for one that has failed may still come.
ur_status ur_member_run(const ur_transport *transport, ur_take_job_fn *take_job) {
  ur_member m = {.transport = transport};
  for (unsigned naps = 0; m.link == UR_OK;) {
    ur_reader in;
    if (!receive(&in, &m)) {
      ur_nap(&naps);
      continue;
    }
    naps = 0;
    uint64_t kind = ur_get_number(&in), job = ur_get_number(&in);
    if (in.is_bad)
      return UR_ERR_SYSTEM;
    m = (ur_member){transport, .job = job};
    if (kind == UR_MESSAGE_JOB)
      do_job(&m, in, take_job);
    if (kind == UR_MESSAGE_DISMISSAL) {
      ur_buf farewell = ur_message_start(UR_MESSAGE_FAREWELL, job);
      return tell(&m, &farewell);
    }
  }
  return m.link;
}
