// Writes a call as a complete JavaScript module.
import type { Ops, Tensor } from "laneops";
import { type Call, PRINTED } from "../engine/call.ts";
import { isHalf } from "../tensors/dataset.ts";
import { showShape } from "../tensors/shape.ts";
import type { Program } from "./program.ts";
import { digitsOf, literals, MOST_PRINTED } from "./values.ts";

/** A typed array would hold half floats as bits, and plain numbers are values. */
function declare(ops: Ops, name: string, tensor: Tensor): string {
  const list = `[${literals(ops, tensor, (value) => (Object.is(value, -0) ? "-0" : `${value}`))}]`;
  const data = isHalf(tensor) ? list : `new ${tensor.data.constructor.name}(${list})`;
  return `const ${name} = {\n  data: ${data},\n  shape: ${showShape(tensor.shape)},\n  dtype: "${tensor.dtype}",\n};`;
}

/** Leaves out the options that are off. */
function writeOptions(options: object): string {
  const spell = (value: unknown): string => (Array.isArray(value) ? showShape(value) : JSON.stringify(value));
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
  return `{ ${given.map(([name, value]) => `${name}: ${spell(value)}`).join(", ")} }`;
}

function statements(call: Call): string[] {
  switch (call.operator) {
    case "quantize":
      return [
        `const params = ops.calibrate(x, ${writeOptions(call.options)});`,
        "const codes = ops.quantize(x, params);",
        "const restored = ops.dequantize(codes, params);",
      ];
    case "compress":
      return [
        `const compressed = ops.compress(x, ${writeOptions(call.options)});`,
        "const restored = ops.dequantize(compressed);",
      ];
    case "matmul":
      return [
        `const index = ${call.codes ? `ops.compress(vectors, ${writeOptions({ dtype: call.codes })})` : "vectors"};`,
        "const scores = ops.matmul(query, index, { transposeB: true });",
        `const { values, indices } = ops.topk(scores, ${call.k}); // The query finds itself too.`,
      ];
    case "qr": {
      const { mode, pivoting } = call.options;
      const results = [mode !== "r" && "q", "r", pivoting && "permutation"].filter(Boolean).join(", ");
      return [`const { ${results} } = ops.qr(a, ${writeOptions(call.options)});`];
    }
    case "svd":
      return ["const { u, s, vh } = ops.svd(a);"];
    case "lstsq":
      return ["const { x, rank } = ops.lstsq(a, b);"];
    case "expand":
      return [`const out = ops.expand(x, ${showShape(call.size)});`];
    default:
      return [`const out = ops.${call.operator}(x);`];
  }
}

export function writeJavaScript({ ops, call, chip, outputs, file }: Program): string {
  const name = PRINTED[call.operator];
  const result = outputs?.[name] ?? Object.values(call.inputs)[0];
  const imports = file
    ? 'import { readFile } from "node:fs/promises";\nimport { fromSafetensors, load } from "laneops";'
    : 'import { load } from "laneops";';
  const inputs = file
    ? [
        `const file = await readFile("${file.name}");`,
        `const { ${Object.keys(call.inputs).join(", ")} } = fromSafetensors(file).tensors;`,
      ]
    : Object.entries(call.inputs).map(([input, tensor]) => declare(ops, input, tensor));
  return `${imports}

const ops = await load(${chip === "generic" ? "" : writeOptions({ soc: chip })});
${[...inputs, ...statements(call)].join("\n")}

const first = ${isHalf(result) ? `ops.cast(${name}, "float32")` : name}.data.slice(0, ${MOST_PRINTED});
console.log(Array.from(first, (value) => Number(value.toPrecision(${digitsOf(result)}))).join(" "));
`;
}
