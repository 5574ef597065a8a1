// What the programs of `cargo xtask test-libc` share. Each prints a line for every case, which has the inputs too.
#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(list) (sizeof(list) / sizeof *(list))
#define PICK(...) ({ __typeof__(((void)0, FIRST(__VA_ARGS__, 0))) list_[] = {__VA_ARGS__}; list_[below(COUNT(list_))]; })
#define FIRST(first, ...) first

static uint64_t state;

// SplitMix64.
static uint64_t next(void) {
    uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static int below(int bound) { return next() % bound; }
static int one_in(int odds) { return below(odds) == 0; }

// Of any length, and often beside a power of two.
static uint64_t integer(void) {
    uint64_t value = one_in(3) ? (1ull << PICK(0, 7, 8, 15, 16, 31, 32, 63)) + below(3) - 1 : next() >> below(64);
    return one_in(3) ? -value : value;
}

typedef union { float value; uint32_t bits; } Single;
typedef union { double value; uint64_t bits; } Double;
typedef union { long double value; uint64_t bits[2]; } Quad;

static double real(void) {
    double magnitude;
    switch (below(6)) {
    case 0: magnitude = PICK(0.0, 1.0, 0.5, 2.0, __builtin_inf(), __builtin_nan(""), 0x1p-1074, 0x1p-1022, 0x1p-149,
                             0x1.fffffffffffffp1023, 0x1.fffffep127, 9.5, 999999.5, 0.00009999995, 1e23); break;
    case 1: magnitude = (Double){.bits = next() % 0x7ff0000000000000}.value; break;
    case 2: magnitude = below(4000) / 16.0; break;
    case 3: magnitude = below(100000) / PICK(10.0, 1000.0, 1e5, 1e9); break;
    default: magnitude = (Double){.bits = (uint64_t)(1011 + below(24)) << 52 | next() >> 12}.value;
    }
    return one_in(3) ? -magnitude : magnitude;
}

static long double long_real(void) {
    Quad number = {real()};
    if (__builtin_isfinite(number.value) && number.value != 0 && one_in(2)) number.bits[0] = next() | 1ull << 63;
    return one_in(30) ? number.value * PICK(1e4000L, 1e-4000L, 1e-4935L) : number.value;
}

// Appends up to `most` characters of the alphabet.
static void add_some(char *text, const char *alphabet, int most) {
    text += strlen(text);
    for (int left = below(most + 1), len = strlen(alphabet); left > 0; left--) *text++ = alphabet[below(len)];
    *text = 0;
}

static void show_bytes(const void *bytes, size_t len) {
    char line[4 * len + 4], *end = line;
    *end++ = ' ', *end++ = '"';
    for (const unsigned char *byte = bytes; len--; byte++) {
        if (*byte >= ' ' && *byte <= '~') *end++ = *byte;
        else *end++ = '\\', *end++ = 'x', *end++ = "0123456789abcdef"[*byte >> 4], *end++ = "0123456789abcdef"[*byte & 15];
    }
    *end++ = '"';
    fwrite(line, 1, end - line, stdout);
}

static void show(const char *text) { show_bytes(text, strlen(text)); }

// WebAssembly leaves the bits of a NaN open.
static void show_float(float x) { x != x ? printf(" nan") : printf(" %08" PRIx32, (Single){x}.bits); }
static void show_double(double x) { x != x ? printf(" nan") : printf(" %016" PRIx64, (Double){x}.bits); }
static void show_long_double(long double x) {
    x != x ? printf(" nan") : printf(" %016" PRIx64 "%016" PRIx64, (Quad){x}.bits[1], (Quad){x}.bits[0]);
}

static void one_case(void);

// The arguments are the seed and the number of cases.
int main(int argc, char **argv) {
    state = strtoull(argv[1], 0, 10);
    for (int left = atoi(argv[2]); left > 0; left--) {
        errno = 0;
        one_case();
        putchar('\n');
    }
    return next() & 255;
}
