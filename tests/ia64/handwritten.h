/* What with_known_registers() in handwritten.S puts in the registers. r5 and r50 are NaT. */
#ifndef HANDWRITTEN_H
#define HANDWRITTEN_H

/* Plus the register's number */
#define KNOWN_GR 0x1a00
#define KNOWN_BR 0x1b00
#define KNOWN_FR 0x1f00

#define KNOWN_LOCAL 49
#define KNOWN_PR 0x800000a50002002b
#define KNOWN_LC 77
#define KNOWN_UNAT 0x55
#define KNOWN_FPSR 0x9804c0270073f

#endif
