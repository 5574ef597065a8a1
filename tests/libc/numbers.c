// `strtol`, `strtod` and their families.
#include "support.h"
#include "numerals.h"

#define INTEGER(name) { printf(#name " %d", base), show(text); long long value = name(text, &end, base); printf(" => %lld", value); break; }
// C leaves it open whether a subnormal result is out of range.
#define REAL(name, shown) { \
    printf(#name), show(text); \
    __auto_type value = name(text, &end); \
    shown(value), errno = __builtin_issubnormal(value) ? 0 : errno; \
    break; \
}

static void one_case(void) {
    char text[300] = "", *end = text;
    int choice = below(14), base = PICK(0, 0, 10, 10, 16, 16, 8, 2, 36, 11);
    choice < 7 ? add_integer(text) : add_real(text);
    add_some(text, "xe.-p 1", 1);
    errno = 0;
    if (one_in(30)) base = PICK(1, 37, -1);
    switch (choice) {
    case 0: INTEGER(strtol)
    case 1: INTEGER(strtoul)
    case 2: INTEGER(strtoll)
    case 3: INTEGER(strtoull)
    case 4: INTEGER(strtoimax)
    case 5: INTEGER(strtoumax)
    // These are undefined for a number that does not fit.
    case 6: text[9] = 0, show(text), printf(" %d %ld %lld", atoi(text), atol(text), atoll(text)); break;
    case 7: show(text), show_double(atof(text)), errno = 0; break;
    case 8: case 9: REAL(strtof, show_float)
    case 10: REAL(strtold, show_long_double)
    default: REAL(strtod, show_double)
    }
    // wasi-libc overlooks some hexadecimal numbers that are out of range, for which C wants `ERANGE`.
    if (choice >= 7 && strpbrk(text, "xX") && errno == ERANGE) errno = 0;
    printf(" end %d errno %d", (int)(end - text), errno);
}
