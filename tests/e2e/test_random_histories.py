"""A property: through any history of edits, an untouched line keeps its cost and no other gets it."""

import os
import random
from collections import Counter

from history_support import HistoryCase

WORDS = "order bound retry cache input early twice small limit first later reuse empty".split()


class Program:
    """Python functions in two files. Each statement has its own text, which names it for good."""

    def __init__(self, dice):
        self.dice, self.serial = dice, 0
        names = [f"{word}_step" for word in dice.sample(WORDS, 6)]
        self.bodies = {
            name: [self.statement() for _ in range(dice.randint(3, 7))] for name in names
        }
        self.calls = {}
        for caller, callee in zip(names, names[1:]):
            self.calls[caller] = (f"result = {callee}(state)", callee)
            self.bodies[caller].insert(dice.randrange(4), self.calls[caller][0])
        for name, body in self.bodies.items():
            body.append(f"return finish_{name}(state)")
        self.root = names[0]
        self.files = {"first.py": names[:3], "second.py": names[3:]}

    def statement(self):
        self.serial += 1
        words = [f"{word}{self.serial}" for word in self.dice.sample(WORDS, 3)]
        return "{} = {}.{}()".format(*words)

    def edit(self):
        dice = self.dice
        name = dice.choice([*self.bodies])
        body = self.bodies[name]
        at = dice.randrange(len(body))
        home = next(file for file, names in self.files.items() if name in names)
        kind = dice.choice(["comment", "insert", "insert", "delete", "reorder", "move", "rename"])
        if kind == "comment":
            body[at:at] = [f"# {dice.choice(WORDS)}" for _ in range(dice.randint(1, 5))]
        elif kind == "insert":
            body[at:at] = [self.statement() for _ in range(dice.randint(1, 3))]
        elif kind == "delete" and len(body) > 5 and not body[at].startswith(("result", "return")):
            del body[at]
        elif kind == "reorder":
            dice.shuffle(self.files[home])
        elif kind == "move" and len(self.files[home]) > 2:
            self.files[home].remove(name)
            self.files[dice.choice([*self.files])].append(name)
        elif kind == "rename":
            self.serial += 1
            self.files[f"part{self.serial}.py"] = self.files.pop(home)

    def lines(self, file):
        indented = {
            name: [f"    {line}" for line in self.bodies[name]] for name in self.files[file]
        }
        return [
            line for name, body in indented.items() for line in [f"def {name}(state):", *body, ""]
        ]

    def record(self):
        """A profile with a sample on each statement, and each statement's self cost in it."""
        text, selves, stack, name = "", Counter(), [], self.root
        while name:
            file = next(file for file, names in self.files.items() if name in names)
            numbers = {line.strip(): at for at, line in enumerate(self.lines(file), 1)}
            frames = {code: f"{name} (/build/{file}:{numbers[code]})" for code in self.bodies[name]}
            for code in (code for code in frames if code[0] != "#"):
                selves[code] = self.dice.randint(1, 1000)
                text += f"{';'.join([*stack, frames[code]])} {selves[code]}\n"
            text += f"{';'.join([*stack, frames[self.bodies[name][-1]]])};finish_{name} 1\n"
            call, name = self.calls.get(name, (None, None))
            stack.append(frames.get(call))
        return text, selves


class RandomHistories(HistoryCase):
    def save(self, program, commits=True):
        self.clock += 3600
        for old in self.folder.glob("*.py"):
            old.unlink()
        for file in program.files:
            written = self.write("\n".join(program.lines(file)) + "\n", file)
            os.utime(written, (self.clock, self.clock))
        if commits:
            self.commit(date=f"@{self.clock} +0000")

    def check(self, seed):
        dice = random.Random(seed)
        program = Program(dice)
        runs = []
        self.clock = 1_600_000_000
        # A profile is recorded at once, or much later from an old build.
        delay = dice.choice([60, 10**7])
        for stage in ["before", "after", "today"]:
            for _ in range(dice.randint(1, 3)):
                program.edit()
                self.save(program)
            text, selves = program.record()
            (self.home / stage).write_text(text)
            os.utime(self.home / stage, (self.clock + delay,) * 2)
            runs.append(selves)
        program.edit()
        self.save(program, commits=False)

        before, after, _ = runs
        change = Counter({code: after[code] - before[code] for code in after | before})
        for expected, base in [(before, []), (change, [str(self.home / "before")])]:
            self.open(self.home / ("after" if base else "before"), base=base)
            shown, elsewhere = Counter(), 0
            for file in program.files:
                costs, lines = self.line_costs(self.folder / file), program.lines(file)
                elsewhere += sum(cost["self"] for cost in costs["removed"])
                for cost in costs["lines"]:
                    code = lines[cost["line"] - 1].strip()
                    # A line that took the place of a deleted one counts as an edit of it.
                    was_replaced = cost["stale"] or (
                        base and code not in before and cost["before"]["self"]
                    )
                    elsewhere += cost["self"] - expected[code] if was_replaced else 0
                    shown[code] = expected[code] if was_replaced else cost["self"]
            alive = {code for body in program.bodies.values() for code in body}
            self.assertEqual(shown, Counter({code: expected[code] for code in alive}))
            self.assertEqual(
                elsewhere, sum(expected[code] for code in expected if code not in alive)
            )

    def test_seeded_histories(self):
        for seed in range(25):
            with self.subTest(seed=seed):
                self.setUp()
                self.check(seed)
                self.doCleanups()
