#include "cluster/lead.h"

#include <stdlib.h>
#include <string.h>

#include "base/sha256.h"
#include "base/workers.h"
#include "cluster/mailroom.h"
#include "cluster/pace.h"

// In the mailroom between rank 0's two threads.
enum { LEAD_BOX, OWN_MEMBER_BOX, BOXES };

typedef struct {
  bool is_ready;
  ur_pace pace;
  ur_piece *held[UR_RANGES_HELD]; // Oldest first.
  unsigned held_count;
} hand;

typedef struct {
  ur_cluster *cluster;
  const ur_job *job;
  ur_diag *diag;
  ur_digest identity;
  ur_mailroom *room;
  ur_transport own; // To rank 0's own member.
  hand *hands;      // By rank.
  double rate, done;
  bool is_short; // Some member holds fewer ranges than it could.
  bool has_had_enough;
  // The search's own failure, which counts only if all before `verdict_at` is taken.
  ur_status verdict;
  ur_u128 verdict_at;
  ur_diag verdict_diag;
  ur_status status;
} lead;

static ur_status deliver(const lead *l, unsigned rank, ur_buf *message) {
  return rank ? ur_message_send(message, &l->cluster->transport, rank)
              : ur_message_send(message, &l->own, OWN_MEMBER_BOX);
}

static ur_status tell(const lead *l, unsigned rank, ur_buf *message) {
  ur_status status = deliver(l, rank, message);
  if (status == UR_ERR_SYSTEM)
    return UR_FAIL(l->diag, status, UR_NOWHERE, "cannot send to rank %u", rank);
  return status == UR_OK ? UR_OK : ur_fail_memory(l->diag);
}

static ur_status refuse_message(const lead *l, unsigned rank) {
  ur_diag_set(l->diag, UR_NOWHERE, "rank %u sent a message that is damaged or untrue", rank);
  ur_diag_hint(l->diag, "check that host, or leave it out");
  return UR_ERR_SYSTEM;
}

static bool has_offer(const lead *l) {
  const ur_piece *offer = ur_backlog_offer(l->job->backlog);
  return offer && (l->verdict == UR_OK || offer->first < l->verdict_at);
}

static ur_status hand_out(lead *l, unsigned rank) {
  hand *h = &l->hands[rank];
  ur_backlog *backlog = l->job->backlog;
  ur_piece *piece =
      ur_backlog_claim(backlog, ur_pace_count(&h->pace, backlog->free_count / l->rate));
  if (!piece)
    return ur_fail_memory(l->diag);
  h->held[h->held_count++] = piece;
  ur_buf message = ur_message_start(UR_MESSAGE_RANGE, l->cluster->job);
  ur_put_wide(&message, piece->first);
  ur_put_number(&message, (uint64_t)(piece->last - piece->first) + 1);
  return tell(l, rank, &message);
}

static ur_status feed(lead *l, unsigned rank) {
  const hand *h = &l->hands[rank];
  while (h->is_ready && h->held_count < UR_RANGES_HELD && has_offer(l))
    UR_TRY(hand_out(l, rank));
  l->is_short |= h->is_ready && h->held_count < UR_RANGES_HELD;
  return UR_OK;
}

static ur_status feed_all(lead *l) {
  l->is_short = false;
  for (unsigned rank = 0; rank < l->cluster->transport.size; rank++)
    UR_TRY(feed(l, rank));
  return UR_OK;
}

static ur_status read_ready(lead *l, unsigned rank, ur_reader in) {
  hand *h = &l->hands[rank];
  const char *version = ur_get_text(&in), *identity = ur_get_text(&in);
  if (!in.is_bad && (strcmp(version, UR_VERSION) != 0 || strcmp(identity, l->identity.text) != 0))
    return UR_FAIL(l->diag, UR_ERR_INPUT, UR_NOWHERE,
                   "rank %u runs another version of unroll, or another search", rank);
  double rate = ur_get_real(&in);
  uint64_t grain = ur_get_number(&in);
  if (!ur_read_exactly(&in) || h->is_ready)
    return refuse_message(l, rank);
  *h = (hand){.is_ready = true, .pace = ur_pace_of_estimate(rate, grain)};
  l->rate += h->pace.rate;
  return feed(l, rank);
}

static void read_verdict(lead *l, ur_reader *in, ur_u128 at, uint64_t count) {
  uint64_t verdict = ur_get_number(in);
  in->is_bad |= verdict == UR_OK ? count == 0 : !ur_is_verdict(verdict);
  if (verdict == UR_OK)
    return;
  ur_diag why;
  ur_get_diag(&why, in);
  if (l->verdict == UR_OK || at < l->verdict_at) {
    l->verdict = (ur_status)verdict;
    l->verdict_at = at;
    l->verdict_diag = why;
  }
}

static ur_status record(lead *l, unsigned rank, ur_report report, double seconds) {
  ur_status status = l->job->record(l->job->context, report, l->diag);
  if (status != UR_OK)
    return status == UR_NO ? refuse_message(l, rank) : status;
  ur_pace *pace = &l->hands[rank].pace;
  uint64_t count = (uint64_t)(report.last - report.first) + 1;
  l->rate -= pace->rate;
  ur_pace_update(pace, count, seconds, l->job->take ? report.findings.left : 0);
  l->rate = (l->rate > 0 ? l->rate : 0) + pace->rate;
  l->done += (double)count;
  return UR_OK;
}

static ur_status read_report(lead *l, unsigned rank, ur_reader in) {
  hand *h = &l->hands[rank];
  if (h->held_count == 0)
    return refuse_message(l, rank);
  ur_piece *piece = h->held[0];
  memmove(h->held, h->held + 1, --h->held_count * sizeof *h->held);
  in.is_bad |= ur_get_wide(&in) != piece->first;
  uint64_t count = ur_get_up_to(&in, (uint64_t)(piece->last - piece->first) + 1);
  double seconds = ur_get_real(&in);
  read_verdict(l, &in, piece->first + count, count);
  ur_report report = {piece->first, piece->first + (count - 1), {0}};
  report.findings.at = ur_get_bytes(&report.findings.left, &in);
  if (!ur_read_exactly(&in))
    return refuse_message(l, rank);
  if (count)
    UR_TRY(record(l, rank, report, seconds));
  if (!l->job->take)
    report.findings.left = 0;
  if (!ur_backlog_finish(l->job->backlog, piece, count, report.findings))
    return ur_fail_memory(l->diag);
  return feed(l, rank);
}

static ur_diag with_rank(const ur_diag *sent, unsigned rank) {
  ur_diag named = *sent, text;
  ur_diag_set(&text, UR_NOWHERE, "rank %u: %s", rank, sent->message);
  memcpy(named.message, text.message, sizeof named.message);
  return named;
}

static ur_status read_warning(const lead *l, unsigned rank, ur_reader in) {
  ur_diag warning;
  ur_get_diag(&warning, &in);
  if (!ur_read_exactly(&in))
    return refuse_message(l, rank);
  const char *given = l->cluster->warnings.text;
  ur_diag named = with_rank(&warning, rank);
  if (!given || !strstr(given, warning.message))
    ur_host_warn(l->job->host, &named);
  return UR_OK;
}

// Whatever stopped a member, the question was sound, and nobody has cancelled it.
static ur_status read_failure(const lead *l, unsigned rank, ur_reader in) {
  uint64_t status = ur_get_number(&in);
  ur_diag why;
  ur_get_diag(&why, &in);
  if (!ur_read_exactly(&in))
    return refuse_message(l, rank);
  if (l->diag)
    *l->diag = with_rank(&why, rank);
  return status == UR_ERR_MEMORY || status == UR_ERR_INPUT ? (ur_status)status : UR_ERR_SYSTEM;
}

static ur_status read_message(lead *l, unsigned rank, const ur_message *message) {
  ur_reader in = {message->bytes, message->length, rank >= l->cluster->transport.size};
  uint64_t kind = ur_get_number(&in), job = ur_get_up_to(&in, l->cluster->job);
  if (in.is_bad)
    return refuse_message(l, rank);
  if (job < l->cluster->job)
    return UR_OK;
  switch (kind) {
  case UR_MESSAGE_READY: return read_ready(l, rank, in);
  case UR_MESSAGE_REPORT: return read_report(l, rank, in);
  case UR_MESSAGE_WARNING: return read_warning(l, rank, in);
  case UR_MESSAGE_FAILURE: return read_failure(l, rank, in);
  default: return refuse_message(l, rank);
  }
}

// Reads one message, if one has come.
static ur_status listen_to(bool *was_busy, lead *l, const ur_transport *transport) {
  ur_message message;
  ur_status status = transport->receive(transport->context, &message);
  if (status == UR_NO)
    return UR_OK;
  if (status != UR_OK)
    return UR_FAIL(l->diag, UR_ERR_SYSTEM, UR_NOWHERE, "cannot receive from the other ranks");
  *was_busy = true;
  return read_message(l, transport == &l->own ? 0 : message.from, &message);
}

// One piece at a time, so that a backlog does not keep the members waiting.
static ur_status take_oldest(bool *was_busy, lead *l) {
  const ur_piece *piece = l->job->backlog->oldest;
  if (l->verdict != UR_OK && piece->first >= l->verdict_at) {
    if (l->diag)
      *l->diag = l->verdict_diag;
    return l->verdict;
  }
  if (piece->state != UR_PIECE_DONE)
    return UR_OK;
  *was_busy = true;
  ur_report report = {piece->first, piece->last, {piece->findings, piece->length, false}};
  ur_status status = l->job->take ? l->job->take(l->job->context, report, l->diag) : UR_OK;
  ur_backlog_drop_oldest(l->job->backlog);
  l->has_had_enough = status == UR_NO;
  return l->has_had_enough ? UR_OK : status;
}

static ur_status gather(lead *l) {
  for (unsigned naps = 0; l->job->backlog->oldest && !l->has_had_enough;) {
    bool was_busy = false;
    UR_TRY(l->job->poll(l->job->context, l->done, l->rate, l->diag));
    UR_TRY(listen_to(&was_busy, l, &l->cluster->transport));
    UR_TRY(listen_to(&was_busy, l, &l->own));
    UR_TRY(take_oldest(&was_busy, l));
    if (l->is_short && has_offer(l))
      UR_TRY(feed_all(l));
    if (was_busy)
      naps = 0;
    else
      ur_nap(&naps);
  }
  return UR_OK;
}

static ur_status announce(const lead *l) {
  const ur_buf *question = &l->cluster->question;
  for (unsigned rank = 0; rank < l->cluster->transport.size; rank++) {
    ur_buf message = ur_message_start(UR_MESSAGE_JOB, l->cluster->job);
    ur_put_text(&message, UR_VERSION);
    ur_put_text(&message, l->identity.text);
    ur_buf_add(&message, question->text ? question->text : "", question->length);
    message.failed |= question->failed;
    UR_TRY(tell(l, rank, &message));
  }
  return UR_OK;
}

// Nobody is waited for, since a member that has died would keep the journal from being closed.
static void stop_all(const lead *l) {
  ur_mailroom_close(l->room);
  for (unsigned rank = 1; rank < l->cluster->transport.size; rank++) {
    ur_buf message = ur_message_start(UR_MESSAGE_STOP, l->cluster->job);
    deliver(l, rank, &message);
  }
}

static void lead_or_work(void *context, unsigned thread) {
  lead *l = context;
  if (thread) {
    ur_transport to_lead = ur_mailroom_transport(l->room, OWN_MEMBER_BOX, l->own.threads);
    ur_member_run(&to_lead, l->cluster->take_job);
    ur_mailroom_close(l->room); // If it ended by itself, the lead must not wait for it.
    return;
  }
  l->status = announce(l);
  if (l->status == UR_OK)
    l->status = gather(l);
  stop_all(l);
}

ur_status ur_lead(ur_cluster *cluster, const ur_job *job, ur_diag *diag) {
  if (!job->backlog->oldest)
    return UR_OK;
  cluster->job++;
  lead l = {cluster,
            job,
            diag,
            ur_sha256(job->identity, strlen(job->identity)),
            ur_mailroom_new(BOXES),
            .hands = calloc(cluster->transport.size, sizeof(hand))};
  if (l.room && l.hands) {
    l.own = ur_mailroom_transport(l.room, LEAD_BOX, cluster->transport.threads);
    ur_workers_run(BOXES, lead_or_work, &l);
  } else {
    l.status = ur_fail_memory(diag);
  }
  free(l.hands);
  ur_mailroom_free(l.room);
  return l.status;
}
