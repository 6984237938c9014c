/* Reads region headers, and the records that say where and when registers are saved. */
#include "../../core/arch.h"

#if UNSPOOL_IA64
#include "regions.h"

#define FLOATS UNSPOOL_IA64_COLUMN_RANGE(UNSPOOL_IA64_F2, UNSPOOL_IA64_PRESERVED_FLOATS)
#define GENERALS UNSPOOL_IA64_COLUMN_RANGE(UNSPOOL_IA64_R4, 4)
#define BRANCHES UNSPOOL_IA64_COLUMN_RANGE(UNSPOOL_IA64_B1, 5)

/* A P7 or P8 record starts with one number about one subject. */
enum meaning {
    WHEN = 0 << 6,
    FROM_PSP = 1 << 6,
    FROM_SP = 2 << 6,
    SUBJECT_MASK = 63
};

#define WHEN_AND_PSP(subject) WHEN | (subject), FROM_PSP | (subject)
#define ALL_THREE(subject) WHEN_AND_PSP(subject), FROM_SP | (subject)

enum {
    FIRST_P8 = P8 - P7
};

/* clang-format off */
static const uint8_t meanings[] = {
    WHEN | UNSPOOL_SP, WHEN | UNSPOOL_SP, 0, FROM_SP | UNSPOOL_SP,
    WHEN_AND_PSP(UNSPOOL_PC), WHEN_AND_PSP(UNSPOOL_IA64_CFM), WHEN_AND_PSP(UNSPOOL_IA64_PR),
    WHEN_AND_PSP(UNSPOOL_IA64_LC), WHEN_AND_PSP(UNSPOOL_IA64_UNAT), WHEN_AND_PSP(UNSPOOL_IA64_FPSR),

    FROM_SP | UNSPOOL_PC, FROM_SP | UNSPOOL_IA64_CFM, FROM_SP | UNSPOOL_IA64_PR,
    FROM_SP | UNSPOOL_IA64_LC, FROM_SP | UNSPOOL_IA64_UNAT, FROM_SP | UNSPOOL_IA64_FPSR,
    ALL_THREE(UNSPOOL_IA64_BSP), ALL_THREE(UNSPOOL_IA64_BSPSTORE), ALL_THREE(UNSPOOL_IA64_RNAT),
    WHEN | UNSPOOL_IA64_NAT, FROM_PSP | UNSPOOL_IA64_NAT_IN_MEMORY,
    FROM_SP | UNSPOOL_IA64_NAT_IN_MEMORY, WHEN | UNSPOOL_IA64_NAT_IN_MEMORY};

static const uint8_t p3_subjects[] = {
    UNSPOOL_SP, UNSPOOL_PC, UNSPOOL_IA64_CFM, UNSPOOL_IA64_PR, UNSPOOL_IA64_UNAT, UNSPOOL_IA64_LC,
    UNSPOOL_IA64_RETURN_LINK, UNSPOOL_IA64_RNAT, UNSPOOL_IA64_BSP, UNSPOOL_IA64_BSPSTORE,
    UNSPOOL_IA64_FPSR, UNSPOOL_IA64_NAT};

static const uint8_t x_subjects[] = {
    UNSPOOL_IA64_PR, UNSPOOL_SP, UNSPOOL_IA64_NAT, UNSPOOL_PC, UNSPOOL_IA64_BSP,
    UNSPOOL_IA64_BSPSTORE, UNSPOOL_IA64_RNAT, UNSPOOL_IA64_UNAT, UNSPOOL_IA64_FPSR,
    UNSPOOL_IA64_CFM, UNSPOOL_IA64_LC};

/* The order in which subjects without a place take the next general register. */
static const uint8_t default_order[] = {
    UNSPOOL_PC, UNSPOOL_IA64_CFM, UNSPOOL_SP, UNSPOOL_IA64_PR, UNSPOOL_IA64_UNAT, UNSPOOL_IA64_LC,
    UNSPOOL_IA64_FPSR, UNSPOOL_IA64_NAT};
/* clang-format on */

UNSPOOL_NOINLINE static unsigned read_byte(struct unspool_bytes *bytes)
{
    return unspool_read8(bytes);
}

UNSPOOL_NOINLINE static void locate(struct unspool_ia64_region *region, unsigned subject,
                                    unspool_place place)
{
    region->located |= UNSPOOL_BIT(subject);
    region->where[subject] = place;
}

UNSPOOL_NOINLINE static unspool_word read_offset(struct unspool_bytes *bytes, unsigned unit_bits)
{
    unspool_word units = unspool_read_leb(bytes, false);
    if (units >= (unspool_word)UNSPOOL_PLACE_LIMIT >> unit_bits)
        unspool_bytes_fail(bytes);
    return units << unit_bits;
}

/* Offsets count up from sp, or down from psp + 16. */
UNSPOOL_NOINLINE static unspool_place read_memory_place(struct unspool_bytes *bytes, bool from_sp)
{
    unspool_word offset = read_offset(bytes, 2);
    return from_sp ? unspool_memory_place(UNSPOOL_FROM_COLUMN + UNSPOOL_SP, offset)
                   : unspool_memory_place(UNSPOOL_FROM_CFA, UNSPOOL_IA64_SCRATCH_AREA - offset);
}

static bool read_p7_or_p8(struct unspool_ia64_region *region, struct unspool_bytes *bytes,
                          unsigned index)
{
    if (index >= sizeof meanings)
        return false;
    unsigned subject = meanings[index] & SUBJECT_MASK;
    if (meanings[index] & (FROM_PSP | FROM_SP)) {
        locate(region, subject, read_memory_place(bytes, meanings[index] & FROM_SP));
        return true;
    }
    unspool_word time = unspool_read_leb(bytes, false);
    region->timed |= UNSPOOL_BIT(subject);
    region->done |= (unspool_word)(time < region->slot) << subject;
    if (subject == UNSPOOL_IA64_NAT || subject == UNSPOOL_IA64_NAT_IN_MEMORY)
        region->nat_time[subject != UNSPOOL_IA64_NAT] = time;
    return true;
}

static unsigned x_subject(unsigned code)
{
    unsigned number = code % 32;
    switch (code / 32 % 4) {
    case 0:
        return number - 4 < 4 ? UNSPOOL_IA64_R4 + number - 4 : UNSPOOL_NO_COLUMN;
    case 1:
        return unspool_ia64_float_column(number);
    case 2:
        return number - 1 < 5 ? UNSPOOL_IA64_B1 + number - 1 : UNSPOOL_NO_COLUMN;
    default:
        return number < sizeof x_subjects ? x_subjects[number] : UNSPOOL_NO_COLUMN;
    }
}

static bool read_x(struct unspool_ia64_region *region, struct unspool_bytes *bytes, unsigned code)
{
    unsigned first = read_byte(bytes);
    unsigned predicate = code >= X3 ? first % 64 : 0;
    unsigned named = code >= X3 ? read_byte(bytes) : first;
    unsigned target = code == X2 || code == X4 ? read_byte(bytes) : 0;
    unspool_word time = unspool_read_leb(bytes, false);

    unspool_place place = UNSPOOL_SAME;
    unsigned file = (named >> 7) * 2 + (target >> 7);
    if (code == X1 || code == X3)
        place = read_memory_place(bytes, first >> 7);
    else if (file != 0 || target != 0)
        place = unspool_value_place(UNSPOOL_IA64_FROM_GR + file, target % 128);

    unsigned subject = x_subject(named);
    if (subject == UNSPOOL_NO_COLUMN || unspool_place_base(place) > UNSPOOL_IA64_FROM_BR)
        return false;
    if (time >= region->slot)
        return true;
    if (predicate != 0 && !(region->predicates >> predicate & 1)) {
        if (region->predicates != 0)
            return true;
        locate(region, UNSPOOL_IA64_PREDICATED, UNSPOOL_SAME);
        region->done |= UNSPOOL_BIT(UNSPOOL_IA64_PREDICATED);
    }
    locate(region, subject, place);
    region->done |= UNSPOOL_BIT(subject);
    region->overridden |= UNSPOOL_BIT(subject);
    return true;
}

static void save_in_registers(struct unspool_ia64_region *region, unspool_word columns,
                              unsigned first_gr)
{
    region->in_registers |= columns;
    while (columns != 0)
        locate(region, unspool_ia64_take_column(&columns), unspool_ia64_in_gr(first_gr++));
}

/* P1, P5 and P6: the columns that go to the spill area. */
static unspool_word read_spill_area(struct unspool_bytes *bytes, unspool_word code)
{
    if (code < P2)
        return code % 32 << UNSPOOL_IA64_B1;
    if (code != P5)
        return code % 16 << (code & 16 ? UNSPOOL_IA64_R4 : UNSPOOL_IA64_F2);
    unspool_word masks = 0;
    for (unsigned i = 0; i < 3; i++)
        masks = masks << 8 | read_byte(bytes);
    return masks >> 20 << UNSPOOL_IA64_R4 | (masks << UNSPOOL_IA64_F2 & FLOATS);
}

/* The formats whose first byte is followed by another of fixed length. */
static bool read_two_bytes(struct unspool_ia64_region *region, struct unspool_bytes *bytes,
                           unsigned code)
{
    unsigned second = read_byte(bytes);
    unspool_word fields = code % 16 * 2 + (second >> 7);
    if (code < P3) {
        save_in_registers(region, fields << UNSPOOL_IA64_B1, second % 128);
    } else if (code < P4 && fields < sizeof p3_subjects) {
        bool is_link = p3_subjects[fields] == UNSPOOL_IA64_RETURN_LINK;
        unsigned base = is_link ? UNSPOOL_IA64_FROM_BR : UNSPOOL_IA64_FROM_GR;
        locate(region, p3_subjects[fields], unspool_value_place(base, second % 128));
    } else if (code == P8) {
        return second != 0 && read_p7_or_p8(region, bytes, FIRST_P8 + second - 1);
    } else if (code == P9) {
        save_in_registers(region, second % 16 << UNSPOOL_IA64_R4, read_byte(bytes) % 128);
    } else if (code == P10 && second == 0 && read_byte(bytes) == UNSPOOL_IA64_UNWABI) {
        locate(region, UNSPOOL_IA64_INTERRUPTION, UNSPOOL_SAME);
    } else {
        return false;
    }
    return true;
}

bool unspool_ia64_read_record(struct unspool_ia64_region *region, unsigned code)
{
    struct unspool_bytes *bytes = &region->bytes;
    if (code < P2 || code == P5 || (code >= P6 && code < P7)) {
        region->in_spill_area |= read_spill_area(bytes, code);
    } else if (code == P4) {
        region->spill_mask = bytes->at;
        return unspool_skip(bytes, region->length / 4 + (region->length % 4 != 0));
    } else if (code == P7_SPILL_BASE) {
        region->spill_base = unspool_place_offset(read_memory_place(bytes, false));
    } else if (code >= P7 && code < P8) {
        read_p7_or_p8(region, bytes, code - P7);
        if (code == P7_FIXED_FRAME)
            locate(region, UNSPOOL_SP, unspool_column_place(UNSPOOL_SP, read_offset(bytes, 4)));
    } else {
        return code >= X1 && code <= X4 ? read_x(region, bytes, code)
                                        : read_two_bytes(region, bytes, code);
    }
    return true;
}

/* Gives the next general registers to those of `subjects` that can take one by default. */
UNSPOOL_NOINLINE static void save_in_next(struct unspool_ia64_region *region, unspool_word subjects)
{
    for (unsigned i = 0; subjects != 0 && i < sizeof default_order; i++) {
        if (subjects >> default_order[i] & 1)
            locate(region, default_order[i], unspool_ia64_in_gr(region->next_gr++));
    }
}

bool unspool_ia64_begin_region(struct unspool_ia64_region *region, unspool_word slot)
{
    region->located = region->timed = region->overridden = 0;
    region->in_registers = region->in_spill_area = region->spill_mask = 0;
    region->spill_base = UNSPOOL_IA64_SCRATCH_AREA;
    region->next_gr = UNSPOOL_IA64_FIRST_STACKED;

    unspool_word code = read_byte(&region->bytes);
    region->is_body = code < R2 ? code >= R1_BODY : code == R3_BODY;
    if (code - R2 < 8) {
        unspool_word second = read_byte(&region->bytes);
        region->next_gr = second % 128;
        save_in_next(region, (code >> 2 & 1) << UNSPOOL_PC | (code >> 1 & 1) << UNSPOOL_IA64_CFM |
                                 (code & 1) << UNSPOOL_SP | second >> 7 << UNSPOOL_IA64_PR);
    } else if (code >= R2 && code - R3_PROLOGUE > 1) {
        return false;
    }
    unspool_word length = code < R2 ? code % 32 : unspool_read_leb(&region->bytes, false);
    region->length = region->nat_time[0] = region->nat_time[1] = length;
    region->slot = slot < length ? slot : UNSPOOL_IA64_PAST;
    region->done = slot < length ? 0 : UNSPOOL_WORD_MAX;
    return true;
}

/* The area ends at the spill base: general registers, then branch, then floating-point. */
static void lay_out_spill_area(struct unspool_ia64_region *region)
{
    unspool_word columns = region->in_spill_area;
    unspool_word offset = region->spill_base;
    offset -= UNSPOOL_WORD * (unsigned)__builtin_popcountll(columns);
    offset -= UNSPOOL_WORD * (unsigned)__builtin_popcountll(columns & FLOATS);
    while (columns != 0) {
        unsigned column = unspool_ia64_take_column(&columns);
        if (!(region->overridden >> column & 1))
            locate(region, column, unspool_memory_place(UNSPOOL_FROM_CFA, offset));
        offset += column >= UNSPOOL_IA64_F2 ? 2 * UNSPOOL_WORD : UNSPOOL_WORD;
    }
}

/* The mask has two bits a slot: whether it saves the next register of one of three files. */
static void follow_spill_mask(struct unspool_ia64_region *region)
{
    unspool_word waiting = region->in_registers | region->in_spill_area;
    for (unspool_word slot = 0; slot < region->slot; slot++) {
        unsigned file = unspool_load8(region->spill_mask + slot / 4) >> (6 - slot % 4 * 2) & 3;
        unspool_word next = waiting & (file == 1 ? FLOATS : file == 2 ? GENERALS : BRANCHES);
        next &= file != 0 ? -next : 0;
        region->done |= next;
        waiting &= ~next;
    }
}

void unspool_ia64_settle_region(struct unspool_ia64_region *region)
{
    lay_out_spill_area(region);
    if (region->spill_mask != 0 && region->slot != UNSPOOL_IA64_PAST)
        follow_spill_mask(region);
    save_in_next(region, region->timed & ~region->located);

    unspool_word saved = region->located & region->done;
    if ((saved >> UNSPOOL_IA64_NAT_IN_MEMORY & 1) &&
        (!(saved >> UNSPOOL_IA64_NAT & 1) || region->nat_time[1] >= region->nat_time[0])) {
        locate(region, UNSPOOL_IA64_NAT, region->where[UNSPOOL_IA64_NAT_IN_MEMORY]);
        region->done |= UNSPOOL_BIT(UNSPOOL_IA64_NAT);
    }
}
#endif
