// Every conversion of `scanf`, from strings, files and standard input.
#include "support.h"
#include "numerals.h"

static char pattern[200], text[900];
static int way;
static FILE *file;

static int through_list(const char *format, ...) {
    va_list list;
    va_start(list, format);
    int result = way == 3 ? vsscanf(text, format, list) : way == 4 ? vfscanf(file, format, list) : vscanf(format, list);
    va_end(list);
    return result;
}

static void add_conversion(void) {
    strcat(pattern, one_in(8) ? "%*" : "%");
    int choice = below(10);
    if (choice < 9 && one_in(3)) sprintf(pattern + strlen(pattern), "%d", 1 + below(9));
    if (choice < 3) {
        strcat(pattern, PICK("", "", "hh", "h", "l", "ll", "j", "z", "t")), strcat(pattern, PICK("d", "i", "u", "o", "x", "X"));
        add_integer(text);
    } else if (choice < 6) {
        strcat(pattern, PICK("", "l", "L")), strcat(pattern, PICK("f", "e", "g", "a", "E", "G", "A", "F"));
        add_real(text);
    } else if (choice < 9) {
        strcat(pattern, PICK("s", "c", "ls", "lc", "[a-c]", "[^,]", "[]a]", "[^]-]", "[-b]", "l[ab]", "p"));
        add_some(text, "abc]- ,", 8);
    } else {
        strcat(pattern, "n");
    }
}

static void one_case(void) {
    _Alignas(16) static char places[3][1400];
    for (int index = 0; index < 3; index++) memset(places[index], '?', 32);
    *pattern = *text = 0;
    for (int left = 1 + below(3); left > 0; left--) {
        add_conversion();
        int separator = below(5);
        strcat(pattern, (const char *[]){"", " ", ",", " ,", "%%"}[separator]);
        strcat(text, one_in(10) ? "" : (const char *[]){" ", "\n", ",", " ,", " %"}[separator]);
    }
    if (one_in(10)) text[below(strlen(text) + 1)] = 0;
    if (one_in(30)) strcpy(pattern, "%2$d %1$3s"), strcpy(text, "12 word");
    way = below(6), file = 0;
    if (way % 3) {
        file = fopen("input", "w"), fputs(text, file), fclose(file);
        file = way % 3 == 1 ? fopen("input", "r") : freopen("input", "r", stdin);
        clearerr(file);
    }
    char *a = places[0], *b = places[1], *c = places[2];
    int result = way == 0 ? sscanf(text, pattern, a, b, c) : way == 1 ? fscanf(file, pattern, a, b, c)
               : way == 2 ? scanf(pattern, a, b, c) : through_list(pattern, a, b, c);
    show(pattern), show(text), printf(" => %d", result);
    for (int index = 0; index < 3; index++) show_bytes(places[index], 20);
    if (file) printf(" at %ld", ftell(file)), printf(" %d", file == stdin ? getchar() : getc(file));
    if (file && file != stdin) fclose(file);
}
