import { describe, expect, test } from "vitest";
import { churn } from "../src/typed";

describe("the work", () => {
  test("churns", () => expect(churn({ rounds: 1e7, seed: 1 })).toBeGreaterThan(0), 120_000);
});
