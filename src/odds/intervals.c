#include "odds/intervals.h"

#include <math.h>

static const double Z = 1.959963984540054; // The normal distribution's 97.5% point.

// E. B. Wilson, JASA 22 (1927), 209-212.
ur_confidence ur_confidence_of_share(double share, uint64_t samples) {
  double n = (double)samples, pull = Z * Z / n;
  double centre = (share + pull / 2) / (1 + pull);
  double reach = Z * sqrt((share * (1 - share) + pull / 4) / n) / (1 + pull);
  return (ur_confidence){share > 0 ? centre - reach : 0, share < 1 ? centre + reach : 1};
}

// The 97.5% point of Student's t. Past the table, Abramowitz and Stegun 26.7.5 is within 0.0001.
static double student_point(double freedom) {
  static const double table[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646};
  if ((size_t)freedom <= UR_COUNT_OF(table))
    return table[(size_t)freedom - 1];
  double zz = Z * Z;
  double g1 = (zz + 1) / 4;
  double g2 = ((5 * zz + 16) * zz + 3) / 96;
  double g3 = (((3 * zz + 19) * zz + 17) * zz - 15) / 384;
  double g4 = ((((79 * zz + 776) * zz + 1482) * zz - 1920) * zz - 945) / 92160;
  return Z * (1 + (g1 + (g2 + (g3 + g4 / freedom) / freedom) / freedom) / freedom);
}

static double magnitude(ur_scalar type, ur_value value) {
  if (type.kind == UR_FLOAT)
    return ur_as_double(type, value);
  return type.kind == UR_SIGNED ? (double)ur_as_integer(type, value) : (double)value;
}

bool ur_confidence_of_mean(ur_confidence *out, const ur_distribution *sampled) {
  double mass = 0, mean = 0, squares = 0;
  for (size_t i = 0; i < sampled->outcomes.count; i++) {
    double weight = mpq_get_d(sampled->outcomes.items[i].chance);
    double value = magnitude(sampled->type->scalar, sampled->outcomes.items[i].value);
    double offset = value - mean;
    mass += weight;
    mean += offset * (weight / mass);
    squares += weight * offset * (value - mean);
  }
  double runs = round(mass * (double)sampled->samples);
  if (runs < 2 || !isfinite(squares))
    return false;
  double reach = student_point(runs - 1) * sqrt(squares / mass / (runs - 1));
  *out = (ur_confidence){mean - reach, mean + reach};
  return true;
}
