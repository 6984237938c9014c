#include "report.h"

#include "config.h"
#include "hash.h"
#include "walk.h"

#ifndef UNSPOOL_SNAPSHOT
#pragma weak unspool_port_task_name

enum {
    REGISTERS_A_LINE = 4
};

struct listing {
    struct unspool_line *line;
    uint32_t image_id;
    unsigned count;
};

void unspool_report_open(struct unspool_line *line)
{
    unspool_line_open(line);
    unspool_line_print(line, "unspool: ");
}

void unspool_report_end_headline(struct unspool_line *line)
{
    const char *task = unspool_port_task_name ? unspool_port_task_name() : NULL;
    if (task)
        unspool_line_print(line, ", in task \"%s\"", task);
    unspool_line_seal(line);
}

void unspool_report_registers(struct unspool_line *line, const char *names,
                              const unspool_word *values, unsigned count)
{
    for (unsigned i = 1; i <= count; i++) {
        unspool_line_print(line, "  ");
        unsigned width = 0;
        for (; *names > ' '; width++)
            unspool_line_put(line, *names++);
        names++;
        for (; width < 4; width++)
            unspool_line_put(line, ' ');
        unspool_line_print(line, " %a", values[i - 1]);
        if (i % REGISTERS_A_LINE == 0 || i == count)
            unspool_line_seal(line);
    }
}

static bool print_frame(void *context, const struct unspool_frame *frame, bool readable)
{
    struct listing *listing = context;
    struct unspool_line *line = listing->line;
    if (listing->count == UNSPOOL_REPORT_FRAMES)
        return false;
    if (frame->interrupted && listing->count > 0) {
        unspool_line_print(line, "     -- interrupted --");
        unspool_line_end(line);
    }

    unspool_word pc = frame->reg[UNSPOOL_PC];
    unspool_word address = unspool_lookup_address(pc, frame->interrupted);
    uint32_t mark = readable ? unspool_hash_code(listing->image_id, address) : listing->image_id;
    pc = unspool_arch_code_address(pc);
    unspool_line_print(line, "  #%u %a", listing->count++, pc);
    const struct unspool_reader *reader = unspool_chosen_reader;
    unsigned level = reader->describe ? reader->describe(line, pc, address, UNSPOOL_OUTERMOST) : 0;
    unspool_line_print(line, frame->interrupted ? " [i%4" : " [r%4", unspool_hash_short(mark));
    unspool_line_close_tag(line);
    while (level-- > 0) {
        reader->describe(line, pc, address, level);
        unspool_line_seal(line);
    }
    return true;
}

static void print_stop(struct unspool_line *line, const struct unspool_frame *frame,
                       enum unspool_stop stop)
{
    unspool_line_print(line, stop == UNSPOOL_COMPLETE ? "unspool: %s" : "unspool: stopped: %s",
                       unspool_stop_text(stop));
    if (stop >= UNSPOOL_NO_UNWIND_INFO && stop <= UNSPOOL_NOT_A_CALL) {
        /* A value that is no address is shown whole: its pattern may tell who wrote it. */
        unspool_word pc = frame->reg[UNSPOOL_PC];
        bool is_code = stop == UNSPOOL_NO_UNWIND_INFO || frame->interrupted;
        unspool_line_print(line, " at %a", is_code ? unspool_arch_code_address(pc) : pc);
    }
    unspool_line_end(line);
}

void unspool_report_trace(struct unspool_line *line, struct unspool_frame *frame,
                          enum unspool_stop stop)
{
    const struct unspool_reader *reader = unspool_chosen_reader;
    struct unspool_identity image;
    reader->identify(&image);
    unspool_line_print(line, "  image v1 %s %a id %8", image.format, image.base, image.id);
    unspool_line_seal(line);

    struct listing listing = {line, image.id, 0};
    if (stop == UNSPOOL_OK)
        stop = unspool_walk(reader, frame, print_frame, &listing);
    /* The count shows whether a log has lost the last frames. */
    unspool_line_print(line, "  frames %u stop %u", listing.count, (unsigned)stop);
    unspool_line_seal(line);
    print_stop(line, frame, stop);
}
#endif
