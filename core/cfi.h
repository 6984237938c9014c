/* DWARF call frame information: the records of .eh_frame and, on the host, of .debug_frame. */
#ifndef UNSPOOL_CFI_H
#define UNSPOOL_CFI_H

#include "bytes.h"
#include "rule.h"

/* DW_EH_PE_*: a pointer's format in the low four bits, and what it counts from in the next three.
 */
enum {
    UNSPOOL_PE_WORD = 0x00,
    UNSPOOL_PE_LEB = 0x01,
    UNSPOOL_PE_DATA2 = 0x02,
    UNSPOOL_PE_DATA4 = 0x03,
    UNSPOOL_PE_DATA8 = 0x04,
    UNSPOOL_PE_SIZE_MASK = 0x07,
    UNSPOOL_PE_SIGNED = 0x08,
    UNSPOOL_PE_FORMAT_MASK = 0x0f,
    UNSPOOL_PE_PCREL = 0x10,
    UNSPOOL_PE_TEXTREL = 0x20,
    UNSPOOL_PE_DATAREL = 0x30,
    UNSPOOL_PE_FUNCREL = 0x40,
    UNSPOOL_PE_ALIGNED = 0x50,
    UNSPOOL_PE_BASE_MASK = 0x70,
    UNSPOOL_PE_INDIRECT = 0x80,
    UNSPOOL_PE_OMIT = 0xff
};

/* What an FDE takes from its CIE. */
struct unspool_cie {
    unspool_word address; /* 0 while there is none */
    unspool_word code_alignment, data_alignment;
    struct unspool_bytes program;
    unspool_word personality_at; /* its encoding, then the pointer; 0 if there is none */
    uint8_t return_column, pointer_encoding, lsda_encoding;
    bool has_augmentation_data : 1, is_signal_frame : 1;
};

/* A section of records, and the last CIE that was read from it: an image has very few. */
struct unspool_cfi {
    unspool_word start, end; /* nothing outside is read */
    unspool_word data_base;
    struct unspool_cie cie;
    unspool_word arguments; /* what DW_CFA_GNU_args_size last said */
    bool is_debug_frame;
    /* The row that the CIE's program leaves, as far as a short rule goes. Usually that is all. */
    bool has_short_row, short_row_is_whole;
    bool skipped_floats; /* a long rule had no columns for them, and the function saves some */
    unspool_place short_row[1 + UNSPOOL_SHORT_COLUMNS];
};

struct unspool_fde {
    unspool_word start, size; /* the code that it describes */
    unspool_word data;        /* its augmentation data, from their length on */
    struct unspool_bytes program;
};

/* The size of a pointer in this encoding; 0 if it varies or the encoding is unknown. */
unsigned unspool_pointer_size(unsigned encoding);

/* Reads a pointer. `function` is the base of DW_EH_PE_funcrel. An indirect pointer is followed if
 * it leads into the section or into stated RAM. Anything else fails `bytes`. */
unspool_word unspool_read_pointer(const struct unspool_cfi *cfi, struct unspool_bytes *bytes,
                                  unsigned encoding, unspool_word function);

/* Finds the contents of the record at `address` that follow its id, and the address of its CIE,
 * which is 0 if it is one. False for a terminator or a record that leaves the section. */
bool unspool_cfi_open_record(const struct unspool_cfi *cfi, unspool_word address,
                             struct unspool_bytes *contents, unspool_word *cie);

/* Reads the FDE at `address`, and its CIE into `cfi`. */
enum unspool_stop unspool_cfi_read_fde(struct unspool_cfi *cfi, unspool_word address,
                                       struct unspool_fde *fde);

/* Runs the FDE that was read last as far as `address`. `row_end`, unless NULL, gets an address
 * above it, up to which the rule holds. */
enum unspool_stop unspool_cfi_rule(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                   unspool_word address, struct unspool_rule *rule,
                                   unspool_word *row_end);

/* The same for a rule of UNSPOOL_SHORT_COLUMNS, faster and in less stack. */
enum unspool_stop unspool_cfi_short_rule(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                         unspool_word address, struct unspool_rule *rule);

/* The same for a rule of UNSPOOL_RESTORED_COLUMNS. It sets `cfi->arguments` too. */
enum unspool_stop unspool_cfi_cursor_rule(struct unspool_cfi *cfi, const struct unspool_fde *fde,
                                          unspool_word address, struct unspool_rule *rule,
                                          unspool_word *row_end);

unspool_evaluator unspool_cfi_evaluate;

#endif
