"""Builds host programs on the sanitized library, for one model."""

import functools

from layout import BUILD, ROOT, SANITIZERS, WARNINGS

from .firmware import run, scratch_path
from .matrix import QEMU_TARGETS

MODELS = {target.model.name: target.model for target in QEMU_TARGETS.values()}


@functools.cache
def build_for_host(model, *sources):
    program = scratch_path(model.name, sources)
    macros = [f"-D{name}={value}" for name, value in model.macros.items()]
    library = BUILD / "host" / "sanitized" / model.name / "libunspool.a"
    paths = [ROOT / source for source in sources]
    flags = ("-g", *WARNINGS, *SANITIZERS, "-Wl,--gc-sections")
    run("gcc", *flags, *macros, *paths, library, "-o", program)
    return program
