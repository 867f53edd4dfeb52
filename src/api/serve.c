// The library's share of `serve`: it checks the options, indexes any card data, and answers with
// the settings. Listening is the front end's work.
#include "api/card_data.h"
#include "api/options.h"

enum { DEFAULT_PORT = 7655, DEFAULT_SECONDS = 600 };

static ur_status remember_cards(ur_query *query) {
  ur_card_index *index;
  UR_TRY(ur_card_data_open(&index, query));
  ur_card_index_close(index);
  return UR_OK;
}

ur_status ur_answer_serve(ur_query *query) {
  uint64_t port = DEFAULT_PORT;
  double seconds = DEFAULT_SECONDS;
  UR_TRY(ur_option_count(&port, query, "port", 0, UINT16_MAX));
  UR_TRY(ur_option_seconds(&seconds, query, "timeout"));
  if (ur_has(query, "cards"))
    UR_TRY(remember_cards(query));
  ur_add_count(query->answer, "port", port);
  ur_add_bool(query->answer, "any_port", !ur_has(query, "port"));
  ur_add_measure(query->answer, "timeout", seconds);
  ur_add_bool(query->answer, "open", !ur_has(query, "no-open"));
  return UR_OK;
}
