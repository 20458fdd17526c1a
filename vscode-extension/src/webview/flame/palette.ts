import { BoxFlag, type FlameFrame } from "../../protocol";
import type { PaletteName } from "../../shared/messages";
import { contrast, darken, fromHex, hash, oklch, type Rgb, toHex } from "./color";
import type { Box, Layout } from "./layout";
import type { Theme } from "./theme";

export interface Paint {
  fill: string;
  /** For the part at the left: the self cost, or in a comparison the change. */
  part: string;
  text: string;
}

export interface LegendEntry {
  label: string;
  color: string;
}

export const PALETTES: Record<PaletteName, string> = {
  package: "By package",
  myCode: "My code and libraries",
  heat: "Self-cost heat",
  warm: "Classic warm",
  colorBlind: "Colour-blind safe",
};

/** From Paul Tol's "light" scheme, which is made for cells with dark text; the most distinct first. */
const COLOR_BLIND = "77aadd ee8866 eedd88 99ddff 44bb99 ffaabb aaaa00".split(" ");
/** Few enough to be told apart. Violet is kept for the runtime's own work. */
const HUES = [15, 40, 62, 85, 135, 160, 185, 210, 235, 258, 350];
const INKS = [fromHex("#ffffff"), fromHex("#111111")] as const;
const HEAT_STEPS = 16;
const LEGEND_PACKAGES = 8;

const RUNTIME = [
  { flag: BoxFlag.gc, label: "Garbage collection", paint: paintOf(oklch(0.52, 0.17, 305)) },
  { flag: BoxFlag.dispatch, label: "Run-time dispatch", paint: paintOf(oklch(0.53, 0.22, 355)) },
];

function paintOf(fill: Rgb, part: Rgb = darken(fill, contrast(fill, INKS[0]) > 4 ? 0.75 : 0.85)) {
  const legibility = (ink: Rgb) => Math.min(contrast(ink, fill), contrast(ink, part));
  const text = legibility(INKS[0]) > legibility(INKS[1]) ? INKS[0] : INKS[1];
  return { fill: toHex(fill), part: toHex(part), text: toHex(text) };
}

/** Paints for a cost, from cold at 0 to hot at 1. */
export function heatPaint(heat: number, dark: boolean): Paint {
  return paintOf(
    dark
      ? oklch(0.39 + 0.15 * heat, 0.19 * heat, 65 - 33 * heat)
      : oklch(0.93 - 0.19 * heat, 0.18 * heat, 90 - 50 * heat),
  );
}

/** Red for growth and blue for shrinkage, which any colour vision tells apart. */
export function changePaint(change: number, dark: boolean): Paint {
  const [hue, chroma] = [change > 0 ? 28 : 250, Math.abs(Math.sign(change))];
  return dark
    ? paintOf(oklch(0.37, 0.03 * chroma, hue), oklch(0.52, 0.16 * chroma, hue))
    : paintOf(oklch(0.92, 0.02 * chroma, hue), oklch(0.75, 0.14 * chroma, hue));
}

/** Colours the boxes of one graph. A comparison is always coloured by its change. */
export class Palette {
  /** For boxes that a search passes over. */
  readonly dimmed: Paint;
  /** For boxes that match it, or hold a match. */
  readonly found = paintOf(oklch(0.85, 0.17, 90));
  readonly neutral: Paint;
  private readonly name: PaletteName | "change";
  private readonly cache = new Map<string, Paint>();
  private readonly dark: boolean;
  private readonly boxes: Box[];
  private readonly packages: string[];
  private mostSelf = 1;

  constructor(
    name: PaletteName,
    theme: Pick<Theme, "dark" | "highContrast">,
    private readonly overview: Layout,
    private readonly ownFiles: ReadonlySet<string>,
    /** A graph beside this one that is to have the same colours and legend. */
    partner?: Layout,
  ) {
    this.name = overview.flame.comparison ? "change" : name;
    // In high contrast, the boxes are light on black, and dark on white.
    this.dark = theme.dark !== theme.highContrast;
    this.neutral = paintOf(oklch(this.dark ? 0.45 : 0.89, 0, 0));
    const faint = toHex(oklch(theme.dark ? 0.29 : 0.95, 0, 0));
    this.dimmed = { fill: faint, part: faint, text: theme.dark ? "#9a9a9a" : "#686868" };
    this.boxes = [...overview.boxes(), ...(partner?.boxes() ?? [])];
    this.packages = this.widestPackages();
    for (const box of this.boxes) {
      if (box.frame) this.mostSelf = Math.max(this.mostSelf, box.self);
    }
  }

  paint(box: Box): Paint {
    const { frame } = box;
    if (this.name === "change") {
      const change = Math.sign(box.width - 2 * (box.before ?? 0));
      return this.cached(String(change), () => changePaint(change, this.dark));
    }
    if (!frame || this.isRoot(box)) return this.neutral;
    if (this.name === "heat") return this.heat(Math.sqrt(Math.min(box.self / this.mostSelf, 1)));
    return runtimeOf(box)?.paint ?? this.byFrame(frame);
  }

  /** Where the fill carries a figure, GC and dispatch are marked by a stripe instead. */
  stripe(box: Box): string | undefined {
    return this.name === "change" || this.name === "heat" ? runtimeOf(box)?.paint.fill : undefined;
  }

  legend(): LegendEntry[] {
    let flags = 0;
    for (const box of this.boxes) flags |= box.flags;
    const runtime = RUNTIME.filter(({ flag }) => flags & flag);
    return [
      ...runtime.map(({ label, paint }) => ({ label, color: paint.fill })),
      ...this.ownLegend(),
    ];
  }

  private ownLegend(): LegendEntry[] {
    switch (this.name) {
      case "change":
        return [
          { label: "Grew", color: changePaint(1, this.dark).part },
          { label: "Shrank", color: changePaint(-1, this.dark).part },
          { label: "Unchanged", color: changePaint(0, this.dark).fill },
        ];
      case "heat":
        return [
          { label: "No self cost", color: this.heat(0).fill },
          { label: "Some", color: this.heat(0.5).fill },
          { label: "The most", color: this.heat(1).fill },
        ];
      case "myCode":
        return [
          { label: "My code", color: this.ownership(true).fill },
          { label: "Libraries", color: this.ownership(false).fill },
        ];
      case "warm":
        return [{ label: "The shades only tell functions apart", color: this.warm("").fill }];
      default: {
        const named = this.packages.filter((name) => this.byPackage(name) !== this.neutral);
        const entries = named
          .slice(0, LEGEND_PACKAGES)
          .map((label) => ({ label, color: this.byPackage(label).fill }));
        const rest = {
          label: this.name === "package" ? "No package" : "Other",
          color: this.neutral.fill,
        };
        return named.length < this.packages.length ? [...entries, rest] : entries;
      }
    }
  }

  /** By the area that they cover. */
  private widestPackages(): string[] {
    const areas = new Map<string, number>();
    for (const box of this.boxes) {
      if (!box.frame || this.isRoot(box) || runtimeOf(box)) continue;
      areas.set(box.frame.package, (areas.get(box.frame.package) ?? 0) + box.width);
    }
    return [...areas].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).map(([name]) => name);
  }

  private isRoot(box: Box): boolean {
    return box.depth === 0 && this.overview.request.pivot === undefined;
  }

  private byFrame(frame: FlameFrame): Paint {
    if (this.name === "myCode") return this.ownership(this.ownFiles.has(frame.file));
    return this.name === "warm" ? this.warm(frame.name) : this.byPackage(frame.package);
  }

  private byPackage(name: string): Paint {
    if (!name) return this.neutral;
    return this.cached(name, () => {
      if (this.name === "colorBlind") {
        // There are too few safe colours to share them out by chance.
        const hex = COLOR_BLIND[this.packages.filter(Boolean).indexOf(name)];
        return hex ? paintOf(fromHex(`#${hex}`)) : this.neutral;
      }
      const hue = HUES[Math.floor(hash(name) * HUES.length)] ?? 0;
      // Two packages of one hue are likely to differ in lightness.
      const shade = Math.floor(hash(`${name}/`) * 3) * 0.03;
      return paintOf(this.dark ? oklch(0.475 + shade, 0.085, hue) : oklch(0.82 + shade, 0.08, hue));
    });
  }

  private warm(name: string): Paint {
    const step = Math.floor(hash(name) * 32) / 32;
    return this.cached(String(step), () =>
      paintOf(oklch(0.72 + 0.15 * step, 0.16, 35 + 60 * step)),
    );
  }

  private ownership(own: boolean): Paint {
    if (!own) return this.neutral;
    return this.cached("own", () => paintOf(oklch(this.dark ? 0.52 : 0.84, 0.12, 65)));
  }

  private heat(heat: number): Paint {
    const step = Math.ceil(heat * HEAT_STEPS) / HEAT_STEPS;
    return this.cached(String(step), () => heatPaint(step, this.dark));
  }

  private cached(key: string, make: () => Paint): Paint {
    const paint = this.cache.get(key) ?? make();
    this.cache.set(key, paint);
    return paint;
  }
}

export function runtimeOf(box: Box) {
  return box.flags ? RUNTIME.find(({ flag }) => box.flags & flag) : undefined;
}
