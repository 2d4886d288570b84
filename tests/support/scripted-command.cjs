// A stand-in for a model of the `command` kind. It understands nothing: its argument names a JSON file of
// [words, answer] pairs, and it prints the answer of the last pair whose words are all in the request.
const { appendFileSync, readFileSync } = require("node:fs");

const request = readFileSync(0, "utf8");
const script = JSON.parse(readFileSync(process.argv[2], "utf8"));
appendFileSync(`${process.argv[2]}.requests`, request);
const found = script.findLast(([words]) => words.every((word) => request.includes(word)));
if (!found) {
  console.error("The script has no answer for this.");
  process.exit(1);
}
console.log(JSON.stringify(found[1]));
