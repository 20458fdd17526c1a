// Compiling removes the types and the blank lines, so the lines of this file move.
export interface Work {
  rounds: number;
  seed: number;
}

export function churn(work: Work): number {
  let x: number = work.seed;

  for (let i = 0; i < work.rounds; i++) {
    type Unused = {
      name: string;
    };

    x = ((((((x * 1.1 + 7e9) % 1013.7) * 3e9) % 977.3) * 5e9) % 911.1) + i; // hot
  }
  return x;
}
