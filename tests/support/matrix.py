"""The combinations that tests run over."""

from targets import TARGETS

QEMU_TARGETS = {name: each for name, each in TARGETS.items() if "qemu" in each.board.qemu[0]}


def tables(target):
    choice = ["eh_frame"] if target.name in ("cortex-m3", "cortex-a15") else []
    return ["native", *choice, "packed"]


CONFIGURATIONS = [(name, table) for name, each in QEMU_TARGETS.items() for table in tables(each)]
WITH_LIBC = [
    (name, libc.name)
    for name, each in QEMU_TARGETS.items()
    for libc in each.libcs
    if libc.name != "none"
]
