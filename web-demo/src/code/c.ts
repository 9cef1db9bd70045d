// Writes a call as a complete C99 program.
import type { Tensor } from "laneops";
import type { Call, Outputs } from "../engine/call.ts";
import { C_TYPES, type CCall, describeCall, dimensions } from "./c-calls.ts";
import { literals, STAND_IN_NOTE, standIn } from "./values.ts";

const HELPERS = `static void Check(int status) {
  if (status == 0) return;
  fprintf(stderr, "%s\\n", aclGetRecentErrMsg());
  exit(EXIT_FAILURE);
}

static aclTensor* Describe(void* data, aclDataType dtype, const int64_t* shape, uint64_t rank) {
  return aclCreateTensor(shape, rank, dtype, NULL, 0, ACL_FORMAT_ND, shape, rank, data);
}`;

function spell(value: number): string {
  if (!Number.isFinite(value)) return `${value}`.toUpperCase();
  // Written in full, a large whole number would overflow C's integers.
  return Math.abs(value) < 2 ** 31 ? `${value}` : value.toExponential();
}

function declare(name: string, tensor: Tensor, isInput: boolean): string[] {
  const [enumerator, element] = C_TYPES[tensor.dtype] ?? [];
  const { length } = tensor.data;
  const listed = isInput && length > 0 ? literals(tensor, spell, "  ") : "";
  const fill = [STAND_IN_NOTE, `for (int i = 0; i < ${length}; ++i) ${name}_data[i] = ${standIn(tensor)};`];
  return [
    `static ${element} ${name}_data[${Math.max(length, 1)}]${listed ? ` = {${listed}}` : ""};`,
    ...(listed === undefined ? fill : []),
    `aclTensor* ${name} = Describe(${name}_data, ${enumerator}, ${dimensions(tensor.shape)});`,
  ];
}

function bothPhases([name, ...args]: CCall["steps"][number], index: number): string[] {
  return [
    "",
    `Check(${name}GetWorkspaceSize(${args.join(", ")}, &bytes, &executor));`,
    `${index === 0 ? "void* " : ""}workspace = malloc(bytes);`,
    `Check(${name}(workspace, bytes, executor, NULL));`,
    "free(workspace);",
  ];
}

export function writeC(call: Call, chip: string, outputs: Outputs | undefined): string {
  if (!outputs) return "// In C the caller makes the outputs, and these arguments give them no shape.\n";
  const { header, steps, result, before, after } = describeCall(call, outputs);
  const headers = ["acl/acl.h", header && `aclnnop/${header}`, "laneops/laneops.h"].filter(Boolean);
  const body = [
    chip === "generic" ? undefined : `Check(laneopsSetSoc("${chip}"));`,
    ...Object.entries(call.inputs).flatMap(([name, tensor]) => declare(name, tensor, true)),
    ...Object.entries(outputs).flatMap(([name, tensor]) => declare(name, tensor, false)),
    before,
    "uint64_t bytes;",
    "aclOpExecutor* executor;",
    ...steps.flatMap(bothPhases),
    "",
    `for (int i = 0; i < ${Math.min(8, outputs[result].data.length)}; ++i) printf("%.9g ", (double)${result}_data[i]);`,
    'puts("");',
    after,
    ...Object.keys({ ...call.inputs, ...outputs }).map((name) => `aclDestroyTensor(${name});`),
  ].filter((line) => line !== undefined);

  return `// cc call.c $(pkg-config --cflags --libs laneops)
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

${headers.map((name) => `#include "${name}"`).join("\n")}

${HELPERS}

int main(void) {
${body.map((line) => line && `  ${line}`).join("\n")}
}
`;
}
