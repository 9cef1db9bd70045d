// What the compiled peers are given.
#pragma once

#include <complex>
#include <cstdint>

#include "acl/acl_base.h"

// A batch of row-major m x n matrices. Results are column-major, as suits both peers; with no `q`, only R is wanted.
// Matrices in compiled_peers.py has the same layout.
struct Matrices {
  const void* a;
  const void* b;
  void* q;
  void* out;
  int32_t batch;
  int32_t m;
  int32_t n;
  aclDataType dtype;
};

// Calls `body` with a zero of the dtype's element type.
template <class Body>
void WithElementType(aclDataType dtype, Body body) {
  if (dtype == ACL_FLOAT) body(float{});
  if (dtype == ACL_DOUBLE) body(double{});
  if (dtype == ACL_COMPLEX64) body(std::complex<float>{});
  if (dtype == ACL_COMPLEX128) body(std::complex<double>{});
}
