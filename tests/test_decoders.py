"""The decoders of the machine-code analysis agree with Capstone on the code of the C libraries."""

import re

import pytest

from layout import BUILD
from oracle.run import Case, disassemble
from support.firmware import run

# These leave their destination as it was, and only the project's decoder sees that.
IDLE = re.compile(r"kept: \S+ (\S+), (\1|#0|\1, (#?0|#0, lsl #12|\$zero))$")
# The analysis gives up at the return from an exception.
UNWANTED = re.compile(r"not decoded: (eret|rfe|srs|subs pc|movs pc|.*\^$)")


@pytest.mark.parametrize(
    "target, model",
    [
        ("cortex-m0", "cortex_ar"),
        ("cortex-m4f", "cortex_ar"),
        ("cortex-a15", "cortex_ar"),
        ("aarch64", "aarch64"),
        ("mips32el", "mips32el"),
    ],
)
def test_sizes_targets_and_destinations_agree(target, model):
    firmware = Case(target, "libc.c").build()
    code = [
        each
        for each in disassemble(firmware).values()
        if not each.mnemonic.startswith((".", "udf"))
    ]
    thumb = {each.function for each in code if each.size == 2}
    pcs = "".join(f"{each.address | (each.function in thumb)}\n" for each in code)
    program = BUILD / "host" / "oracle" / f"decoders_{model}"
    *differences, compared = run(program, firmware.elf, input=pcs).stdout.splitlines()
    assert int(compared) > max(0.95 * len(code), 5000)
    assert {
        each for each in differences if not IDLE.match(each) and not UNWANTED.match(each)
    } == set()
