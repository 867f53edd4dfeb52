// How a call into unroll ended.
#ifndef UNROLL_STATUS_H
#define UNROLL_STATUS_H

// Later releases may add values; treat an unknown one as a failure.
typedef enum ur_status {
  UR_OK = 0,
  UR_NO = 1,            // The answer is "no": nothing fits, or a replay differs.
  UR_ERR_INPUT = 2,     // A model, observation or option is wrong, or past a size limit.
  UR_ERR_MODEL = 3,     // The model stopped: division by zero, a bad index, a failed assert.
  UR_ERR_BUDGET = 4,    // The model used up its step budget.
  UR_ERR_LIMIT = 5,     // Gave up at a limit, or refused work that would take too long.
  UR_ERR_CANCELLED = 6, // The caller's callback asked to stop.
  UR_ERR_MEMORY = 7,
  UR_ERR_SYSTEM = 8, // A file, thread or library that the system would not give.
} ur_status;

#endif
