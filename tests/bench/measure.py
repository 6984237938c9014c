"""Turns what benchmark firmware prints into instructions, and link maps into sizes."""

import re
from collections import defaultdict
from statistics import mean


class Counts:
    """The "LABEL depth value" lines of a log; see chain.h."""

    def __init__(self, log):
        self.values = defaultdict(list)
        for label, depth, value in re.findall(r"^(\w+) 0x(\w+) 0x(\w+)$", log, re.M):
            self.values[label, int(depth, 16)].append(int(value, 16))
        self.idle = mean(self.values["nops", 0])
        self.ticks_each = (mean(self.values["nops", 400]) - self.idle) / 400

    def instructions(self, label, depth):
        return (mean(self.values[label, depth]) - self.idle) / self.ticks_each

    def slope(self, label, shallow=8, deep=32):
        return (self.instructions(label, deep) - self.instructions(label, shallow)) / (
            deep - shallow
        )

    def largest(self, label):
        return max(max(values) for key, values in self.values.items() if key[0] == label)


def linked_sizes(map_file, archive):
    """The bytes of "code", "constants" and "ram" that the members matching `archive` add."""
    sizes = {"code": 0, "constants": 0, "ram": 0}
    kinds = {"text": "code", "rodata": "constants", "bss": "ram", "data": "ram", "sbss": "ram"}
    placed = map_file.read_text().split("Linker script and memory map")[1]
    for section, size, source in re.findall(r"^ \.(\w+)\S*\s+0x\w+ +0x(\w+) (.+)$", placed, re.M):
        if section in kinds and re.search(archive, source):
            sizes[kinds[section]] += int(size, 16)
    return sizes
