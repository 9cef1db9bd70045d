// Every function of one element, as X(Symbol, name, rule, dtypes of x, kernels).
//
// unary.cc explains the rules and names the lists of dtypes; unary_kernels.cc has the ways to make kernels. An operator
// needs a row here, its C header, a line in aclnn/entries/unary.cc and its type in js/src/operators/unary.ts.
#pragma once

// clang-format off
#define LANEOPS_UNARY_OPERATORS(X)                                                                                     \
  X(Abs,        "abs",        kExact,      kAbsInput,        AbsKernels())                                             \
  X(Neg,        "neg",        kNegation,   kNegInput,        NegKernels())                                             \
  X(Sign,       "sign",       kExact,      kSignInput,       SignKernels())                                            \
  X(Relu,       "relu",       kExact,      kReluInput,       ReluKernels())                                            \
  X(Floor,      "floor",      kExact,      kFloorInput,      Quick<FUNCTION(hn::Floor)>())                             \
  X(Ceil,       "ceil",       kExact,      RealOr(cann::kFloatsAndDouble), Quick<FUNCTION(hn::Ceil)>())                \
  X(Round,      "round",      kExact,      kRoundInput,      Quick<FUNCTION(hn::Round)>())                             \
  X(Reciprocal, "reciprocal", kReal,       kAnyNumber,       Analytic<FUNCTION(Reciprocal)>())                         \
  X(Sqrt,       "sqrt",       kSqrtRule,   kSqrtInput,       SqrtKernels())                                            \
  X(Rsqrt,      "rsqrt",      kReal,       kAnyNumber,       RsqrtKernels())                                           \
  X(Exp,        "exp",        kReal,       kExpInput,        Analytic<FUNCTION(math::Exp)>())                          \
  X(Log,        "log",        kReal,       kAnyNumber,       Analytic<FUNCTION(math::Log)>())                          \
  X(Sin,        "sin",        kReal,       kAnyNumber,       Analytic<FUNCTION(math::Sin)>())                          \
  X(Cos,        "cos",        kReal,       kAnyNumber,       Analytic<FUNCTION(math::Cos)>())                          \
  X(Sigmoid,    "sigmoid",    kReal,       kAnyNumber,       Analytic<FUNCTION(math::Sigmoid)>())                      \
  X(Tanh,       "tanh",       kTanhRule,   kTanhInput,       Long<FUNCTION(math::Tanh)>())                             \
  X(Erf,        "erf",        kReal,       kErfInput,        Long<FUNCTION(math::Erf)>())                              \
  X(Gelu,       "gelu",       kGeluRule,   kActivationInput, Long<FUNCTION(math::Gelu)>())                             \
  X(Silu,       "silu",       kActivation, kActivationInput, Long<FUNCTION(math::Silu)>())
// clang-format on
