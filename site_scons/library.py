"""Builds the library: for a target, and for the host over a snapshot."""

from collections.abc import Callable
from typing import Any

from SCons.Script import Action

from layout import ROOT, SANITIZERS, WARNINGS, exception_sources, library_sources
from targets.model import Model, Target

STRICT = ("-std=c11", *WARNINGS, "-Wconversion", "-Wvla", f"-ffile-prefix-map={ROOT}/=")
HOT = """
    cfi_program.c cfi_record.c eh_frame.c eh_frame_trace.c ia64_table.c ia64_trace.c
    cursor.c cursor_columns.c eh_frame_site.c exidx_site.c lsda.c packed_site.c shape.c
    catch.c pool.c raise.c raise_packed.c throw.c unwind_calls.c
""".split()
# Even at -Os these passes copy code, which counts where flash is tightest.
COMPACT = tuple(
    f"-fno-{name}"
    for name in (
        "thread-jumps",
        "tree-dominator-opts",
        "tree-pre",
        "move-loop-invariants",
        "tree-loop-im",
    )
)
STRAIGHT = ("tree-ch", "tree-sink", "ivopts", "schedule-insns", "if-conversion")
# SCons does not follow `#include MACRO`.
NAMED_BY_MACRO = [
    str(path)
    for each in ("*_inlines.h", "*cursor.h")
    for path in sorted(ROOT.glob(f"arch/*/{each}"))
]
DEVICE = (
    *("-Os", "-g", "-ffreestanding", "-ffunction-sections", "-fdata-sections"),
    "-fno-tree-loop-distribute-patterns",  # which would turn loops into calls of memset
    "-fstack-usage",
)


def tuning(target: Target, source: str) -> tuple[str, ...]:
    """What runs for every frame is built for speed, and the rest for size."""
    name = source.rsplit("/", 1)[-1]
    is_arm32 = target.model.native_format == "exidx"
    is_m = target.model.name == "cortex_m"
    if name == "exidx_trace.c":  # these passes cost more in spills than they save
        passes = ("tree-pre", "move-loop-invariants") if is_m else ("tree-sink", "gcse")
        return ("-O2", *(f"-fno-{each}" for each in ("schedule-insns", *passes)))
    if name == "packed_trace.c" and is_arm32 and target.name != "cortex-m3":
        return ("-O2", *COMPACT, *(f"-fno-{each}" for each in STRAIGHT))
    if name in HOT or (name == "packed_trace.c" and not is_m):
        return ("-O2", "-fno-align-loops", "-fno-align-jumps")
    if name == "packed_trace.c":
        return (*COMPACT, "-freorder-blocks-algorithm=stc")
    return COMPACT if is_m else ()


def cross_environment(base: Any, target: Target) -> Any:
    tools = {"CC": "gcc", "CXX": "g++", "AS": "gcc", "AR": "ar", "RANLIB": "ranlib"}
    env = base.Clone(**{key: target.tool(name) for key, name in tools.items()})
    env.Replace(ASPPCOM="$CC $CCFLAGS $_CCCOMCOM -c -o $TARGET $SOURCES", LINK="$CC")
    return env


def objects(env: Any, folder: str, sources: list[str]) -> list[Any]:
    built = [env.Object(f"{folder}/{source}.o", f"#{source}")[0] for source in sources]
    env.Depends(built, NAMED_BY_MACRO)
    return built


def installation(env: Any, name: str, install: Callable[[], None]) -> Any:
    return env.AlwaysBuild(env.Alias(name, [], Action(lambda **_: install(), None)))


def device_library(base: Any, target: Target) -> Any:
    env = cross_environment(base, target)
    installation(env, f"compiler-{target.name}", target.install)
    env.Append(
        CCFLAGS=[*target.flags, *target.table_flags, *STRICT, *DEVICE, *target.library_flags]
    )
    folder = f"#build/{target.name}"
    sources = library_sources(target.model.folder)
    archive = env.StaticLibrary(f"{folder}/unspool", tuned_objects(env, target, sources))
    return archive + exception_runtime(env, target, folder)


def tuned_objects(env: Any, target: Target, sources: list[str]) -> list[Any]:
    parts = [
        objects(
            env.Clone(CCFLAGS=[*env["CCFLAGS"], *tuning(target, source)]),
            f"#build/{target.name}/library",
            [source],
        )
        for source in sources
    ]
    env.Requires(parts, env.Alias(f"compiler-{target.name}"))
    return parts


def exception_runtime(library_env: Any, target: Target, folder: str) -> Any:
    """libunspool_eh.a, which is a linker script, and the archive that it names."""
    env = library_env.Clone(INSTALLSTR="building $TARGET")
    env.Append(CCFLAGS=["-fexceptions", *target.cxx_flags])
    parts = tuned_objects(env, target, exception_sources(target.model.folder))
    script = env.InstallAs(f"{folder}/libunspool_eh.a", "#core/eh/libunspool_eh.ld")
    return env.StaticLibrary(f"{folder}/unspool_eh_objects", parts) + script


def installed_libc(env: Any, target: Target) -> Any:
    """The step that builds the target's default libc, if Debian does not ship it."""
    return installation(env, f"libc-{target.name}", target.libc().install)


def model_environment(base: Any, model: Model, sanitized: bool) -> Any:
    env = base.Clone(CPPDEFINES=model.macros)
    env.Append(CCFLAGS=[*STRICT, "-g", "-ffunction-sections", "-fdata-sections"])
    env.Append(CCFLAGS=["-O1", *SANITIZERS] if sanitized else ["-O2"])
    return env


def host_library(base: Any, model: Model, sanitized: bool) -> Any:
    env = model_environment(base, model, sanitized)
    folder = f"#build/host/{'sanitized' if sanitized else 'models'}/{model.name}"
    sources = library_sources(model.folder, assembly=False)
    return env.StaticLibrary(f"{folder}/unspool", objects(env, folder, sources))
