/* Runs the IA-64 library on the host, for tests/ia64/host.py. It reads commands, one a line, with
 * hexadecimal numbers. Any read of memory that was not mapped ends it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../arch/ia64/image.h"
#include "../../arch/ia64/registers.h"
#include "../../core/trace.h"
#include "../../core/walk.h"
#include "../../include/unspool_ia64.h"

enum {
    MAX_MAPPINGS = 16,
    MAX_FRAMES = 600
};

struct unspool_snapshot unspool_snapshot;

static struct {
    uint64_t address, size;
    uint8_t *bytes;
} mappings[MAX_MAPPINGS];
static size_t mapping_count, ram_count;

static uint8_t *bytes_at(uint64_t address, size_t size)
{
    for (size_t i = 0; i < mapping_count; i++) {
        uint64_t offset = address - mappings[i].address;
        if (offset < mappings[i].size && size <= mappings[i].size - offset)
            return mappings[i].bytes + offset;
    }
    fprintf(stderr, "the device would fault at %" PRIx64 "\n", address);
    abort();
}

const uint8_t *unspool_snapshot_bytes(uint64_t address, size_t size)
{
    return bytes_at(address, size);
}

static const char *word(void)
{
    const char *text = strtok(NULL, " \n");
    return text ? text : "";
}

static uint64_t number(void)
{
    return strtoull(word(), NULL, 16);
}

/* map ADDRESS SIZE */
static void map(void)
{
    mappings[mapping_count].address = number();
    mappings[mapping_count].size = number();
    mappings[mapping_count].bytes = calloc(mappings[mapping_count].size, 1);
    mapping_count++;
}

/* mem ADDRESS BYTES */
static void write_memory(void)
{
    uint64_t address = number();
    for (const char *text = word(); *text; text += 2) {
        const char pair[] = {text[0], text[1], 0};
        *bytes_at(address++, 1) = (uint8_t)strtoul(pair, NULL, 16);
    }
}

/* ram START END */
static void state_ram(void)
{
    unspool_snapshot.ram[ram_count].start = number();
    unspool_snapshot.ram[ram_count++].end = number();
}

/* anchor ADDRESS */
static void set_anchor(void)
{
    unspool_snapshot.special[0] = number();
}

/* CONTEXT BSPSTORE RNAT */
static struct unspool_frame interrupted_frame(void)
{
    struct unspool_frame frame = {0};
    unspool_frame_at_exception(&frame);
    unspool_ia64_enter_context(&frame, number());
    frame.reg[UNSPOOL_IA64_STORES + UNSPOOL_IA64_TOP] = number();
    frame.reg[UNSPOOL_IA64_STORES + UNSPOOL_IA64_TOP_RNAT] = number();
    return frame;
}

static void print_gr(const struct unspool_frame *frame, unsigned number)
{
    struct unspool_ia64_value value;
    if (unspool_ia64_read_gr(frame, number, &value) == UNSPOOL_OK)
        printf(" %" PRIx64 "%s", value.bits, value.nat ? "n" : "");
    else
        printf(" lost");
}

static bool print_frame(void *context, const struct unspool_frame *frame, bool readable)
{
    static const unsigned columns[] = {UNSPOOL_PC,       UNSPOOL_SP,        UNSPOOL_IA64_BSP,
                                       UNSPOOL_IA64_PR,  UNSPOOL_IA64_UNAT, UNSPOOL_IA64_LC,
                                       UNSPOOL_IA64_FPSR};
    unspool_word cfm = frame->reg[UNSPOOL_IA64_CFM] % UNSPOOL_BIT(38);
    (void)readable;
    printf("frame %" PRIx64, cfm);
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        /* p6-p15 do not survive a call. */
        unspool_word scratch = columns[i] == UNSPOOL_IA64_PR ? 0xffc0 : 0;
        printf(" %" PRIx64, frame->reg[columns[i]] & ~scratch);
    }
    for (unsigned i = 4; i <= 7; i++)
        print_gr(frame, i);
    for (unsigned i = 1; i <= 5; i++) {
        unspool_word value = UNSPOOL_POISON;
        unspool_ia64_read_br(frame, i, &value);
        printf(" %" PRIx64, value);
    }
    for (unsigned i = 2; i < 32; i += i == 5 ? 11 : 1) {
        unspool_word at;
        if (unspool_ia64_find_fr(frame, i, &at) == UNSPOOL_OK)
            printf(" %" PRIx64 "%016" PRIx64, unspool_load_word(at + 8), unspool_load_word(at));
        else
            printf(" lost");
    }
    for (unsigned i = 0; i < unspool_ia64_locals(cfm); i++)
        print_gr(frame, UNSPOOL_IA64_FIRST_STACKED + i);
    printf("\n");
    return --*(unsigned *)context > 0;
}

/* Prints every register of every frame, then the backtrace twice: the cache fills in between. */
static void walk(void)
{
    static uintptr_t pcs[MAX_FRAMES];
    const struct unspool_frame start = interrupted_frame();
    struct unspool_frame frame = start;
    unsigned room = MAX_FRAMES + 1;
    printf("stop %x\n", unspool_walk(&unspool_ia64_reader, &frame, print_frame, &room));

    for (int round = 0; round < 2; round++) {
        enum unspool_stop why;
        struct unspool_trace trace = {pcs, MAX_FRAMES, &why, start};
        size_t count = unspool_ia64_trace(&trace);
        frame = start;
        if (count == UNSPOOL_TRACE_AGAIN)
            count = unspool_trace_from(&unspool_ia64_reader, pcs, MAX_FRAMES, &why, &frame);
        printf("trace %x", why);
        for (size_t i = 0; i < count; i++)
            printf(" %" PRIxPTR, pcs[i]);
        printf("\n");
    }
}

/* forget */
static void empty_cache(void)
{
    memset(unspool_cache.entries, 0, unspool_cache.count * sizeof *unspool_cache.entries);
}

static void print_place(const char *name, unsigned index, unspool_place place)
{
    unsigned base = unspool_place_base(place);
    int offset = (int)unspool_place_offset(place);
    if (place == UNSPOOL_SAME)
        return;
    printf(index ? " %s%u" : " %s", name, index);
    if (place == UNSPOOL_UNDEFINED)
        printf("=r0");
    else if (place == UNSPOOL_ENTRY_PC)
        printf("=b0");
    else if (base >= UNSPOOL_IA64_FROM_GR)
        printf("=%c%d", "rfb"[base - UNSPOOL_IA64_FROM_GR], offset);
    else
        printf(place & UNSPOOL_PLACE_LOAD ? "=[%s%+d]" : "=%s%+d",
               base == UNSPOOL_FROM_CFA ? "psp" : "sp", offset);
}

/* rule PC PREDICATES */
static void print_rule(void)
{
    static const char *const names[] = {[UNSPOOL_PC] = "rp",
                                        [UNSPOOL_IA64_BSP] = "bsp",
                                        [UNSPOOL_IA64_CFM] = "pfs",
                                        [UNSPOOL_IA64_STORES] = "bspstore",
                                        [UNSPOOL_IA64_STORES + 1] = "rnat",
                                        [UNSPOOL_IA64_PR] = "pr",
                                        [UNSPOOL_IA64_UNAT] = "unat",
                                        [UNSPOOL_IA64_LC] = "lc",
                                        [UNSPOOL_IA64_FPSR] = "fpsr",
                                        [UNSPOOL_IA64_NAT] = "priunat"};
    UNSPOOL_RULE(rule, UNSPOOL_COLUMNS);
    unspool_word pc = number();
    struct unspool_ia64_procedure procedure;
    enum unspool_stop stop = unspool_ia64_find(pc, true, rule, number(), &procedure);
    if (stop != UNSPOOL_OK) {
        printf("stop=%d\n", stop);
        return;
    }
    print_place("psp", 0, rule->cfa);
    for (unsigned column = 0; column < UNSPOOL_IA64_R4; column++)
        print_place(names[column] ? names[column] : "?", 0, rule->place[column]);
    for (unsigned i = 0; i < 4; i++)
        print_place("r", 4 + i, rule->place[UNSPOOL_IA64_R4 + i]);
    for (unsigned i = 0; i < 5; i++)
        print_place("b", 1 + i, rule->place[UNSPOOL_IA64_B1 + i]);
    for (unsigned i = 0; i < UNSPOOL_IA64_PRESERVED_FLOATS; i++)
        print_place("f", i < 4 ? 2 + i : 12 + i, rule->place[UNSPOOL_IA64_F2 + i]);
    printf(rule->interrupts ? " interrupts=yes\n" : "\n");
}

/* function ENTRY: prints where the descriptor is, and its two words */
static void print_descriptor(void)
{
    const uint64_t *made = (const uint64_t *)(uintptr_t)unspool_ia64_function_at(number());
    printf("%" PRIxPTR " %" PRIx64 " %" PRIx64 "\n", (uintptr_t)made, made ? made[0] : 0,
           made ? made[1] : 0);
}

int main(void)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } commands[] = {{"mem", write_memory},   {"walk", walk},
                    {"rule", print_rule},    {"map", map},
                    {"ram", state_ram},      {"anchor", set_anchor},
                    {"forget", empty_cache}, {"function", print_descriptor}};
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        const char *name = strtok(line, " \n");
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
            if (strcmp(name, commands[i].name) == 0)
                commands[i].run();
        }
    }
    free(line);
    return 0;
}
