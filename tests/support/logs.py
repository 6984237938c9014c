"""Writes reports as docs/report-format.md describes them, and runs `unspool decode`."""

import json
import re
import struct
import subprocess

from .firmware import TOOL

MASK = 0xFFFFFFFF


def short_hash(state, values):
    for value in values:
        state = (((state << 5 | state >> 27) & MASK) ^ value) * 0x9E3779B1 & MASK
    return f"{state >> 16:04x}"


def checksum(text):
    return short_hash(0x811C9DC5, re.sub(rb"[^!-~]|\\", b"", text.encode()))


def mark(image, block):
    """Of a frame in 32 bytes of little-endian code."""
    return short_hash(int(image[-8:], 16), struct.unpack("<8I", block.ljust(32, b"\0")))


def sealed(text, tag=""):
    start = f"{text} [{tag}"
    return f"{start}{checksum(start)}]\n"


def decode(elf, log, *options, **settings):
    """Takes and gives bytes, or text if `log` is text."""
    data = log.encode() if isinstance(log, str) else log
    command = [TOOL, "decode", *options, elf]
    done = subprocess.run(command, input=data, capture_output=True, timeout=120, **settings)
    if isinstance(log, str):
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def json_reports(elf, log, *options, status=0):
    done = decode(elf, log, "--json", *options)
    assert done.returncode == status, done.stderr
    return [each for each in map(json.loads, done.stdout.splitlines()) if each["type"] == "report"]


def image_of(firmware):
    """The ELF's identity, as `decode` shows it when it refuses a report."""
    refusal = decode(firmware.elf, sealed("  image v1 other 0x00000000 id 00000000")).stderr
    return refusal.split("but the ELF is ")[1].strip()


def report_of(firmware, image, pcs, kind="i"):
    """A report whose frames have the mark of code that the device could not read."""
    digits, tag = 2 * firmware.target.model.word_size, kind + image[-8:-4]
    return "".join(
        [
            sealed("unspool: backtrace"),
            sealed(f"  image v1 {image}"),
            *(sealed(f"  #{number} 0x{pc:0{digits}x}", tag) for number, pc in enumerate(pcs)),
            sealed(f"  frames {len(pcs)} stop 0"),
            "unspool: complete\n",
        ]
    )
