import { expect, test } from "vitest";
import { ScrollScale } from "../../src/webview/components/scroll";

test("any row of very tall content can be scrolled to", () => {
  const [rows, height, viewport] = [1_000_000, 22, 500];
  const scale = new ScrollScale(rows * height, viewport);
  for (const row of [0, 1, 654_321, rows - 1]) {
    const scrolled = scale.revealing(3_000_000, row * height, height);
    expect(scrolled).toBeLessThanOrEqual(scale.height - viewport);
    expect(scale.toContent(scrolled)).toBeLessThanOrEqual(row * height);
    expect(scale.toContent(scrolled) + viewport).toBeGreaterThanOrEqual((row + 1) * height - 1e-6);
  }
});
