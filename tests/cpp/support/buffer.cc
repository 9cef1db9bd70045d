#include "support/buffer.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace laneops::test {
namespace {

constexpr int64_t kGuardSize = 256;
constexpr std::align_val_t kAlignment{64};

int64_t PageSize() { return sysconf(_SC_PAGESIZE); }

}  // namespace

Buffer::Buffer(int64_t size, Placement placement) : size_(size), fenced_(placement.fence != Placement::kNoFence) {
  if (fenced_) {
    const int64_t page = PageSize();
    const int64_t accessible = (size / page + 1) * page;
    void* mapping = mmap(nullptr, accessible + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    begin_ = static_cast<std::byte*>(mapping) + page;
    end_ = begin_ + accessible;
    if (mprotect(begin_, accessible, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    data_ = placement.fence == Placement::kFenceBefore ? begin_ : end_ - size;
  } else {
    begin_ = static_cast<std::byte*>(operator new(placement.misalignment + size + 2 * kGuardSize, kAlignment));
    data_ = begin_ + kGuardSize + placement.misalignment;
    end_ = data_ + size + kGuardSize;
  }
  std::fill(begin_, end_, kFiller);
  PoisonGuards();
}

Buffer::~Buffer() {
  UnpoisonGuards();
  if (fenced_) {
    munmap(begin_ - PageSize(), end_ - begin_ + 2 * PageSize());
  } else {
    operator delete(begin_, kAlignment);
  }
}

bool Buffer::GuardsAreIntact() const {
  const auto is_filler = [](std::byte byte) { return byte == kFiller; };
  UnpoisonGuards();
  const bool intact = std::all_of(begin_, data_, is_filler) && std::all_of(data_ + size_, end_, is_filler);
  PoisonGuards();
  return intact;
}

void Buffer::Repeat(const void* pattern, int64_t pattern_size) const {
  std::memcpy(data_, pattern, pattern_size);
  for (int64_t done = pattern_size; done < size_; done *= 2)
    std::memcpy(data_ + done, data_, std::min(done, size_ - done));
}

void Buffer::PoisonGuards() const {
  ASAN_POISON_MEMORY_REGION(begin_, data_ - begin_);
  ASAN_POISON_MEMORY_REGION(data_ + size_, end_ - (data_ + size_));
}

void Buffer::UnpoisonGuards() const { ASAN_UNPOISON_MEMORY_REGION(begin_, end_ - begin_); }

}  // namespace laneops::test
