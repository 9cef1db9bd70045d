// The functions that the WebAssembly module exports. It names no operator. Addresses cross as unsigned integers.
#include <emscripten/bind.h>
#include <emscripten/em_macros.h>
#include <emscripten/heap.h>
#include <malloc.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "graph/graph.h"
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
enum : int8_t { kLayoutCheck = -1, kGraph = -2 };
enum PlanFlag : uint8_t { kInternal = 1, kInPlace = 2 };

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

// A graph's attributes are its numbers of inputs, storages, nodes and uses; then each node's operator and request, in
// which a tensor's address is the number of its storage.
Planned PlanGraphRequest(const Context& context, RequestReader& reader, std::span<const Arg> tensors,
                         const Executor* whole) {
  const auto inputs = static_cast<int>(reader.Integer());
  const auto storages = static_cast<int>(reader.Integer());
  HeapArray<Node> nodes;
  HeapArray<Use> uses;
  if (!nodes.Allocate(reader.Integer()) || !uses.Allocate(reader.Integer())) return OutOfMemory();
  Use* next = uses.data();
  for (Node& node : nodes) {
    node.op = &OperatorAt(static_cast<int>(reader.Integer()));
    node.uses = {next, static_cast<size_t>(reader.Integer())};
    next += node.uses.size();
    for (Use& use : node.uses) {
      const std::optional<TensorSpec> spec = reader.Tensor().spec;
      if (!spec) continue;
      use = {
          .storage = static_cast<int>(AddressOf(spec->data)), .view = {.dtype = spec->dtype}, .offset = spec->offset};
      for (size_t axis = 0; axis < spec->shape.size(); ++axis) {
        use.view.shape.push_back(spec->shape[axis]);
        use.view.strides.push_back(spec->shape[axis] > 1 ? spec->strides[axis] : 0);
      }
    }
    reader.Attributes(*node.op, node.attrs);
  }
  Graph graph = {tensors, inputs, storages, uses, nodes};
  return PlanGraph(context, graph, whole);
}

// The request is the number of tensors, the tensors and the attributes.
Planned PlanRequest(const Context& context, int index, bool is_in_place, const Executor* whole) {
  RequestReader reader(request.data());
  HeapArray<Arg, 4> tensors;
  if (!tensors.Allocate(reader.Integer())) return OutOfMemory();
  for (Arg& tensor : tensors) tensor = reader.Tensor();
  if (index == kGraph) return PlanGraphRequest(context, reader, tensors.span(), whole);

  const OpDef& op = index == kLayoutCheck ? kLayout : OperatorAt(index);
  Attr attrs[kMaxAttrs];
  reader.Attributes(op, attrs);
  return PlanCall(context, {op, tensors.span(), attrs, is_in_place});
}

// Returns an executor, or else 0 with the status in the first word. The package's internal calls, such as the copy
// behind an upload, answer to no chip and are not logged. `whole` is the executor that this is a piece of, or 0.
Address PhaseOne(int index, int flags, Address whole) {
  Context context = (flags & kInternal) != 0 ? Context{.threads = settings.threads, .infer_outputs = true} : settings;
  context.is_piece = whole != 0;
  Planned planned = PlanRequest(context, index, (flags & kInPlace) != 0, PointerTo<const Executor>(whole));
  if (planned.executor) {
    WriteReply(*planned.executor, request.data());
  } else {
    request[0] = std::bit_cast<Word>(static_cast<double>(Report(planned.status)));
  }
  return AddressOf(planned.executor.release());
}

}  // namespace

// Phase 2. `block` starts with each operand's address, and the workspace follows. It is a plain export, since Embind's
// wrapper allocates at every call.
extern "C" EMSCRIPTEN_KEEPALIVE int32_t PhaseTwo(Address handle, Address block) {
  const Executor& executor = *PointerTo<const Executor>(handle);
  void** const addresses = PointerTo<void*>(block);
  const size_t count = executor.operands().size();
  return Report(executor.Run({addresses, count}, static_cast<void*>(addresses + count), executor.workspace_size()));
}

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
  function("destroy", +[](Address executor) { delete PointerTo<Executor>(executor); });
}

}  // namespace laneops
