"""Runs tests/unit/ on each target, and on the host under the sanitizers."""

import re

import pytest

from layout import ROOT
from support.firmware import build, run
from support.host import MODELS, build_for_host
from support.matrix import QEMU_TARGETS

SOURCES = sorted((ROOT / "tests" / "unit").glob("*.c"))


def check(log, model):
    sources = [path for path in SOURCES if path.name != "test_ehabi.c"]
    sources = SOURCES if model.native_format == "exidx" else sources
    names = [
        name for path in sources for name in re.findall(r"^TEST\((\w+)", path.read_text(), re.M)
    ]
    assert sorted(log.splitlines()) == sorted(f"ok {name}" for name in names), log


@pytest.mark.parametrize("name", QEMU_TARGETS)
def test_on_the_target(name):
    target = QEMU_TARGETS[name]
    log, _ = build(target, *SOURCES, libc="none", setup=False, flags=("-O1",)).run()
    check(log, target.model)


@pytest.mark.parametrize("name", MODELS)
def test_on_the_host(name):
    done = run(build_for_host(MODELS[name], *SOURCES), check=False)
    check(done.stdout + done.stderr, MODELS[name])
