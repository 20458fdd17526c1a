const { churn } = require("../src/churn.js");

test("churns", () => expect(churn()).toBeGreaterThan(0), 120_000);
