import { isOperand, type Operand } from "./operand.ts";
import type { Row } from "./row.ts";
import { leavesOf, mapLeaves, type Operators, type Result, type Tensor } from "./tensor.ts";

/** A row with its inputs made. Every contender, in either language, gets the same ones. */
export class Problem {
  readonly row: Row;
  readonly ops: Operators;
  readonly operands: Operand[];
  /** One for each operand: a tensor, or a compressed one. */
  readonly inputs: unknown[];

  constructor(row: Row, ops: Operators) {
    this.row = row;
    this.ops = ops;
    this.operands = leavesOf(row.args, isOperand);
    this.inputs = this.operands.map((operand, index) => operand.make(ops, index + 1));
  }

  /** The program's arguments, made of `inputs` or of stand-ins for them. */
  argsOf(ops: Operators, inputs: unknown[]): Result[] {
    let next = 0;
    return mapLeaves(this.row.args, isOperand, (operand) => operand.view(ops, inputs[next++] as Tensor)) as Result[];
  }

  run(ops: Operators, inputs: unknown[]): unknown {
    return this.row.program(ops, ...this.argsOf(ops, inputs));
  }
}
