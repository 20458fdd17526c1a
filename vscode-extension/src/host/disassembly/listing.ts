// The text of a disassembly. It needs no VS Code.
import type { AnnotatedDisassembly, Cell, InstructionRun } from "../../protocol";
import { baseName } from "../../shared/format";

/** A source line's name in the listing. `row` counts from 0, and the columns are its ends. */
export interface SourceLink {
  row: number;
  columns: [number, number];
  file: string;
  line: number;
}

export interface Listing {
  text: string;
  cells: Cell[];
  links: SourceLink[];
  /** The line, from 1, of the instruction with the highest self cost, or failing that total. */
  hottest: number;
}

const COMMENT = "; ";

/** Names and code come from files that anyone may have made, and must not add lines. */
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
        links.push({ row: lines.length, columns, file: run.localFile, line: run.line });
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
