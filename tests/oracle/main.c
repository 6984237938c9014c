/* oracle PLAN: prints a line of JSON for each trace that is not complete and right, then totals. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../core/trace.h"
#include "../../core/walk.h"
#include "../../tools/fail.h"
#include "../../tools/memory.h"
#include "oracle.h"

enum {
    MOST_FRAMES = 128,
    BELOW_SP = 256,         /* bytes that an interrupt is taken to overwrite */
    MAIN_STACK = 256 << 10, /* bytes at the end of RAM */
    OTHER_STACK = 1024      /* bytes that are read of any other */
};

extern const struct unspool_reader unspool_exidx_reader;
unspool_tracer unspool_exidx_trace;
UNSPOOL_CACHE(1024);

struct table {
    const char *name;
    const struct elf_file *elf;
    const struct unspool_reader *reader;
    unspool_tracer *tracer;
    struct unspool_snapshot snapshot;
};

struct trace {
    uintptr_t pcs[MOST_FRAMES];
    size_t count;
    enum unspool_stop why;
    struct unspool_frame caller; /* of a full walk: frame 1 */
};

/* A point, with its stacks. */
struct sample {
    const struct point *point;
    struct {
        unspool_word start, size;
        uint8_t *bytes;
    } stacks[2];
};

static GKeyFile *plan;
static unspool_word ram_start, ram_end;
static unspool_word preserved = UNSPOOL_BIT(UNSPOOL_SP); /* by the ABI, as columns */

uint64_t plan_number(const char *key)
{
    return g_ascii_strtoull(plan_list(key)[0], NULL, 0);
}

GStrv plan_list(const char *key)
{
    GStrv list = g_key_file_get_string_list(plan, "plan", key, NULL, NULL);
    if (!list)
        fail("the plan lacks %s", key);
    return list;
}

static void die_with_parent(gpointer unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GPid start_qemu(const char *const *arguments, int shared)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)plan_list("qemu"));
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    GError *error = NULL;
    GPid qemu;
    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, NULL,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                              G_SPAWN_STDOUT_TO_DEV_NULL,
                                          die_with_parent, NULL, -1, -1, -1, &shared, (int[]){3}, 1,
                                          &qemu, NULL, NULL, NULL, &error))
        fail("%s", error->message);
    close(shared);
    return qemu;
}

void stop_qemu(GPid qemu)
{
    kill(qemu, SIGKILL);
    waitpid(qemu, NULL, 0);
}

static void read_stack(struct sample *sample, unsigned which, unspool_word start, unspool_word size)
{
    uint8_t *bytes = g_malloc(BELOW_SP + size);
    memset(bytes, 0xa5, BELOW_SP);
    debugger_read(start, bytes + BELOW_SP, size);
    sample->stacks[which].start = start - BELOW_SP;
    sample->stacks[which].size = size + BELOW_SP;
    sample->stacks[which].bytes = bytes;
}

static void take_sample(struct sample *sample)
{
    const struct point *point = sample->point;
    if (point->in_delay_slot) {
        memcpy(sample->stacks, sample[-1].stacks, sizeof sample->stacks);
        return;
    }
    debugger_run_to(unspool_arch_code_address(point->at.column[UNSPOOL_PC]));
    unspool_word sp = point->at.column[UNSPOOL_SP];
    unspool_word lowest = ram_end - sp <= MAIN_STACK ? sp : ram_end;
    if (lowest != sp)
        read_stack(sample, 1, sp, OTHER_STACK);
    for (const struct caller *caller = point->callers; caller; caller = caller->next) {
        if (ram_end - caller->at.column[UNSPOOL_SP] <= MAIN_STACK)
            lowest = MIN(lowest, caller->at.column[UNSPOOL_SP]);
    }
    read_stack(sample, 0, lowest, ram_end - lowest);
}

static void load(const struct table *table, const struct sample *sample)
{
    memory_clear();
    for (unsigned i = 0; i < G_N_ELEMENTS(sample->stacks); i++)
        memory_map(sample->stacks[i].start, sample->stacks[i].bytes, sample->stacks[i].size);
    for (guint i = 0; i < table->elf->sections->len; i++) {
        const struct elf_section *section =
            &g_array_index(table->elf->sections, struct elf_section, i);
        if (section->bytes)
            memory_map(section->address, section->bytes, section->size);
    }
    unspool_snapshot = table->snapshot;
}

static struct unspool_frame frame_at(const struct point *point)
{
    struct unspool_frame frame;
    memcpy(frame.reg, point->at.column, sizeof frame.reg);
    unspool_frame_at_exception(&frame);
    if (point->in_delay_slot)
        frame.reg[UNSPOOL_PC] = point[-1].at.column[UNSPOOL_PC];
    return frame;
}

static bool collect(void *context, const struct unspool_frame *frame, bool readable)
{
    struct trace *trace = context;
    (void)readable;
    if (trace->count == 1)
        trace->caller = *frame;
    trace->pcs[trace->count++] = unspool_arch_code_address(frame->reg[UNSPOOL_PC]);
    return trace->count < MOST_FRAMES;
}

static void walk(const struct table *table, const struct point *point, struct trace *trace)
{
    struct unspool_frame frame = frame_at(point);
    trace->why = unspool_walk(table->reader, &frame, collect, trace);
}

static void trace_fast(const struct table *table, const struct point *point, struct trace *trace)
{
    struct unspool_trace request = {trace->pcs, MOST_FRAMES, &trace->why, frame_at(point)};
    trace->count = table->tracer(&request);
    if (trace->count == UNSPOOL_TRACE_AGAIN) {
        struct unspool_frame frame = frame_at(point);
        trace->count =
            unspool_trace_from(table->reader, trace->pcs, MOST_FRAMES, &trace->why, &frame);
    }
}

static bool has_wrong_register(const struct unspool_frame *frame, const struct caller *caller)
{
    for (unsigned column = UNSPOOL_SP; column < frame->columns; column++) {
        if ((frame->known & preserved) >> column & 1 &&
            frame->reg[column] != caller->at.column[column])
            return true;
    }
    return false;
}

/* NULL for a trace that is complete and right. */
static const char *judge(const struct trace *trace, const struct point *point)
{
    const struct caller *caller = point->callers;
    if (trace->count == 0)
        return "wrong";
    for (size_t i = 1; i < trace->count; i++, caller = caller->next) {
        while (caller && caller->is_local && caller->pc != trace->pcs[i])
            caller = caller->next;
        if (!caller || (caller->pc != trace->pcs[i] && caller->resumed != trace->pcs[i]))
            return "wrong";
        if (i == 1 && !caller->interrupted && !caller->is_local &&
            has_wrong_register(&trace->caller, caller))
            return "register";
    }
    while (caller && caller->is_local)
        caller = caller->next;
    if (trace->why != UNSPOOL_COMPLETE)
        return "stopped";
    return caller ? "wrong" : NULL;
}

static void print_registers(const char *key, const struct registers *registers)
{
    printf(", \"%s\": {", key);
    for (unsigned number = 0, printed = 0; number < 64; number++) {
        unsigned column = unspool_arch_column(number);
        if (column < UNSPOOL_COLUMNS)
            printf("%s\"%u\": %" G_GUINT64_FORMAT, printed++ ? ", " : "", number,
                   (uint64_t)registers->column[column]);
    }
    printf("}");
}

/* Enough to evaluate the compiler's CFI without the library. */
static void print_evidence(const struct sample *sample)
{
    const struct caller *caller = sample->point->callers;
    print_registers("registers", &sample->point->at);
    if (caller)
        print_registers("caller", &caller->at);
    unsigned which = sample->stacks[1].bytes != NULL;
    printf(", \"stack_start\": %" G_GUINT64_FORMAT ", \"stack\": \"",
           (uint64_t)sample->stacks[which].start);
    for (unspool_word i = 0; i < sample->stacks[which].size; i++)
        printf("%02x", sample->stacks[which].bytes[i]);
    printf("\"");
}

static void report(const struct table *table, const char *walker, const struct sample *sample,
                   const struct trace *trace)
{
    const char *verdict = judge(trace, sample->point);
    if (!verdict)
        return;
    printf("{\"table\": \"%s\", \"walker\": \"%s\", \"verdict\": \"%s\", \"why\": \"%s\", "
           "\"address\": %" G_GUINT64_FORMAT ", \"trace\": [",
           table->name, walker, verdict, unspool_stop_text(trace->why),
           (uint64_t)unspool_arch_code_address(sample->point->at.column[UNSPOOL_PC]));
    for (size_t i = 0; i < trace->count; i++)
        printf("%s%" G_GUINT64_FORMAT, i ? ", " : "", (uint64_t)trace->pcs[i]);
    printf("], \"callers\": [");
    for (const struct caller *caller = sample->point->callers; caller; caller = caller->next)
        printf("%" G_GUINT64_FORMAT "%s", (uint64_t)caller->pc, caller->next ? ", " : "");
    printf("]");
    if (strcmp(verdict, "stopped") != 0)
        print_evidence(sample);
    puts("}");
}

/* From "NAME FORMAT ELF". */
static struct table open_table(const char *description)
{
    GStrv words = g_strsplit(description, " ", 3);
    struct table table = {.name = words[0], .elf = elf_file_open(words[2])};
    bool is_packed = strcmp(words[1], "packed") == 0;
    table.reader = is_packed ? &unspool_packed_reader : &unspool_eh_frame_reader;
    table.tracer = is_packed ? unspool_packed_trace : unspool_eh_frame_trace;
#if UNSPOOL_ARM32
    if (strcmp(words[1], "exidx") == 0) {
        table.reader = &unspool_exidx_reader;
        table.tracer = unspool_exidx_trace;
    }
#endif
    memory_load_elf(table.elf);
    unspool_snapshot.ram[0].start = ram_start;
    unspool_snapshot.ram[0].end = ram_end;
    table.snapshot = unspool_snapshot;
    memset(unspool_cache_entries, 0, sizeof unspool_cache_entries);
    return table;
}

int main(int argc, char **argv)
{
    plan = g_key_file_new();
    if (argc != 2 || !g_key_file_load_from_file(plan, argv[1], G_KEY_FILE_NONE, NULL))
        fail_usage("name a plan");
    ram_start = (unspool_word)plan_number("ram_start");
    ram_end = (unspool_word)plan_number("ram_end");
    for (GStrv each = plan_list("preserved"); *each; each++)
        preserved |=
            UNSPOOL_BIT(unspool_arch_column((unspool_word)g_ascii_strtoull(*each, NULL, 0)));

    uint64_t instructions;
    GArray *points = record_points(&instructions);
    if (plan_number("stacks")) {
        print_stacks();
        return 0;
    }
    struct sample *samples = g_new0(struct sample, points->len);
    debugger_start();
    for (guint i = 0; i < points->len; i++) {
        samples[i].point = &g_array_index(points, struct point, i);
        take_sample(&samples[i]);
    }
    debugger_stop();

    for (GStrv each = plan_list("tables"); *each; each++) {
        struct table table = open_table(*each);
        for (guint i = 0; i < points->len; i++) {
            struct trace full = {0};
            struct trace fast = {0};
            load(&table, &samples[i]);
            walk(&table, samples[i].point, &full);
            report(&table, "full", &samples[i], &full);
            trace_fast(&table, samples[i].point, &fast);
            report(&table, "fast", &samples[i], &fast);
        }
    }
    printf("{\"instructions\": %" G_GUINT64_FORMAT ", \"points\": [", instructions);
    for (guint i = 0; i < points->len; i++)
        printf("%s%" G_GUINT64_FORMAT, i ? ", " : "",
               (uint64_t)unspool_arch_code_address(samples[i].point->at.column[UNSPOOL_PC]));
    puts("]}");
    return 0;
}
