"""Prints the real interpreter behind a name such as pyenv's `python3`, its version, and its PATH."""

import os
import sys

facts = [sys.executable, "%d.%d" % sys.version_info[:2], os.environ.get("PATH", "")]
sys.stdout.buffer.write(os.fsencode("\n".join(facts)))
