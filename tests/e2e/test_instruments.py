"""A recording of Instruments is opened through xctrace, for which a script stands in."""

import json
import tempfile
import unittest
from pathlib import Path

from support import TESTDATA, emberline


class Bundle(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.bundle = self.folder / "my app.trace"
        self.bundle.mkdir()
        (self.bundle / "form.template").touch()

    def top(self, script, *options, **settings):
        tool = self.folder / "xctrace"
        tool.write_text(f"#!/bin/sh\n{script}\n")
        tool.chmod(0o755)
        return emberline(
            "top", "--json", f"--tools={self.folder}", *options, self.bundle, **settings
        )

    def test_its_table_of_samples_is_exported(self):
        export = TESTDATA / "more-formats/time-profile.xml.gz"
        script = f'printf "%s\\n" "$@" >"$0.log"; gzip -dc "{export}"'
        self.assertEqual(json.loads(self.top(script).stdout)["total"], 264_000_000)
        table = '/trace-toc/run/data/table[@schema="time-profile"]'
        words = ["export", "--input", str(self.bundle), "--xpath", table]
        self.assertEqual((self.folder / "xctrace.log").read_text().splitlines(), words)
        # Although it is a folder, it is one run.
        self.assertEqual(json.loads(self.top(script, "--as-runs").stdout)["total"], 264_000_000)

    def test_the_tools_complaint_is_passed_on(self):
        done = self.top("echo 'requires Xcode' >&2; exit 1", check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("requires Xcode", done.stderr)
