"""Where things are, and the flags that all of the project's own C is built with."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"

WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Werror")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def library_sources(folder: str, assembly: bool = True) -> list[str]:
    """The library's files for one folder of arch/, relative to the root."""
    return sources_in(("core", f"arch/{folder}"), assembly)


def exception_sources(folder: str) -> list[str]:
    """The same for the exception runtime."""
    return sources_in(("core/eh", f"arch/{folder}/eh"), assembly=True)


def sources_in(folders: tuple[str, ...], assembly: bool) -> list[str]:
    pattern = "*.[cS]" if assembly else "*.c"
    found = [path for each in folders for path in sorted((ROOT / each).glob(pattern))]
    return [str(path.relative_to(ROOT)) for path in found]
