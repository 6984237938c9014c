"""Builds firmware that uses the exception runtime, and reads what checking.h prints."""

import re

from layout import ROOT

from .firmware import build

FOLDER = "tests/firmware/eh"
RUNTIME = ("-lunspool_eh", "-lunspool")
CLANG = ("-O2", "-fomit-frame-pointer")


def build_with_runtime(target, *names, libraries=RUNTIME, libc="newlib", **options):
    sources = [name if "/" in str(name) else f"{FOLDER}/{name}" for name in names]
    return build(target, *sources, libraries=libraries, libc=libc, **options)


def assert_all_cases_pass(firmware, name):
    """Every RUN() of the source must have printed its line."""
    cases = re.findall(r"^    RUN\((\w+)\);", (ROOT / FOLDER / name).read_text(), re.M)
    log = firmware.output()
    assert cases and re.findall(r"^ok (\w+)$", log, re.M) == cases, log
    return log
