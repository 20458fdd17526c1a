function churn() {
  let x = 1;
  for (let i = 0; i < 1e7; i++) {
    x = ((((((x * 1.1 + 7e9) % 1013.7) * 3e9) % 977.3) * 5e9) % 911.1) + i;
  }
  return x;
}

console.log(churn());
