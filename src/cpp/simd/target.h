// The door to vector code. Each file named *_kernels.cc is compiled for every SIMD target, and fills a table of
// functions.
#pragma once

#include <atomic>

#include "core/lock.h"

namespace laneops {

// Highway's name for the best target of this CPU. Natively, LANEOPS_TARGET in the environment caps it.
const char* SimdTarget();

}  // namespace laneops

// Defines Table::Get(), which returns the table that `function` points to on that target.
#ifdef __x86_64__
#define LANEOPS_EXPORT_KERNELS(Table, function)                                           \
  namespace laneops {                                                                     \
  HWY_EXPORT(function);                                                                   \
  const Table& Table::Get() {                                                             \
    static constinit std::atomic<const Table*> table = nullptr;                           \
    return *Once(table, [] { return (SimdTarget(), HWY_DYNAMIC_DISPATCH(function)()); }); \
  }                                                                                       \
  }
#else
#define LANEOPS_EXPORT_KERNELS(Table, function)                          \
  namespace laneops {                                                    \
  const Table& Table::Get() { return *HWY_STATIC_DISPATCH(function)(); } \
  }
#endif
