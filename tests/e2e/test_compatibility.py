"""What a released version did, a later one must do: tests/released/ holds the record.

Anything may be added, and sentences for the user may be reworded. To put new names on record, add
calls without a result to the transcripts, and run this file with `--record`. That never changes a
line that is there already.
"""

import json
import re
import sys
import tempfile
import unittest

from support import ROOT, TESTDATA, Daemon, RpcError, emberline

RELEASED = ROOT / "tests/released"
SEARCH = TESTDATA / "go-search"
PLACES = {"file://$DATA": TESTDATA.as_uri(), "$DATA": str(TESTDATA)}
WORDING = {"label", "message", "notes", "reason", "title", "version", "warnings"}


def differences(old, new, exact=True, at=""):
    """Where `new` is not `old` plus further fields. Unless `exact`, only types count."""
    kinds = [float if type(value) is int else type(value) for value in (old, new)]
    if kinds[0] != kinds[1]:
        yield f"{at}: {old!r} became {new!r}"
    elif isinstance(old, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], exact and key not in WORDING, f"{at}.{key}")
            else:
                yield f"{at}.{key} is gone"
    elif isinstance(old, list):
        if exact and len(old) != len(new):
            yield f"{at}: {len(old)} items became {len(new)}"
        for i, pair in enumerate(zip(old if exact else old[:1], new)):
            yield from differences(*pair, exact, f"{at}[{i}]")
    elif exact and old != new:
        yield f"{at}: {old!r} became {new!r}"


def read_lines(name):
    return (RELEASED / name).read_text().splitlines()


def read_calls(name):
    return [json.loads(line) for line in read_lines(name)]


def swapped(value, pairs):
    text = json.dumps(value, ensure_ascii=False)
    for old, new in pairs:
        text = text.replace(old, new)
    return json.loads(text)


def without_places(value):
    return swapped(value, [(real, name) for name, real in PLACES.items()])


def replay_protocol(calls):
    with tempfile.TemporaryDirectory() as scratch, Daemon(None) as daemon:
        for call in calls:
            params = swapped(call.get("params", {}), [*PLACES.items(), ("$SCRATCH", scratch)])
            try:
                if "notify" in call:
                    result = daemon.notify(call["notify"], **params)
                elif "await" in call:
                    result = daemon.wait_for(method=call["await"])["params"]
                else:
                    result = daemon.call(call["method"], **params)
            except RpcError as error:
                result = {"error": error.code, "field": error.field}
            yield without_places(result)


def replay_command_line(calls):
    for call in calls:
        done = emberline(*call["run"].split(), check=False, cwd=SEARCH)
        output = without_places(json.loads(done.stdout or "null"))
        yield {"status": done.returncode, "output": output}


TRANSCRIPTS = {"protocol.jsonl": replay_protocol, "command-line.jsonl": replay_command_line}


def current_types():
    """Each field, with those that it inherits, and each value of an enumeration, as one line."""
    text = (ROOT / "vscode-extension/src/protocol.ts").read_text()
    fields = {}
    block = r"(?:interface|const) (\w+)(?: extends (.*?))?(?: =)? \{(.*?)\n\}"
    for found in re.finditer(rf"export (?:{block}|type (\w+) = (.*?);)", text, re.DOTALL):
        name, bases, body, alias, meaning = found.groups("")
        if '"' in meaning:
            fields[alias] = meaning.split(" | ")
            continue
        inherited = [
            f for base in re.findall(r"\w+", bases + meaning) for f in fields.get(base, [])
        ]
        fields[name or alias] = inherited + [line.strip(" ;,") for line in body.splitlines()[1:]]
    return [f"{name} {field}" for name, lines in fields.items() for field in lines]


def current_flags():
    return re.findall(r"(?<![\w-])--[a-z][a-z-]*", emberline("--help").stdout)


class Released(unittest.TestCase):
    def test_transcripts_replay(self):
        for name, replay in TRANSCRIPTS.items():
            calls = read_calls(name)
            for call, result in zip(calls, replay(calls), strict=True):
                with self.subTest(call={k: v for k, v in call.items() if k != "result"}):
                    found = differences(call["result"], result, call.get("exact", True))
                    self.assertEqual(list(found), [])

    def test_no_type_has_lost_a_field_and_no_request_needs_a_new_one(self):
        released, current = set(read_lines("types.txt")), set(current_types())
        self.assertEqual(released - current, set())
        sent = re.findall(r"params: (\w+)", "\n".join(released)) + ["View"]
        needed = {line for line in current - released if "?:" not in line}
        self.assertEqual({line for line in needed if line.split()[0] in sent}, set())

    def test_every_flag_is_still_taken(self):
        for line in read_lines("flags.txt"):
            with self.subTest(line):
                # Options are checked before the profile is missed.
                done = emberline(*line.split(), "absent", check=False, cwd=SEARCH)
                taken = r"no such file|^emberline \d|Usage:|forbids"
                self.assertRegex(done.stdout + done.stderr, taken)

    def test_the_record_is_complete(self):
        methods = re.findall(r'^Requests "(.*?)"', "\n".join(current_types()), re.MULTILINE)
        self.assertGreater(len(methods), 30)
        called = {call.get("method") for call in read_calls("protocol.jsonl")}
        self.assertEqual(set(methods) - called, set())
        flags = re.findall(r"--[a-z-]+", "\n".join(read_lines("flags.txt")))
        self.assertEqual(set(current_flags()) - set(flags), set())
        self.assertEqual(set(current_types()) - set(read_lines("types.txt")), set())

    def test_a_break_is_noticed(self):
        old = {"rows": [{"self": 1}], "message": "a"}
        self.assertEqual(list(differences(old, {**old, "message": "b", "more": 1})), [])
        for rows in [[], [{}], [{"self": 2}], [{"self": "1"}], None]:
            self.assertEqual(len(list(differences(old, {**old, "rows": rows}))), 1)


def first_items(value):
    """All that is compared where only types count."""
    if isinstance(value, dict):
        return {key: first_items(item) for key, item in value.items()}
    return [first_items(item) for item in value[:1]] if isinstance(value, list) else value


def record():
    for name, replay in TRANSCRIPTS.items():
        calls = read_calls(name)
        for call, result in zip(calls, list(replay(calls))):
            call.setdefault("result", result if call.get("exact", True) else first_items(result))
        lines = [json.dumps(call, ensure_ascii=False, separators=(",", ":")) for call in calls]
        (RELEASED / name).write_text("\n".join(lines) + "\n")
    types = sorted({*read_lines("types.txt"), *current_types()})
    (RELEASED / "types.txt").write_text("\n".join(types) + "\n")


if __name__ == "__main__" and sys.argv[1:] == ["--record"]:
    record()
