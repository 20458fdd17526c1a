// Babel moves these lines when Jest compiles the file.

const ROUNDS = 1e7; const SEED = 1; const UNUSED = { a: 1, b: 2 };

function churn() {
  let x = SEED;

  for (let i = 0; i < ROUNDS; i++) {
    x = ((((((x * 1.1 + 7e9) % 1013.7) * 3e9) % 977.3) * 5e9) % 911.1) + i; // hot
  }
  return x;
}

module.exports = { churn, UNUSED };
