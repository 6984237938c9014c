"""Replays every step of the recorded IA-64 runs through the library, on the host."""

import random

import pytest

from ia64.host import COLUMNS, words
from ia64.recording import NAMES, RAM, Machine, inexact
from support.traces import COMPLETE, STOP


def without(frame, names):
    """Blanks the registers that are named; "nat" is the NaT bits of r4-r7."""
    texts = dict(zip(COLUMNS, frame))
    texts |= dict.fromkeys(set(names) - {"nat"})
    if "nat" in names:
        texts |= {f"r{n}": texts[f"r{n}"].removesuffix("n") for n in range(4, 8)}
    return [*texts.values(), *frame[len(COLUMNS) :]]


def test_all_runs_are_there():
    assert len(NAMES) == 13
    machine = Machine("handwritten")
    visited = {machine.registers["ip"] for _ in machine.play()}
    names = "saves_in_registers saves_in_memory saves_anywhere saves_if rotates nests".split()
    assert {machine.script.symbols[name] for name in [*names, "links_through_b6"]} <= visited


@pytest.mark.parametrize("name", NAMES)
def test_every_register_of_every_frame_at_every_instruction(name):
    machine, excused, expected = Machine(name), inexact(name), []
    for _ in machine.play():
        machine.script.walk(machine.registers)
        expected.append((machine.registers["ip"], machine.callers))

    for (ip, callers), walk in zip(expected, machine.script.walks(), strict=True):
        found = walk.frames[1:]
        if ip in excused:
            # What is wrong in one frame stays wrong until an outer frame has saved it.
            found, callers = ([without(f, excused[ip]) for f in each] for each in (found, callers))
        assert (walk.stop, found) == (COMPLETE, callers), f"at {ip:x}"
        assert walk.traces == [[COMPLETE, *walk.column("ip")]] * 2, f"at {ip:x}"


def at_deepest_call(name):
    depth = max(len(machine.callers) for machine in [Machine(name)] for _ in machine.play())
    machine = Machine(name)
    for _ in machine.play():
        if len(machine.callers) == depth:
            return machine


@pytest.mark.parametrize("name", ["rse-O0", "rse-O2"])
def test_nat_bits_of_stacked_registers_across_collections(name):
    machine = at_deepest_call(name)
    machine.script.walk(machine.registers)
    (walk,) = machine.script.walks()
    assert len(walk.frames) == 20
    assert all(frame[len(COLUMNS) + 1].endswith("n") for frame in walk.frames[1:11])


def assert_ends_alike(walks):
    """Each walk has ended inside mapped memory, or the driver would have failed."""
    for walk in walks:
        cold, warm = walk.traces
        assert cold == warm
        # A backtrace does not read the descriptors of registers that it has no use for.
        if walk.stop == STOP["BAD_TABLE"]:
            assert cold[1:][: len(walk.frames)] == walk.column("ip")
        elif walk.stop != STOP["BUFFER_FULL"]:
            assert cold == [walk.stop, *walk.column("ip")]


def bad_value(rng, old):
    flipped = old ^ 1 << rng.randrange(rng.choice((16, 64)))
    near_an_edge = rng.choice(RAM) + rng.randrange(-24, 24)
    return rng.choice([0, flipped, flipped, near_an_edge, rng.getrandbits(64), (1 << 64) - 8])


@pytest.mark.parametrize("name", ["preserved-O0", "rse-O2", "frames-O2"])
def test_damaged_stacks_and_registers_end_the_walk_safely(name):
    machine, rng = at_deepest_call(name), random.Random(name)
    script, registers = machine.script, machine.registers
    used = [*range(RAM[0], registers["ar.bspstore"], 8), *range(registers["sp"], RAM[1], 8)[:64]]
    for _ in range(400):
        address = rng.choice(used)
        script.write(address, words(bad_value(rng, machine.load(address))))
        register = rng.choice(["sp", "ar.bsp", "ar.bspstore", "cfm", "ar.pfs", "b0", *["r8"] * 6])
        script.walk(registers | {register: bad_value(rng, registers[register])})
        script.write(address, words(machine.load(address)))
    walks = script.walks()
    assert_ends_alike(walks)
    named = ("COMPLETE", "BAD_STACK", "STACK_ORDER", "UNKNOWN_CODE")
    assert {STOP[each] for each in named} <= {walk.stop for walk in walks}


@pytest.mark.parametrize("name", ["preserved-O2", "epilogues-O2"])
def test_damaged_descriptors_end_the_walk_safely(name):
    machine, rng = at_deepest_call(name), random.Random(name)
    script = machine.script
    for _ in range(1000):
        address = rng.choice(script.info)
        script.write(address, rng.randbytes(min(rng.randint(1, 4), script.info.stop - address)))
        script.add("forget")
        script.walk(machine.registers)
        script.write(address, script.image[address - script.base :][:4])
    walks = script.walks()
    assert_ends_alike(walks)
    assert {COMPLETE, STOP["BAD_TABLE"]} <= {walk.stop for walk in walks}


def test_each_function_gets_one_descriptor_until_the_pool_is_full():
    script = Machine("rse-O0").script
    entries = [script.base + 16 * index for index in range(130)]
    for entry in [*entries, *entries, script.base + 8, RAM[0]]:
        script.add("function", entry)
    made = [[int(word, 16) for word in line.split()] for line in script.output()]
    first, again = made[:130], made[130:260]
    assert first == again
    assert [each[1] for each in first[:128]] == entries[:128]
    assert len({each[0] for each in first[:128]}) == 128
    assert first[128:] + made[260:] == [[0, 0, 0]] * 4
