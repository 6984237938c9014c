"""scons bench [only="WORD..."]: every figure beside its peer's, from one run.

Each bench_*.py beside this file has `run(figures, wanted)`. A word names a module, or a target.
"""

import importlib
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent.parent / "site_scons"), str(HERE.parent)]


def number(value):
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.3g}"


class Figures:
    """Prints Markdown tables, and counts the figures that miss their goal."""

    def __init__(self):
        self.misses = 0

    def section(self, title, peer="libgcc"):
        print(f"\n### {title}\n\n| | unspool | {peer} | ratio | goal |\n|---|--:|--:|--:|---|")

    def row(self, name, ours, peer=None, times=None, at_most=None):
        """Lower is better. `times` is the ratio to reach; `at_most`, a limit on `ours`."""
        ratio = peer / ours if peer is not None and ours > 0 else None
        goal, met = "", True
        if times is not None:
            goal, met = f"{times}x", ratio is not None and ratio >= times
        elif at_most is not None:
            goal, met = f"at most {number(at_most)}", ours <= at_most
        self.misses += not met
        cells = [name, number(ours), number(peer), f"{ratio:.1f}x" if ratio else ""]
        print(f"| {' | '.join(cells)} | {goal}{'' if met else ', **missed**'} |", flush=True)


def main(words):
    from targets import TARGETS

    modules = {path.stem.removeprefix("bench_"): path.stem for path in HERE.glob("bench_*.py")}
    if unknown := set(words) - set(modules) - set(TARGETS):
        sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join([*modules, *TARGETS])}")
    wanted = [name for name in TARGETS if name in words] or list(TARGETS)
    figures = Figures()
    for name in [name for name in sorted(modules) if name in words] or sorted(modules):
        importlib.import_module(f"bench.{modules[name]}").run(figures, wanted)
    print(f"\n{figures.misses} figures missed their goal")


if __name__ == "__main__":
    sys.path.remove(str(HERE))
    main(sys.argv[1:])
