/* The first bytes of the descriptor formats in appendix B of the Itanium Software Conventions and
 * Runtime Architecture Guide. */
#ifndef UNSPOOL_IA64_FORMATS_H
#define UNSPOOL_IA64_FORMATS_H

enum region_header {
    R1_BODY = 0x20,
    R2 = 0x40,
    R3_PROLOGUE = 0x60,
    R3_BODY = 0x61,
    FIRST_RECORD = 0x80
};

enum prologue_record {
    P2 = 0xa0,
    P3 = 0xb0,
    P4 = 0xb8,
    P5 = 0xb9,
    P6 = 0xc0,
    P7 = 0xe0,
    P7_FIXED_FRAME = P7,
    P7_VARIABLE_FRAME = 0xe1,
    P7_SPILL_BASE = 0xe2,
    P7_RP_WHEN = 0xe4,
    P7_PFS_WHEN = 0xe6,
    P7_PR_WHEN = 0xe8,
    P8 = 0xf0,
    P9 = 0xf1,
    P10 = 0xff
};

enum body_record {
    B1_COPY = 0xa0,
    B2 = 0xc0,
    B3 = 0xe0,
    B4_LABEL = 0xf0,
    B4_COPY = 0xf8
};

enum general_record {
    X1 = 0xf9,
    X2 = 0xfa,
    X3 = 0xfb,
    X4 = 0xfc
};

#endif
