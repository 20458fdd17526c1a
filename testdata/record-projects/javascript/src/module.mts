import { churn } from "./esm.mts";

console.log(churn({ rounds: 1e7, seed: 1 }));
