"""What a result of the oracle must meet."""

from oracle.compilers_cfi import contradiction

PACKED = ("packed", "stripped")
LEAST_PACKED_SHARE = 0.999


def sort_wrong_traces(result):
    """The library's faults; and the instructions at which the compiler's CFI is to blame."""
    faults, excused = [], []
    for table in result.tables:
        for finding in result.wrong(table):
            # Both of GCC's tables name the slots of registers that it pushes only to make room.
            shared = table == "exidx" and finding["verdict"] == "register"
            from_cfi = table == "eh_frame" or (shared and "eh_frame" in result.tables)
            reason = from_cfi and contradiction(result.firmware, finding)
            if reason:
                excused.append(f"{result.instruction(finding)}: {reason}")
            else:
                faults.append(result.explain(finding))
    return faults, excused


def packed_stops(result):
    return [result.explain(each) for table in PACKED for each in result.select(table, "stopped")]
