"""Prints the Debian packages that `./run ARGUMENTS` needs."""

import sys

from targets import DEFAULT, TARGETS

TOOL = (
    "gcc",
    "libc6-dev",
    "libcapstone-dev",
    "libcjson-dev",
    "libdw-dev",
    "libglib2.0-dev",
    "libiberty-dev",
    "pkgconf",
)
TESTS = (
    "libunwind-dev",
    *("black", "clang", "clang-format", "clang-tidy", "flake8", "lld", "llvm", "mypy"),
    *("python3-pyelftools", "python3-pytest", "python3-pytest-xdist"),
    *("g++", "g++-mipsel-linux-gnu", "gdb-multiarch", "git", "valgrind"),
    *("libstdc++-arm-none-eabi-newlib", "libstdc++-arm-none-eabi-picolibc"),
)


def needed(arguments: list[str]) -> set[str]:
    if {"test", "bench", "exactness", "lint"} & set(arguments):
        return {*TOOL, *TESTS}.union(
            *(target.packages for target in TARGETS.values()),
            *(libc.packages for target in TARGETS.values() for libc in target.libcs),
        )
    options = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    target = TARGETS.get(options.get("target", DEFAULT))
    return {*TOOL, *target.packages, *target.libc().packages} if target else set()


if __name__ == "__main__":
    print(*sorted(needed(sys.argv[1:])))
