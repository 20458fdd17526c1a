"""The check that scripts/lint makes of the order of folders."""

import shutil
import tempfile
import unittest
from pathlib import Path

from support import ROOT, run


class Layers(unittest.TestCase):
    def test_each_kind_of_planted_fault_is_rejected(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for folder in ["core", "protocol", "daemon", "docs"]:
            shutil.copytree(ROOT / folder, root / folder)
        check = [ROOT / "scripts/check_layers.py", root]
        run(*check)
        for name, text, complaint in [
            ("core/native/a.cc", '#include "core/load/load.h"', "comes before core/native"),
            ("daemon/state/a.h", '#include "daemon/cli/run.h"', "comes before daemon/state"),
            ("core/io/a.cc", "#include <unistd.h>", "only core/platform"),
            ("daemon/loose.cc", "", "not in the table"),
        ]:
            with self.subTest(name):
                (root / name).write_text(text)
                done = run(*check, check=False)
                (root / name).unlink()
                self.assertEqual(done.returncode, 1)
                self.assertRegex(done.stderr, f"^{name}.*{complaint}")
