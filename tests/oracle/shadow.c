/* The first run: from QEMU's log of registers to a shadow call stack. Which instructions are calls
 * comes from objdump, by way of the plan; nothing comes from the library or from unwind tables. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../../tools/fail.h"
#include "oracle.h"

enum {
    LONGEST_RECORD = 4096,
    LONGEST_INSTRUCTION = 15,
    READ_BYTES = 1 << 20
};

/* What the plan says about one address. */
struct site {
    unspool_word return_address, helper_start, helper_end;
    bool is_local, is_delay_slot, is_vector, is_unseen, is_last, visited;
};

/* Where the log has a register: after `label`, which is usually at `offset` in a record. */
struct field {
    const char *label;
    size_t length, offset;
};

static GHashTable *sites;
static struct field fields[UNSPOOL_COLUMNS];
static const char *mode_label;
static const struct caller *top;

static struct site *site_at(unspool_word address)
{
    struct site *site = g_hash_table_lookup(sites, GSIZE_TO_POINTER(address));
    if (!site) {
        site = g_new0(struct site, 1);
        g_hash_table_insert(sites, GSIZE_TO_POINTER(address), site);
    }
    return site;
}

static unspool_word next_number(char **text)
{
    return (unspool_word)g_ascii_strtoull(*text, text, 0);
}

static void read_plan(void)
{
    sites = g_hash_table_new(NULL, NULL);
    GStrv labels = plan_list("registers");
    for (unsigned number = 0; labels[number]; number++) {
        unsigned column = unspool_arch_column(number);
        if (column < UNSPOOL_COLUMNS)
            fields[column] = (struct field){labels[number], strlen(labels[number]), 0};
    }
    const char *pc = plan_list("pc")[0];
    fields[UNSPOOL_PC] = (struct field){pc, strlen(pc), 0};
    mode_label = plan_list("mode")[0];

    for (GStrv each = plan_list("calls"); *each; each++) {
        char *text = *each;
        struct site *site = site_at(next_number(&text));
        site->return_address = next_number(&text);
        site->is_local = next_number(&text);
        site->helper_start = next_number(&text);
        site->helper_end = next_number(&text);
    }
    for (GStrv each = plan_list("delay_slots"); *each; each++)
        site_at(next_number(each))->is_delay_slot = true;
    for (GStrv each = plan_list("vectors"); *each; each++)
        site_at(next_number(each))->is_vector = true;
    for (GStrv each = plan_list("unseen"); *each; each++)
        site_at(next_number(each))->is_unseen = true;
    for (GStrv each = plan_list("last"); *each; each++)
        site_at(next_number(each))->is_last = true;
}

static unspool_word read_field(struct field *field, const char *record, size_t size)
{
    if (!field->label)
        return 0;
    if (field->offset + field->length > size ||
        memcmp(record + field->offset, field->label, field->length) != 0) {
        const char *found = memmem(record, size, field->label, field->length);
        if (!found)
            fail("QEMU's log lacks '%s' in:\n%.*s", field->label, (int)size, record);
        field->offset = (size_t)(found - record);
    }
    uint64_t value = 0;
    for (const char *at = record + field->offset + field->length; g_ascii_isxdigit(*at); at++)
        value = value << 4 | (unsigned)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
    return (unspool_word)value;
}

static struct registers read_registers(const char *record, size_t size)
{
    struct registers registers;
    for (unsigned column = 0; column < UNSPOOL_COLUMNS; column++)
        registers.column[column] = read_field(&fields[column], record, size);
    if (mode_label && memmem(record, size, mode_label, strlen(mode_label)))
        registers.column[UNSPOOL_PC] |= 1;
    return registers;
}

static unspool_word address_of(const struct registers *registers)
{
    return unspool_arch_code_address(registers->column[UNSPOOL_PC]);
}

static void push(struct caller caller)
{
    caller.next = top;
    top = g_memdup2(&caller, sizeof caller);
}

static void pop_returns(const struct registers *now)
{
    unspool_word pc = address_of(now);
    if (top && top->helper_end && pc - top->helper_start >= top->helper_end - top->helper_start) {
        ((struct caller *)top)->resumed = pc;
        top = top->next;
    }
    /* Any depth, for longjmp and for local calls that never return. */
    for (const struct caller *caller = top; caller; caller = caller->next) {
        unspool_word slack = caller->interrupted ? LONGEST_INSTRUCTION : 0;
        if (pc - caller->pc <= slack && now->column[UNSPOOL_SP] == caller->at.column[UNSPOOL_SP]) {
            /* Where an interrupt struck shows only now. */
            ((struct caller *)caller)->pc = pc;
            top = caller->next;
            return;
        }
        if (caller->interrupted)
            return;
    }
}

/* `before` is the last instruction that was not in a delay slot. */
static void follow(const struct registers *before, const struct registers *now)
{
    const struct site *from = site_at(address_of(before));
    if (site_at(address_of(now))->is_vector && !from->is_vector) {
        push((struct caller){.pc = address_of(before), .at = *before, .interrupted = true});
    } else if (from->return_address && address_of(now) != from->return_address) {
        struct caller caller = {.pc = from->return_address,
                                .at = *before,
                                .is_local = from->is_local,
                                .helper_start = from->helper_start,
                                .helper_end = from->helper_end};
        if (!UNSPOOL_CALL_PUSHES)
            caller.at = *now; /* a delay slot may have changed them */
        push(caller);
    } else {
        pop_returns(now);
    }
}

static GHashTable *stacks; /* of struct stack */

struct stack {
    unspool_word pc;
    const struct caller *callers;
    guint hash;
};

static guint hash_stack(gconstpointer stack)
{
    return ((const struct stack *)stack)->hash;
}

static gboolean same_stack(gconstpointer left, gconstpointer right)
{
    const struct stack *one = left;
    const struct stack *other = right;
    const struct caller *a = one->callers;
    const struct caller *b = other->callers;
    for (; a && b && a != b && a->pc == b->pc; a = a->next)
        b = b->next;
    return one->pc == other->pc && a == b;
}

static void remember_stack(unspool_word pc)
{
    struct stack stack = {pc, top, (guint)pc};
    for (const struct caller *caller = top; caller; caller = caller->next)
        stack.hash = stack.hash * 31 + (guint)caller->pc;
    if (!g_hash_table_contains(stacks, &stack))
        g_hash_table_add(stacks, g_memdup2(&stack, sizeof stack));
}

void print_stacks(void)
{
    GHashTableIter each;
    gpointer key;
    for (g_hash_table_iter_init(&each, stacks); g_hash_table_iter_next(&each, &key, NULL);) {
        const struct stack *stack = key;
        printf("%" G_GINT64_MODIFIER "x", (uint64_t)stack->pc);
        for (const struct caller *caller = stack->callers; caller; caller = caller->next)
            printf(" %" G_GINT64_MODIFIER "x%s", (uint64_t)caller->pc, caller->is_local ? "?" : "");
        putchar('\n');
    }
}

struct recording {
    GArray *points;
    unspool_word first;
    uint64_t instructions, patience, last_news;
    struct registers before;
    bool started, before_was_new;
};

/* False at the end. */
static bool record(struct recording *run, const struct registers *now)
{
    unspool_word pc = address_of(now);
    struct site *site = site_at(pc);
    if (site->is_last || (run->started && ++run->instructions - run->last_news > run->patience))
        return false;
    /* QEMU logs an instruction again if it had to start it again. */
    if (pc == address_of(&run->before))
        return true;
    if (!site->is_delay_slot) {
        follow(&run->before, now);
        run->before = *now;
    }
    run->started |= pc == run->first;
    bool is_new = run->started && !site->visited && !site->is_unseen &&
                  (!site->is_delay_slot || run->before_was_new);
    if (is_new) {
        struct point point = {*now, top, site->is_delay_slot};
        g_array_append_val(run->points, point);
        site->visited = true;
        run->last_news = run->instructions;
    }
    if (stacks && run->started && !site->is_delay_slot)
        remember_stack(pc);
    run->before_was_new = is_new;
    return true;
}

GArray *record_points(uint64_t *instructions)
{
    read_plan();
    if (plan_number("stacks"))
        stacks = g_hash_table_new(hash_stack, same_stack);
    struct recording run = {.points = g_array_new(FALSE, FALSE, sizeof(struct point)),
                            .first = (unspool_word)plan_number("first"),
                            .patience = plan_number("patience")};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe");
    fcntl(ends[0], F_SETPIPE_SZ, READ_BYTES);
    const char *arguments[] = {"-singlestep", "-d",       "cpu,nochain",          "-D",
                               "/dev/fd/3",   "-dfilter", plan_list("logged")[0], NULL};
    GPid qemu = start_qemu(arguments, ends[1]);

    static char text[READ_BYTES + LONGEST_RECORD];
    const char *opening = plan_list("opening")[0];
    size_t length = strlen(opening);
    size_t held = 0;
    for (bool more = true; more;) {
        g_usleep(2000); /* reading each record as it comes would double the cost of the run */
        ssize_t count = read(ends[0], text + held, READ_BYTES);
        if (count <= 0)
            fail("QEMU ended before the firmware did");
        const char *end = text + held + count;
        const char *start = text;
        for (const char *next;
             more && (next = memmem(start + 1, (size_t)(end - start - 1), opening, length));
             start = next) {
            if (memcmp(start, opening, length) != 0)
                continue;
            struct registers now = read_registers(start, (size_t)(next - start));
            more = record(&run, &now);
        }
        held = (size_t)(end - start);
        if (more && held > LONGEST_RECORD)
            fail("QEMU's log is not in the form that the plan describes");
        memmove(text, start, held);
    }
    close(ends[0]);
    stop_qemu(qemu);
    *instructions = run.instructions;
    return run.points;
}
