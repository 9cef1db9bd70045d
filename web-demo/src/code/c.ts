// Writes a call as a complete C99 program.
import { fromSafetensors, type Tensor } from "laneops";
import { PRINTED } from "../engine/call.ts";
import { isHalf } from "../tensors/dataset.ts";
import { C_TYPES, describeCall, dimensions, type Step } from "./c-calls.ts";
import type { Program } from "./program.ts";
import { digitsOf, literals, MOST_PRINTED } from "./values.ts";

const HELPERS = `static void Check(int status) {
  if (status == 0) return;
  fprintf(stderr, "%s\\n", aclGetRecentErrMsg());
  exit(EXIT_FAILURE);
}

static aclTensor* Describe(void* data, aclDataType dtype, const int64_t* shape, uint64_t rank) {
  return aclCreateTensor(shape, rank, dtype, NULL, 0, ACL_FORMAT_ND, shape, rank, data);
}`;

const reader = (name: string): string => `

static void Read(void* data, size_t bytes, long offset) {
  const char* name = "${name}";
  FILE* file = fopen(name, "rb");
  if (!file || fseek(file, offset, SEEK_SET) != 0 || fread(data, 1, bytes, file) != bytes) {
    fprintf(stderr, "Cannot read %s\\n", name);
    exit(EXIT_FAILURE);
  }
  fclose(file);
}`;

function spell(value: number): string {
  if (Object.is(value, -0)) return "-0.0";
  if (!Number.isFinite(value)) return `${value}`.toUpperCase();
  // Written in full, a large whole number would overflow C's integers.
  return Math.abs(value) < 2 ** 31 ? `${value}` : value.toExponential();
}

function declare(name: string, { dtype, data, shape }: Tensor, listed = ""): string[] {
  const [enumerator, element] = C_TYPES[dtype] ?? [];
  return [
    `static ${element} ${name}_data[${Math.max(data.length, 1)}]${listed && ` = {${listed}}`};`,
    `aclTensor* ${name} = Describe(${name}_data, ${enumerator}, ${dimensions(shape)});`,
  ];
}

function declareInput({ ops, file }: Program, name: string, tensor: Tensor): string[] {
  if (file) {
    const { byteOffset } = (fromSafetensors(file.bytes).tensors[name] as Tensor).data;
    return [...declare(name, tensor), `Read(${name}_data, sizeof ${name}_data, ${byteOffset});`];
  }
  // C99 has no half floats.
  const asBits = (value: number, i: number): string => `0x${tensor.data[i].toString(16)} /* ${value} */`;
  return declare(name, tensor, literals(ops, tensor, isHalf(tensor) ? asBits : spell));
}

function bothPhases([name, ...args]: Step, index: number): string[] {
  return [
    "",
    `Check(${name}GetWorkspaceSize(${args.join(", ")}, &bytes, &executor));`,
    `${index === 0 ? "void* " : ""}workspace = malloc(bytes);`,
    `Check(${name}(workspace, bytes, executor, NULL));`,
    "free(workspace);",
  ];
}

export function writeC(program: Program): string {
  const { ops, call, chip, file } = program;
  if (!program.outputs) return "// In C the caller makes the outputs, and these arguments give them no shape.\n";
  const outputs = { ...program.outputs };
  const { header, steps, lists = {} } = describeCall(call, outputs);
  const headers = ["acl/acl.h", header && `aclnnop/${header}`, "laneops/laneops.h"].filter(Boolean);
  let result = PRINTED[call.operator];
  if (isHalf(outputs[result])) {
    outputs.wide = ops.cast(outputs[result], "float32");
    steps.push(["aclnnCast", result, "ACL_FLOAT", "wide"]);
    headers.push("aclnnop/aclnn_cast.h");
    result = "wide";
  }
  const printed = Math.min(MOST_PRINTED, outputs[result].data.length);
  const body = [
    ...(chip === "generic" ? [] : [`Check(laneopsSetSoc("${chip}"));`]),
    ...Object.entries(call.inputs).flatMap(([name, tensor]) => declareInput(program, name, tensor)),
    ...Object.entries(outputs).flatMap(([name, tensor]) => declare(name, tensor)),
    ...Object.entries(lists).map(([name, list]) => `aclIntArray* ${name} = aclCreateIntArray(${dimensions(list)});`),
    "uint64_t bytes;",
    "aclOpExecutor* executor;",
    ...steps.flatMap(bothPhases),
    "",
    `for (int i = 0; i < ${printed}; ++i) printf("%.${digitsOf(outputs[result])}g ", ${result}_data[i]);`,
    'puts("");',
    ...Object.keys(lists).map((name) => `aclDestroyIntArray(${name});`),
    ...Object.keys({ ...call.inputs, ...outputs }).map((name) => `aclDestroyTensor(${name});`),
  ];

  return `// cc call.c $(pkg-config --cflags --libs laneops)
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

${headers.map((name) => `#include "${name}"`).join("\n")}

${HELPERS}${file ? reader(file.name) : ""}

int main(void) {
${body.map((line) => line && `  ${line}`).join("\n")}
}
`;
}
