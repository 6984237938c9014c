"""Generates the benchmarks' image: many functions of eight frame shapes, and chains through them.

A chain is an array of links. Each function calls the next link's function with the next link, so
any function can stand at any depth. The last link holds the function that measures.
"""

import random

from support.firmware import scratch_path

NEXT = "link[0].call(link + 1)"


def shape(kind, rng):
    """The body of a function. Sizes and counts vary, so that neighbours seldom share a rule."""
    live = range(rng.randint(2, 7))
    keep = "".join(f"int v{i} = bench_values[{i}]; " for i in live)
    used = " ^ ".join(f"v{i}" for i in live)
    return [
        f"return {NEXT} + {rng.randint(1, 99)};",
        f"{keep}return {NEXT} + ({used}) * ({used.replace('^', '+')}); ",
        f"char b[{rng.randint(2, 16) * 4}]; USE(b); int r = {NEXT}; USE(b); return r;",
        f"char b[{rng.randint(20, 250) * 4}]; {keep}USE(b); int r = {NEXT}; "
        f"USE(b); return r + ({used});",
        f"void *b = __builtin_alloca(bench_values[0] + {rng.randint(1, 64)}); USE(b); "
        f"int r = {NEXT}; USE(b); return r;",
        f"if (bench_values[1] == {rng.randint(1, 99)}) return 0; {keep}return {NEXT} * ({used});",
        f"int sum = 0; for (int i = 0; i <= bench_values[2]; i++) sum += {NEXT} ^ i; return sum;",
        f"float f = bench_real; int r = {NEXT}; bench_real = f; "
        f"return r + bench_many(r, 1, 2, 3, 4, 5, 6, 7, 8, {rng.randint(9, 99)});",
    ][kind]


def generate(seed=1, functions=1000, chains=8, depth=32, prelude="", each="", suffix=".c"):
    """Returns the source's path. `each` starts every function's body, after `prelude`."""
    rng = random.Random(seed)
    lines = ['#include "../bench/chain.h"', prelude]
    for index in range(functions):
        body = shape(index % 8, rng)
        lines.append(f"FRAME int f{index}(const struct link *link) {{ {each} {body} }}")
    everyone = ", ".join(f"f{index}" for index in range(functions))
    lines.append(f"link_function *const bench_functions[] = {{{everyone}}};")

    # Every run of eight links has each shape once, so that a slope weighs them alike.
    picks = []
    for _ in range(chains):
        spare = [rng.sample(range(kind, functions, 8), functions // 8) for kind in range(8)]
        for turn in range(depth // 8):
            picks += [spare[kind][turn % len(spare[kind])] for kind in rng.sample(range(8), 8)]
    lines.append(f"const unsigned bench_picks[] = {{{', '.join(map(str, picks))}}};")
    lines.append(f"const unsigned bench_chains = {chains}, bench_depth = {depth};")

    path = scratch_path(lines, suffix=suffix)
    path.write_text("\n".join(lines) + "\n")
    return path
