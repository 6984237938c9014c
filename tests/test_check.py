"""unspool check"""

import io
import json
import random

import pytest
from elftools.elf.elffile import ELFFile

from support.firmware import TOOL, build, run

HOPELESS = {"loses_lr": "return_lost", "unbalanced": "unbalanced", "switches_stack": "untracked"}


def image(target="cortex-m3", *flags, table="packed", **options):
    sources = ["tests/oracle/programs/shapes.c", "tests/oracle/programs/end.c"]
    if target == "cortex-m3":
        sources.append("tests/firmware/unwindable.S")
    options["link_flags"] = ("-Wl,-u,no_cfi",) if target == "cortex-m3" else ()
    return build(target, *sources, table=table, flags=("-O2", *flags), **options)


def check(elf, *options):
    """The JSON, after seeing that the text and the exit statuses say the same."""
    text, data = (
        run(TOOL, "check", *options, *more, elf, check=False) for more in ([], ["--json"])
    )
    result = json.loads(data.stdout)
    assert text.returncode == data.returncode == (0 if result["ok"] else 1)
    for each in (*result["cannot_unwind"], *result["allowed"], *result["wrong_cfi"]):
        assert f"{each['address']} {each['function']}: {each['bytes']} of" in text.stdout
        assert each["reason"] in text.stdout and each["remedy"] in text.stdout
    assert (result["table"]["reason"] or "") in text.stdout
    return result


def causes(findings):
    return {each["function"]: each["cause"] for each in findings}


@pytest.mark.parametrize("target", ["cortex-m0", "cortex-m3", "aarch64", "mips32el", "x86_64"])
def test_a_packed_image_passes_and_is_left_alone(target):
    elf = image(target).elf
    before = elf.read_bytes()
    result = check(elf)
    assert result["cannot_unwind"] == []
    assert result["ok"] and result["covered_bytes"] == result["bytes"] > 4000
    assert elf.read_bytes() == before


def test_corrected_cfi_is_listed_with_its_place():
    firmware = image()
    result = check(firmware.elf)
    (finding,) = (each for each in result["wrong_cfi"] if each["function"] == "silent_push")
    start, size = firmware.symbols["silent_push"]
    assert (int(finding["first"], 16), finding["bytes"], finding["size"]) == (start + 2, 4, size)
    assert finding["cause"] == "corrected" and "main" not in causes(result["wrong_cfi"])
    assert result["derived_bytes"] >= firmware.symbols["no_cfi"][1]


def test_what_cannot_be_unwound_fails_with_its_cause_unless_it_is_allowed():
    elf = image("cortex-m3", "-DHOPELESS").elf
    result = check(elf)
    assert causes(result["cannot_unwind"]) == HOPELESS and not result["ok"]
    assert result["bytes"] - result["covered_bytes"] == 2 + 6 + 2
    assert not check(elf, "--allow", "loses_lr")["ok"]
    result = check(elf, "--allow", "loses_lr", "--allow=unbal*", "--allow", "sw?tches_stack")
    assert causes(result["allowed"]) == HOPELESS and result["ok"]


def test_an_unpacked_or_stale_table_fails(tmp_path):
    result = check(image(pack=None).elf)
    assert (result["ok"], result["table"]["state"]) == (False, "unpacked")
    patched = tmp_path / "patched.elf"
    silent_push = bytes.fromhex("30b4002430bc7047")
    patched.write_bytes(
        image().elf.read_bytes().replace(silent_push, b"\x30\xb4\x01" + silent_push[3:])
    )
    result = check(patched)
    assert (result["ok"], result["table"]["state"]) == (False, "stale")
    run(TOOL, "pack", patched)
    assert check(patched)["ok"]


def test_the_linker_s_tables_are_checked_as_the_device_reads_them():
    result = check(image(table="native").elf)
    missing = causes(result["cannot_unwind"])
    assert result["table"]["format"] == "exidx" and missing["no_cfi"] == "not_in_table"
    assert not {"main", "silent_push"} & set(missing)  # the device follows a leaf's instructions
    result = check(image(table="eh_frame").elf)
    missing = causes(result["cannot_unwind"])
    assert result["table"]["format"] == "eh_frame" and "no_cfi" in missing and "main" not in missing
    result = check(image("aarch64", table="native", compiler="clang").elf)
    assert causes(result["wrong_cfi"])["leaf_with_locals"] == "wrong_cfi"


def test_bad_input_is_refused(tmp_path):
    stripped = tmp_path / "stripped.elf"
    run("arm-none-eabi-strip", image().elf, "-o", stripped)
    for arguments, status, words in [
        ((), 2, "one ELF"),
        ((__file__,), 1, "not an ELF"),
        ((stripped,), 1, "before stripping"),
    ]:
        done = run(TOOL, "check", *arguments, check=False)
        assert (done.returncode, done.stdout) == (status, "") and words in done.stderr


@pytest.mark.parametrize("target", ["cortex-m3", "cortex-a15", "aarch64", "mips32el", "x86_64"])
def test_random_bytes_in_place_of_the_code_are_survived(target, tmp_path):
    elf = tmp_path / "noise.elf"
    contents = bytearray(image(target).elf.read_bytes())
    text = ELFFile(io.BytesIO(contents)).get_section_by_name(".text")
    start, size = text["sh_offset"], text["sh_size"]
    contents[start : start + size] = random.Random(1).randbytes(size)
    elf.write_bytes(contents)
    assert check(elf)["table"]["state"] == "stale"
    run(TOOL, "pack", elf)
    assert check(elf)["table"]["state"] == "ready"
