// What C++ says of an operator. The numbers are those of src/cpp/runtime/op_def.h, which explains them.

export const TensorTrait = { output: 1, optional: 2, option: 4, weak: 8, list: 16 } as const;
export const AttrTrait = { argument: 2, cOnly: 4 } as const;
export const AttrType = {
  integer: 0,
  integers: 1,
  number: 2,
  flag: 3,
  dtype: 4,
  resultDType: 5,
  choice: 6,
  scalar: 7,
} as const;

export interface TensorParam {
  readonly name: string;
  readonly traits: number;
}

export interface AttrParam extends TensorParam {
  readonly type: number;
  readonly choices: readonly string[];
}

export interface Description {
  /** Inputs first. */
  readonly tensors: readonly TensorParam[];
  readonly attrs: readonly AttrParam[];
}

/** In place of an operator's index: checks the layout of one tensor. */
export const LAYOUT_CHECK = -1;
/** In place of an operator's index: plans the calls that the attributes hold. */
export const GRAPH = -2;
