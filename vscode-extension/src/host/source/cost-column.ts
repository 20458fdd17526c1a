import * as vscode from "vscode";
import type { Cell, FileAnnotations } from "../../protocol";
import { columnWidth, heatColor, isHot, mayBeNoise, padded } from "./cell-layout";
import { cellStyle, isEnabled } from "./settings";

type DecorationType = vscode.TextEditorDecorationType;
type Decorations = Map<DecorationType, vscode.DecorationOptions[]>;

/** Provides the figures. Source files and disassemblies each have their own provider. */
interface LineCosts {
  onDidChange: vscode.Event<vscode.TextDocument>;
  of(
    document: vscode.TextDocument,
  ): (Pick<FileAnnotations, "profiled" | "cells"> & { removed?: Cell[] }) | undefined;
}

function figure(cell: Cell, width: number): vscode.ThemableDecorationAttachmentRenderOptions {
  return {
    contentText: padded(cell.text, width),
    backgroundColor: new vscode.ThemeColor(heatColor(cell)),
    color: new vscode.ThemeColor(
      cell.stale || mayBeNoise(cell) ? "emberline.staleForeground" : "editor.foreground",
    ),
    fontStyle: cell.stale ? "italic" : "normal",
    fontWeight: "normal",
  };
}

function rulerColor(cell: Cell): string {
  if (cell.heat < 0) return "emberline.rulerFall";
  return cell.heat > 3 ? "emberline.rulerHot" : "emberline.rulerWarm";
}

/** Draws the cost column in each visible editor, and marks the hot lines in the overview ruler. */
export class CostColumn implements vscode.Disposable {
  private readonly types = new Map<string, DecorationType>();
  private readonly typesInUse = new WeakMap<vscode.TextEditor, Set<DecorationType>>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly costs: LineCosts) {
    this.subscription = costs.onDidChange((document) => {
      for (const editor of vscode.window.visibleTextEditors) {
        if (editor.document === document) this.draw(editor);
      }
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, ...this.types.values()).dispose();
  }

  private draw(editor: vscode.TextEditor): void {
    const file = this.costs.of(editor.document);
    const wanted: Decorations = new Map();
    if (file?.profiled && isEnabled()) {
      const cells = file.cells.filter((cell) => cell.line <= editor.document.lineCount);
      if (cellStyle() === "endOfLine") this.afterLines(wanted, editor.document, cells);
      else this.beforeLines(wanted, editor.document, cells);
      this.inRuler(wanted, cells);
      this.changes(wanted, editor.document, cells, file.removed ?? []);
    }
    for (const type of this.typesInUse.get(editor) ?? []) {
      if (!wanted.has(type)) editor.setDecorations(type, []);
    }
    for (const [type, decorations] of wanted) editor.setDecorations(type, decorations);
    this.typesInUse.set(editor, new Set(wanted.keys()));
  }

  /**
   * Gives every line a cell, since otherwise the code would not line up. The blank cells share one
   * decoration type with no options of their own, which VS Code draws several times faster.
   */
  private beforeLines(wanted: Decorations, document: vscode.TextDocument, cells: Cell[]): void {
    const width = columnWidth(cells);
    const box = { width: `${width}ch`, height: "100%", margin: "0 1.5ch 0 0" };
    const filled = this.type(`filled ${width}`, { before: box });
    const blank = this.type(`blank ${width}`, { before: { ...box, contentText: padded("", 1) } });
    const byLine = new Map(cells.map((cell) => [cell.line - 1, cell]));
    for (let line = 0; line < document.lineCount; line++) {
      const range = new vscode.Range(line, 0, line, 0);
      const cell = byLine.get(line);
      if (cell) add(wanted, filled, { range, renderOptions: { before: figure(cell, width) } });
      else add(wanted, blank, { range });
    }
  }

  private afterLines(wanted: Decorations, document: vscode.TextDocument, cells: Cell[]): void {
    const type = this.type("after", { after: { margin: "0 0 0 2ch" } });
    for (const cell of cells) {
      const { end } = document.lineAt(cell.line - 1).range;
      const after = figure(cell, cell.text.length + 2);
      add(wanted, type, { range: new vscode.Range(end, end), renderOptions: { after } });
    }
  }

  /** In a comparison, says which lines are new, and where lines with a cost were removed. */
  private changes(
    wanted: Decorations,
    document: vscode.TextDocument,
    cells: Cell[],
    removed: Cell[],
  ): void {
    const after = { margin: "0 0 0 2ch", fontStyle: "italic" };
    const endOf = ({ line }: Cell) => {
      const { end } = document.lineAt(Math.min(line, document.lineCount) - 1).range;
      return new vscode.Range(end, end);
    };
    const color = new vscode.ThemeColor("editorCodeLens.foreground");
    const added = this.type("added", { after: { ...after, color, contentText: "added" } });
    for (const cell of cells) if (cell.added) add(wanted, added, { range: endOf(cell) });
    const gap = this.type("gap", {
      isWholeLine: true,
      borderWidth: "1px 0 0",
      borderStyle: "dashed",
      borderColor: color,
    });
    const note = this.type("removed", { after });
    for (const cell of removed) {
      const renderOptions = {
        after: { ...figure(cell, cell.text.length + 2), fontStyle: "italic" },
      };
      add(wanted, gap, { range: endOf(cell) });
      add(wanted, note, { range: endOf(cell), renderOptions });
    }
  }

  private inRuler(wanted: Decorations, cells: Cell[]): void {
    for (const cell of cells.filter(isHot)) {
      const type = this.type(rulerColor(cell), {
        overviewRulerColor: new vscode.ThemeColor(rulerColor(cell)),
        overviewRulerLane: vscode.OverviewRulerLane.Center,
      });
      add(wanted, type, { range: new vscode.Range(cell.line - 1, 0, cell.line - 1, 0) });
    }
  }

  /** Returns the decoration type called `name`, and creates it from `options` on first use. */
  private type(name: string, options: vscode.DecorationRenderOptions): DecorationType {
    let type = this.types.get(name);
    if (!type) {
      const rangeBehavior = vscode.DecorationRangeBehavior.ClosedClosed;
      type = vscode.window.createTextEditorDecorationType({ ...options, rangeBehavior });
      this.types.set(name, type);
    }
    return type;
  }
}

function add(
  wanted: Decorations,
  type: DecorationType,
  decoration: vscode.DecorationOptions,
): void {
  const decorations = wanted.get(type);
  if (decorations) decorations.push(decoration);
  else wanted.set(type, [decoration]);
}
