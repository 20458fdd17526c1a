const fs = require("node:fs");

fs.writeFileSync("built.js", fs.readFileSync("entry.txt"));
