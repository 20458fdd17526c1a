import type { Summary } from "../../protocol";
import { formatPercent, formatValue, type Printing, withSign } from "../../shared/format";

/**
 * Formats the costs of one report in the report's unit. In a comparison, a cost is the change from
 * before to after, and is printed with a sign.
 */
export class Figures {
  constructor(
    readonly summary: Summary,
    private readonly printing: Printing,
  ) {}

  /** Formats a value that is not a change, such as a width or one side of a comparison. */
  amount(value: number): string {
    return formatValue(value, this.summary, this.printing);
  }

  /** Formats a cost: `310 ms`, or `+310 ms` in a comparison. */
  cost(value: number): string {
    return this.signed(value, this.amount(value));
  }

  /** Formats a cost as a percentage of the report's total. */
  share(value: number): string {
    return this.signed(value, formatPercent(value, this.summary.total));
  }

  costAndShare(value: number): string {
    return `${this.cost(value)} (${this.share(value)})`;
  }

  /** Returns the CSS class that colours a change, or "" if `value` is not a change. */
  trend(value: number): string {
    return !this.summary.comparison || value === 0 ? "" : value > 0 ? "grew" : "shrank";
  }

  private signed(value: number, text: string): string {
    return this.summary.comparison ? withSign(value, text) : text;
  }
}
