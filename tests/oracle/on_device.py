"""Judges the traces that firmware takes of itself, from a timer that lands on every instruction."""

import collections

from oracle.run import choose, consult
from support.traces import COMPLETE, printed_traces

BELOW_MAIN = 2  # frames of the board's, which libgcc need not reach


def true_stacks(firmware):
    """For each address, every chain of callers that it ran under; with and without local calls."""
    stacks = collections.defaultdict(list)
    for pc, *callers in map(str.split, consult(firmware, {}, stacks=True)):
        for kept in (callers, [each for each in callers if "?" not in each]):
            stacks[int(pc, 16)].append([int(each.rstrip("?"), 16) for each in kept])
    return stacks


def verdict(stacks, callers, claims_all, slack=0):
    matches = [each for each in stacks if each[: len(callers)] == callers]
    if any(len(each) - slack <= len(callers) for each in matches):
        return "complete" if claims_all or slack else "stopped"
    return "stopped" if matches and not claims_all else "wrong"


def own_verdicts(firmware):
    """By address, for those that the timer hit; and the count of all that ran."""
    stacks = true_stacks(firmware)
    log, status = firmware.run(*choose(firmware, 1), timeout=600)
    assert status == 0, log[-500:]
    verdicts = {
        each.pcs[0]: verdict(stacks[each.pcs[0]], each.pcs[1:], each.why == COMPLETE)
        for each in printed_traces(log, "trace")
        if each.pcs[0] in stacks
    }
    return verdicts, len(stacks)


def libgcc_verdicts(firmware):
    """How many of its traces are complete, stopped and wrong. A crash counts as wrong."""
    stacks = true_stacks(firmware)
    counts, done, status = collections.Counter(), 0, None
    while status != 0:
        log, status = firmware.run(*choose(firmware, 1 + done), timeout=600)
        ours, theirs = printed_traces(log, "trace"), printed_traces(log, "other")
        assert status == 0 or len(ours) > len(theirs), log[-500:]
        for own, other in zip(ours, [*theirs, None]):
            if chains := stacks.get(own.pcs[0]):
                found = verdict(chains, other.pcs[1:], False, BELOW_MAIN) if other else "wrong"
                counts[found] += 1
        done += len(ours)
    return counts
