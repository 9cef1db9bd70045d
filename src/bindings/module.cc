// The functions that the WebAssembly module exports. Addresses cross as unsigned integers.
#include <emscripten/bind.h>
#include <malloc.h>

#include <cstdint>
#include <cstdlib>

#include "mailbox.h"
#include "ops/ops.h"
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
  return Report(FindProfile({reinterpret_cast<const char*>(mailbox.data()), soc_bytes}, settings.profile));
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
  const Addresses addresses = {PointerTo(a), PointerTo(b), PointerTo(c), PointerTo(d)};
  return Report(executor.Run(addresses, PointerTo(workspace), executor.workspace_size()));
}

// JavaScript passes a planner back to `plan`, so it is exported as its address.
void Export(const char* name, Planner planner) { emscripten::constant(name, reinterpret_cast<Address>(planner)); }

void ExportPlanners() {
  Export("sqrt", [](const Context& context, const Request& request) {
    const Arg x = request.operand(0, "x");
    // JavaScript may stage `x` and `out` apart, so the in-place operator only has the right to refuse.
    if (request.flag(0)) {
      if (Planned in_place = PlanSqrtInPlace(context, x); !in_place.executor) return in_place;
    }
    return PlanSqrt(context, x, request.operand(1, "out"));
  });
  Export("cast", [](const Context& context, const Request& request) {
    return PlanCast(context, request.operand(0, "x"), request.operand(1, "out"));
  });
  Export("copy", [](const Context& context, const Request& request) {
    return PlanCopy(context, request.operand(0, "x"), request.operand(1, "out"));
  });
  Export("expand", [](const Context& context, const Request& request) {
    return PlanExpand(context, request.operand(0, "x"), request.parameters_from(0), request.operand(1, "out"));
  });
  Export("quantize", [](const Context& context, const Request& request) {
    return PlanQuantize(context, request.operand(0, "x"), request.operand(1, "scales"),
                        request.operand(2, "zeroPoints"), request.parameter<int64_t>(0), request.operand(3, "out"));
  });
  Export("dequantize", [](const Context& context, const Request& request) {
    return PlanDequantize(context, request.operand(0, "q"), request.operand(1, "scales"),
                          request.operand(2, "zeroPoints"), request.parameter<int64_t>(0), request.parameter<DType>(1),
                          request.operand(3, "out"));
  });
  Export("calibrate", [](const Context& context, const Request& request) {
    const CalibrateOptions options = {.dtype = *request.parameter<DType>(0),
                                      .axis = request.parameter<int64_t>(1),
                                      .symmetric = request.parameter<bool>(2)};
    return PlanCalibrate(context, request.operand(0, "x"), options, request.operand(1, "scales"),
                         request.operand(2, "zeroPoints"));
  });
  Export("globalAveragePool", [](const Context& context, const Request& request) {
    return PlanGlobalAveragePool(context, request.operand(0, "x"), request.operand(1, "out"));
  });
  Export("mean", [](const Context& context, const Request& request) {
    const MeanOptions options = {.axes = request.parameters_from(1), .keep_dims = request.flag(0), .intermediate = {}};
    return PlanMean(context, request.operand(0, "x"), options, request.operand(1, "out"));
  });
  Export("qr", [](const Context& context, const Request& request) {
    const QrOptions options = {
        .mode = *request.parameter<QrMode>(0), .positive = request.flag(1), .pivoting = request.flag(2)};
    return PlanQr(context, request.operand(0, "a"), options, request.operand(1, "q"), request.operand(2, "r"),
                  request.operand(3, "permutation"));
  });
  Export("lstsq", [](const Context& context, const Request& request) {
    return PlanLstsq(context, request.operand(0, "a"), request.operand(1, "b"), request.parameter<double>(0),
                     request.operand(2, "x"), request.operand(3, "rank"));
  });
  // Computes nothing: it puts the layout of a resident tensor through the checks.
  Export("layout", [](const Context& context, const Request& request) {
    Check check(context, "layout");
    check.Input(request.operand(0, "the tensor"), kAllDTypes);
    return check.Finish([] { return PlanPtr(); });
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
