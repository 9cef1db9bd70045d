// The door to vector code. Each file named *_kernels.cc is compiled for every SIMD target, and fills a table of
// functions.
#pragma once

namespace laneops {

// Highway's name for the best target of this CPU. Natively, LANEOPS_TARGET in the environment caps it.
const char* SimdTarget();

}  // namespace laneops

// Defines Table::Get(), which returns the table that `function` points to on that target.
#define LANEOPS_EXPORT_KERNELS(Table, function)                                         \
  namespace laneops {                                                                   \
  HWY_EXPORT(function);                                                                 \
  const Table& Table::Get() {                                                           \
    static const Table* const table = (SimdTarget(), HWY_DYNAMIC_DISPATCH(function)()); \
    return *table;                                                                      \
  }                                                                                     \
  }
