#include "cluster/wire.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { NUMBER_BYTES = 8, FIRST_NAP_NANOSECONDS = 125000, MOST_DOUBLINGS = 6 };

ur_buf ur_message_start(ur_message_kind kind, uint64_t job) {
  ur_buf message = {0};
  ur_put_number(&message, kind);
  ur_put_number(&message, job);
  return message;
}

ur_status ur_message_send(ur_buf *message, const ur_transport *transport, unsigned to) {
  ur_status status = message->failed ? UR_ERR_MEMORY : UR_OK;
  if (status == UR_OK && !transport->send(transport->context, to, message->text, message->length))
    status = UR_ERR_SYSTEM;
  ur_buf_free(message);
  return status;
}

void ur_put_number(ur_buf *out, uint64_t number) {
  uint8_t bytes[NUMBER_BYTES];
  for (unsigned i = 0; i < NUMBER_BYTES; i++)
    bytes[i] = (uint8_t)(number >> 8 * i);
  ur_buf_add(out, bytes, sizeof bytes);
}

void ur_put_wide(ur_buf *out, ur_u128 number) {
  ur_put_number(out, (uint64_t)number);
  ur_put_number(out, (uint64_t)(number >> 64));
}

void ur_put_real(ur_buf *out, double real) {
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  ur_put_number(out, bits);
}

void ur_put_bytes(ur_buf *out, const void *bytes, size_t length) {
  ur_put_number(out, length);
  ur_buf_add(out, length ? bytes : "", length);
  ur_buf_add(out, "", 1);
}

void ur_put_text(ur_buf *out, const char *text) { ur_put_bytes(out, text, strlen(text)); }

void ur_put_diag(ur_buf *out, const ur_diag *diag) {
  ur_put_text(out, diag->message);
  ur_put_text(out, diag->hint);
  ur_put_text(out, diag->file);
  ur_put_text(out, diag->excerpt);
  ur_put_number(out, diag->line);
  ur_put_number(out, diag->column);
  ur_put_number(out, diag->caret);
  ur_put_number(out, diag->width);
}

// NULL if there are fewer bytes.
static const char *take(ur_reader *in, size_t length) {
  in->is_bad |= length > in->left;
  if (in->is_bad)
    return NULL;
  in->at += length;
  in->left -= length;
  return in->at - length;
}

uint64_t ur_get_number(ur_reader *in) {
  const char *bytes = take(in, NUMBER_BYTES);
  uint64_t number = 0;
  for (unsigned i = 0; bytes && i < NUMBER_BYTES; i++)
    number |= (uint64_t)(uint8_t)bytes[i] << 8 * i;
  return number;
}

uint64_t ur_get_up_to(ur_reader *in, uint64_t most) {
  uint64_t number = ur_get_number(in);
  in->is_bad |= number > most;
  return in->is_bad ? 0 : number;
}

ur_u128 ur_get_wide(ur_reader *in) {
  uint64_t low = ur_get_number(in);
  return (ur_u128)ur_get_number(in) << 64 | low;
}

double ur_get_real(ur_reader *in) {
  uint64_t bits = ur_get_number(in);
  double real;
  memcpy(&real, &bits, sizeof real);
  in->is_bad |= !isfinite(real) || real < 0;
  return in->is_bad ? 0 : real;
}

const char *ur_get_bytes(size_t *length, ur_reader *in) {
  *length = ur_get_up_to(in, in->left);
  const char *bytes = take(in, *length + 1);
  if (bytes && !bytes[*length])
    return bytes;
  in->is_bad = true;
  *length = 0;
  return "";
}

const char *ur_get_text(ur_reader *in) {
  size_t length;
  return ur_get_bytes(&length, in);
}

void ur_get_diag(ur_diag *out, ur_reader *in) {
  snprintf(out->message, sizeof out->message, "%s", ur_get_text(in));
  snprintf(out->hint, sizeof out->hint, "%s", ur_get_text(in));
  snprintf(out->file, sizeof out->file, "%s", ur_get_text(in));
  snprintf(out->excerpt, sizeof out->excerpt, "%s", ur_get_text(in));
  out->line = ur_get_up_to(in, UINT32_MAX);
  out->column = ur_get_up_to(in, UINT32_MAX);
  out->caret = ur_get_up_to(in, sizeof out->excerpt);
  out->width = ur_get_up_to(in, sizeof out->excerpt);
}

void ur_nap(unsigned *naps) {
  nanosleep(&(struct timespec){.tv_nsec = (long)FIRST_NAP_NANOSECONDS << *naps}, NULL);
  *naps += *naps < MOST_DOUBLINGS;
}
