#include "api/ranges.h"

#include "api/dates.h"
#include "observe/value_text.h"

typedef struct {
  ur_session *session;
  ur_span text;
  const ur_type *type;
  ur_integer low, high;
} integer_range;

static ur_number_text key_text(ur_scalar type, ur_u128 key) {
  return ur_number_format(type, ur_from_key(type, key), 10);
}

static ur_status fail_backwards(ur_span text, ur_diag *diag) {
  ur_span first, last;
  ur_range_split(&first, &last, text);
  ur_diag_set(diag, text, "the range %.*s is empty: it runs backwards", UR_QUOTED(text));
  ur_diag_hint(diag, "write %.*s..%.*s", UR_QUOTED(last), UR_QUOTED(first));
  return UR_ERR_INPUT;
}

static ur_status read_end(ur_integer *out, ur_span text, bool is_upper, ur_diag *diag) {
  if (!ur_is_date(text))
    return ur_integer_parse(out, text, diag);
  ur_period period;
  UR_TRY(ur_date_parse(&period, text, diag));
  *out = ur_integer_of(UR_INT_TYPE(64), (uint64_t)(is_upper ? period.last : period.first));
  return UR_OK;
}

static ur_status fail_outside(const integer_range *r) {
  ur_diag *diag = r->session->diag;
  ur_scalar type = r->type->scalar;
  ur_u128 mask = ur_mask(type.bits);
  ur_diag_set(diag, r->text, "%s..%s is not within %s..%s, the range of %s",
              ur_integer_format(r->low, 10).text, ur_integer_format(r->high, 10).text,
              key_text(type, 0).text, key_text(type, mask).text, r->type->name);
  if (type.kind == UR_UNSIGNED && r->low.negative && r->low.magnitude <= ur_sign_bit(type))
    ur_diag_hint(diag, "the type is unsigned: %s has the bits of %s",
                 ur_integer_format(r->low, 10).text, key_text(type, -r->low.magnitude & mask).text);
  else if (type.kind == UR_SIGNED && !r->low.negative && r->high.magnitude <= mask)
    ur_diag_hint(diag, "the type is signed: %s has the bits of %s",
                 ur_integer_format(r->high, 10).text,
                 ur_number_format(type, r->high.magnitude, 10).text);
  return UR_ERR_INPUT;
}

static ur_status settle(ur_range *out, const integer_range *r, ur_range keys, const char *reason) {
  ur_scalar type = r->type->scalar;
  ur_diag note;
  ur_diag_set(&note, UR_NOWHERE, "%.*s is taken as %s..%s, since %s %s", UR_QUOTED(r->text),
              key_text(type, keys.low).text, key_text(type, keys.high).text, r->type->name, reason);
  ur_host_warn(&r->session->query->host, &note);
  *out = keys;
  return UR_OK;
}

// Whether `number` is just above `most`.
static bool follows(ur_integer number, ur_u128 most) {
  return !number.negative && number.magnitude && number.magnitude - 1 == most;
}

static ur_status fit_integers(ur_range *out, const integer_range *r) {
  ur_scalar type = r->type->scalar;
  ur_u128 mask = ur_mask(type.bits);
  ur_value low = 0, high = 0;
  if (!ur_integer_fit(&low, r->low, type))
    return fail_outside(r);
  bool fits = ur_integer_fit(&high, r->high, type);
  *out = (ur_range){ur_key(type, low), ur_key(type, high)};
  // A pattern for a negative number must not turn the range inside out, or shorten it.
  bool high_wraps = type.kind == UR_SIGNED && !r->high.negative && (high & ur_sign_bit(type));
  bool low_wraps = type.kind == UR_SIGNED && !r->low.negative && (low & ur_sign_bit(type));
  if (fits && high_wraps == low_wraps)
    return UR_OK;
  if (!low_wraps && follows(r->high, ur_from_key(type, mask)))
    return settle(out, r, (ur_range){out->low, mask}, "ends there");
  bool ends_all_bits = r->high.magnitude == mask || follows(r->high, mask);
  if (type.kind != UR_SIGNED || !ends_all_bits || !(low_wraps || r->low.magnitude == 0))
    return fail_outside(r);
  ur_range negatives = {out->low, ur_key(type, mask)};
  return settle(out, r, low_wraps ? negatives : ur_full_range(type), "is signed");
}

static ur_status read_integers(ur_range *out, integer_range r, ur_span first, ur_span last) {
  ur_diag *diag = r.session->diag;
  UR_TRY(read_end(&r.low, first, false, diag));
  UR_TRY(read_end(&r.high, last, true, diag));
  if (ur_integer_compare(r.low, r.high) > 0)
    return fail_backwards(r.text, diag);
  return fit_integers(out, &r);
}

ur_status ur_range_read(ur_range *out, ur_session *session, ur_span text, const ur_type *type) {
  UR_TRY(ur_range_check_dots(text, session->diag));
  ur_span first, last;
  ur_range_split(&first, &last, text);
  ur_value low = 0, high = 0;
  bool is_integer = type->scalar.kind == UR_SIGNED || type->scalar.kind == UR_UNSIGNED;
  if (is_integer && !type->enumerators && !ur_value_named(&low, first, type) &&
      !ur_value_named(&high, last, type))
    return read_integers(out, (integer_range){.session = session, .text = text, .type = type},
                         first, last);
  UR_TRY(ur_value_parse(&low, first, type, session->diag));
  UR_TRY(ur_value_parse(&high, last, type, session->diag));
  *out = (ur_range){ur_key(type->scalar, low), ur_key(type->scalar, high)};
  return out->low <= out->high ? UR_OK : fail_backwards(text, session->diag);
}
