// The allocator, sorting, random numbers, division, clocks, and the ways to end.
#include "support.h"
#include <assert.h>
#include <strings.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int compare(const void *a, const void *b) { return *(const unsigned char *)a - *(const unsigned char *)b; }
static void first_handler(void) { puts("first"); }
static void second_handler(void) { fputs("second\n", stdout); }

static void allocate(void) {
    size_t size = one_in(8) ? -(size_t)64 - below(9) : 1 + below(PICK(20, 70000)), align = PICK(4, 8, 16, 64, 4096);
    int choice = below(5), result = 0;
    char *block = 0, *old;
    if (choice == 0) block = malloc(size), align = 16;
    else if (choice == 1) block = calloc(size, 3), align = 16, result = block && block[size];
    else if (choice == 2) block = aligned_alloc(align, size & -align ?: align);
    else if (choice == 3) result = posix_memalign((void **)&block, one_in(5) ? PICK(0, 2, 24) : align, size), errno = 0;
    else block = realloc(old = strdup("kept"), size), align = 16, result = block ? *block : *old, free(block ? 0 : old);
    printf("allocate %d %zu => %d %d %d %d", choice, size, block != 0, (int)((uintptr_t)block % align), result, errno);
    free(block);
}

// The order of equal elements is left open, so these are equal in all their bytes.
static void sort(void) {
    unsigned char items[200], key = 'a' + below(20);
    int count = below(40), size = 1 + below(5);
    for (int index = 0; index < count; index++) memset(items + index * size, 'a' + below(20), size);
    qsort(items, count, size, compare), show_bytes(items, count * size);
    unsigned char *found = bsearch(&key, items, count, size, compare);
    printf(" %c at %d", key, found ? (int)(found - items) : -1);
}

static void divide(void) {
    long long a = integer(), b = integer();
    if ((int)b == 0 || (int)b == -1 || (int)a == INT_MIN || a == LLONG_MIN) return;
    div_t i = div(a, b);
    ldiv_t l = ldiv(a, b);
    lldiv_t q = lldiv(a, b);
    imaxdiv_t m = imaxdiv(a, b);
    printf("%lld %lld => %d %d %ld %ld %lld %lld %jd %jd", a, b, i.quot, i.rem, l.quot, l.rem, q.quot, q.rem, m.quot, m.rem);
    printf(" %d %ld %lld %jd %d %d %d", abs(a), labs(a), llabs(a), imaxabs(a), ffs(a), ffsl(a), ffsll(a));
    show_double(difftime(a / 4, b / 4));
}

// Only what holds at any speed.
static void tell_time(void) {
    struct timespec precise, before, after;
    struct timeval coarse;
    time_t stored, now = time(&stored);
    clock_t start = clock();
    printf("%d %d %d", gettimeofday(&coarse, 0), clock_gettime(CLOCK_REALTIME, &precise), clock_gettime(CLOCK_MONOTONIC, &before));
    clock_t inner = clock();
    inner = clock() - inner, clock_gettime(CLOCK_MONOTONIC, &after);
    long long between = (after.tv_sec - before.tv_sec) * 1000000000ll + after.tv_nsec - before.tv_nsec, outer = clock() - start;
    printf(" %d %d %d", now == stored, now <= coarse.tv_sec && coarse.tv_sec <= precise.tv_sec && precise.tv_sec < now + 600, coarse.tv_usec < 1000000);
    printf(" %d", inner * (1000000000 / CLOCKS_PER_SEC) <= between && between <= outer * (1000000000 / CLOCKS_PER_SEC));
}

static void one_case(void) {
    switch (below(8)) {
    case 0: case 1: return allocate();
    case 2: return sort();
    case 3: return divide();
    case 4: return tell_time();
    case 5: return one_in(4) ? srand(integer()) : (void)printf("rand %d", rand());
    case 6: return errno = below(77), perror(PICK("prefix", "", (char *)0));
    }
    assert(!getenv("HOME"));
    if (one_in(8)) printf("atexit %d", atexit(one_in(2) ? first_handler : second_handler));
    if (!one_in(200)) return;
    // Whether `_Exit` flushes the streams is left open.
    fflush(stdout);
    PICK(exit, exit, _exit, _Exit, exit)(below(256));
    abort();
}
