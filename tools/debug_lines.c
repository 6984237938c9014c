/* The line program of DWARF 2 to 5. libdw runs it too, but sorts all of a unit's rows together.
 * After that, the rows of functions that --gc-sections dropped, which all start at 0, cannot be
 * told from those of the live code beneath them. It also sorts them before it will name a file. */
#include <dwarf.h>
#include <string.h>

#include "debug_parts.h"

/* A read past the end gives 0. */
struct input {
    const uint8_t *at, *end;
    bool is_big_endian;
};

struct header {
    unsigned version, offset_size;
    unsigned instruction_size, line_range, opcode_base;
    int line_base;
    struct input operand_counts, tables;
};

struct machine {
    const struct debug_info *info;
    GArray *sequences, *lines;
    struct debug_line state;
    struct debug_sequence sequence;
};

static uint8_t read_byte(struct input *input)
{
    return input->at < input->end ? *input->at++ : 0;
}

static uint64_t read_fixed(struct input *input, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < MIN(size, 8); i++) {
        uint64_t byte = read_byte(input);
        value = input->is_big_endian ? value << 8 | byte : value | byte << 8 * i;
    }
    return value;
}

static uint64_t read_leb(struct input *input, bool is_signed)
{
    uint64_t value = 0;
    uint64_t weight = 1;
    uint8_t byte;
    do {
        byte = read_byte(input);
        value += (byte & 0x7f) * weight;
        weight <<= 7;
    } while (byte & 0x80);
    return is_signed && (byte & 0x40) ? value - weight : value;
}

static struct input take(struct input *input, uint64_t size)
{
    struct input part = *input;
    input->at += MIN(size, (uint64_t)(input->end - input->at));
    part.end = input->at;
    return part;
}

/* Leaves `input` as the program. */
static bool read_header(struct input *input, struct header *header)
{
    uint64_t length = read_fixed(input, 4);
    unsigned offset_size = header->offset_size = length == DWARF3_LENGTH_64_BIT ? 8 : 4;
    *input = take(input, offset_size == 8 ? read_fixed(input, 8) : length);
    unsigned version = header->version = (unsigned)read_fixed(input, 2);
    take(input, version >= 5 ? 2 : 0); /* the sizes of an address and a segment */

    struct input fields = take(input, read_fixed(input, offset_size));
    header->instruction_size = read_byte(&fields);
    take(&fields, version >= 4 ? 2 : 1); /* operations in an instruction, and default_is_stmt */
    unsigned base = read_byte(&fields);
    header->line_base = (int)(base ^ 0x80) - 0x80;
    header->line_range = read_byte(&fields);
    header->opcode_base = read_byte(&fields);
    header->operand_counts = take(&fields, header->opcode_base - 1);
    header->tables = fields;
    return version >= 2 && version <= 5 && header->line_range > 0 && header->opcode_base > 0;
}

static const char *string_at(const struct debug_section *section, uint64_t offset)
{
    bool is_whole =
        offset < section->size && memchr(section->bytes + offset, 0, section->size - offset);
    return is_whole ? (const char *)section->bytes + offset : NULL;
}

static const char *read_string(struct input *input)
{
    const char *text =
        string_at(&(struct debug_section){input->at, (size_t)(input->end - input->at)}, 0);
    take(input, text ? strlen(text) + 1 : UINT64_MAX);
    return text;
}

/* Before DWARF 5, each list counts from 1 and ends with an empty name. */
static void read_old_list(struct input *input, bool has_numbers, GArray *list)
{
    g_array_set_size(list, 1);
    for (struct debug_file file = {0}; (file.name = read_string(input)) && *file.name;) {
        if (has_numbers) {
            file.folder = read_leb(input, false);
            read_leb(input, false); /* the time */
            read_leb(input, false); /* the size */
        }
        g_array_append_val(list, file);
    }
}

/* A string or a number. Each takes at least a byte, if any is left. */
static const char *read_field(const struct debug_info *info, const struct header *header,
                              uint64_t form, struct input *input, uint64_t *number)
{
    switch (form) {
    case DW_FORM_string:
        return read_string(input);
    case DW_FORM_line_strp:
        return string_at(&info->line_strings, read_fixed(input, header->offset_size));
    case DW_FORM_strp:
        return string_at(&info->general_strings, read_fixed(input, header->offset_size));
    case DW_FORM_udata:
        *number = read_leb(input, false);
        break;
    case DW_FORM_data1:
    case DW_FORM_data2:
        *number = read_fixed(input, form == DW_FORM_data1 ? 1 : 2);
        break;
    case DW_FORM_data4:
    case DW_FORM_data8:
        *number = read_fixed(input, form == DW_FORM_data4 ? 4 : 8);
        break;
    case DW_FORM_block:
        take(input, read_leb(input, false));
        break;
    default:
        take(input, form == DW_FORM_data16 ? 16 : UINT64_MAX);
    }
    return NULL;
}

static void read_list(const struct debug_info *info, struct header *header, GArray *list)
{
    struct input *input = &header->tables;
    unsigned fields = read_byte(input);
    struct input format = *input;
    for (unsigned i = 0; i < 2 * fields; i++)
        read_leb(input, false);
    for (uint64_t count = read_leb(input, false); count > 0 && fields > 0 && input->at < input->end;
         count--) {
        struct debug_file file = {0};
        struct input each = format;
        for (unsigned i = 0; i < fields; i++) {
            uint64_t number = 0;
            uint64_t content = read_leb(&each, false);
            const char *text = read_field(info, header, read_leb(&each, false), input, &number);
            file.name = content == DW_LNCT_path ? text : file.name;
            file.folder = content == DW_LNCT_directory_index ? number : file.folder;
        }
        g_array_append_val(list, file);
    }
}

static void start_sequence(struct machine *machine)
{
    machine->state = (struct debug_line){0, 1, 1};
    machine->sequence = (struct debug_sequence){.first = machine->lines->len};
}

/* Of several rows for one address, the last stands. */
static void add_row(struct machine *machine)
{
    struct debug_sequence *sequence = &machine->sequence;
    struct debug_line row = machine->state;
    row.start = debug_code_address(machine->info, row.start);
    if (sequence->count == 0) {
        sequence->start = row.start;
        sequence->first_line = row.line;
    } else if (row.start < sequence->end) {
        return;
    } else if (row.start == sequence->end) {
        g_array_index(machine->lines, struct debug_line, machine->lines->len - 1) = row;
        return;
    }
    g_array_append_val(machine->lines, row);
    sequence->end = row.start;
    sequence->count++;
}

static void run_extended(struct machine *machine, struct input operation)
{
    unsigned opcode = read_byte(&operation);
    if (opcode == DW_LNE_set_address) {
        machine->state.start = read_fixed(&operation, (size_t)(operation.end - operation.at));
    } else if (opcode == DW_LNE_end_sequence) {
        add_row(machine);
        if (--machine->sequence.count > 0)
            g_array_append_val(machine->sequences, machine->sequence);
        start_sequence(machine);
    }
}

static void run_standard(struct machine *machine, const struct header *header, unsigned opcode,
                         struct input *program)
{
    struct debug_line *state = &machine->state;
    struct input counts = header->operand_counts;
    switch (opcode) {
    case DW_LNS_copy:
        add_row(machine);
        break;
    case DW_LNS_advance_pc:
        state->start += header->instruction_size * read_leb(program, false);
        break;
    case DW_LNS_advance_line:
        state->line += (uint32_t)read_leb(program, true);
        break;
    case DW_LNS_set_file:
        state->file = (uint32_t)read_leb(program, false);
        break;
    case DW_LNS_const_add_pc:
        state->start +=
            (uint64_t)header->instruction_size * ((255 - header->opcode_base) / header->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        state->start += read_fixed(program, 2);
        break;
    default:
        take(&counts, opcode - 1);
        for (unsigned count = read_byte(&counts); count > 0; count--)
            read_leb(program, false);
    }
}

void debug_read_lines(const struct debug_info *info, uint64_t offset, struct debug_unit *unit,
                      GArray *sequences)
{
    if (offset >= info->lines.size)
        return;
    struct input program = {info->lines.bytes + offset, info->lines.bytes + info->lines.size,
                            info->elf->is_big_endian};
    struct header header;
    if (!read_header(&program, &header))
        return;
    if (header.version < 5) {
        read_old_list(&header.tables, false, unit->folders);
        read_old_list(&header.tables, true, unit->files);
    } else {
        read_list(info, &header, unit->folders);
        read_list(info, &header, unit->files);
    }

    struct machine machine = {.info = info, .sequences = sequences, .lines = unit->lines};
    start_sequence(&machine);
    while (program.at < program.end) {
        unsigned opcode = read_byte(&program);
        if (opcode >= header.opcode_base) {
            opcode -= header.opcode_base;
            machine.state.start += (uint64_t)header.instruction_size * (opcode / header.line_range);
            machine.state.line += (uint32_t)header.line_base + opcode % header.line_range;
            add_row(&machine);
        } else if (opcode == 0) {
            run_extended(&machine, take(&program, read_leb(&program, false)));
        } else {
            run_standard(&machine, &header, opcode, &program);
        }
    }
}
