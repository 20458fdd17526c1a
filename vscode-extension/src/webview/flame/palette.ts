// Chooses the colours of boxes and call graph nodes.
import { BoxFlag, type FlameFrame } from "../../protocol";
import type { PaletteName } from "../../shared/messages";
import { mayBeNoise } from "../format/figures";
import { contrast, darken, fromHex, hash, oklch, type Rgb, toHex } from "./color";
import type { Box, Layout } from "./layout";
import type { Theme } from "./theme";

/** The colours of one box, as `#rrggbb`. */
export interface BoxColors {
  fill: string;
  /** The fill of the box's left part, which shows the self cost or, in a comparison, the change. */
  part: string;
  text: string;
}

export interface LegendEntry {
  label: string;
  color: string;
}

/** The name that the user sees for each palette. */
export const PALETTES: Record<PaletteName, string> = {
  package: "By package",
  myCode: "My code and libraries",
  heat: "Self-cost heat",
  warm: "Classic warm",
  colorBlind: "Colour-blind safe",
};

/**
 * Colours of Paul Tol's "light" scheme, which is made for dark text. The most distinct come first.
 */
const COLOR_BLIND = "77aadd ee8866 eedd88 99ddff 44bb99 ffaabb aaaa00".split(" ");
/** OKLCH hues for packages, few enough to tell apart. Violet is reserved for `RUNTIME_KINDS`. */
const HUES = [15, 40, 62, 85, 135, 160, 185, 210, 235, 258, 350];
const TEXT_COLORS = [fromHex("#ffffff"), fromHex("#111111")] as const;
const HEAT_STEPS = 16;
const LEGEND_PACKAGES = 8;

/** Kinds of work by a language's runtime, which have the same colour in every palette. */
const RUNTIME_KINDS = [
  { flag: BoxFlag.gc, label: "Garbage collection", colors: colorsFor(oklch(0.52, 0.17, 305)) },
  { flag: BoxFlag.dispatch, label: "Run-time dispatch", colors: colorsFor(oklch(0.53, 0.22, 355)) },
];

/**
 * Completes a fill with a darker left part, and with the text colour that is most legible on both.
 */
function colorsFor(
  fill: Rgb,
  part: Rgb = darken(fill, contrast(fill, TEXT_COLORS[0]) > 4 ? 0.75 : 0.85),
) {
  const legibility = (textColor: Rgb) =>
    Math.min(contrast(textColor, fill), contrast(textColor, part));
  const text =
    legibility(TEXT_COLORS[0]) > legibility(TEXT_COLORS[1]) ? TEXT_COLORS[0] : TEXT_COLORS[1];
  return { fill: toHex(fill), part: toHex(part), text: toHex(text) };
}

/** Returns the colours for a cost, from cold at `heat` 0 to hot at 1. */
export function heatColors(heat: number, dark: boolean): BoxColors {
  return colorsFor(
    dark
      ? oklch(0.39 + 0.15 * heat, 0.19 * heat, 65 - 33 * heat)
      : oklch(0.93 - 0.19 * heat, 0.18 * heat, 90 - 50 * heat),
  );
}

/**
 * Returns red for growth, blue for a decrease and grey for no change. Colour-blind users can tell
 * these apart.
 */
export function changeColors(change: number, dark: boolean): BoxColors {
  const [hue, chroma] = [change > 0 ? 28 : 250, Math.abs(Math.sign(change))];
  return dark
    ? colorsFor(oklch(0.37, 0.03 * chroma, hue), oklch(0.52, 0.16 * chroma, hue))
    : colorsFor(oklch(0.92, 0.02 * chroma, hue), oklch(0.75, 0.14 * chroma, hue));
}

/**
 * Colours the boxes of one graph. A comparison is always coloured by change, whatever the palette.
 */
export class Palette {
  /** The colours of boxes that do not match the search. */
  readonly dimmed: BoxColors;
  /** The colours of boxes that match the search, and of merged boxes that contain a match. */
  readonly matched = colorsFor(oklch(0.85, 0.17, 90));
  readonly neutral: BoxColors;
  private readonly name: PaletteName | "change";
  private readonly cache = new Map<string, BoxColors>();
  private readonly dark: boolean;
  private readonly boxes: Box[];
  private readonly packages: string[];
  private maxSelf = 1;

  constructor(
    name: PaletteName,
    theme: Pick<Theme, "dark" | "highContrast">,
    private readonly overview: Layout,
    private readonly ownFiles: ReadonlySet<string>,
    /**
     * The layout of another graph in the same panel, which must get the same colours and legend.
     */
    partner?: Layout,
  ) {
    this.name = overview.flame.comparison ? "change" : name;
    // High-contrast themes reverse the choice: light boxes on black, and dark boxes on white.
    this.dark = theme.dark !== theme.highContrast;
    this.neutral = colorsFor(oklch(this.dark ? 0.45 : 0.89, 0, 0));
    const faint = toHex(oklch(theme.dark ? 0.29 : 0.95, 0, 0));
    this.dimmed = { fill: faint, part: faint, text: theme.dark ? "#9a9a9a" : "#686868" };
    this.boxes = [...overview.boxes(), ...(partner?.boxes() ?? [])];
    this.packages = this.widestPackages();
    for (const box of this.boxes) {
      if (box.frame) this.maxSelf = Math.max(this.maxSelf, box.self);
    }
  }

  colorsOf(box: Box): BoxColors {
    const { frame } = box;
    if (this.name === "change") {
      const change = mayBeNoise(box.judged) ? 0 : Math.sign(box.width - 2 * (box.before ?? 0));
      return this.cached(String(change), () => changeColors(change, this.dark));
    }
    if (!frame || this.isRoot(box)) return this.neutral;
    if (this.name === "heat") return this.heat(Math.sqrt(Math.min(box.self / this.maxSelf, 1)));
    return runtimeKindOf(box)?.colors ?? this.byFrame(frame);
  }

  /**
   * Returns the colour of a stripe that marks garbage collection or dispatch, if the box needs one.
   * The heat and change palettes use a stripe, because their fill stands for a cost.
   */
  stripe(box: Box): string | undefined {
    return this.name === "change" || this.name === "heat"
      ? runtimeKindOf(box)?.colors.fill
      : undefined;
  }

  legend(): LegendEntry[] {
    let flags = 0;
    for (const box of this.boxes) flags |= box.flags;
    const runtime = RUNTIME_KINDS.filter(({ flag }) => flags & flag);
    return [
      ...runtime.map(({ label, colors }) => ({ label, color: colors.fill })),
      ...this.paletteLegend(),
    ];
  }

  private paletteLegend(): LegendEntry[] {
    switch (this.name) {
      case "change":
        return [
          { label: "Grew", color: changeColors(1, this.dark).part },
          { label: "Shrank", color: changeColors(-1, this.dark).part },
          {
            label: this.overview.flame.whole ? "Unchanged, or may be noise" : "Unchanged",
            color: changeColors(0, this.dark).fill,
          },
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

  /** Returns the packages in the graph, ordered by the area of their boxes, largest first. */
  private widestPackages(): string[] {
    const areas = new Map<string, number>();
    for (const box of this.boxes) {
      if (!box.frame || this.isRoot(box) || runtimeKindOf(box)) continue;
      areas.set(box.frame.package, (areas.get(box.frame.package) ?? 0) + box.width);
    }
    return [...areas].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0])).map(([name]) => name);
  }

  private isRoot(box: Box): boolean {
    return box.depth === 0 && this.overview.request.pivot === undefined;
  }

  private byFrame(frame: FlameFrame): BoxColors {
    if (this.name === "myCode") return this.ownership(this.ownFiles.has(frame.file));
    return this.name === "warm" ? this.warm(frame.name) : this.byPackage(frame.package);
  }

  private byPackage(name: string): BoxColors {
    if (!name) return this.neutral;
    return this.cached(name, () => {
      if (this.name === "colorBlind") {
        // There are too few of these colours for hashing, so the widest packages get one each.
        const hex = COLOR_BLIND[this.packages.filter(Boolean).indexOf(name)];
        return hex ? colorsFor(fromHex(`#${hex}`)) : this.neutral;
      }
      const hue = HUES[Math.floor(hash(name) * HUES.length)] ?? 0;
      // A second hash varies the lightness, so two packages with the same hue usually still differ.
      const shade = Math.floor(hash(`${name}/`) * 3) * 0.03;
      return colorsFor(
        this.dark ? oklch(0.475 + shade, 0.085, hue) : oklch(0.82 + shade, 0.08, hue),
      );
    });
  }

  private warm(name: string): BoxColors {
    const step = Math.floor(hash(name) * 32) / 32;
    return this.cached(String(step), () =>
      colorsFor(oklch(0.72 + 0.15 * step, 0.16, 35 + 60 * step)),
    );
  }

  private ownership(own: boolean): BoxColors {
    if (!own) return this.neutral;
    return this.cached("own", () => colorsFor(oklch(this.dark ? 0.52 : 0.84, 0.12, 65)));
  }

  private heat(heat: number): BoxColors {
    const step = Math.ceil(heat * HEAT_STEPS) / HEAT_STEPS;
    return this.cached(String(step), () => heatColors(step, this.dark));
  }

  private cached(key: string, make: () => BoxColors): BoxColors {
    const colors = this.cache.get(key) ?? make();
    this.cache.set(key, colors);
    return colors;
  }
}

/** Returns the entry of `RUNTIME_KINDS` that applies to a box, if any. */
export function runtimeKindOf(box: Box) {
  return box.flags ? RUNTIME_KINDS.find(({ flag }) => box.flags & flag) : undefined;
}
