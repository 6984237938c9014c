"""Where things are, and the flags that all of the project's own C is built with."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"

WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Werror")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def library_sources(folder: str, assembly: bool = True) -> list[str]:
    """The library's files for one folder of arch/, relative to the root."""
    patterns = ["core/*.c", f"arch/{folder}/*.c"] + ([f"arch/{folder}/*.S"] if assembly else [])
    return [str(path.relative_to(ROOT)) for each in patterns for path in sorted(ROOT.glob(each))]
