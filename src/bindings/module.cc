// The functions that the WebAssembly module exports. Addresses cross as unsigned integers.
#include <emscripten/bind.h>
#include <malloc.h>

#include <cstdint>
#include <cstdlib>

#include "mailbox.h"
#include "ops/elementwise/unary.h"
#include "ops/linalg/family.h"
#include "ops/movement/family.h"
#include "ops/quantization/family.h"
#include "ops/reduction/family.h"
#include "runtime/check.h"
#include "runtime/threads.h"
#include "simd/target.h"

namespace laneops {
namespace {

using Address = uintptr_t;

Mailbox mailbox;
Context settings = {.infer_outputs = true};
// The last refusal or log line. JavaScript fetches it, so that no user's callback runs beneath C++ frames.
Text text;

Address AddressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }
void* PointerTo(Address address) { return reinterpret_cast<void*>(address); }

void SetText(const char* line) {
  text = {};
  text.Append("{}", {line});
}

int32_t Report(const Status& status) {
  if (!status.ok()) SetText(status.message());
  return static_cast<int32_t>(status.code());
}

// The mailbox holds the name of the chip.
int32_t Configure(size_t soc_bytes, int threads, bool log) {
  settings.threads = threads;
  settings.log_level = log ? LogLevel::kDebug : LogLevel::kOff;
  settings.log = SetText;
  // Starts the pool now, so that no later call allocates for it.
  ParallelFor(threads, threads, [](int64_t, int) {});
  return Report(FindChip({reinterpret_cast<const char*>(mailbox.data()), soc_bytes}, settings.chip));
}

using Planner = Planned (*)(const Context&, const Request&);

// Returns an executor, or else 0 with the status in the mailbox. The package's `internal` calls, such as the copy
// behind an upload, answer to no chip and are not logged.
Address PhaseOne(Planner planner, bool internal) {
  const Context unprofiled = {.threads = settings.threads, .infer_outputs = true};
  Planned planned = planner(internal ? unprofiled : settings, Request(mailbox));
  if (planned.executor) {
    WriteReply(*planned.executor, mailbox);
  } else {
    mailbox[0] = Report(planned.status);
  }
  return AddressOf(planned.executor.release());
}

int32_t PhaseTwo(Address handle, Address a, Address b, Address c, Address d, Address workspace) {
  const auto& executor = *static_cast<const Executor*>(PointerTo(handle));
  void* const addresses[] = {PointerTo(a), PointerTo(b), PointerTo(c), PointerTo(d)};
  return Report(executor.Run(addresses, PointerTo(workspace), executor.workspace_size()));
}

// JavaScript passes a planner back to `plan`, so it is exported as its address.
void Export(const char* name, Planner planner) { emscripten::constant(name, reinterpret_cast<Address>(planner)); }

constexpr TensorParam kLayoutTensors[] = {In("the tensor", kAllDTypes)};
constexpr OpDef kLayout = {"layout", kLayoutTensors, {}, [](Check& check, const Call&) {
                             check.Input();
                             return check.Finish({}, [] { return PlanPtr(); });
                           }};

void ExportPlanners() {
  Export("sqrt", [](const Context& c, const Request& r) { return r.Plan(c, kSqrt, {r.asked(1)}, r.flag(0)); });
  Export("cast", [](const Context& c, const Request& r) { return r.Plan(c, kCast, {r.asked(1)}); });
  Export("expand", [](const Context& c, const Request& r) { return r.Plan(c, kExpand, {r.parameters_from(0)}); });
  Export("quantize", [](const Context& c, const Request& r) { return r.Plan(c, kQuantize, {r.attr(0), r.asked(3)}); });
  Export("dequantize",
         [](const Context& c, const Request& r) { return r.Plan(c, kDequantize, {r.attr(0), r.asked(3), r.attr(1)}); });
  Export("calibrate",
         [](const Context& c, const Request& r) { return r.Plan(c, kCalibrate, {r.attr(0), r.attr(1), r.attr(2)}); });
  Export("globalAveragePool", [](const Context& c, const Request& r) { return r.Plan(c, kGlobalAveragePool, {}); });
  Export("mean", [](const Context& c, const Request& r) {
    return r.Plan(c, kMean, {r.parameters_from(1), r.attr(0), {}, r.asked(1)});
  });
  Export("qr", [](const Context& c, const Request& r) { return r.Plan(c, kQr, {r.attr(0), r.attr(1), r.attr(2)}); });
  Export("lstsq", [](const Context& c, const Request& r) { return r.Plan(c, kLstsq, {r.attr<double>(0)}); });
  Export("layout", [](const Context& c, const Request& r) { return r.Plan(c, kLayout, {}); });
  Export("copy", [](const Context& c, const Request& r) {
    return r.Plan(c, r.asked(1).present() ? kCast : kCopy, {r.asked(1)});
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(laneops) {
  using emscripten::constant;
  using emscripten::function;

  ExportPlanners();
  constant("mailbox", AddressOf(&mailbox));
  constant("text", AddressOf(text.c_str()));
  constant("target", AddressOf(SimdTarget()));
  function("configure", Configure);
  function(
      "plan", +[](Address planner, bool internal) { return PhaseOne(reinterpret_cast<Planner>(planner), internal); });
  function("run", PhaseTwo);
  function("destroy", +[](Address executor) { delete static_cast<Executor*>(PointerTo(executor)); });
  function("allocate", +[](size_t bytes) { return AddressOf(memalign(kWorkspaceAlignment, bytes)); });
  function("free", +[](Address address) { std::free(PointerTo(address)); });
  function("allocatedBytes", +[] { return static_cast<size_t>(mallinfo().uordblks); });
}

}  // namespace laneops
