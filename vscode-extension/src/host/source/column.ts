import * as vscode from "vscode";
import type { Cell, FileAnnotations } from "../../protocol";
import { columnWidth, heatColor, isHot, padded } from "./cell-layout";
import { cellStyle, isEnabled } from "./settings";

type DecorationType = vscode.TextEditorDecorationType;
type Painting = Map<DecorationType, vscode.DecorationOptions[]>;

/** Where the figures come from: source files' annotations, or disassemblies. */
interface Figures {
  onDidChange: vscode.Event<vscode.TextDocument>;
  of(document: vscode.TextDocument): Pick<FileAnnotations, "profiled" | "cells"> | undefined;
}

function figure(cell: Cell, width: number): vscode.ThemableDecorationAttachmentRenderOptions {
  return {
    contentText: padded(cell.text, width),
    backgroundColor: new vscode.ThemeColor(heatColor(cell)),
    color: new vscode.ThemeColor(cell.stale ? "emberline.staleForeground" : "editor.foreground"),
    fontStyle: cell.stale ? "italic" : "normal",
    fontWeight: "normal",
  };
}

function rulerColor(cell: Cell): string {
  if (cell.heat < 0) return "emberline.rulerFall";
  return cell.heat > 3 ? "emberline.rulerHot" : "emberline.rulerWarm";
}

/** Draws the figures of each visible editor, and marks its hot lines in the overview ruler. */
export class Column implements vscode.Disposable {
  private readonly types = new Map<string, DecorationType>();
  private readonly painted = new WeakMap<vscode.TextEditor, Set<DecorationType>>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly annotations: Figures) {
    this.subscription = annotations.onDidChange((document) => {
      for (const editor of vscode.window.visibleTextEditors) {
        if (editor.document === document) this.paint(editor);
      }
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, ...this.types.values()).dispose();
  }

  private paint(editor: vscode.TextEditor): void {
    const file = this.annotations.of(editor.document);
    const painting: Painting = new Map();
    if (file?.profiled && isEnabled()) {
      const cells = file.cells.filter((cell) => cell.line <= editor.document.lineCount);
      if (cellStyle() === "endOfLine") this.afterLines(painting, editor.document, cells);
      else this.beforeLines(painting, editor.document, cells);
      this.inRuler(painting, cells);
    }
    for (const type of this.painted.get(editor) ?? []) {
      if (!painting.has(type)) editor.setDecorations(type, []);
    }
    for (const [type, decorations] of painting) editor.setDecorations(type, decorations);
    this.painted.set(editor, new Set(painting.keys()));
  }

  /** Every line gets a cell, or the indentation would break. Blank ones share a cheaper type. */
  private beforeLines(painting: Painting, document: vscode.TextDocument, cells: Cell[]): void {
    const width = columnWidth(cells);
    const box = { width: `${width}ch`, height: "100%", margin: "0 1.5ch 0 0" };
    const filled = this.type(`filled ${width}`, { before: box });
    const blank = this.type(`blank ${width}`, { before: { ...box, contentText: padded("", 1) } });
    const byLine = new Map(cells.map((cell) => [cell.line - 1, cell]));
    for (let line = 0; line < document.lineCount; line++) {
      const range = new vscode.Range(line, 0, line, 0);
      const cell = byLine.get(line);
      if (cell) add(painting, filled, { range, renderOptions: { before: figure(cell, width) } });
      else add(painting, blank, { range });
    }
  }

  private afterLines(painting: Painting, document: vscode.TextDocument, cells: Cell[]): void {
    const type = this.type("after", { after: { margin: "0 0 0 2ch" } });
    for (const cell of cells) {
      const { end } = document.lineAt(cell.line - 1).range;
      const after = figure(cell, cell.text.length + 2);
      add(painting, type, { range: new vscode.Range(end, end), renderOptions: { after } });
    }
  }

  private inRuler(painting: Painting, cells: Cell[]): void {
    for (const cell of cells.filter(isHot)) {
      const type = this.type(rulerColor(cell), {
        overviewRulerColor: new vscode.ThemeColor(rulerColor(cell)),
        overviewRulerLane: vscode.OverviewRulerLane.Center,
      });
      add(painting, type, { range: new vscode.Range(cell.line - 1, 0, cell.line - 1, 0) });
    }
  }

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

function add(painting: Painting, type: DecorationType, decoration: vscode.DecorationOptions): void {
  const decorations = painting.get(type);
  if (decorations) decorations.push(decoration);
  else painting.set(type, [decoration]);
}
