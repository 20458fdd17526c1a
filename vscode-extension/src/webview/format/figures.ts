import type { Summary } from "../../protocol";
import { formatPercent, formatValue, type Printing, withSign } from "../../shared/format";

/** Prints the costs of one report. In a comparison, a cost is a change and has a sign. */
export class Figures {
  constructor(
    readonly summary: Summary,
    private readonly printing: Printing,
  ) {}

  /** Never signed: for one side of a comparison, or a width. */
  amount(value: number): string {
    return formatValue(value, this.summary, this.printing);
  }

  cost(value: number): string {
    return this.signed(value, this.amount(value));
  }

  /** Of the profile. */
  share(value: number): string {
    return this.signed(value, formatPercent(value, this.summary.total));
  }

  costAndShare(value: number): string {
    return `${this.cost(value)} (${this.share(value)})`;
  }

  /** The class that colours a change. */
  trend(value: number): string {
    return !this.summary.comparison || value === 0 ? "" : value > 0 ? "grew" : "shrank";
  }

  private signed(value: number, text: string): string {
    return this.summary.comparison ? withSign(value, text) : text;
  }
}
