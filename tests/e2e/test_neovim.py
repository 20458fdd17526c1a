"""The set-up that docs/editors.md gives, in real Neovim."""

import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from support import BINARY, ROOT, TESTDATA, find_tool, run

# It edits the buffer and never saves it.
SCRIPT = """
local function wait(what, ready) assert(vim.wait(60000, ready, 20), "no " .. what) end
local function hint(line)
  for _, one in ipairs(vim.lsp.inlay_hint.get({ bufnr = 0 })) do
    if one.inlay_hint.position.line == line - 1 then return one.inlay_hint.label end
  end
end
local function lens(line)
  for _, one in ipairs(vim.lsp.codelens.get({ bufnr = 0 })) do
    if one.lens.range.start.line == line - 1 then return one.lens.command end
  end
end
local seen = {}
vim.lsp.handlers["window/showMessage"] = function(_, shown) seen.callers = shown.message end

vim.cmd.edit("src/index/index.go")
wait("server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.cmd("Emberline before.cpu.pb.gz")
wait("hint", function() return hint(36) end)
seen.hint = hint(36)
wait("lens", function() return lens(49) end)
seen.lens = lens(49).title
vim.api.nvim_win_set_cursor(0, { 49, 0 })
vim.lsp.codelens.run()
wait("callers", function() return seen.callers end)

vim.api.nvim_buf_set_lines(0, 30, 30, true, { "// é", "// 😀" })
wait("moved hint", function() return hint(38) == seen.hint end)

vim.api.nvim_win_set_cursor(0, { 38, 4 })
vim.lsp.buf.hover()
wait("hover", function() return #vim.api.nvim_list_wins() == 2 end)
local popup = vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2])
seen.hover = table.concat(vim.api.nvim_buf_get_lines(popup, 0, -1, true), "\\n")
io.stdout:write(vim.json.encode(seen))
"""


class NeovimTest(unittest.TestCase):
    def test_the_documented_setup_shows_costs(self) -> None:
        setup = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[
            0
        ]
        with tempfile.TemporaryDirectory() as home:
            init, script = Path(home, "init.lua"), Path(home, "script.lua")
            init.write_text(setup)
            script.write_text(SCRIPT)
            env = {"HOME": home, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
            done = run(
                find_tool("nvim"),
                "-n",
                "-u",
                init,
                "-l",
                script,
                cwd=TESTDATA / "go-search",
                env=env,
            )
        seen = json.loads(done.stdout)
        self.assertEqual(seen["hint"], "70.3%")
        self.assertEqual(seen["lens"], "index.distance: 3.81 s (70.3%) total · 690 ms (12.7%) self")
        self.assertRegex(seen["callers"], r"\.Suggest .*index\.go:36")
        self.assertIn("Line 38", seen["hover"])
        self.assertIn("3.81 s", seen["hover"])
