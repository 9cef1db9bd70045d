// One transformer block with quantized weights, timed with events and checked against a scalar reference:
//   h = x + softmax(q k^T / sqrt(width)) v, with q, k and v projected from norm(x);  y = h + down(gelu(up(norm(h)))).
// It uses CANN's names alone.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_weight_quant_batch_matmul_v2.h"
#include "device.h"

namespace {

constexpr int64_t kTokens = 16;
constexpr int64_t kWidth = 64;
constexpr int64_t kHidden = 256;
constexpr int64_t kGroup = 32;  // inputs that share a scale
constexpr double kEpsilon = 1e-5;
constexpr float kQueryScale = 0.125F;  // 1 / sqrt(kWidth), folded into the query's weights

// A linear layer, stored as checkpoints have it: one row of codes for each output.
struct Layer {
  int64_t inputs;
  int64_t outputs;
  std::vector<int8_t> codes;       // outputs x inputs, from -8 to 7
  std::vector<aclFloat16> scales;  // groups x outputs
};

struct Model {
  std::vector<aclFloat16> gamma;
  Layer query, key, value, up, down;
};

std::vector<aclFloat16> RandomHalves(std::mt19937& random, int64_t count, float low, float high) {
  std::vector<aclFloat16> halves(count);
  for (aclFloat16& half : halves) half = aclFloatToFloat16(std::uniform_real_distribution<float>(low, high)(random));
  return halves;
}

Layer RandomLayer(std::mt19937& random, int64_t inputs, int64_t outputs, float gain = 1) {
  std::vector<int8_t> codes(inputs * outputs);
  for (int8_t& code : codes) code = static_cast<int8_t>(static_cast<int>(random() % 16) - 8);
  const float scale = gain / (4 * std::sqrt(static_cast<float>(inputs)));
  return {inputs, outputs, codes, RandomHalves(random, inputs / kGroup * outputs, scale / 2, scale)};
}

// Queues operators on a stream, and keeps their memory until it is destroyed.
class DeviceBlock {
 public:
  DeviceBlock(aclrtStream stream, const Model& model, bool has_int4)
      : stream_(stream),
        has_int4_(has_int4),
        gamma_(Keep(Upload(model.gamma), {kWidth})),
        query_(Load(model.query)),
        key_(Load(model.key)),
        value_(Load(model.value)),
        up_(Load(model.up)),
        down_(Load(model.down)) {}

  // Returns the address of the result.
  void* Forward(void* input) {
    aclTensor* x = View(input, {kTokens, kWidth});
    aclTensor* normed = Norm(x);
    aclTensor* q = Project(normed, query_);
    Project(normed, key_);
    const int64_t transposed[] = {1, kWidth};
    aclTensor* k = View(last_result_, {kWidth, kTokens}, ACL_FLOAT16, transposed);
    aclTensor* v = Project(normed, value_);

    aclTensor* scores = Multiply(q, k, kTokens);
    aclTensor* attention = Result(kTokens);
    Launch(aclnnSoftmaxGetWorkspaceSize, aclnnSoftmax, scores, -1, attention);
    aclTensor* h = Add(x, Multiply(attention, v, kWidth));

    aclTensor* hidden = Project(Norm(h), up_);
    aclTensor* activated = Result(kHidden);
    Launch(aclnnGeluGetWorkspaceSize, aclnnGelu, hidden, activated);
    Add(h, Project(activated, down_));
    return last_result_;
  }

 private:
  struct Weights {
    aclTensor* codes;
    aclTensor* scales;
    int64_t outputs;
  };

  aclTensor* View(void* data, const std::vector<int64_t>& shape, aclDataType dtype = ACL_FLOAT16,
                  const int64_t* strides = nullptr) {
    descriptors_.push_back(Describe(shape, dtype, data, strides));
    return descriptors_.back().get();
  }

  aclTensor* Keep(Buffer buffer, const std::vector<int64_t>& shape, aclDataType dtype = ACL_FLOAT16,
                  const int64_t* strides = nullptr) {
    buffers_.push_back(std::move(buffer));
    return View(buffers_.back().get(), shape, dtype, strides);
  }

  aclTensor* Result(int64_t columns) {
    Buffer buffer = Allocate(kTokens * columns * sizeof(aclFloat16));
    last_result_ = buffer.get();
    return Keep(std::move(buffer), {kTokens, columns});
  }

  Weights Load(const Layer& layer) {
    std::vector<uint8_t> nibbles(layer.codes.size() / 2);
    for (size_t i = 0; i < nibbles.size(); ++i) {
      nibbles[i] = static_cast<uint8_t>((layer.codes[2 * i] & 15) | (layer.codes[2 * i + 1] & 15) << 4);
    }
    const int64_t transposed[] = {1, layer.inputs};
    return {Keep(has_int4_ ? Upload(nibbles) : Upload(layer.codes), {layer.inputs, layer.outputs},
                 has_int4_ ? ACL_INT4 : ACL_INT8, transposed),
            Keep(Upload(layer.scales), {layer.inputs / kGroup, layer.outputs}), layer.outputs};
  }

  template <class Phase1, class Phase2, class... Arguments>
  void Launch(Phase1 phase1, Phase2 phase2, Arguments... arguments) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    Check(phase1(arguments..., &size, &executor));
    buffers_.push_back(Allocate(size));
    Check(phase2(buffers_.back().get(), size, executor, stream_));
  }

  aclTensor* Norm(aclTensor* x) {
    aclTensor* rstd = Keep(Allocate(kTokens * sizeof(float)), {kTokens, 1}, ACL_FLOAT);
    aclTensor* y = Result(kWidth);
    Launch(aclnnRmsNormGetWorkspaceSize, aclnnRmsNorm, x, gamma_, kEpsilon, y, rstd);
    return y;
  }

  aclTensor* Project(aclTensor* x, const Weights& weights) {
    aclTensor* y = Result(weights.outputs);
    Launch(aclnnWeightQuantBatchMatmulV2GetWorkspaceSize, aclnnWeightQuantBatchMatmulV2, x, weights.codes,
           weights.scales, nullptr, nullptr, nullptr, nullptr, static_cast<int>(kGroup), y);
    return y;
  }

  aclTensor* Multiply(aclTensor* a, aclTensor* b, int64_t columns) {
    constexpr int8_t kKeepDType = 0;
    aclTensor* product = Result(columns);
    Launch(aclnnMatmulGetWorkspaceSize, aclnnMatmul, a, b, product, kKeepDType);
    return product;
  }

  aclTensor* Add(aclTensor* a, aclTensor* b) {
    float one = 1;
    const aclScalar* alpha = aclCreateScalar(&one, ACL_FLOAT);
    aclTensor* sum = Result(kWidth);
    Launch(aclnnAddGetWorkspaceSize, aclnnAdd, a, b, alpha, sum);
    Check(aclDestroyScalar(alpha));
    return sum;
  }

  aclrtStream stream_;
  bool has_int4_;
  std::vector<Buffer> buffers_;
  std::vector<Descriptor> descriptors_;
  void* last_result_ = nullptr;
  aclTensor* gamma_;
  Weights query_, key_, value_, up_, down_;
};

// The reference, in doubles, a token at a time.
using Row = std::vector<double>;

double Dot(const Row& a, const Row& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Row Norm(Row x, const Model& model) {
  const double rms = std::sqrt(Dot(x, x) / kWidth + kEpsilon);
  for (int64_t i = 0; i < kWidth; ++i) x[i] *= aclFloat16ToFloat(model.gamma[i]) / rms;
  return x;
}

Row Project(const Row& x, const Layer& layer) {
  Row y(layer.outputs);
  for (int64_t out = 0; out < layer.outputs; ++out) {
    for (int64_t in = 0; in < layer.inputs; ++in) {
      const double scale = aclFloat16ToFloat(layer.scales[in / kGroup * layer.outputs + out]);
      y[out] += x[in] * layer.codes[out * layer.inputs + in] * scale;
    }
  }
  return y;
}

Row Reference(const std::vector<Row>& tokens, Row h, const Model& model) {
  const Row q = Project(Norm(h, model), model.query);
  Row attended(kWidth);
  double total = 0;
  for (const Row& token : tokens) {
    const double weight = std::exp(Dot(q, Project(Norm(token, model), model.key)));
    const Row v = Project(Norm(token, model), model.value);
    for (int64_t i = 0; i < kWidth; ++i) attended[i] += weight * v[i];
    total += weight;
  }
  for (int64_t i = 0; i < kWidth; ++i) h[i] += attended[i] / total;

  Row hidden = Project(Norm(h, model), model.up);
  for (double& x : hidden) x *= (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
  const Row down = Project(hidden, model.down);
  for (int64_t i = 0; i < kWidth; ++i) h[i] += down[i];
  return h;
}

bool MatchesReference(const std::vector<aclFloat16>& x, const std::vector<aclFloat16>& y, const Model& model) {
  constexpr double kTolerance = 0.005;  // a few roundings to float16, of values up to about 3
  std::vector<Row> tokens(kTokens);
  for (size_t i = 0; i < x.size(); ++i) tokens[i / kWidth].push_back(aclFloat16ToFloat(x[i]));
  bool matches = true;
  for (int64_t token = 0; token < kTokens; ++token) {
    const Row expected = Reference(tokens, tokens[token], model);
    for (int64_t i = 0; i < kWidth; ++i) {
      matches &= std::abs(aclFloat16ToFloat(y[token * kWidth + i]) - expected[i]) < kTolerance;
    }
  }
  return matches;
}

void RunBlock(aclrtStream stream) {
  std::mt19937 random(1);
  const Model model = {RandomHalves(random, kWidth, 0.5F, 1.5F), RandomLayer(random, kWidth, kWidth, kQueryScale),
                       RandomLayer(random, kWidth, kWidth),      RandomLayer(random, kWidth, kWidth),
                       RandomLayer(random, kWidth, kHidden),     RandomLayer(random, kHidden, kWidth)};
  const std::vector<aclFloat16> x = RandomHalves(random, kTokens * kWidth, -1, 1);
  const bool has_int4 = std::strstr(aclrtGetSocName(), "310P") == nullptr;
  DeviceBlock block(stream, model, has_int4);
  const Buffer input = Upload(x);

  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  Check(aclrtCreateEvent(&start));
  Check(aclrtCreateEvent(&end));
  Check(aclrtRecordEvent(start, stream));
  const void* output = block.Forward(input.get());
  Check(aclrtRecordEvent(end, stream));
  Check(aclrtSynchronizeEvent(end));
  float milliseconds = 0;
  Check(aclrtEventElapsedTime(&milliseconds, start, end));
  Check(aclrtDestroyEvent(start));
  Check(aclrtDestroyEvent(end));

  std::vector<aclFloat16> y(x.size());
  const size_t bytes = y.size() * sizeof(aclFloat16);
  Check(aclrtMemcpy(y.data(), bytes, output, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  const bool matches = MatchesReference(x, y, model);
  std::printf("%s, %s weights: %s the reference, in %.3f ms\n", aclrtGetSocName(), has_int4 ? "int4" : "int8",
              matches ? "matches" : "DIFFERS FROM", milliseconds);
  if (!matches) std::exit(EXIT_FAILURE);
}

}  // namespace

int main() { OnDevice(RunBlock); }
