import type { Frame, Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { DOUBLE_CLICK_MS } from "../../src/webview/components/events";
import type { DrawnBox, InspectableCanvas } from "../../src/webview/flame/inspect";

/** The content of a profile tab, in real VS Code or in a plain page. */
export class ProfilePage {
  constructor(
    readonly page: Page,
    readonly frame: Frame = page.mainFrame(),
  ) {}

  /** The canvas of a graph, by its accessible name. */
  canvas(graph = "Flame graph"): Locator {
    return this.frame.locator(`[aria-label="${graph}"] canvas`);
  }

  /** Waits until the tab has its profile, no answer is awaited and nothing moves. */
  async settled(): Promise<void> {
    const idle = () =>
      this.frame.evaluate(async () => {
        for (let frames = 0; frames < 3; frames++) {
          await new Promise(requestAnimationFrame);
          if (!document.querySelector("main") || document.querySelector("[aria-busy=true]")) {
            return false;
          }
        }
        return true;
      });
    await expect.poll(idle, { message: "the tab to settle" }).toBe(true);
  }

  /** What the canvas shows now, in CSS pixels. */
  async boxes(graph?: string): Promise<DrawnBox[]> {
    await this.settled();
    return this.canvas(graph).evaluate((canvas: InspectableCanvas) => canvas.drawnBoxes?.() ?? []);
  }

  /** The widest box of a function. */
  async box(name: string, graph?: string): Promise<DrawnBox> {
    const boxes = await this.boxes(graph);
    const widest = boxes.filter((box) => box.name === name).sort((a, b) => b.width - a.width)[0];
    if (!widest) throw new Error(`No ${name} among ${boxes.map((box) => box.name).join(", ")}`);
    return widest;
  }

  /** The middle of a function's widest box, in the coordinates of the page's mouse. */
  async pointOf(name: string, graph?: string): Promise<[number, number]> {
    const box = await this.box(name, graph);
    const canvas = await this.canvas(graph).boundingBox();
    if (!canvas) throw new Error("The graph is not visible.");
    return [canvas.x + box.x + box.width / 2, canvas.y + box.y + box.height / 2];
  }

  async click(name: string, graph?: string): Promise<void> {
    await this.page.mouse.click(...(await this.pointOf(name, graph)));
    // A test could reach the editor beside the tab sooner than a person can, and its click there
    // would count as the second of a double click.
    if (this.frame.parentFrame()) await this.page.waitForTimeout(DOUBLE_CLICK_MS);
  }

  async doubleClick(name: string): Promise<void> {
    await this.page.mouse.dblclick(...(await this.pointOf(name)));
  }

  async hover(name: string): Promise<void> {
    await this.page.mouse.move(...(await this.pointOf(name)));
  }

  async rightClick(name: string): Promise<void> {
    await this.page.mouse.click(...(await this.pointOf(name)), { button: "right" });
  }

  async frameMenu(name: string, item: string): Promise<void> {
    await this.rightClick(name);
    await this.menuItem(item);
  }

  /** Drags over the timeline, between two shares of its width. */
  async dragTime(from: number, to: number): Promise<void> {
    await this.settled();
    const tracks = await this.frame.locator(".tracks").boundingBox();
    if (!tracks) throw new Error("There is no timeline.");
    const [{ mouse }, y] = [this.page, tracks.y + tracks.height - 8];
    await mouse.move(tracks.x + from * tracks.width, y);
    await mouse.down();
    await mouse.move(tracks.x + to * tracks.width, y, { steps: 3 });
    await mouse.up();
    await this.settled();
  }

  async menuItem(item: string): Promise<void> {
    await this.frame.getByRole("menu").getByText(item, { exact: true }).click();
    await this.settled();
  }

  button(name: string): Locator {
    return this.frame.getByRole("button", { name, exact: true });
  }

  async press(name: string): Promise<void> {
    await this.button(name).click();
    await this.settled();
  }

  async showPanel(name: string): Promise<void> {
    await this.frame.getByRole("tab", { name, exact: true }).click();
    await this.settled();
  }

  /** The text of the first element that fits, with its white space tidied. */
  async text(selector: string): Promise<string> {
    await this.settled();
    return (await this.frame.locator(selector).first().innerText()).replace(/\s+/g, " ").trim();
  }

  /** The accessible name of the focused element, or else its classes. */
  async focused(): Promise<string> {
    await this.settled();
    return this.frame.evaluate(() => {
      const element = document.activeElement;
      return element?.ariaLabel ?? element?.classList.value ?? "";
    });
  }

  /** The classes of the bars whose controls do not fit, and so are cut off. */
  overflowingBars(): Promise<string[]> {
    return this.frame
      .locator("main, .bar, .details")
      .evaluateAll((bars) =>
        bars
          .filter((bar) => bar.scrollWidth > bar.clientWidth + 1)
          .map((bar) => bar.classList.value),
      );
  }

  /** The cells of the table's rows that are in sight. */
  async rows(): Promise<string[][]> {
    await this.settled();
    return this.frame
      .locator(".grid-body [role=row]")
      .evaluateAll((rows) =>
        rows.map((row) =>
          [...row.querySelectorAll<HTMLElement>("[role=gridcell]")].map((cell) =>
            (cell.querySelector(".name")?.getAttribute("title") ?? cell.innerText)
              .replace(/\s+/g, " ")
              .trim(),
          ),
        ),
      );
  }
}
