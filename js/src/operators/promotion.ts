// The promotion rule of C++, as types.
import type { ComplexDType, DType, DTypeOf, Float8DType, FloatDType } from "../tensors/types.js";

type Plain = number | bigint | boolean | { readonly re: number; readonly im: number } | readonly Plain[];

type Signed = "int8" | "int16" | "int32" | "int64";
type SignedOver = { uint8: "int16"; uint16: "int32"; uint32: "int64"; uint64: "float64" };

/** From the highest down. Where neither of two dtypes holds the other, `Lifted` has already replaced one. */
type Ladder = [
  ...["complex128", "complex64", "float64", "float32", "bfloat16", "float16"],
  ...["uint64", "int64", "uint32", "int32", "uint16", "int16", "uint8", "int8", "bool"],
];

type Highest<D, Rest = Ladder> = Rest extends [infer Top, ...infer Lower]
  ? Top extends D
    ? Top
    : Highest<D, Lower>
  : never;

type Lifted<D, Other> = D extends Float8DType
  ? "float32"
  : [D, Other] extends [infer Unsigned extends keyof SignedOver, Signed]
    ? SignedOver[Unsigned]
    : [D, Other] extends ["float16", "bfloat16"]
      ? "float32"
      : [D, Other] extends ["complex64", "float64"]
        ? "complex128"
        : D;

type OfDTypes<A, B> = A extends DType ? (B extends DType ? Highest<Lifted<A, B> | Lifted<B, A>> : never) : never;

/** Whether plain numbers are whole shows only in their values. */
type BesideWeak<D, Weak> = Weak extends "complex128"
  ? OfDTypes<D, "complex64">
  : D extends FloatDType | Float8DType | ComplexDType
    ? OfDTypes<D, D>
    : Weak extends "bool"
      ? D
      : (D extends "bool" ? "int64" : D) | (Weak extends "float64" ? "float32" : never);

type IsWeak<X> = [X] extends [Plain] ? true : false;

type OfInputs<A, B, IsAWeak, IsBWeak> = DType extends A | B
  ? DType
  : IsAWeak extends IsBWeak
    ? OfDTypes<A, B>
    : IsAWeak extends true
      ? BesideWeak<B, A>
      : BesideWeak<A, B>;

/**
 * The dtype that two inputs meet in.
 *
 * @example
 * const dtype: Promoted<Int8Array, Uint8Array> = "int16";
 */
export type Promoted<A, B> =
  OfInputs<DTypeOf<A>, DTypeOf<B>, IsWeak<A>, IsWeak<B>> extends infer D extends DType ? D : never;
