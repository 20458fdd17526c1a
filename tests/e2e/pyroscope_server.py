"""A stand-in for Pyroscope, with the schema, the default limits and the errors of the real one.

`python3 pyroscope_server.py FILE` serves the JSON in FILE, which has the arguments of `Pyroscope`,
and prints its address.
"""

import gzip
import json
import re
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pprof_file import message

CPU = "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
TYPE = "__profile_type__"
HOUR = 3_600_000
STATUS = {
    "invalid_argument": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "resource_exhausted": 429,
    "internal": 500,
}
# The number of each field. All are strings but those named in NUMBERS.
REQUESTS = {
    "LabelNames": {1: "matchers", 2: "start", 3: "end"},
    "LabelValues": {1: "name", 2: "matchers", 3: "start", 4: "end"},
    "Series": {1: "matchers", 2: "label_names", 3: "start", 4: "end"},
    "SelectMergeProfile": {1: "type", 2: "matchers", 3: "start", 4: "end", 5: "max_nodes"},
}
NUMBERS = {"start", "end", "max_nodes"}
QUOTED = r'"(?:[^"\\]|\\.)*"'
MATCHER = re.compile(rf"\s*([A-Za-z_]\w*|{QUOTED})\s*(=~|!~|!=|=)\s*({QUOTED})\s*(?:,|$)")


class Refusal(Exception):
    """Its arguments are a key of STATUS and a message."""


def decode(data, schema):
    """The values of each field. A field that the schema lacks, or has with another type, is refused."""
    fields, at = {name: [] for name in schema.values()}, 0

    def varint():
        nonlocal at
        value = shift = 0
        while True:
            value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
            if data[at - 1] < 128:
                return value

    while at < len(data):
        number, kind = divmod(varint(), 8)
        if number not in schema or kind != (0 if schema[number] in NUMBERS else 2):
            raise Refusal("invalid_argument", f"unmarshal message: field {number}")
        value = varint()
        if kind == 2:
            value, at = data[at : at + value].decode(), at + value
        fields[schema[number]].append(value)
    return fields


def matches(selector, labels):
    if not re.fullmatch(rf"\{{(?:{MATCHER.pattern.replace('$', '(?=})')})*\}}", selector):
        raise Refusal("invalid_argument", "parse error: unexpected character inside braces")
    for name, operator, value in MATCHER.findall(selector[1:-1]):
        have, value = labels.get(name.strip('"'), ""), json.loads(value)
        fits = bool(re.fullmatch(value, have)) if "~" in operator else have == value
        if fits == operator.startswith("!"):
            return False
    return True


def pprof(profile_type, costs, end):
    """`costs` has a value for each stack, which is frames of a name, a file and a line from the root."""
    strings, frames = {"": 0}, {}

    def string(text):
        return strings.setdefault(text, len(strings))

    _, *names = map(string, profile_type.split(":"))
    fields = [
        (1, message((1, names[0]), (2, names[1]))),
        (11, message((1, names[2]), (2, names[3]))),
    ]
    for stack, cost in costs.items():
        ids = [(1, frames.setdefault(frame, len(frames) + 1)) for frame in reversed(stack)]
        fields.append((2, message(*ids, (2, cost))))
    for (name, file, line), number in frames.items():
        fields.append((5, message((1, number), (2, string(name)), (4, string(file)))))
        fields.append((4, message((1, number), (2, 1), (4, message((1, number), (2, line))))))
    fields += [(3, message((1, 1), (7, 1))), (9, end * 10**6), (12, 10**9)]
    return message(*fields, *[(6, text.encode()) for text in strings])


class Pyroscope(ThreadingHTTPServer):
    """Each of `profiles` has `labels`, `stacks` with their costs, and an age in `minutes`."""

    daemon_threads = True

    def __init__(self, profiles, path="", authorization=None, tenant=None, depth=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.profiles, self.path = profiles, path
        self.authorization, self.tenant = authorization, tenant
        # Stacks are cut off at this depth, as when the operator has limited the nodes.
        self.depth = depth
        # If this is set, it is the status, the headers and the body of every reply.
        self.fault = None
        self.heard = []
        self.url = f"http://127.0.0.1:{self.server_port}{path}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, path, headers, body):
        method = path.removeprefix(f"{self.path}/querier.v1.QuerierService/")
        if method not in REQUESTS or headers["Content-Type"] != "application/proto":
            raise Refusal("not_found", "404 page not found")
        if self.authorization and headers["Authorization"] != self.authorization:
            raise Refusal("unauthenticated", f"invalid credentials: {headers['Authorization']}")
        if self.tenant and not headers["X-Scope-OrgID"]:
            raise Refusal("unauthenticated", "no org id")
        request = decode(body, REQUESTS[method])
        found = self.select(request) if self.tenant in (None, headers["X-Scope-OrgID"]) else []
        if method == "SelectMergeProfile":
            return self.merge(found, *request["type"], *request["end"])
        if method == "Series":
            wanted = request["label_names"]
            sets = {tuple((n, p["labels"][n]) for n in wanted if n in p["labels"]) for p in found}
            pairs = [[(1, message((1, n.encode()), (2, v.encode()))) for n, v in s] for s in sets]
            return message(*[(2, message(*labels)) for labels in pairs])
        if method == "LabelValues":
            items = {p["labels"].get(*request["name"]) for p in found} - {None}
        else:
            shows_all = "allow-utf8-labelnames=true" in headers.get("Accept", "")
            items = {n for p in found for n in p["labels"] if shows_all or n.isidentifier()}
        return message(*[(1, item.encode()) for item in items])

    def select(self, request):
        if not request["start"] or not request["end"]:
            raise Refusal("invalid_argument", "missing time range in the query")
        [start], [end], now = request["start"], request["end"], time.time() * 1000
        if start > end:
            raise Refusal("invalid_argument", "query start time is after end time")
        start = max(start, now - 7 * 24 * HOUR)
        if end - start > 24 * HOUR:
            raise Refusal(
                "invalid_argument",
                "the query time range exceeds the limit (max_query_length, limit: 24h0m0s)",
            )
        return [
            profile
            for profile in self.profiles
            if any(
                matches(selector, profile["labels"]) for selector in request["matchers"] or ["{}"]
            )
            and start <= now - 60_000 * profile["minutes"] <= end
        ]

    def merge(self, found, profile_type, end):
        costs = Counter()
        for profile in found:
            for stack, cost in profile["stacks"] if profile["labels"][TYPE] == profile_type else []:
                frames = tuple(map(tuple, stack))
                is_cut = self.depth and len(frames) > self.depth
                costs[(*frames[: self.depth], ("other", "", 0)) if is_cut else frames] += cost
        return pprof(profile_type, costs, end) if costs else b""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.heard.append(self.headers)
        try:
            reply = self.server.fault or (
                200,
                {"Content-Type": "application/proto"},
                self.server.answer(self.path, self.headers, request),
            )
        except Refusal as refusal:
            error = dict(zip(["code", "message"], refusal.args))
            reply = (
                STATUS[error["code"]],
                {"Content-Type": "application/json"},
                json.dumps(error).encode(),
            )
        status, headers, body = reply
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            headers, body = {**headers, "Content-Encoding": "gzip"}, gzip.compress(body)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    with open(sys.argv[1]) as file, Pyroscope(**json.load(file)) as server:
        print(server.url, flush=True)
        sys.stdin.read()
