// Turns the daemon's disassembly into the text, costs and links of an editor.
import type { AnnotatedDisassembly, Cell, InstructionRun } from "../../protocol";
import { baseName } from "../../shared/format";

/** Links a `file:line` in the listing to that source line. */
export interface SourceLink {
  /** The line of the listing that holds the link, counted from 0. */
  listingLine: number;
  /** Where the link starts and ends in that line. */
  columns: [number, number];
  file: string;
  line: number;
}

export interface Listing {
  text: string;
  cells: Cell[];
  links: SourceLink[];
  /** The line, counted from 1, with the highest self cost. The total cost breaks a tie. */
  hottest: number;
}

const COMMENT = "; ";

/** Removes control characters. A line break in a name would put all later costs on wrong lines. */
function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
}

function placeOf({ file, line }: InstructionRun): string {
  return oneLine(baseName(file)) + (line ? `:${line}` : "");
}

export function listingOf({ routines, cells, warnings }: AnnotatedDisassembly): Listing {
  const lines = warnings.map((warning) => `${COMMENT}Note: ${oneLine(warning)}`);
  const links: SourceLink[] = [];
  const lineOfInstruction: number[] = [];
  let hottest = { line: 1, self: 0, total: 0 };
  for (const { name, binary, runs } of routines) {
    if (lines.length) lines.push("");
    lines.push(`${oneLine(name)}:  ${COMMENT}${oneLine(baseName(binary))}`);
    for (const run of runs) {
      const place = placeOf(run);
      if (run.localFile) {
        const columns: SourceLink["columns"] = [COMMENT.length, COMMENT.length + place.length];
        links.push({ listingLine: lines.length, columns, file: run.localFile, line: run.line });
      }
      const inlined = run.inlined.length ? ` (in ${oneLine(run.inlined.at(-1) ?? "")})` : "";
      if (place) lines.push(`${COMMENT}${place}${inlined}  ${oneLine(run.source ?? "")}`.trimEnd());
      for (const { address, text, ...costs } of run.instructions) {
        const line = lines.push(`    ${address.slice(2)}  ${oneLine(text)}`);
        lineOfInstruction.push(line);
        const [self, total] = [Math.abs(costs.self), Math.abs(costs.total)];
        if ((self - hottest.self || total - hottest.total) > 0) hottest = { line, self, total };
      }
    }
  }
  return {
    text: lines.join("\n"),
    cells: cells.map((cell) => ({ ...cell, line: lineOfInstruction[cell.line - 1] ?? 1 })),
    links,
    hottest: hottest.line,
  };
}
