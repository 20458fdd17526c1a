// Drives a tab at random, and holds it to these invariants:
// - The panels agree on totals (random/totals.ts).
// - A filter made from a row keeps or drops just that row's samples (random/actions.ts).
// - After any step, the focus is not lost, no raw error shows, and Undo takes back just that step
//   (random/walk.ts).
//
// EMBERLINE_SEEDS=7 repeats one walk on each profile, and EMBERLINE_SEEDS=1-50 tries fifty.
import { copyFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "vitest";
import { scratchFolder } from "../support/scratch";
import { noChromium, Tab } from "./harness";
import { PROFILES } from "./profiles";
import { ACTIONS, finishPopup, SAVED_VIEWS, undo } from "./random/actions";
import { checkTotals } from "./random/totals";
import { Walk } from "./random/walk";

const STEPS = 30;

const [first = 1, last = first] = (process.env.EMBERLINE_SEEDS ?? "1").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, i) => first + i);
const walks = seeds.flatMap((seed) =>
  Object.entries(PROFILES).map(([kind, inputs], index) => ({ seed, kind, inputs, index })),
);

describe.skipIf(noChromium)("a random walk", () => {
  test.for(walks)("on the $kind profile, seed $seed", async ({ seed, inputs, index }) => {
    const copy = path.join(scratchFolder(), "latest");
    copyFileSync(inputs.sources[0] ?? "", copy);
    const tab = await Tab.open(
      { ...inputs, sources: [copy] },
      { state: { trimming: { nodeCount: 20, callTree: false } } },
    );
    await tab.page.emulateMedia({ reducedMotion: "reduce" });
    tab.configure({ savedViews: SAVED_VIEWS });
    const walk = new Walk(tab, seed * 1000 + index);
    try {
      while (walk.steps.length < STEPS) {
        await walk.pick(ACTIONS)?.(walk);
        await finishPopup(walk);
        // A view without samples has little to try, so the walk soon leaves it.
        if (!(await walk.sums()).width && walk.random() < 0.5) await undo(walk);
      }
      while (walk.undoableSteps && !(await walk.sums()).width) await undo(walk);
      await checkTotals(walk);
      while (walk.undoableSteps) await undo(walk);
    } catch (error) {
      const steps = walk.steps.map((step, i) => `${i + 1}. ${step}`).join("\n");
      const view = JSON.stringify(tab.session.view);
      throw new Error(`With EMBERLINE_SEEDS=${seed}:\n${steps}\nThe view is then ${view}`, {
        cause: error,
      });
    }
  });
});
