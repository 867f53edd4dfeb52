// Whether a run that the interpreter has brought into a loop can ever get out.
#ifndef UR_CHECK_ENDLESS_TRAP_H
#define UR_CHECK_ENDLESS_TRAP_H

#include "check/traced.h"

// `machine` stands at the start of a turn of `loop`. Sets *out only on a proof that no draws from
// there on leave the loop or stop the run.
ur_status ur_is_trapped(bool *out, const ur_checker *checker, const ur_machine *machine,
                        const ur_stmt *loop);

#endif
