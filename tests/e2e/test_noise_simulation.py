"""How often `emberline check` is right, on simulated runs. docs/comparing.md has the figures.

Run this file with a number of trials to print them.
"""

import json
import random
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import emberline

FUNCTIONS, SAMPLES, SPREAD = 200, 30_000, 0.05
WEIGHTS = [1 / rank for rank in range(1, FUNCTIONS + 1)]
# By how much each scenario slows the function of a rank.
SCENARIOS = {
    "unchanged": lambda rank: 1,
    "all 30% slower": lambda rank: 1.3,
    "the second 30% slower": lambda rank: 1.3 if rank == 2 else 1,
}


def write_run(file, rng, slowdown):
    """Each count is a Poisson variable, whose mean of at least 25 makes it nearly normal."""
    speed = rng.gauss(1, SPREAD) * SAMPLES / sum(WEIGHTS)
    means = [speed * weight * slowdown(rank) for rank, weight in enumerate(WEIGHTS, 1)]
    counts = [max(round(rng.gauss(mean, mean**0.5)), 0) for mean in means]
    file.write_text("".join(f"main;f{rank} {count}\n" for rank, count in enumerate(counts, 1)))


def fails(scenario, runs, seed):
    """Where one function was slowed, a failure counts only if that one is named first."""
    rng = random.Random(f"{scenario} {runs} {seed}")
    with tempfile.TemporaryDirectory() as scratch:
        for side, slowdown in [("old", SCENARIOS["unchanged"]), ("new", SCENARIOS[scenario])]:
            Path(scratch, side).mkdir()
            for run in range(runs):
                write_run(Path(scratch, side, f"{run}.folded"), rng, slowdown)
        done = emberline("check", "--json", "--baseline=old", "new", cwd=scratch, check=False)
    assert done.returncode in (0, 3), done.stderr
    named = [culprit["name"] for culprit in json.loads(done.stdout)["grew"]]
    return done.returncode == 3 and ("second" not in scenario or named[:1] == ["f2"])


def share_that_fails(scenario, runs, trials=200):
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(lambda seed: fails(scenario, runs, seed), range(trials))) / trials


class Simulation(unittest.TestCase):
    def test_few_unchanged_programs_fail(self):
        for runs in [1, 5]:
            self.assertLessEqual(share_that_fails("unchanged", runs), 0.05, runs)

    def test_a_slower_program_fails(self):
        for runs in [1, 5]:
            self.assertGreaterEqual(share_that_fails("all 30% slower", runs), 0.9, runs)

    def test_a_slower_function_is_named_first(self):
        for runs in [1, 5]:
            self.assertGreaterEqual(share_that_fails("the second 30% slower", runs), 0.9, runs)


if __name__ == "__main__":
    for name in SCENARIOS:
        shares = [f"{n}: {share_that_fails(name, n, int(sys.argv[1])):.1%}" for n in [1, 2, 3, 5]]
        print(f"{name:22} with runs a side", ", ".join(shares))
