import { signal } from "@preact/signals";

export const consoleSource =
  signal(`// \`ops\` is loaded for the chosen chip, and \`data\` is your own data, if you have opened any.
const { q, r } = ops.qr([[3, 1], [4, 2]]);
console.log("Q", ops.toArray(q));
console.log("R", ops.toArray(r));

// What is left of e in fewer bits?
for (const dtype of ["float16", "bfloat16", "float8_e4m3fn"]) {
  console.log(dtype, ops.toArray(ops.cast(Math.E, dtype)));
}
`);
