"""Builds newlib from Debian's newlib-source, for compilers that come without a bare-metal libc.

The sources are compiled directly, since newlib's configure scripts alone take longer than that.
Wide characters, time, the hash database and most of single-precision libm are left out.

    build/toolchains/newlib-NAME/include, lib/libc.a, lib/libm.a, newlib.specs
"""

import fcntl
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from layout import BUILD

PACKAGES = ("newlib-source", "xz-utils")
RECIPE = 1  # raise it after a change to what is installed

LIBC = "ctype errno locale reent search signal stdio stdlib string syscalls".split()
LEFT_OUT = re.compile(
    r"_l$|_u$|64r$|^nano-|^isw|^tow|^wm|^wcp|^wcs(?!n?rtombs)|^wctype|^wctrans|w(printf|scanf)"
    r"|^f?(get|put)w[cs]|^hash|^ndbm|^hcreate|^arc4|^mallocr|^categories|^jp2uc|rand48"
)
MATH = ("math/[eksw]_*.c", "common/s_*.c")
MATH_LEFT_OUT = re.compile(r"_[jy][01n]$|gamma|_erf|signif|_drem|_scalb$")
MATH_IN_LIBC = re.compile(
    r"sf?_(fpclassify|isinf.?|isnan.?|nan|ldexp|frexp|modf|scalbn|finite|copysign)$"
)

# Files that are compiled several times, with the macros of each time.
FORMATS = (("INTEGER_ONLY",), ("STRING_ONLY",), ("INTEGER_ONLY", "STRING_ONLY"))
ALLOCATOR = "MALLOC FREE REALLOC CALLOC MEMALIGN MALLINFO MALLOC_USABLE_SIZE".split()
VARIANTS = {
    "stdio/vfprintf.c": FORMATS,
    "stdio/vfscanf.c": FORMATS[1:],
    "stdlib/mallocr.c": tuple(("INTERNAL_NEWLIB", f"DEFINE_{each}") for each in ALLOCATOR),
}

# What configure would write.
OPTIONS = (
    "_WANT_IO_C99_FORMATS _WANT_IO_LONG_LONG _WANT_REENT_GLOBAL_STDIO_STREAMS _MB_LEN_MAX "
    "HAVE_INITFINI_ARRAY _ATEXIT_DYNAMIC_ALLOC _HAVE_LONG_DOUBLE _FVWRITE_IN_STREAMIO "
    "_HAVE_CC_INHIBIT_LOOP_TO_LIBCALL _UNBUF_STREAM_OPT"
).split()
NEWLIB_H = """#include <_newlib_version.h>
#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
#define _LDBL_EQ_DBL 1
#endif
"""

NOT_LINUX = [f"-U{each}" for each in "linux __linux __linux__ __gnu_linux__ unix __unix__".split()]

# libstdc++'s headers for Linux, told to expect neither glibc nor threads.
CXX_HEADERS = {
    "features.h": "#define __GLIBC_PREREQ(major, minor) 0\n",
    "bits/gthr-default.h": "#include <bits/gthr-single.h>\n",
    "bits/c++locale.h": "#include <clocale>\n",
    "bits/c++config.h": "#pragma once\n#include_next <bits/c++config.h>\n"
    + "".join(
        f"#undef _GLIBCXX_{each}\n"
        for each in "HAS_GTHREADS HAVE_QUICK_EXIT HAVE_AT_QUICK_EXIT USE_C99_MATH_TR1".split()
    ),
}


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout + done.stderr


@dataclass(frozen=True)
class Newlib:
    name: str  # the target's
    prefix: str  # of the GNU tools
    flags: tuple[str, ...]  # the target's, with those that make unwind tables
    machine: str | None = None  # a folder of newlib/libc/machine
    linux_cxx: bool = False  # adapt the C++ headers of a compiler for Linux
    cxx_flags: tuple[str, ...] = ()  # what newlib.specs adds for C++

    @property
    def folder(self) -> Path:
        return (BUILD / "toolchains").resolve() / f"newlib-{self.name}"

    @property
    def compile_flags(self) -> tuple[str, ...]:
        return (f"--specs={self.folder}/newlib.specs",)

    @property
    def link_flags(self) -> tuple[str, ...]:
        return ("-nostartfiles", f"-L{self.folder}/lib")

    def install(self) -> None:
        """Does nothing if it is there. Safe to call from several processes."""
        stamp, wanted = self.folder / "stamp", f"{RECIPE} {self} {self.folder}\n"
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{self.folder}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if stamp.exists() and stamp.read_text() == wanted:
                return
            print(f"building newlib for {self.name}", file=sys.stderr)
            shutil.rmtree(self.folder, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix="unspool-newlib-") as scratch:
                source = unpack(Path(scratch))
                self.install_headers(source)
                self.install_specs()
                self.install_archives(source)
            stamp.write_text(wanted)

    def install_headers(self, source: Path) -> None:
        include = self.folder / "include"
        shutil.copytree(source / "libc/include", include)
        for part in ("machine", "sys"):
            if (own := source / f"libc/machine/{self.machine}/{part}").exists():
                shutil.copytree(own, include / part, dirs_exist_ok=True)
        release = re.findall(r"\d+", tarball().name)[:3]
        names = ("__NEWLIB__", "__NEWLIB_MINOR__", "__NEWLIB_PATCHLEVEL__")
        macros = {**dict(zip(names, release)), "_NEWLIB_VERSION": f'"{".".join(release)}"'}
        (include / "_newlib_version.h").write_text(defines(macros))
        (include / "newlib.h").write_text(NEWLIB_H + defines(dict.fromkeys(OPTIONS, "1")))
        for name, text in CXX_HEADERS.items() if self.linux_cxx else ():
            (self.folder / "c++" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / "c++" / name).write_text(text)

    def install_specs(self) -> None:
        gcc = (f"{self.prefix}gcc", *self.flags)
        own = run(*gcc, "-print-file-name=include").strip()
        # The C headers come last, since C++'s reach them with #include_next.
        c_path = f"-idirafter {own} -idirafter {own}-fixed -idirafter {self.folder}/include"
        cxx_folders = [self.folder / "c++", *cxx_include_path(gcc)] if self.linux_cxx else []
        cxx_path = " ".join(f"-isystem {each}" for each in cxx_folders)
        specs = f"*cpp:\n+ -nostdinc {' '.join(NOT_LINUX)} {c_path} %{{,c++:{cxx_path}}}\n\n"
        specs += f"*cc1plus:\n+ {' '.join(self.cxx_flags)}\n" if self.cxx_flags else ""
        (self.folder / "newlib.specs").write_text(specs)

    def install_archives(self, source: Path) -> None:
        gcc = (f"{self.prefix}gcc", *self.flags, *self.compile_flags, "-O2", "-g", "-w", "-pipe")
        gcc += ("-fno-builtin", "-ffunction-sections", "-fdata-sections", "-D_COMPILING_NEWLIB")
        gcc += ("-Ilibm/common", "-idirafterlibc/include", f"-ffile-prefix-map={source}=newlib")
        gcc += ("-D_I386MACH_NEED_SOTYPE_FUNCTION",)  # or its x86 assembly has untyped symbols
        libc, libm = sources(source, self.machine)

        def compile_one(path: Path, macros: tuple[str, ...]) -> str:
            output = "-".join([path.stem, *macros]) + ".o"
            options = [f"-D{each}" for each in macros]
            run(*gcc, *options, "-c", path.relative_to(source), "-o", output, cwd=source)
            return output

        (self.folder / "lib").mkdir()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for name, jobs in (("c", libc), ("m", libm)):
                objects = pool.map(lambda job: compile_one(*job), jobs)
                archive = self.folder / f"lib/lib{name}.a"
                run(f"{self.prefix}ar", "rcs", archive, *objects, cwd=source)


def tarball() -> Path:
    found = sorted(Path("/usr/src/newlib").glob("newlib-*.tar.*"))
    if not found:
        raise RuntimeError("newlib's source is missing: install the Debian package newlib-source")
    return found[-1]


def unpack(scratch: Path) -> Path:
    run(
        "tar",
        "-xf",
        tarball(),
        "--strip-components=1",
        "--wildcards",
        "*/newlib/lib[cm]",
        cwd=scratch,
    )
    return scratch / "newlib"


def defines(macros: dict[str, str]) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())


def cxx_include_path(gcc: tuple[str, ...]) -> list[str]:
    listing = run(*gcc, "-E", "-v", "-x", "c++", "-")
    return re.findall(r"^ (/\S*/c\+\+/\S*)$", listing, re.MULTILINE)


Job = tuple[Path, tuple[str, ...]]


def sources(source: Path, machine: str | None) -> tuple[list[Job], list[Job]]:
    """What to compile for libc and for libm."""
    generic = [path for each in LIBC for path in sorted(source.glob(f"libc/{each}/*.c"))]
    tuned = sorted(source.glob(f"libc/machine/{machine}/*.[cS]"))
    libc = {path.stem: path for path in generic + tuned if not LEFT_OUT.search(path.stem)}
    for path in sorted([*source.glob("libm/common/*.c"), *source.glob("libm/math/*.c")]):
        if MATH_IN_LIBC.match(path.stem):
            libc[path.stem] = path
    libm = [path for each in MATH for path in sorted(source.glob(f"libm/{each}"))]
    libm = [path for path in libm if path.stem not in libc and not MATH_LEFT_OUT.search(path.stem)]
    repeated = [(source / "libc" / path, each) for path in VARIANTS for each in VARIANTS[path]]
    return repeated + [(path, ()) for path in libc.values()], [(path, ()) for path in libm]
