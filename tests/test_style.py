"""The formatters, the linters and the type checker, over every file of the project."""

import functools
import sys

import pytest

import boards
from layout import ROOT
from support.firmware import PROGRAMS, clang_command, run
from support.matrix import QEMU_TARGETS
from targets import MODELS


def files(*patterns):
    found = (path for pattern in patterns for path in ROOT.glob(f"*/**/{pattern}"))
    names = (str(path.relative_to(ROOT)) for path in found)
    return sorted(name for name in names if not name.startswith(("build/", ".")))


SCRIPTS = ["SConstruct", *files("SConscript")]
PYTHON = files("*.py")


def python_tool(*arguments):
    run(sys.executable, "-m", *arguments, cwd=ROOT)


def test_c_is_formatted():
    run("clang-format", "--dry-run", "--Werror", *files("*.c", "*.h", "*.cpp"), cwd=ROOT)


def test_python_is_formatted():
    python_tool("black", "--check", "--quiet", "--diff", *SCRIPTS, *PYTHON)


def test_python_passes_flake8():
    python_tool("flake8", "--jobs=1", *SCRIPTS, *PYTHON)


def test_python_passes_mypy():
    python_tool("mypy", *(name for name in PYTHON if not name.startswith("tests/")))
    for script in SCRIPTS:
        python_tool("mypy", script)


def on_target(name, libc, cxx):
    target = QEMU_TARGETS[name]
    flags = boards.compile_flags(target, target.libc(libc))
    flags = [flag for flag in flags if not flag.startswith(("--specs", "-W", "-mno-gpopt"))]
    return [*clang_command(name, libc, cxx)[1:], *flags, f"-I{PROGRAMS}", "-fexceptions"]


@functools.cache
def host_flags():
    glib = run("pkg-config", "--cflags", "glib-2.0").stdout.replace("-I", "-isystem").split()
    return [*glib, "-D_GNU_SOURCE", f"-I{ROOT}/include", f"-I{ROOT}/port/boards", f"-I{PROGRAMS}"]


def on_host(model):
    return [*host_flags(), *(f"-D{key}={value}" for key, value in MODELS[model].macros.items())]


def ways_to_compile(name):
    """The flags that a file might be meant for, the likeliest first."""
    if "ia64" in name or "/ski/" in name:
        # clang has no IA-64, but x86_64 has the same types.
        yield [*on_target("x86_64", "newlib", name.endswith(".cpp")), "-U__x86_64__", "-D__ia64__"]
        yield on_host("ia64")
    if name.startswith(("tools/", "tests/host/", "tests/oracle/")):
        yield from map(on_host, sorted(MODELS, key=lambda model: model != "cortex_m"))
    first = ["cortex-m33", "cortex-a15", "aarch64", "mips32el", "x86_64"]
    for target in sorted(QEMU_TARGETS, key=lambda each: each not in first):
        for libc in QEMU_TARGETS[target].libcs:
            yield on_target(target, libc.name, name.endswith(".cpp"))
    yield host_flags()
    yield from map(on_host, MODELS)


def holds_code(name, flags):
    """Whether the file compiles with these flags, and not to nothing."""
    if run("clang", *flags, "-w", "-fsyntax-only", name, check=False, cwd=ROOT).returncode != 0:
        return False
    last_part = run("clang", *flags, "-w", "-E", name, cwd=ROOT).stdout.split(f'"{name}"')[1:]
    return any(part.split("\n", 1)[1].split("\n#")[0].strip() for part in last_part)


@pytest.mark.parametrize("name", files("*.c", "*.cpp"))
def test_c_passes_clang_tidy(name):
    flags = next((flags for flags in ways_to_compile(name) if holds_code(name, flags)), None)
    assert flags, "clang cannot compile it for any target"
    run("clang-tidy", "--quiet", name, "--", *flags, "-w", cwd=ROOT)
