// Usage: node record.js > v8.txt
const { execFileSync } = require("node:child_process");

console.log("# node record.js > v8.txt");
console.log(`# Node ${process.versions.node}, V8 ${process.versions.v8}`);
console.log("declare use v8;");
console.log("declare void discard(int count) { while (count-- > 0) step(); }");
for (const seed of [1, -7, 2147483647]) {
  const script = "Array.from({ length: 200 }, Math.random).join(' ')";
  const output = execFileSync(process.execPath, [`--random-seed=${seed}`, "-p", script]);
  const values = output.toString().trim().split(" ");
  console.log(`seed(${seed}) => void`);
  // Each run of values but the first crosses the end of a batch.
  for (const [skipped, first] of [[0, 0], [58, 62], [60, 126], [60, 190]]) {
    console.log(`discard(${skipped}) => void`);
    console.log(`random() => ${values.slice(first, first + 4).join(" ")}`);
  }
}
