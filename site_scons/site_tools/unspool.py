"""An SCons tool for firmware with a packed table. It needs nothing else from this folder.

    env.Tool("unspool", toolpath=["unspool/site_scons/site_tools"])
    env.PackedProgram("firmware.elf", sources, names=True, lines=True)

$UNSPOOL is the host command. The firmware does not write UNSPOOL_TABLE itself: a first link
measures the table, and a second reserves the room.
"""

import subprocess
from pathlib import Path
from typing import Any

from SCons.Script import Action, Copy

INCLUDE = Path(__file__).resolve().parents[2] / "include"


def write_room(target: list[Any], source: list[Any], env: Any) -> int:
    size = 0
    if source:
        command = [env.subst("$UNSPOOL"), "pack", "--size", *env["UNSPOOL_FLAGS"], str(source[0])]
        measured = subprocess.run(command, env=env["ENV"], stdout=subprocess.PIPE, text=True)
        if measured.returncode != 0:
            return measured.returncode
        # The room moves what follows it, which can change the table a little.
        size = int(measured.stdout) * 65 // 64 + 64
    Path(str(target[0])).write_text(f"#include <unspool.h>\nUNSPOOL_TABLE({size});\n")
    return 0


def packed_program(
    env: Any, target: Any, source: Any, names: bool = False, lines: bool = False, **options: Any
) -> Any:
    env = env.Clone(UNSPOOL_FLAGS=["--lines"] if lines else ["--names"] if names else [], **options)
    parts = [
        env.Object(each) if str(each).endswith((".c", ".cc", ".cpp", ".S", ".s")) else each
        for each in env.Flatten(env.Split(source))
    ]
    path = env.File(target).abspath
    tool = [] if isinstance(env["UNSPOOL"], str) else [env["UNSPOOL"]]

    def link(stage: str, measured: list[Any]) -> Any:
        action = Action(write_room, "sizing $TARGET", varlist=["UNSPOOL_FLAGS"])
        room = env.Command(f"{path}.{stage}.c", measured, action)
        env.Depends(room, tool)
        reserved = env.Object(room, CPPPATH=[*env.get("CPPPATH", []), str(INCLUDE)])
        return env.Program(f"{path}.{stage}", [reserved, *parts], PROGSUFFIX=f".{stage}")

    unpacked = link("unpacked", link("measured", []))
    pack = Action("$UNSPOOL pack $UNSPOOL_FLAGS $TARGET", "packing $TARGET")
    packed = env.Command(target, unpacked, [Copy("$TARGET", "$SOURCE"), pack])
    env.Depends(packed, tool)
    return packed


def generate(env: Any) -> None:
    env.SetDefault(UNSPOOL="unspool")
    env.AddMethod(packed_program, "PackedProgram")


def exists(env: Any) -> bool:
    return True
