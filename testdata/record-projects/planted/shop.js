const receipts = [];

function printReceipt(order) { // leak
  const draft = new Array(20_000).fill(order);
  receipts.push(draft.slice(0, 5_000));
}

let order = 0;
const timer = setInterval(() => {
  printReceipt(order);
  if (++order === 100) clearInterval(timer);
}, 5);
globalThis.receipts = receipts;
