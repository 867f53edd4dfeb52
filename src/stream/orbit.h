// How many times an affine map must be applied to get from one residue to another.
#ifndef UR_STREAM_ORBIT_H
#define UR_STREAM_ORBIT_H

#include "base/host.h"
#include "base/modular.h"

typedef struct {
  ur_affine map;
  ur_u128 modulus;
  ur_u128 from, to; // `from` lies on a cycle of the map.
} ur_orbit;

// The fewest steps after which all the orbits have arrived at once; UR_NO, with no diagnostic, when
// they never do. It uses the orbits up.
ur_status ur_orbit_distance(ur_u128 *out, ur_orbit *orbits, size_t count, const ur_host *host,
                            ur_diag *diag);

#endif
