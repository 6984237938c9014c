/* Where faults and watchdogs tend to land: in the C library. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oracle_program.h"

static char text[200], other[200];

FRAME static int compare(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

FRAME static void sort(void)
{
    const char *words[] = {"pear", "fig",   "apple", "quince", "lime",
                           "date", "mango", "kiwi",  "plum",   "apricot"};
    size_t count = sizeof words / sizeof *words;
    qsort(words, count, sizeof *words, compare);
    const char *key = "kiwi";
    KEEP(bsearch(&key, words, count, sizeof *words, compare));
}

FRAME static void format(void)
{
    printf("%d %5s %#x %c\n", OPAQUE(-42), OPAQUE(&"text"[0]), OPAQUE(255U), OPAQUE('z'));
    snprintf(text, sizeof text, "%-8lu|%.3f|%g", OPAQUE(123456UL), OPAQUE(3.14159), OPAQUE(2.5e-7));
    KEEP(strtol(OPAQUE(&"-1234"[0]), NULL, 0) + strtod(OPAQUE(&"6.25e2"[0]), NULL));
}

FRAME static void strings(void)
{
    for (size_t skew = 0; skew < 4; skew += 3) {
        size_t size = OPAQUE(150 - 45 * skew);
        memset(text + skew, 'a', size);
        text[size + skew] = 0;
        memcpy(other, text + skew, size + 1);
        memmove(other + 5, other + skew, size / 2);
        KEEP((memcmp(other, text + skew, size) != 0) + (strcmp(other, text + skew) != 0));
        KEEP(strlen(text + skew) + (size_t)strncmp(other, text, size));
        KEEP(memchr(other, 'b', size) || strchr(text + skew, 'b') || strrchr(other, 'b'));
        KEEP(strcpy(other + 1,
                    text + skew)); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy) */
        KEEP(strncpy(other, OPAQUE(&"needle in hay"[0]), size / 4));
        KEEP(strstr(other, OPAQUE(&"hay"[0])));
    }
}

FRAME static void mathematics(void)
{
    KEEP(sin(OPAQUE(2.5)) + tan(OPAQUE(1.25)) + asin(OPAQUE(0.7)) + sqrt(OPAQUE(2.0)));
    KEEP(hypot(OPAQUE(1.5), OPAQUE(2.5)) + atan2(OPAQUE(1.0), OPAQUE(-2.0)));
    KEEP(cos(OPAQUE(1.0F) / OPAQUE(3.0F)) + floor(OPAQUE(2.5)) + fmod(OPAQUE(7.5), OPAQUE(2.0)));
    KEEP(OPAQUE(0x7edcba9876543210LL) / OPAQUE(-1000003LL));
    KEEP(OPAQUE(0xfedcba9876543210ULL) % OPAQUE(0x1000000007ULL));
}

FRAME static void heap(void)
{
    void *block = OPAQUE(malloc(40));
    void *larger = OPAQUE(realloc(block, 400));
    free(larger);
}

FRAME int main(void)
{
    sort();
    format();
    strings();
    mathematics();
    heap();
    oracle_end();
}
