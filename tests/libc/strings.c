// `<string.h>`, `<strings.h>` and `<ctype.h>`.
#include "support.h"
#include <ctype.h>
#include <strings.h>

#define NUMBER(call) printf(" %s %ld", #call, (long)call)
#define PLACE(call) ({ char *place_ = call; printf(" %s %d", #call, place_ ? (int)(place_ - a) : -1); })
#define CLASS(name) printf(" %d", (name)(code))

static void one_case(void) {
    char a[40] = "", b[40] = "", *rest, *copy;
    const char *alphabet = PICK("ab", "abAB ,", "a\xe9\x01Z[");
    add_some(a, alphabet, 14), add_some(b, alphabet, PICK(2, 14));
    if (one_in(4)) memcpy(b, a, below(14));
    int n = below(18), code = below(257) - 1, byte = one_in(5) ? 0 : alphabet[below(2)] + 256 * below(2);
    show(a), show(b), printf(" %d %d", n, byte);
    switch (below(18)) {
    case 0:
        NUMBER(strcmp(a, b)), NUMBER(strcoll(a, b)), NUMBER(strncmp(a, b, n)), NUMBER(memcmp(a, b, n)), NUMBER(!bcmp(a, b, n));
        NUMBER(strcasecmp(a, b)), NUMBER(strncasecmp(a, b, n));
        break;
    case 1: NUMBER(strlen(a)), NUMBER(strnlen(a, n)), NUMBER(strspn(a, b)), NUMBER(strcspn(a, b)); break;
    case 2: PLACE(memchr(a, byte, n)), PLACE(strchr(a, byte)), PLACE(strrchr(a, byte)), PLACE(strstr(a, b)), PLACE(strpbrk(a, b)); break;
    case 3: PLACE(memcpy(a + 1, b, n)); break;
    case 4: PLACE(memmove(a + below(4), a + 2, n)); break;
    case 5: PLACE(memset(a, byte, n)); break;
    case 6: bzero(a + 1, n); break;
    case 7: PLACE(strcpy(a, b)); break;
    case 8: PLACE(stpcpy(a, b)); break;
    case 9: PLACE(strncpy(a, b, n)); break;
    case 10: PLACE(strcat(a, b)); break;
    case 11: PLACE(strncat(a, b, n)); break;
    case 12: show(copy = one_in(2) ? strdup(a) : strndup(a, n)), free(copy); break;
    case 13: for (int turn = 0; turn < 5; turn++) PLACE(strtok(turn ? 0 : a, b + turn % 2)); break;
    case 14: for (int turn = 0; turn < 5; turn++) PLACE(strtok_r(turn ? 0 : a, b, &rest)); break;
    case 15: code = below(90) - 2, printf(" %d", code), show(strerror(code)); break;
    default:
        printf(" %d:", code);
        CLASS(isupper), CLASS(islower), CLASS(isalpha), CLASS(isdigit), CLASS(isxdigit), CLASS(isspace), CLASS(isprint), CLASS(isgraph);
        CLASS(isblank), CLASS(iscntrl), CLASS(ispunct), CLASS(isalnum), CLASS(tolower), CLASS(toupper), CLASS(isascii), CLASS(toascii);
    }
    show_bytes(a, 30);
}
