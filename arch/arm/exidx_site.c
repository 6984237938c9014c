/* .ARM.exidx, as a cursor sees it. */
#include "../../core/cursor.h"

#if UNSPOOL_ARM32
#include "../../core/procedure.h"
#include "ehabi_decode.h"

void unspool_ehabi_procedure(unspool_word address, struct unspool_procedure *procedure)
{
    procedure->personality = procedure->lsda = procedure->info = procedure->data_base = 0;
    uint32_t word = address ? unspool_load32(address + 4) : UNSPOOL_EXIDX_CANTUNWIND;
    if (word == UNSPOOL_EXIDX_CANTUNWIND)
        return;
    unspool_word at = word >> 31 ? address + 4 : unspool_prel31(address + 4);
    procedure->info = at;
    if (at % 4 != 0 || unspool_load32(at) >> 31)
        return;
    /* The routine's address, its unwinding instructions, then its data. */
    procedure->personality = unspool_prel31(at);
    procedure->lsda = at + 8 + 4 * (unspool_load32(at + 4) >> 24);
}

#if UNSPOOL_HAS_CURSOR
extern const struct unspool_reader unspool_exidx_reader;

/* The instructions tell where the integer registers are. The floats are where the entry says,
 * unless that is below sp, and then they are not saved. */
UNSPOOL_NOINLINE static enum unspool_stop find_interrupted(unspool_word entry, unspool_word pc,
                                                           struct unspool_rule *rule)
{
    if (UNSPOOL_FLOATS && unspool_ehabi_rule(entry, rule) != UNSPOOL_OK)
        unspool_rule_clear(rule);
    uint8_t columns = unspool_hide_floats(rule);
    enum unspool_stop stop = unspool_exidx_reader.find(pc, true, rule);
    rule->columns = columns;
    return stop;
}

/* Adds a move for each of r4-r11 in `mask`, from `offset` above the base. */
UNSPOOL_INLINE struct unspool_move *add_pops(struct unspool_move *move, unspool_word mask,
                                             unspool_word offset)
{
    offset += unspool_ehabi_nibble_bytes[mask % 16];
    const uint8_t *column = unspool_arm_columns + 4;
    for (mask = mask >> 4 & 0xff; mask != 0; mask >>= 1, column++) {
        if (mask & 1) {
            *move++ = (struct unspool_move){(uint16_t)(4 * *column), (int16_t)offset};
            offset += 4;
        }
    }
    return move;
}

/* Goes straight from the instructions to a shape, if they are of the kind that compilers emit. */
UNSPOOL_NOINLINE static bool shape_of_entry(unspool_word entry, struct unspool_shape *shape)
{
    struct ehabi_reader from = {0};
    if (ehabi_open(entry, &from) != UNSPOOL_OK)
        return false;
    struct unspool_move *move = shape->moves;
    unspool_word popped = 1U << UNSPOOL_ARM_SP | 1U << UNSPOOL_ARM_PC; /* or not allowed */
    unspool_word offset = 0;
    unspool_word lowest = 0;
    shape->base = 4 * UNSPOOL_SP;

    while (!(popped >> UNSPOOL_ARM_LR & 1)) {
        unspool_word operand = 0;
        unspool_word bytes = 0;
        struct ehabi_reader instruction = from;
        enum ehabi_action action = ehabi_decode(&from, &operand, &bytes);
        if (action == EHABI_POP && !(operand & popped)) {
            lowest = move == shape->moves ? offset : lowest;
            move = add_pops(move, operand, offset);
            popped |= operand;
            offset += bytes;
        } else if (action == EHABI_ADD && move == shape->moves &&
                   (!UNSPOOL_FLOATS || ehabi_next_byte(&instruction) <= 0xb2)) {
            offset += operand;
        } else if (action == EHABI_SET && move == shape->moves && operand >= 4 && operand <= 11) {
            shape->base = (uint8_t)(4 * unspool_arm_columns[operand]);
            offset = 0;
        } else {
            return false;
        }
    }
    /* lr is the last of its pop, and nearly always of the frame. */
    unspool_word operand;
    unspool_word bytes;
    if (ehabi_decode(&from, &operand, &bytes) != EHABI_DONE || offset > INT16_MAX)
        return false;
    *move = (struct unspool_move){0, -4};
    while (move-- != shape->moves)
        move->from = (int16_t)(move->from - (int16_t)offset);
    shape->size = (uint16_t)offset;
    shape->depth = (uint16_t)(offset - lowest);
    return true;
}

static enum unspool_stop examine(unspool_word pc, bool interrupted, struct unspool_rule *rule,
                                 struct unspool_site *site)
{
    enum unspool_stop stop = UNSPOOL_OK;
    if (!site->is_located || site->note == 0) {
        struct unspool_exidx_entry entry = {0, 0, 0};
        stop = unspool_exidx_search(unspool_own_exidx(), pc, interrupted, &entry);
        site->start = entry.code_start;
        site->end = entry.code_end;
        site->note = entry.address;
    }
    if (!rule)
        return stop;
    if (UNSPOOL_UNLIKELY(interrupted))
        return stop == UNSPOOL_OK ? find_interrupted(site->note, pc, rule) : stop;
    if (UNSPOOL_LIKELY(stop == UNSPOOL_OK)) {
        rule->code_start = site->start;
        rule->interrupts = false;
        if (site->packed_shape || !shape_of_entry(site->note, &site->shape))
            stop = unspool_ehabi_rule(site->note, rule);
    }
    return site->is_trusted ? stop
                            : unspool_check_return(stop, unspool_exidx_reader.find, pc, rule);
}

static bool describe(const struct unspool_site *site, struct unspool_procedure *procedure)
{
    procedure->start = site->start;
    procedure->end = site->end;
    unspool_ehabi_procedure(site->note, procedure);
    return site->note == 0 || procedure->info != 0;
}

const struct unspool_examiner unspool_exidx_examiner = {examine, describe, NULL};
#endif
#endif
