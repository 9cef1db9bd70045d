#pragma once

#include <algorithm>
#include <cassert>
#include <initializer_list>

namespace laneops {

// A vector of at most kCapacity trivial items that never allocates.
template <class T, int kCapacity>
class InlineVector {
 public:
  using value_type = T;

  // Not defaulted: value-initialising would clear the unused slots, and planning makes many of these.
  InlineVector() {}  // NOLINT(modernize-use-equals-default)
  InlineVector(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }

  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  const T* begin() const { return items_; }
  T* end() { return items_ + size_; }
  const T* end() const { return items_ + size_; }
  T& operator[](int index) { return items_[index]; }
  const T& operator[](int index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }

  void push_back(const T& item) {
    assert(size_ < kCapacity);
    items_[size_++] = item;
  }
  void pop_back() { --size_; }

  void insert(int index, const T& item) {
    assert(size_ < kCapacity);
    for (int i = size_++; i > index; --i) items_[i] = items_[i - 1];
    items_[index] = item;
  }

  // Removes an item and returns it.
  T take(int index) {
    const T item = items_[index];
    for (--size_; index < size_; ++index) items_[index] = items_[index + 1];
    return item;
  }

  friend bool operator==(const InlineVector& a, const InlineVector& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const T& x, const T& y) { return x == y; });
  }

 private:
  int size_ = 0;
  T items_[kCapacity];
};

}  // namespace laneops
