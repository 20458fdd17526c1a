const assert = require("node:assert");
const { test } = require("node:test");
const { churn } = require("../src/churn.js");

test("churns", () => assert.ok(churn() > 0));
