// What each chip accepts, and the rules on formats.
#include <gtest/gtest.h>

#include <array>

#include "support/operators.h"

namespace laneops::test {
namespace {

// Names of DAV_1001, DAV_2002, DAV_2201, DAV_3510 and the default profile.
const std::array<std::vector<std::string>, 5> kSocs = {{
    {"Ascend910A", "Ascend910B", "Ascend910ProA", "Ascend910ProB", "Ascend910PremiumA"},
    {"Ascend310P1", "Ascend310P3", "Ascend310P5", "Ascend310P7"},
    {"Ascend910B1", "Ascend910B2", "Ascend910B2C", "Ascend910B3", "Ascend910B4", "Ascend910B4-1", "Ascend910_9362",
     "Ascend910_9363", "Ascend910_9372", "Ascend910_9381", "Ascend910_9382", "Ascend910_9391", "Ascend910_9392"},
    {"Ascend950PR_9599", "Ascend950DT_9581"},
    {"generic"},
}};

Tensor Vector(aclDataType dtype) { return Tensor::Of(dtype, {2}); }
Tensor Matrix(aclDataType dtype) { return Tensor::Of(dtype, {2, 2}); }
Tensor Pixel(aclDataType dtype) { return Tensor::Of(dtype, {1, 2, 1, 1}); }

Call QuantizeWith(aclDataType x, aclDataType scales, std::optional<aclDataType> zero_points, aclDataType out) {
  return Quantize(Vector(x), Vector(scales), zero_points ? Vector(*zero_points) : Tensor(), 0, Vector(out));
}

struct Row {
  const char* name;
  // A call that is valid but for `dtype`.
  Call (*call)(aclDataType dtype);
  std::array<DTypes, 5> accepted;
};

std::vector<Row> DTypeTable() {
  const DTypes f = {ACL_FLOAT, ACL_FLOAT16};
  const DTypes bf = {ACL_BF16};
  const DTypes f64 = {ACL_DOUBLE};
  const DTypes i = {ACL_INT8, ACL_UINT8, ACL_INT32};
  const DTypes f_f64_c = f + f64 + kComplexes;
  const DTypes expand = f + i + DTypes{ACL_INT64, ACL_BOOL};
  const DTypes sqrt = f_f64_c + i + DTypes{ACL_INT16, ACL_INT64, ACL_BOOL};
  const DTypes base = f_f64_c + kIntegers + DTypes{ACL_BOOL};
  const DTypes mean = f_f64_c + i + DTypes{ACL_INT16, ACL_INT64};
  const DTypes& any = kAllDTypes;
  const auto everywhere = [](const DTypes& dtypes) { return std::array{dtypes, dtypes, dtypes, dtypes, dtypes}; };

  const std::array quantize_input = {f, f, f + bf, f + bf, f + bf + f64};
  const std::array qr = {f_f64_c, f_f64_c, f_f64_c, f_f64_c, f_f64_c + bf};
  const std::array cast = {base, base, base + bf, any, any};
  using T = aclDataType;
  return {
      {"quantize x", [](T t) { return QuantizeWith(t, ACL_FLOAT, {}, ACL_INT8); }, quantize_input},
      {"quantize scales", [](T t) { return QuantizeWith(t == ACL_BF16 ? t : ACL_FLOAT, t, {}, ACL_INT8); },
       quantize_input},
      {"quantize zeroPoints",
       [](T t) {
         return t == ACL_BF16 ? QuantizeWith(t, t, t, ACL_INT8) : QuantizeWith(ACL_FLOAT, ACL_FLOAT, t, ACL_INT8);
       },
       {i, i, i + bf, i + bf + DTypes{ACL_FLOAT}, kRealDTypes}},
      {"quantize out",
       [](T t) { return QuantizeWith(ACL_FLOAT, ACL_FLOAT, {}, t); },
       {i, i, i, i + kFloat8s, i + kFloat8s}},
      {"expand",
       [](T t) { return Expand(Vector(t), Shape{2, 2}, Matrix(t)); },
       {expand, expand, expand + bf, expand + bf, any}},
      {"qr a", [](T t) { return LinalgQr(Matrix(t), 0, Matrix(ACL_COMPLEX64), Matrix(ACL_COMPLEX64)); }, qr},
      {"qr Q", [](T t) { return LinalgQr(Matrix(ACL_FLOAT), 0, Matrix(t), Matrix(ACL_FLOAT)); }, qr},
      {"qr R", [](T t) { return LinalgQr(Matrix(ACL_FLOAT), 0, Matrix(ACL_FLOAT), Matrix(t)); }, qr},
      {"pool",
       [](T t) { return GlobalAveragePool(Pixel(t), Pixel(t)); },
       {f + f64, f + f64, kFloats, kFloats, kFloats}},
      {"sqrt x",
       [](T t) { return Sqrt(Vector(t), Vector(ACL_COMPLEX64)); },
       {sqrt, sqrt + bf, sqrt + bf, sqrt + bf, any}},
      {"sqrt out", [](T t) { return Sqrt(Vector(ACL_FLOAT), Vector(t)); }, everywhere(f_f64_c + bf)},
      {"sqrt in place",
       [](T t) { return InplaceSqrt(Vector(t)); },
       {f_f64_c, f_f64_c, f_f64_c + bf, f_f64_c + bf, f_f64_c + bf}},
      {"cast x", [](T t) { return Cast(Vector(t), Vector(ACL_FLOAT)); }, cast},
      {"cast out", [](T t) { return Cast(Vector(ACL_FLOAT), Vector(t)); }, cast},
      {"copy", [](T t) { return Copy(Vector(t), Vector(t)); }, everywhere(any)},
      {"mean x",
       [](T t) { return Mean(Matrix(t), {0}, false, Vector(ACL_COMPLEX64)); },
       {mean, mean, mean + bf, mean + bf, any}},
      {"mean out",
       [](T t) { return Mean(Matrix(ACL_FLOAT), {0}, false, Vector(t)); },
       {f_f64_c, f_f64_c, f_f64_c + bf, f_f64_c + bf, f_f64_c + bf + kFloat8s}},
      {"dequantize q",
       [](T t) { return Dequantize(Vector(t), Vector(ACL_BF16), Vector(ACL_DOUBLE), 0, Vector(ACL_BF16)); },
       everywhere(kQuantizedDTypes)},
      {"calibrate dtype", [](T t) { return Calibrate(Vector(ACL_BF16), t, 0, true, Vector(ACL_FLOAT), {}); },
       everywhere(kQuantizedDTypes)},
  };
}

testing::AssertionResult IsAcceptedIf(bool accepted, const Call& call, const std::vector<std::string>& phrases = {}) {
  if (!accepted) return IsRefused(call, ACLNN_ERR_PARAM_INVALID, phrases);
  const Verdict verdict = PlanOnly(call);
  return testing::AssertionResult(verdict.status == ACLNN_SUCCESS) << verdict.message;
}

TEST(Profiles, AcceptExactlyTheirDTypes) {
  for (const Row& row : DTypeTable()) {
    for (const aclDataType dtype : kAllDTypes) {
      const Call call = row.call(dtype);
      for (size_t column = 0; column < kSocs.size(); ++column) {
        for (const std::string& name : kSocs[column]) {
          const ScopedSoc soc(name);
          EXPECT_TRUE(IsAcceptedIf(Contains(row.accepted[column], dtype), call, {NameOf(dtype)}))
              << row.name << " in " << NameOf(dtype) << " on " << name;
        }
      }
    }
  }
}

TEST(Profiles, OnlyChipsHaveTheExtraRules) {
  const Call calls[] = {
      QuantizeWith(ACL_FLOAT, ACL_BF16, {}, ACL_INT8),
      QuantizeWith(ACL_BF16, ACL_BF16, ACL_INT8, ACL_INT8),
      QuantizeWith(ACL_BF16, ACL_FLOAT, ACL_BF16, ACL_INT8),
      QuantizeWith(ACL_FLOAT16, ACL_BF16, ACL_BF16, ACL_INT8),
      Expand(Vector(ACL_FLOAT), Shape{2, -1}, Matrix(ACL_FLOAT)),
      GlobalAveragePool(Tensor::Of(ACL_FLOAT, {1, 2, 3}), Tensor::Of(ACL_FLOAT, {1, 2, 1})),
  };
  for (const std::vector<std::string>& names : kSocs) {
    const ScopedSoc soc(names[0]);
    for (const Call& call : calls) EXPECT_TRUE(IsAcceptedIf(names[0] == "generic", call)) << names[0];
  }
}

const std::vector<aclFormat> kPublicFormats = {ACL_FORMAT_UNDEFINED, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC,
                                               ACL_FORMAT_ND,        ACL_FORMAT_HWCN, ACL_FORMAT_NDHWC,
                                               ACL_FORMAT_NCDHW,     ACL_FORMAT_NC,   ACL_FORMAT_NCL};
const std::vector<aclFormat> kPrivateFormats = {
    ACL_FORMAT_NC1HWC0,         ACL_FORMAT_FRACTAL_Z,       ACL_FORMAT_NC1HWC0_C04,      ACL_FORMAT_FRACTAL_NZ,
    ACL_FORMAT_NDC1HWC0,        ACL_FRACTAL_Z_3D,           ACL_FORMAT_FRACTAL_NZ_C0_16, ACL_FORMAT_FRACTAL_NZ_C0_32,
    ACL_FORMAT_FRACTAL_NZ_C0_2, ACL_FORMAT_FRACTAL_NZ_C0_4, ACL_FORMAT_FRACTAL_NZ_C0_8};

void ForEachProfileAndFormat(const std::function<void(aclFormat format, bool is_private)>& test) {
  for (const std::vector<std::string>& names : kSocs) {
    const ScopedSoc soc(names[0]);
    for (const bool is_private : {false, true}) {
      for (const aclFormat format : is_private ? kPrivateFormats : kPublicFormats) {
        SCOPED_TRACE("format " + std::to_string(format) + " on " + names[0]);
        test(format, is_private);
      }
    }
  }
}

TEST(Formats, QuantizeRefusesAPrivateOneOnAnyTensor) {
  ForEachProfileAndFormat([](aclFormat format, bool is_private) {
    for (int which = 0; which < 4; ++which) {
      std::array tensors = {Vector(ACL_FLOAT), Vector(ACL_FLOAT), Vector(ACL_INT32), Vector(ACL_INT8)};
      tensors[which] = tensors[which].WithFormat(format);
      EXPECT_TRUE(IsAcceptedIf(!is_private, Quantize(tensors[0], tensors[1], tensors[2], 0, tensors[3]), {"format"}));
    }
  });
}

TEST(Formats, PoolNeedsOneChannelsFirstFormatOnBothTensors) {
  ForEachProfileAndFormat([](aclFormat format, bool) {
    const bool channels_first = format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NCDHW;
    const Tensor x = Pixel(ACL_FLOAT);
    const Tensor out = Pixel(ACL_FLOAT);
    EXPECT_TRUE(
        IsAcceptedIf(channels_first, GlobalAveragePool(x.WithFormat(format), out.WithFormat(format)), {"format"}));
    EXPECT_TRUE(IsAcceptedIf(format == ACL_FORMAT_ND, GlobalAveragePool(x.WithFormat(format), out), {"format"}));
    EXPECT_TRUE(IsAcceptedIf(format == ACL_FORMAT_ND, GlobalAveragePool(x, out.WithFormat(format)), {"format"}));
  });
}

TEST(Formats, TheOtherOperatorsIgnoreThem) {
  ForEachProfileAndFormat([](aclFormat format, bool) {
    const Tensor x = Tensor::Of(ACL_FLOAT, {1, 2}, {0, 1}).WithFormat(format);
    for (int which = 0; which < 6; ++which) {
      const Tensor out = Tensor::Of(ACL_FLOAT, {1, 2});
      const Call calls[] = {Sqrt(x, out),
                            Cast(x, out),
                            Copy(x, out),
                            Expand(x, x.shape(), out),
                            Mean(x, {0}, true, out),
                            LinalgQr(x, 0, Tensor::Of(ACL_FLOAT, {1, 1}), out)};
      ASSERT_TRUE(Succeeds(calls[which]));
      EXPECT_TRUE(SameValues(out, x)) << which;
    }
  });
}

}  // namespace
}  // namespace laneops::test
