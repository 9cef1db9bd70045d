#include "loops/box_io.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/arithmetic.h"
#include "loops/box_copy.h"
#include "simd/packing_kernels.h"

namespace laneops {
namespace {

Steps WritingSteps(Steps steps, DType to) {
  const bool is_cast_to_nibbles = kNibbleIntegers.Has(to) && steps.output() != to;
  return steps.CastTo(is_cast_to_nibbles ? UnpackedOf(to) : to);
}

}  // namespace

DType UnpackedOf(DType dtype) {
  if (!IsPacked(dtype)) return dtype;
  if (KindOf(dtype) == Kind::kFloat) return kBFloat16;
  return IsSigned(dtype) ? kInt8 : kUint8;
}

// The way of one box. Each stage reads what the last one wrote, and writes to the other buffer.
class BoxIo::Stages {
 public:
  Stages(const BoxIo& io, const Box& box, std::byte* scratch)
      : io_(io), box_(box), next_(scratch + io.buffers_[0]), other_(scratch + io.buffers_[1]) {
    const auto size = static_cast<int64_t>(SizeOf(io.bytes_.dtype));
    for (int axis = box.start.size() - 1; axis >= 0; --axis) {
      const int64_t stride = io.bytes_.strides[axis] * size;
      const int64_t extent = ExtentAlong(axis);
      offset_ += (axis == last() ? box.start[axis] / io.per_byte_ : box.start[axis]) * stride;
      is_dense_ &= extent == 1 || stride == stored_ * size;
      stored_ *= extent;
    }
  }

  // Of the box's first byte, from the tensor's origin.
  int64_t offset() const { return offset_; }
  bool is_dense() const { return is_dense_; }
  // Whether the box's bytes hold codes that are not its own.
  bool is_padded() const { return stored_ * io_.per_byte_ != box_.count(); }

  void Start(const std::byte* data) { data_ = data; }
  const std::byte* data() const { return data_; }

  // Between the tensor and a buffer: to `tensor` if that is given.
  void CopyStrided(std::byte* tensor = nullptr) {
    const size_t size = SizeOf(io_.bytes_.dtype);
    MoveAxes axes;
    auto dense = static_cast<ptrdiff_t>(size);
    for (int axis = last(); axis >= 0; --axis) {
      const auto extent = static_cast<size_t>(ExtentAlong(axis));
      const auto stride = static_cast<ptrdiff_t>(io_.bytes_.strides[axis] * static_cast<int64_t>(size));
      axes.push_back(tensor != nullptr ? MoveAxis{extent, dense, stride} : MoveAxis{extent, stride, dense});
      dense *= static_cast<ptrdiff_t>(extent);
    }
    Copy(size, axes, tensor);
  }

  // These two go between the box's own codes and rows that fill whole bytes, both unpacked.
  void RemovePadding() {
    const auto size = static_cast<ptrdiff_t>(SizeOf(io_.steps_.input()));
    data_ += box_.start.back() % io_.per_byte_ * size;
    Copy(size, {{columns(), size, size}, {rows(), pitch() * size, static_cast<ptrdiff_t>(columns()) * size}}, nullptr);
  }
  void AddPadding() {
    std::memset(next_, 0, rows() * pitch());
    Copy(1, {{columns(), 1, 1}, {rows(), static_cast<ptrdiff_t>(columns()), pitch()}}, nullptr);
  }

  // The last of these write to `target`, if it is given.
  void RunPacking(std::byte* target = nullptr) { Run(io_.packing_, stored_, target); }
  void RunSteps(std::byte* target = nullptr) {
    for (const MapKernel& kernel : io_.steps_) {
      Run(kernel, box_.count(), &kernel + 1 == io_.steps_.end() ? target : nullptr);
    }
  }

 private:
  int last() const { return box_.start.size() - 1; }
  size_t columns() const { return static_cast<size_t>(box_.extent.back()); }
  size_t rows() const { return static_cast<size_t>(box_.count()) / columns(); }
  ptrdiff_t pitch() const { return static_cast<ptrdiff_t>(ExtentAlong(last()) * io_.per_byte_); }

  // In elements of `bytes_`.
  int64_t ExtentAlong(int axis) const {
    if (axis != last() || io_.per_byte_ == 1) return box_.extent[axis];
    return CeilDiv((box_.start[axis] % io_.per_byte_) + box_.extent[axis], io_.per_byte_);
  }

  std::byte* Advance(std::byte* target) {
    if (target == nullptr) target = std::exchange(next_, std::exchange(other_, next_));
    data_ = target;
    return target;
  }

  void Run(const MapKernel& kernel, int64_t count, std::byte* target) {
    const std::byte* const from = data_;
    kernel(from, Advance(target), static_cast<size_t>(count));
  }

  void Copy(size_t size, const MoveAxes& axes, std::byte* target) {
    const std::byte* const from = data_;
    BoxCopy(size, axes, /*streams=*/false)(from, Advance(target));
  }

  const BoxIo& io_;
  const Box& box_;
  const std::byte* data_ = nullptr;
  std::byte* next_;
  std::byte* other_;
  int64_t offset_ = 0;
  int64_t stored_ = 1;  // elements of `bytes_`
  bool is_dense_ = true;
};

BoxIo::BoxIo(const View& view, const Steps& steps, int64_t max_count, WorkspaceLayout& scratch)
    : bytes_(view.AsBytes()), per_byte_(ElementsPerByte(view.dtype)), steps_(steps) {
  // At worst, each packed code has a byte of the tensor to itself.
  const int64_t widest =
      std::max<int64_t>(steps.widest(), per_byte_ * static_cast<int64_t>(SizeOf(UnpackedOf(view.dtype))));
  for (int64_t& buffer : buffers_) buffer = scratch.Reserve(max_count * widest);
}

BoxReader::BoxReader(const View& view, DType to, int64_t max_count, WorkspaceLayout& scratch)
    : BoxIo(view, Steps(UnpackedOf(view.dtype)).CastTo(to), max_count, scratch) {
  if (per_byte_ > 1) packing_ = PackingKernels::Get().unpack(view.dtype);
}

const std::byte* BoxReader::Read(const std::byte* origin, const Box& box, std::byte* scratch) const {
  Stages stages(*this, box, scratch);
  stages.Start(origin + stages.offset());
  if (!stages.is_dense()) stages.CopyStrided();
  if (packing_.exists()) stages.RunPacking();
  if (stages.is_padded()) stages.RemovePadding();
  stages.RunSteps();
  return stages.data();
}

BoxWriter::BoxWriter(const View& view, const Steps& steps, int64_t max_count, WorkspaceLayout& scratch)
    : BoxIo(view, WritingSteps(steps, view.dtype), max_count, scratch) {
  if (per_byte_ > 1) packing_ = PackingKernels::Get().pack(view.dtype, /*wraps=*/kIntegers.Has(steps.input()));
}

std::byte* BoxWriter::Target(std::byte* origin, const Box& box, std::byte* scratch) const {
  if (steps_.empty() && !packing_.exists()) {
    if (const Stages stages(*this, box, scratch); stages.is_dense()) return origin + stages.offset();
  }
  return scratch + buffers_[1];
}

void BoxWriter::Write(const std::byte* values, std::byte* origin, const Box& box, std::byte* scratch) const {
  Stages stages(*this, box, scratch);
  std::byte* const tensor = origin + stages.offset();
  std::byte* const direct = stages.is_dense() ? tensor : nullptr;
  stages.Start(values);
  stages.RunSteps(packing_.exists() ? nullptr : direct);
  if (stages.is_padded()) stages.AddPadding();
  if (packing_.exists()) stages.RunPacking(direct);
  if (stages.data() != tensor) stages.CopyStrided(tensor);
}

}  // namespace laneops
