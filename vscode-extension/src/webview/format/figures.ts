import type { Judgement, Summary, Verdict } from "../../protocol";
import { formatPercent, formatValue, type Printing, withSign } from "../../shared/format";

export const VERDICTS: Record<Verdict, string> = {
  changed: "Changed",
  noise: "Within noise",
  tooFew: "Too few samples",
};

export function mayBeNoise(judged?: Pick<Judgement, "verdict">): boolean {
  return judged !== undefined && judged.verdict !== "changed";
}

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
  trend(value: number, judged?: Judgement): string {
    if (!this.summary.comparison || value === 0) return "";
    return mayBeNoise(judged) ? "muted" : value > 0 ? "grew" : "shrank";
  }

  /** Formats a verdict with its interval: `Within noise: between -20 ms and +35 ms`. */
  verdict(judged?: Judgement): string | undefined {
    if (!judged) return undefined;
    const { verdict, low, high } = judged;
    const interval = low === high ? "" : `: between ${this.cost(low)} and ${this.cost(high)}`;
    return VERDICTS[verdict] + interval;
  }

  private signed(value: number, text: string): string {
    return this.summary.comparison ? withSign(value, text) : text;
  }
}
