"""libunwind's interface on every target."""

import re

import pytest

from support.exceptions import CLANG, assert_all_cases_pass, build_with_runtime
from support.matrix import CONFIGURATIONS


def build_cursors(target, table, **options):
    sources = ("cursors.c", "registers.S")
    options = {"libc": "none", **options, "libraries": ("-lunspool",), "pack": ("--names",)}
    return build_with_runtime(target, *sources, table=table, **options)


@pytest.mark.parametrize("target,table", CONFIGURATIONS)
def test_cursors(target, table):
    firmware = build_cursors(target, table)
    log = assert_all_cases_pass(firmware, "cursors.c")

    lines = re.findall(r"^0x(\w+) ?(\w*)", log.split("symbols\n")[1], re.M)
    functions = [firmware.function_at(int(address, 16) - 1) for address, _ in lines]
    assert functions[:2] == ["check_procedure", "descend"] and len(functions) == 3
    assert [name for _, name in lines] == (functions if table == "packed" else [""] * 3)


@pytest.mark.parametrize("target", ["cortex-m4f", "mips32el", "x86_64"])
def test_cursors_in_code_from_clang(target):
    assert_all_cases_pass(
        build_cursors(target, "packed", compiler="clang", flags=CLANG, libc="newlib"), "cursors.c"
    )
