"""Shows with readelf, and without the library, that CFI is wrong at an instruction."""

import bisect
import functools
import re

from oracle.processors import processor_of
from support.firmware import run

X86_NAMES = "rax rdx rcx rbx rsi rdi rbp rsp".split()


@functools.cache
def rows_of(firmware):
    """Each row of .eh_frame as (address, {column's name: rule}), by address."""
    listing = run(firmware.target.tool("readelf"), "-wF", firmware.elf).stdout
    listing = listing.split("Contents of the .eh_frame section")[1].split("Contents of")[0]
    initial, rows = {}, {}
    for record in listing.split("\n\n"):
        head, *table = record.strip().splitlines() or [""]
        cells = [re.sub(r" \(\w+\)", "", line).split() for line in table]
        own = [(int(row[0], 16), dict(zip(cells[0][1:], row[1:]))) for row in cells[1:]]
        if " CIE" in head and own:
            initial[head.split()[0]] = own[0][1]
        elif found := re.search(r"FDE cie=(\w+) pc=(\w+)\.\.", head):
            rows.update(own or [(int(found[2], 16), initial.get(found[1]))])
    return sorted(rows.items())


def number_of(name, processor):
    if name in X86_NAMES:
        return X86_NAMES.index(name)
    return processor.sp if name == "sp" else int(name[1:]) if name[1:].isdigit() else None


def contradiction(firmware, finding):
    """What the CFI says that did not happen; None if it is right."""
    processor, word = processor_of(firmware.target), firmware.target.model.word_size
    rows = rows_of(firmware)
    _, row = rows[bisect.bisect_right(rows, finding["trace"][0], key=lambda each: each[0]) - 1]
    now, caller = ({int(k): v for k, v in finding[key].items()} for key in ("registers", "caller"))
    base = re.fullmatch(r"(\w+)([+-]\d+)", row["CFA"])
    if not base:
        return None
    cfa = now[number_of(base[1], processor)] + int(base[2])
    if cfa != caller[processor.sp]:
        return f"CFA={row['CFA']} is off by {cfa - caller[processor.sp]}"

    def value(rule, number):
        if rule.startswith("c") and cfa + int(rule[1:]) >= now[processor.sp]:
            at = cfa + int(rule[1:]) - finding["stack_start"]
            order = "big" if firmware.target.model.macros["UNSPOOL_BIG_ENDIAN"] else "little"
            return int.from_bytes(bytes.fromhex(finding["stack"])[at:][:word], order)
        return now.get(int(rule[1:]) if rule.startswith("r") else number)

    if value(row.get("ra", "u"), processor.link) & ~1 != finding["callers"][0] & ~1:
        return f"ra={row.get('ra', 'u')} does not hold the return address"
    rules = {number_of(name, processor): rule for name, rule in row.items() if name != "CFA"}
    for number in processor.preserved:
        rule = rules.get(number, "u")
        if "exp" not in rule and value(rule, number) != caller[number]:
            return f"r{number}={rule} does not hold the caller's value"
    return None
