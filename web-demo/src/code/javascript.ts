// Writes a call as a complete JavaScript module.
import type { Tensor } from "laneops";
import type { Call } from "../engine/call.ts";
import { showShape } from "../tensors/shape.ts";
import { literals, STAND_IN_NOTE, standIn } from "./values.ts";

function declare([name, tensor]: [string, Tensor]): string {
  const array = tensor.data.constructor.name;
  const listed = literals(tensor, String, "  ");
  const data =
    listed === undefined
      ? `${STAND_IN_NOTE}\n  data: new ${array}(${tensor.data.length}).map((_, i) => ${standIn(tensor)})`
      : `data: new ${array}([${listed}])`;
  return `const ${name} = {\n  ${data},\n  shape: ${showShape(tensor.shape)},\n  dtype: "${tensor.dtype}",\n};`;
}

/** Leaves out the options that are off. */
function writeOptions(options: object): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
  return `{ ${given.map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ")} }`;
}

/** The statements, and the name of the result to print. */
function statements(call: Call): [string, string] {
  switch (call.operator) {
    case "quantize":
      return [
        `const params = ops.calibrate(x, ${writeOptions(call.options)});\nconst out = ops.quantize(x, params);`,
        "out",
      ];
    case "qr": {
      const { mode, pivoting } = call.options;
      const results = [mode !== "r" && "q", "r", pivoting && "permutation"].filter(Boolean).join(", ");
      return [`const { ${results} } = ops.qr(a, ${writeOptions(call.options)});`, "r"];
    }
    case "lstsq":
      return ["const { x, rank } = ops.lstsq(a, b);", "x"];
    case "expand":
      return [`const out = ops.expand(x, ${showShape(call.size)});`, "out"];
    default:
      return [`const out = ops.${call.operator}(x);`, "out"];
  }
}

export function writeJavaScript(call: Call, chip: string): string {
  const [body, result] = statements(call);
  return `import { load } from "laneops";

const ops = await load(${chip === "generic" ? "" : writeOptions({ soc: chip })});
${Object.entries(call.inputs).map(declare).join("\n")}
${body}
console.log(${result}.data.slice(0, 8).join(" "));
`;
}
