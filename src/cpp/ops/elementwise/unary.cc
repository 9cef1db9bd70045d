#include "ops/elementwise/unary.h"

#include <cmath>
#include <span>

#include "loops/map/map.h"
#include "ops/elementwise/unary_kernels.h"
#include "ops/families.h"
#include "runtime/check.h"

namespace laneops {
namespace {

constexpr AttrParam kAttrs[] = {attr::ResultDType()};
constexpr const char* kGeluForms[] = {"none", "tanh"};
constexpr AttrParam kGeluAttrs[] = {attr::ResultDType(), attr::Choice("approximate", kGeluForms)};

// What an operator's results are.
struct Rule {
  // Whether the result is a value of x's own dtype. A function of that kind leaves alone the integers that it has no
  // kernel for.
  bool is_exact;
  bool chips_keep_dtype;
  ChipDTypes results;
  std::span<const AttrParam> attrs = kAttrs;
};

constexpr DTypeSet kExactResults = kPlainDTypes - kFloat8s;
constexpr DTypeSet kRealResults = kFloats | kComplexes;

constexpr Rule kExact = {.is_exact = true, .chips_keep_dtype = true, .results = kExactResults};
constexpr Rule kNegation = {.is_exact = true, .results = kExactResults - DTypeSet{kBool}};
constexpr Rule kReal = {.results = ChipDTypes(kRealResults, kRealResults - DTypeSet{kBFloat16}).PlusBFloat16()};
constexpr Rule kSqrtRule = {.results = kRealResults};
constexpr Rule kTanhRule = {.results = ChipDTypes(kRealResults, cann::kFloats).PlusBFloat16()};
constexpr Rule kActivation = {.chips_keep_dtype = true, .results = kRealResults};
constexpr Rule kGeluRule = {.chips_keep_dtype = true, .results = kRealResults, .attrs = kGeluAttrs};

// Any real dtype without a chip, and `on_chips` with one. Later chips add bfloat16. A function that any chip takes
// complex numbers in also takes them without a chip, where it is built for them.
constexpr ChipDTypes RealOr(DTypeSet on_chips) {
  const DTypeSet all = kServesC ? kPlainDTypes : kRealDTypes;
  return ChipDTypes((kRealDTypes | on_chips) & all, on_chips & all).PlusBFloat16();
}

constexpr DTypeSet kWords = {kInt32, kInt64};
constexpr DTypeSet kLongAndBool = {kInt64, kBool};

constexpr ChipDTypes kAnyNumber = RealOr(cann::kNumbers);
constexpr ChipDTypes kAbsInput =
    ChipDTypes(kPlainDTypes, cann::kReals | DTypeSet{kBool}).Since(kDav2201, {kBFloat16, kComplex64});
constexpr ChipDTypes kNegInput =
    ChipDTypes(kPlainDTypes - DTypeSet{kBool}, cann::kFloatsAndDouble | kComplexes | kWords | DTypeSet{kInt8})
        .PlusBFloat16();
constexpr ChipDTypes kSignList = RealOr(cann::kFloatsAndDouble | kComplexes | kWords | DTypeSet{kInt16, kBool});
constexpr ChipDTypes kSignInput = kSignList.On(kDav2002, kSignList[kGeneric]);
constexpr ChipDTypes kReluInput = RealOr(cann::kFloats | cann::kSmallIntegers | kWords);
constexpr ChipDTypes kFloorInput = RealOr(cann::kReals | cann::kWideUnsigned);
constexpr ChipDTypes kRoundInput = RealOr(cann::kFloatsAndDouble | kWords).Since(kDav2002, {kBFloat16});
constexpr ChipDTypes kSqrtInput = ChipDTypes(kPlainDTypes, cann::kNumbers).Since(kDav2002, {kBFloat16});
constexpr ChipDTypes kExpInput = RealOr(cann::kFloatsAndDouble | kComplexes | kLongAndBool);
constexpr ChipDTypes kTanhInput = RealOr(cann::kFloats | cann::kIntegers | DTypeSet{kBool});
constexpr ChipDTypes kErfInput = RealOr(cann::kFloatsAndDouble | kLongAndBool);
constexpr ChipDTypes kActivationInput = RealOr(cann::kFloats);

struct Function {
  const Rule& rule;
  KernelsByDType UnaryKernels::* kernels;
};

// The dtype of the result that the kernel for `dtype` gives.
DType ResultOf(const KernelsByDType& kernels, DType dtype) {
  const MapKernel& kernel = kernels[dtype];
  return kernel.exists() && kernel.out_size < SizeOf(dtype) ? RealOf(dtype) : dtype;
}

// The dtypes of its own kind or a higher one. That a complex number stays one has a message of its own.
DTypeSet CastsOf(DType dtype) {
  if (dtype == kBool) return kAllDTypes;
  return KindOf(dtype) < Kind::kFloat ? kAllDTypes - DTypeSet{kBool} : kRealResults;
}

// At least as wide as both the input and the result.
DType WorkDType(const Rule& rule, const KernelsByDType& kernels, DType x, DType out) {
  if (x == out && kernels[x].exists()) return x;
  if (KindOf(out) < Kind::kFloat) {
    const DType promoted = Promote(x, out);
    return KindOf(promoted) < Kind::kFloat ? promoted : (IsSigned(x) ? kInt64 : kUint64);
  }
  // An exact function commutes with rounding an integer, so that may happen first.
  if (rule.is_exact && KindOf(x) < Kind::kFloat) return kHalves.Has(out) ? out : RealOf(out);
  constexpr DTypeSet kNeedsFloat64 = {kFloat64, kComplex128, kInt64, kUint64};
  return ComputeDType(IsComplex(x), kNeedsFloat64.Has(x) || kNeedsFloat64.Has(out));
}

Planned PlanUnary(Check& check, const Call& call) {
  const auto& [rule, member] = call.data<Function>();
  const bool is_tanh_gelu = call.attr(1).integer() == kGeluWithTanh;
  const KernelsByDType& kernels = UnaryKernels::Get().*(is_tanh_gelu ? &UnaryKernels::TanhGelu : member);

  const Operand& x = check.Input();
  const bool keeps_dtype = rule.is_exact && !kFloat8s.Has(x.dtype);
  const DType natural = ResultOf(kernels, keeps_dtype ? x.dtype : FloatingResultOf(x.dtype));
  const bool is_fixed = check.on_chip() && rule.chips_keep_dtype && !kFloat8s.Has(x.dtype);
  const Operand& out = check.Output(x.shape, natural, is_fixed ? DTypeSet{natural} : CastsOf(natural));
  if (IsComplex(natural)) check.KeepsComplex(x, out);

  return check.Finish(Cut::Elementwise(x.shape), [&] {
    DType work = WorkDType(rule, kernels, x.dtype, out.dtype);
    if (kHalves.Has(work) && !kernels[work].exists()) work = kFloat32;
    Steps steps(x.dtype);
    steps.CastTo(work);
    if (kernels[work].exists() || KindOf(work) >= Kind::kFloat) steps.Then(kernels[work], ResultOf(kernels, work));
    return PlanMap(0, x, steps.CastTo(out.dtype), 1, out, check.threads());
  });
}

template <class T>
PlanPtr PlanScaledRound(const Operand& x, const Operand& out, DType work, int64_t decimals, int threads) {
  const auto power = static_cast<T>(std::pow(10.0, std::abs(static_cast<double>(decimals))));
  const MapOperand inputs[] = {MapOperand::ReadAs(0, x, work), MapOperand::Literal(work, decimals < 0 ? T{1} : power),
                               MapOperand::Literal(work, decimals < 0 ? power : T{1})};
  return PlanMap(inputs, UnaryKernels::Get().ScaledRound[work], MapOperand::WrittenFrom(1, out, work), threads);
}

Planned PlanRoundDecimals(Check& check, const Call& call) {
  const int64_t decimals = call.attr(0).integer();
  const Operand& x = check.Input();
  const Operand& out = check.Output(x.shape, x.dtype, {x.dtype});
  const bool is_whole = KindOf(x.dtype) < Kind::kFloat;
  if (is_whole && decimals < 0 && SizeOf(x.dtype) == 8) {
    check.Fail("decimals is {}; expected 0 or more for {}, which float64 cannot hold", {decimals, x.dtype});
  }
  return check.Finish(Cut::Elementwise(x.shape), [&] {
    if (is_whole && decimals >= 0) return PlanMap(0, x, Steps(x.dtype), 1, out, check.threads());
    return is_whole || x.dtype == kFloat64 ? PlanScaledRound<double>(x, out, kFloat64, decimals, check.threads())
                                           : PlanScaledRound<float>(x, out, kFloat32, decimals, check.threads());
  });
}

constexpr AttrParam kDecimals[] = {attr::Integer("decimals")};

// On chips, only sqrt has a list of its own for the in-place form.
constexpr ChipDTypes kSqrtInPlace = ChipDTypes(kRealResults, cann::kFloatsAndDouble | kComplexes).PlusBFloat16();

#define X(Symbol, name, rule, dtypes, kernels)                                                \
  constexpr TensorParam k##Symbol##Tensors[] = {In("x", dtypes), Out("out", (rule).results)}; \
  constexpr Function k##Symbol##Function = {rule, &UnaryKernels::Symbol};
LANEOPS_UNARY_OPERATORS(X)
#undef X

#define X(Symbol, ...) &k##Symbol,
constexpr const OpDef* kMembers[] = {LANEOPS_UNARY_OPERATORS(X)};
#undef X

}  // namespace

#define X(Symbol, name, rule, dtypes, kernels)                                      \
  constinit const OpDef k##Symbol = {name,      k##Symbol##Tensors,   (rule).attrs, \
                                     PlanUnary, &k##Symbol##Function, &k##Symbol == &kSqrt ? &kSqrtInPlace : nullptr};
LANEOPS_UNARY_OPERATORS(X)
#undef X

constinit const OpDef kRoundDecimals = {"roundDecimals", kRoundTensors, kDecimals, PlanRoundDecimals};
constinit const Family kUnaryFamily = kMembers;

}  // namespace laneops
