// Evenly spaced stripes, as a peak in the spectrum of the marks.
#include <math.h>
#include <stdlib.h>

#include "map/marks.h"

// A row of thin lines has overtones as strong as itself. The longest wave with this share of the
// highest peak's power is the one that the eye sees.
#define OVERTONE_SHARE 0.4

typedef struct {
  float re, im;
} phasor;

// Frequency (u, v) is u / width cycles a square across and v / height down. The marks are real, so
// u up to width / 2 says everything.
typedef struct {
  const ur_marks *marks;
  int32_t width, height, columns;
  float *power; // At u * height + v. Random marks average 1.
  // By ring of like wavelength, the usual power, or 1 if that is less. Clumps raise a whole ring,
  // stripes only one direction.
  double usual[UR_PATTERN_SIDE];
} spectrum;

// Half as long again as the marks, so that little of a peak falls between two frequencies.
static int32_t padded(int32_t length) {
  return length == 1 ? 1 : 1 << ur_bit_length((ur_u128)(length + length / 2 - 1));
}

// turns[half + k] is the turn by k / (2 * half), for each power of two `half` below `length`.
static void fill_turns(phasor *turns, int32_t length) {
  for (int32_t half = 1; half < length; half *= 2)
    for (int32_t k = 0; k < half; k++)
      turns[half + k] = (phasor){(float)cos(M_PI * k / half), (float)-sin(M_PI * k / half)};
}

// The radix-2 fast Fourier transform, in place.
static void transform(phasor *line, int32_t length, const phasor *turns) {
  for (int32_t i = 1, reversed = 0; i < length; i++) {
    reversed ^= length - (length >> (__builtin_ctz((unsigned)i) + 1));
    if (i < reversed) {
      phasor kept = line[i];
      line[i] = line[reversed];
      line[reversed] = kept;
    }
  }
  for (int32_t half = 1; half < length; half *= 2)
    for (phasor *low = line; low < line + length; low += 2 * half)
      for (int32_t k = 0; k < half; k++) {
        phasor a = low[k], b = low[half + k], turn = turns[half + k];
        b = (phasor){b.re * turn.re - b.im * turn.im, b.re * turn.im + b.im * turn.re};
        low[k] = (phasor){a.re + b.re, a.im + b.im};
        low[half + k] = (phasor){a.re - b.re, a.im - b.im};
      }
}

static double total_variance(const ur_marks *marks) {
  return marks->count * (1 - ur_marks_density(marks));
}

static ur_status fill_power(spectrum *s, ur_diag *diag) {
  const ur_marks *marks = s->marks;
  int32_t longer = s->width > s->height ? s->width : s->height, cells = s->columns * s->height;
  phasor *sums = calloc((size_t)cells + 2 * (size_t)longer, sizeof *sums);
  if (!sums)
    return ur_fail_memory(diag);
  phasor *line = sums + cells, *turns = line + longer;
  fill_turns(turns, longer);
  float mean = (float)ur_marks_density(marks), scale = (float)(1 / total_variance(marks));
  for (int32_t y = 0; y < marks->height; y++) {
    for (int32_t x = 0; x < s->width; x++)
      line[x] = (phasor){x < marks->width ? marks->at[y * marks->width + x] - mean : 0, 0};
    transform(line, s->width, turns);
    for (int32_t u = 0; u < s->columns; u++)
      sums[u * s->height + y] = line[u];
  }
  for (int32_t u = 0; u < s->columns; u++)
    transform(sums + u * s->height, s->height, turns);
  for (int32_t i = 0; i < cells; i++)
    s->power[i] = (sums[i].re * sums[i].re + sums[i].im * sums[i].im) * scale;
  free(sums);
  return UR_OK;
}

static float power_at(const spectrum *s, int32_t u, int32_t v) {
  u &= s->width - 1;
  if (u >= s->columns)
    u = s->width - u, v = -v;
  return s->power[u * s->height + (v & (s->height - 1))];
}

static double cycles(const spectrum *s, int32_t u, int32_t v) {
  double across = (double)u / s->width, down = (double)v / s->height;
  return sqrt(across * across + down * down);
}

static int32_t ring_of(const spectrum *s, int32_t u, int32_t v) {
  int32_t side = s->marks->width < s->marks->height ? s->marks->width : s->marks->height;
  return (int32_t)(cycles(s, u, v) * side);
}

// From the mean amplitude, which a peak sways less than it does the mean power.
static void fill_usual(spectrum *s) {
  int32_t counts[UR_PATTERN_SIDE] = {0};
  for (int32_t u = 0; u < s->columns; u++)
    for (int32_t v = s->height / 2; v > s->height / 2 - s->height; v--) {
      int32_t ring = ring_of(s, u, v);
      s->usual[ring] += sqrtf(power_at(s, u, v));
      counts[ring]++;
    }
  for (int32_t ring = 0; ring < UR_PATTERN_SIDE && counts[ring]; ring++) {
    double amplitude = s->usual[ring] / counts[ring];
    s->usual[ring] = fmax(1, amplitude * amplitude * 4 / M_PI);
  }
}

// How far the doubled phases along a side agree, from 0 to 1.
static double phase_bias(int32_t frequency, int32_t padded_length, int32_t length) {
  double angle = 2 * M_PI * frequency / padded_length;
  return 2 * frequency % padded_length ? fabs(sin(length * angle) / (length * sin(angle))) : 1;
}

// Random marks pass a score of t with a chance of about exp(-t) at most. Where a wave's phases lie
// along one axis, as for a chequerboard, all the variance does too, and the tail is twice as long.
static double score_at(const spectrum *s, int32_t u, int32_t v) {
  double bias =
      phase_bias(u, s->width, s->marks->width) * phase_bias(v, s->height, s->marks->height);
  return power_at(s, u, v) / (1 + bias) / s->usual[ring_of(s, u, v)];
}

static double chance_of(const spectrum *s, double score) {
  return fmin(1, s->columns * s->height * exp(-score));
}

static bool is_peak(const spectrum *s, int32_t u, int32_t v) {
  float power = power_at(s, u, v);
  return power >= power_at(s, u - 1, v) && power >= power_at(s, u + 1, v) &&
         power >= power_at(s, u, v - 1) && power >= power_at(s, u, v + 1);
}

typedef struct {
  int32_t u, v;
  double score; // 0 for none.
} spectrum_peak;

typedef struct {
  double most_cycles;
  const ur_shift *along;
} wave_limits;

static bool is_within(const spectrum *s, wave_limits limits, int32_t u, int32_t v) {
  if ((u == 0 && v == 0) || cycles(s, u, v) > limits.most_cycles)
    return false;
  if (!limits.along)
    return true;
  double across = (double)limits.along->x / s->width, down = (double)limits.along->y / s->height;
  return fabs(u * across + v * down) <= (fabs(across) + fabs(down)) / 2;
}

static spectrum_peak highest_peak(const spectrum *s, wave_limits limits) {
  spectrum_peak best = {0};
  for (int32_t u = 0; u < s->columns; u++)
    for (int32_t v = s->height / 2; v > s->height / 2 - s->height; v--)
      if (power_at(s, u, v) > best.score && is_within(s, limits, u, v) && is_peak(s, u, v) &&
          score_at(s, u, v) > best.score)
        best = (spectrum_peak){u, v, score_at(s, u, v)};
  return best;
}

static spectrum_peak fundamental_of(const spectrum *s, wave_limits limits, spectrum_peak peak) {
  double least_power = OVERTONE_SHARE * power_at(s, peak.u, peak.v);
  for (int32_t u = 0; u < s->columns; u++)
    for (int32_t v = s->height / 2; v > s->height / 2 - s->height; v--)
      if (power_at(s, u, v) >= least_power && cycles(s, u, v) < cycles(s, peak.u, peak.v) &&
          is_within(s, limits, u, v) && is_peak(s, u, v) &&
          chance_of(s, score_at(s, u, v)) < UR_SIGNIFICANT)
        peak.u = u, peak.v = v;
  return peak;
}

// Fits a parabola to three amplitudes. Gives its top's offset, and scales `amplitude` up to it.
static double refine(double *amplitude, double before, double middle, double after) {
  double bend = sqrt(before) + sqrt(after) - 2 * sqrt(middle), slope = sqrt(after) - sqrt(before);
  double offset = bend < 0 ? -slope / (2 * bend) : 0;
  *amplitude *= 1 + slope * offset / (4 * sqrt(middle));
  return offset;
}

static ur_stripes stripes_of(const spectrum *s, spectrum_peak peak) {
  int32_t u = peak.u, v = peak.v;
  double power = power_at(s, u, v), amplitude = sqrt(power * total_variance(s->marks));
  double across = u + refine(&amplitude, power_at(s, u - 1, v), power, power_at(s, u + 1, v));
  double down = v + refine(&amplitude, power_at(s, u, v - 1), power, power_at(s, u, v + 1));
  across /= s->width, down /= s->height;
  double of_solid_bands = s->marks->squares * sin(M_PI * ur_marks_density(s->marks)) / M_PI;
  return (ur_stripes){.known = true,
                      .degrees = fmod(atan2(across, down) * 180 / M_PI + 180, 180),
                      .period = 1 / hypot(across, down),
                      .strength = fmin(1, amplitude / of_solid_bands),
                      .chance = chance_of(s, peak.score)};
}

ur_status ur_wave_find(ur_stripes *out, const ur_marks *marks, double least_period,
                       const ur_shift *along, ur_diag *diag) {
  *out = (ur_stripes){.known = true, .chance = 1};
  spectrum s = {.marks = marks, .width = padded(marks->width), .height = padded(marks->height)};
  s.columns = s.width / 2 + 1;
  s.power = malloc((size_t)(s.columns * s.height) * sizeof *s.power);
  ur_status status = s.power ? fill_power(&s, diag) : ur_fail_memory(diag);
  if (status == UR_OK) {
    fill_usual(&s);
    wave_limits limits = {1 / least_period, along};
    spectrum_peak peak = highest_peak(&s, limits);
    if (peak.score > 0)
      *out = stripes_of(&s, fundamental_of(&s, limits, peak));
  }
  free(s.power);
  return status;
}
