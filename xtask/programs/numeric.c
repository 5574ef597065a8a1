/* Kernels of the kinds that Numba's users write. KERNEL names the one that is run. */
#include "workload.h"
#include <math.h>

enum { SIDE = 96, N = SIDE * SIDE };
float x[N], y[N], z[N];
double u[N], v[N], w[N];
int32_t p[N], q[N], bins[256];
int16_t s[N], t[N];
uint8_t a[3 * N], b[N];

#define KERNEL_OF(name, ...) __attribute__((noinline)) double name(int n, __VA_ARGS__)
#define EACH(i, from, to) for (int i = from; i < to; i++)

KERNEL_OF(axpy, float k, const float *in, float *out) { EACH(i, 0, n) out[i] = k * in[i] + 0.5f * out[i]; return out[0]; }
KERNEL_OF(horner, const double *in, double *out) { EACH(i, 0, n) out[i] = ((in[i] * 0.3 + 1.5) * in[i] - 2) * in[i] + 7; return out[1]; }
KERNEL_OF(hypots, const float *re, const float *im, float *out) { EACH(i, 0, n) out[i] = sqrtf(re[i] * re[i] + im[i] * im[i]); return out[2]; }
KERNEL_OF(clip, const float *in, float *out) { EACH(i, 0, n) out[i] = in[i] < 0.25f ? 0.25f : in[i] > 0.75f ? 0.75f : in[i]; return out[3]; }

KERNEL_OF(average3, const double *in, double *out) { EACH(i, 1, n - 1) out[i] = (in[i - 1] + in[i] + in[i + 1]) * (1.0 / 3); return out[4]; }
KERNEL_OF(laplace, const float *in, float *out) {
  EACH(i, 1, n - 1) EACH(j, 1, n - 1)
    out[i * n + j] = in[(i - 1) * n + j] + in[(i + 1) * n + j] + in[i * n + j - 1] + in[i * n + j + 1] - 4 * in[i * n + j];
  return out[n + 1];
}
KERNEL_OF(convolve, const int16_t *in, const int16_t *taps, int32_t *out) {
  EACH(i, 0, n - 8) { int sum = 0; EACH(k, 0, 8) sum += in[i + k] * taps[k]; out[i] = sum; }
  return out[5];
}

KERNEL_OF(total, const int32_t *in) { int64_t sum = 0; EACH(i, 0, n) sum += in[i]; return sum; }
KERNEL_OF(dot, const int16_t *l, const int16_t *r) { int sum = 0; EACH(i, 0, n) sum += l[i] * r[i]; return sum; }
KERNEL_OF(spread, const int32_t *in) {
  int low = in[0], high = in[0];
  EACH(i, 0, n) { if (in[i] < low) low = in[i]; if (in[i] > high) high = in[i]; }
  return high - low;
}
KERNEL_OF(variance, const double *in) { double sum = 0; EACH(i, 0, n) sum += (in[i] - 0.5) * (in[i] - 0.5); return sum; }
KERNEL_OF(prefix, const int32_t *in, int32_t *out) { int sum = 0; EACH(i, 0, n) out[i] = sum += in[i]; return sum; }

KERNEL_OF(matmul, const double *l, const double *r, double *out) {
  EACH(i, 0, n) { EACH(j, 0, n) out[i * n + j] = 0; EACH(k, 0, n) EACH(j, 0, n) out[i * n + j] += l[i * n + k] * r[k * n + j]; }
  return out[6];
}
KERNEL_OF(matvec, const int32_t *m, int32_t *out) {
  EACH(i, 0, n) { int sum = 0; EACH(j, 0, n) sum += m[i * n + j] * m[j]; out[i] = sum; }
  return out[7];
}
KERNEL_OF(transpose, const float *in, float *out) { EACH(i, 0, n) EACH(j, 0, n) out[j * n + i] = in[i * n + j]; return out[8]; }

KERNEL_OF(histogram, const uint8_t *in, int32_t *counts) { EACH(i, 0, n) counts[in[i]]++; return counts[9]; }
KERNEL_OF(normalize, const uint8_t *in, float *out) { EACH(i, 0, n) out[i] = in[i] * (1.0f / 255); return out[10]; }
KERNEL_OF(grey, const uint8_t *rgb, uint8_t *out) { EACH(i, 0, n) out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8; return out[11]; }

KERNEL_OF(above, const float *in, float bound) { int count = 0; EACH(i, 0, n) if (in[i] > bound) count++; return count; }
KERNEL_OF(argmax, const double *in) { int best = 0; double most = in[0]; EACH(i, 1, n) if (in[i] > most) most = in[i], best = i; return best; }
KERNEL_OF(lowest, const float *in) { float least = in[0]; EACH(i, 1, n) least = in[i] < least ? in[i] : least; return least; }
KERNEL_OF(peak, const float *in) { float most = in[0]; EACH(i, 1, n) most = most > in[i] ? most : in[i]; return most; }
KERNEL_OF(argmin, const int32_t *in) { int best = 0, least = in[0]; EACH(i, 1, n) if (in[i] < least) least = in[i], best = i; return best; }

KERNEL_OF(mark, const float *in, float bound, int32_t *out) { EACH(i, 0, n) if (in[i] > bound) out[i] = i; return out[12]; }
KERNEL_OF(overlay, const uint8_t *in, uint8_t *out) { EACH(i, 0, n) if (in[i]) out[i] = in[i]; return out[13]; }
KERNEL_OF(deposit, const int32_t *keys, const float *in, float *out) { EACH(i, 0, n) if (keys[i] < 100) out[i] += in[i]; return out[14]; }
KERNEL_OF(find, int key) { EACH(i, 0, n) if (p[i] == key) return i; return -1; }

KERNEL_OF(brighten, const uint8_t *l, const uint8_t *r, uint8_t *out) { EACH(i, 0, n) out[i] = l[i] + r[i] > 255 ? 255 : l[i] + r[i]; return out[15]; }
KERNEL_OF(halfway, const uint8_t *l, const uint8_t *r, uint8_t *out) { EACH(i, 0, n) out[i] = (l[i] + r[i] + 1) >> 1; return out[16]; }
KERNEL_OF(fade, const uint8_t *l, const uint8_t *r, uint8_t k, uint8_t *out) { EACH(i, 0, n) out[i] = (l[i] * k + r[i] * (255 - k)) >> 8; return out[17]; }
KERNEL_OF(quantize, const int32_t *in, uint8_t *out) { EACH(i, 0, n) { int k = in[i] - 300; out[i] = k < 0 ? 0 : k > 255 ? 255 : k; } return out[18]; }
KERNEL_OF(distance, const uint8_t *l, const uint8_t *r) { int sum = 0; EACH(i, 0, n) sum += abs(l[i] - r[i]); return sum; }

KERNEL_OF(power, const float *in, float *out) { EACH(i, 0, n) out[i] = in[2 * i] * in[2 * i] + in[2 * i + 1] * in[2 * i + 1]; return out[19]; }
KERNEL_OF(stereo, const int16_t *l, const int16_t *r, int16_t *out) { EACH(i, 0, n) out[2 * i] = l[i], out[2 * i + 1] = r[i]; return out[20]; }
KERNEL_OF(alpha, const uint8_t *rgba, uint8_t *out) { EACH(i, 0, n) out[i] = rgba[4 * i + 3]; return out[21]; }

#define FOUR(term, i) term(i) + term(i + 1) + term(i + 2) + term(i + 3)
#define PRODUCT(i) l[i] * r[i]
__attribute__((noinline)) int dot16(const int16_t *l, const int16_t *r) { return FOUR(PRODUCT, 0) + FOUR(PRODUCT, 4) + FOUR(PRODUCT, 8) + FOUR(PRODUCT, 12); }
KERNEL_OF(blocks, const int16_t *l, const int16_t *r) { int all = 0; EACH(i, 0, n) all ^= dot16(l + 16 * i, r); return all; }

/* The arguments come through volatile variables, so that neither compiler knows the sizes or the arrays. */
#define ANY(value) ({ __typeof__((value) + 0) volatile hidden = (value); hidden; })
#define CALL(name, n, ...) if (!strcmp(KERNEL, #name)) result += name(ANY(n), __VA_ARGS__)

int main(void) {
  EACH(i, 0, N) {
    u[i] = x[i] = rng() % 1000 * 0.001f, v[i] = y[i] = rng() % 1000 * 0.001f;
    p[i] = rng() % 1000, s[i] = rng() % 200 - 100, t[i] = rng() % 200 - 100;
  }
  EACH(i, 0, 3 * N) a[i] = rng();
  double result = 0;
  EACH(round, 0, 40000) {
    CALL(axpy, N, ANY(2.0f), ANY(x), ANY(z));
    CALL(horner, N, ANY(u), ANY(w));
    CALL(hypots, N, ANY(x), ANY(y), ANY(z));
    CALL(clip, N, ANY(x), ANY(z));
    CALL(average3, N, ANY(u), ANY(w));
    CALL(laplace, SIDE, ANY(x), ANY(z));
    CALL(convolve, N / 4, ANY(s), ANY(t), ANY(q));
    CALL(total, N, ANY(p));
    CALL(dot, N, ANY(s), ANY(t));
    CALL(spread, N, ANY(p));
    CALL(variance, N, ANY(u));
    CALL(prefix, N, ANY(p), ANY(q));
    CALL(matmul, SIDE / 4, ANY(u), ANY(v), ANY(w));
    CALL(matvec, SIDE, ANY(p), ANY(q));
    CALL(transpose, SIDE, ANY(x), ANY(z));
    CALL(histogram, N, ANY(a), ANY(bins));
    CALL(normalize, N, ANY(a), ANY(z));
    CALL(grey, N, ANY(a), ANY(b));
    CALL(above, N, ANY(x), ANY(0.5f));
    CALL(argmax, N, ANY(u));
    CALL(lowest, N, ANY(x));
    CALL(peak, N, ANY(x));
    CALL(argmin, N, ANY(p));
    CALL(mark, N, ANY(x), ANY(0.5f), ANY(q));
    CALL(overlay, N, ANY(a), ANY(b));
    CALL(deposit, N, ANY(p), ANY(x), ANY(z));
    CALL(find, N, ANY(round % 2000));
    CALL(brighten, N, ANY(a), ANY(a + N), ANY(b));
    CALL(halfway, N, ANY(a), ANY(a + N), ANY(b));
    CALL(fade, N, ANY(a), ANY(a + N), ANY(round), ANY(b));
    CALL(quantize, N, ANY(p), ANY(b));
    CALL(distance, N, ANY(a), ANY(a + N));
    CALL(power, N / 2, ANY(x), ANY(z));
    CALL(stereo, N / 2, ANY(s), ANY(s + N / 2), ANY(t));
    CALL(alpha, N / 2, ANY(a), ANY(b));
    CALL(blocks, N / 16, ANY(s), ANY(t));
  }
  printf("%.17g %08x\n", result, checksum(z, sizeof z) ^ checksum(w, sizeof w) ^ checksum(q, sizeof q) ^ checksum(t, sizeof t) ^ checksum(b, sizeof b));
}
