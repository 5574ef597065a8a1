// Every conversion of `printf`, with the flags that C defines for it.
#include "support.h"
#include <stddef.h>
#include <wchar.h>

static char pattern[64], text[6000];
static int stars[2], star_count, way;
static size_t room;

static int through_list(const char *format, ...) {
    va_list list;
    va_start(list, format);
    int result = way == 4 ? vsnprintf(text, room, format, list) : way == 5 ? vsprintf(text, format, list)
               : way == 6 ? vprintf(format, list) : vfprintf(stdout, format, list);
    va_end(list);
    return result;
}

#define CALL(...) \
    (way == 0 ? snprintf(text, room, pattern, __VA_ARGS__) : way == 1 ? sprintf(text, pattern, __VA_ARGS__) \
     : way == 2 ? printf(pattern, __VA_ARGS__) : way == 3 ? fprintf(stdout, pattern, __VA_ARGS__) \
     : through_list(pattern, __VA_ARGS__))
// The last argument shows that the one before it had its size.
#define PRINT(value) ({ __auto_type value_ = value; \
    star_count == 0 ? CALL(value_, 77) : star_count == 1 ? CALL(stars[0], value_, 77) : CALL(stars[0], stars[1], value_, 77); })

static void add_count(int least, int most) {
    int count = least + below(most - least);
    if (one_in(4)) strcat(pattern, "*"), stars[star_count++] = one_in(4) ? -count : count;
    else sprintf(pattern + strlen(pattern), "%d", count);
}

static void start(const char *flags, int precision, const char *length, const char *letters) {
    strcpy(pattern, PICK("%", "%", "<%", "%%%")), star_count = 0;
    add_some(pattern, flags, 3);
    if (one_in(2)) add_count(1, 30);
    if (precision && one_in(2)) {
        strcat(pattern, ".");
        if (!one_in(8)) add_count(0, one_in(2) ? 5 : precision);
    }
    sprintf(pattern + strlen(pattern), "%s%c|%%d", length, letters[below(strlen(letters))]);
    show(pattern);
    for (int index = 0; index < star_count; index++) printf(" %d", stars[index]);
}

static int print_integer(void) {
    const char *lengths[] = {"", "hh", "h", "l", "ll", "j", "z", "t"};
    int size = below(8), is_marked = one_in(2);
    uint64_t value = one_in(8) ? 0 : integer();
    start(is_marked ? "-+ #0" : "-+ 0'", 30, lengths[size], is_marked ? "oxX" : "diu");
    printf(" %" PRIx64 " ", value);
    return size < 3 ? PRINT((int)value) : size == 3 ? PRINT((long)value) : size < 6 ? PRINT(value) : PRINT((size_t)value);
}

static int print_other(void) {
    static const wchar_t wide[][6] = {L"", L"wide", L"a\xe9z", L"\xdf80!"};
    char word[16] = "";
    add_some(word, "ab \xe9", 12);
    long long counter = -1;
    int result;
    switch (below(9)) {
    case 0: return start("-", 0, "", "c"), PRINT(' ' + below(400));
    case 1: return start("-", 0, "l", "c"), PRINT(PICK('a', '~', 0xe9, 0xdfe9));
    case 2: return start("-", 8, "l", "s"), PRINT(&wide[below(COUNT(wide))][0]);
    case 3: return start("-", 0, "", "p"), PRINT((void *)(uintptr_t)(one_in(4) ? 0 : (uint32_t)integer()));
    case 4:
        sprintf(pattern, "%s%%%sn|%%d", word, PICK("", "hh", "h", "l", "ll", "j", "z", "t")), star_count = 0;
        show(pattern), result = PRINT(&counter), printf(" %llx", counter);
        return result;
    case 5:
        strcpy(pattern, PICK("%3$s %2$g %1$d", "%2$*1$.*1$f %3$s %3$.1s", "%1$x %1$c %2$a%3$s"));
        return show(pattern), CALL(33 + below(20), 0.1, word);
    case 6: return strcpy(pattern, "%m|%.4m|%d"), errno = below(80), CALL(77);
    default: return start("-", 14, "", "s"), PRINT(one_in(20) ? 0 : &word[0]);
    }
}

static void one_case(void) {
    int result;
    way = below(8), room = one_in(2) ? below(12) : sizeof text;
    strcpy(text, "untouched....");
    switch (below(6)) {
    case 0: case 1: result = print_integer(); break;
    case 2: case 3: {
        double value = real();
        start("-+ #0", PICK(20, 400), PICK("", "", "l"), "fFeEgGaA"), show_double(value);
        result = PRINT(value);
        break;
    }
    case 4: {
        long double value = long_real();
        // wasi-libc does not round to 27 hexadecimal digits.
        int is_hex = one_in(4);
        start("-+ #0", is_hex ? 27 : 50, "L", is_hex ? "aA" : "fFeEgG"), show_long_double(value);
        result = PRINT(value);
        break;
    }
    default: result = print_other();
    }
    // What has been written before an error is left open.
    if (result < 0) printf("\rfailed %d", errno);
    else printf(" => %d", result), show(text);
}
