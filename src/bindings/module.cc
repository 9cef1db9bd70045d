// The functions that the WebAssembly module exports. It names no operator. Addresses cross as unsigned integers.
#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <malloc.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "request.h"
#include "runtime/check.h"
#include "runtime/threads.h"
#include "simd/target.h"
#include "table.h"

namespace laneops {
namespace {

using emscripten::typed_memory_view;
using emscripten::val;
using Address = uint32_t;

// What `plan` takes in place of an operator's index.
enum : int8_t { kLayoutCheck = -1 };
enum PlanFlag : uint8_t { kInternal = 1, kInPlace = 2, kPiece = 4 };

HeapArray<Word> request;
Context settings = {.infer_outputs = true};
// The last refusal or log line. JavaScript fetches it, so that no user's callback runs beneath C++ frames.
Text message;

Address AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
template <class T>
T* PointerTo(Address address) {
  return reinterpret_cast<T*>(uintptr_t{address});
}

void SetMessage(const char* line) {
  message = {};
  message.Append("{}", {line});
}

int32_t Report(const Status& status) {
  if (!status.ok()) SetMessage(status.message());
  return static_cast<int32_t>(status.code());
}

int32_t Configure(const std::string& soc, int threads, bool log) {
  settings.threads = threads;
  settings.log_level = log ? LogLevel::kDebug : LogLevel::kOff;
  settings.log = SetMessage;
  // Starts the pool now, so that no later call allocates for it.
  ParallelFor(threads, threads, [](int64_t, int) {});
  return Report(FindChip(soc, settings.chip));
}

// Shorter than `words` if memory has run out.
val RequestBuffer(uint32_t words) {
  if (words > request.size()) (void)request.Allocate(words);
  return val(typed_memory_view(request.size(), reinterpret_cast<double*>(request.data())));
}

constexpr TensorParam kLayoutTensors[] = {In("the tensor", kAllDTypes).AnyPackedAxis()};
constexpr OpDef kLayout = {"layout", kLayoutTensors, {}, [](Check& check, const Call&) {
                             check.Input();
                             return check.Finish({}, [] { return PlanPtr(); });
                           }};

// The request is the number of tensors, the tensors and the attributes.
Planned PlanRequest(const Context& context, int index, bool is_in_place) {
  RequestReader reader(request.data());
  HeapArray<Arg, 4> tensors;
  if (!tensors.Allocate(reader.Integer())) return {nullptr, {Code::kOutOfMemory, "plan", "there is no memory left"}};
  for (Arg& tensor : tensors) tensor = reader.Tensor();

  const OpDef& op = index == kLayoutCheck ? kLayout : OperatorAt(index);
  Attr attrs[kMaxAttrs];
  reader.Attributes(op, attrs);
  return PlanCall(context, {op, tensors.span(), attrs, is_in_place});
}

// Returns an executor, or else 0 with the status in the first word. The package's internal calls, such as the copy
// behind an upload, answer to no chip and are not logged.
Address PhaseOne(int index, int flags) {
  Context context = (flags & kInternal) != 0 ? Context{.threads = settings.threads, .infer_outputs = true} : settings;
  context.is_piece = (flags & kPiece) != 0;
  Planned planned = PlanRequest(context, index, (flags & kInPlace) != 0);
  if (planned.executor) {
    WriteReply(*planned.executor, request.data());
  } else {
    request[0] = std::bit_cast<Word>(static_cast<double>(Report(planned.status)));
  }
  return AddressOf(planned.executor.release());
}

// `block` starts with each operand's address, and the workspace follows.
int32_t PhaseTwo(Address handle, Address block) {
  const Executor& executor = *PointerTo<const Executor>(handle);
  void** const addresses = PointerTo<void*>(block);
  const size_t count = executor.operands().size();
  return Report(executor.Run({addresses, count}, static_cast<void*>(addresses + count), executor.workspace_size()));
}

}  // namespace

EMSCRIPTEN_BINDINGS(laneops) {
  using emscripten::function;

  function("configure", Configure);
  function("target", +[] { return std::string(SimdTarget()); });
  function("message", +[] { return std::string(message.view()); });
  function("operatorNames", OperatorNames);
  function("describe", DescribeOperator);

  function("heapBytes", +[] { return static_cast<uint32_t>(emscripten_get_heap_size()); });
  function("heap", +[] { return val(typed_memory_view(emscripten_get_heap_size() / 4, PointerTo<uint32_t>(0))); });
  function("allocate", +[](uint32_t bytes) { return AddressOf(memalign(kWorkspaceAlignment, bytes)); });
  function("free", +[](Address address) { std::free(PointerTo<void>(address)); });
  function("allocatedBytes", +[] { return static_cast<uint32_t>(mallinfo().uordblks); });

  function("request", RequestBuffer);
  function("plan", PhaseOne);
  function("run", PhaseTwo);
  function("destroy", +[](Address executor) { delete PointerTo<Executor>(executor); });
}

}  // namespace laneops
