/* decoders ELF: holds the project's decoder against Capstone, at each address on standard input.
 * Prints each instruction on which they differ, then how many were compared. */
#include <capstone/capstone.h>
#include <stdio.h>

#include "../../core/memory.h"
#include "../../tools/engine/decoder.h"
#include "../../tools/engine/paths.h"
#include "../../tools/fail.h"
#include "../../tools/memory.h"

#if UNSPOOL_ARM32
#define ARCHITECTURE CS_ARCH_ARM
#define MODE(pc) ((pc)&1 ? CS_MODE_THUMB : CS_MODE_ARM)
#define OPERANDS arm
#define IMMEDIATE ARM_OP_IMM
#elif UNSPOOL_AARCH64
#define ARCHITECTURE CS_ARCH_ARM64
#define MODE(pc) CS_MODE_ARM
#define OPERANDS arm64
#define IMMEDIATE ARM64_OP_IMM
#else
#define ARCHITECTURE CS_ARCH_MIPS
#define MODE(pc) CS_MODE_MIPS32
#define OPERANDS mips
#define IMMEDIATE MIPS_OP_IMM
#endif

static unspool_word bit_of(unsigned reg)
{
#if UNSPOOL_ARM32
    unsigned number = reg == ARM_REG_SP       ? 13
                      : reg == ARM_REG_LR     ? 14
                      : reg - ARM_REG_R0 < 13 ? reg - ARM_REG_R0
                                              : UNSPOOL_NO_COLUMN;
#elif UNSPOOL_AARCH64
    unsigned number = reg == ARM64_REG_SP       ? 31
                      : reg - ARM64_REG_X29 < 2 ? 29 + reg - ARM64_REG_X29
                      : reg - ARM64_REG_X0 < 29 ? reg - ARM64_REG_X0
                      : reg - ARM64_REG_W0 < 31 ? reg - ARM64_REG_W0
                                                : UNSPOOL_NO_COLUMN;
#else
    unsigned number = reg - MIPS_REG_0 < 32 ? reg - MIPS_REG_0 : UNSPOOL_NO_COLUMN;
#endif
    unsigned column = number == UNSPOOL_NO_COLUMN ? number : unspool_arch_column(number);
    return column < UNSPOOL_COLUMNS ? UNSPOOL_BIT(column) : 0;
}

/* Capstone's account of what is written is sure only of the first operand, and not for these. */
static unspool_word destination(const cs_insn *instruction)
{
    static GRegex *writes_none;
    if (!writes_none)
        writes_none =
            g_regex_new("^(st|s[bhwd][lr]?$|push|ldm|v(st|ld)m|cc?m[pn]|t[ensb]|cb|b[^fi]|b$|"
                        "j|ret|mt|ctc|mult|divu?$|m(add|sub)u?$|pl|pref|mcr)",
                        G_REGEX_OPTIMIZE, 0, NULL);
    bool adds_to_hi_and_lo =
        instruction->mnemonic[0] == 'm' && instruction->detail->OPERANDS.op_count == 4;
    if (instruction->detail->OPERANDS.op_count == 0 ||
        instruction->detail->OPERANDS.operands[0].type != 1 ||
        (!adds_to_hi_and_lo && g_regex_match(writes_none, instruction->mnemonic, 0, NULL)))
        return 0;
    return bit_of((unsigned)instruction->detail->OPERANDS.operands[0].reg);
}

static const char *difference(csh capstone, const cs_insn *instruction, unspool_word pc)
{
    union whole_flow at = {
        .flow = {.high = UNSPOOL_WORD_MAX, .choices = 1, .columns = UNSPOOL_COLUMNS}};
    struct unspool_decoded decoded = {0};
    unspool_flow_start(&at.flow, pc);
    enum unspool_transfer transfer = decode_instruction(&at.flow, &decoded);
    if (transfer == UNSPOOL_UNDECODED)
        return "not decoded";
    if (decoded.size - decoded.delay != instruction->size)
        return "size";

    unsigned count = instruction->detail->OPERANDS.op_count;
    if (count > 0 && instruction->detail->OPERANDS.operands[count - 1].type == IMMEDIATE) {
        unspool_word target = (unspool_word)instruction->detail->OPERANDS.operands[count - 1].imm;
        unspool_word ours = transfer == UNSPOOL_CALLS ? decoded.callee : at.flow.pc;
        if (transfer != UNSPOOL_GOES_ON && transfer <= UNSPOOL_CALLS &&
            unspool_arch_code_address(ours) != target)
            return "target";
    }
    if (transfer == UNSPOOL_GOES_ON && cs_insn_group(capstone, instruction, CS_GRP_JUMP))
        return "jump";

    unspool_word written = destination(instruction);
    for (unsigned column = UNSPOOL_SP; column < UNSPOOL_COLUMNS; column++) {
        bool kept = at.flow.value[column] == unspool_column_place(column, 0);
        if (kept && (written >> column & 1))
            return "kept";
    }
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail_usage("name an ELF");
    const struct elf_file *elf = elf_file_open(argv[1]);
    memory_load_elf(elf);
    unsigned compared = 0;
    csh capstone;
    cs_open(ARCHITECTURE, MODE(0), &capstone);
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        unspool_word pc = (unspool_word)g_ascii_strtoull(line, NULL, 0);
        unspool_word address = unspool_arch_code_address(pc);
        const uint8_t *bytes = elf_file_bytes(elf, address, 4);
        cs_insn *instruction;
        cs_option(capstone, CS_OPT_MODE, MODE(pc));
        if (!bytes || cs_disasm(capstone, bytes, 4, address, 1, &instruction) != 1)
            continue;
        const char *what = difference(capstone, instruction, pc);
        if (what)
            printf("%s: %s %s\n", what, instruction->mnemonic, instruction->op_str);
        compared++;
        cs_free(instruction, 1);
    }
    printf("%u\n", compared);
    return 0;
}
