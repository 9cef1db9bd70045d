// What the compiled peers are given.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>

// A batch of arrays.
struct Array {
  template <class T>
  T* At(ptrdiff_t index) const {
    return static_cast<T*>(data) + (index * stride);
  }

  void* data;
  int64_t stride;  // in elements
};

// One call on a batch of row-major m x n matrices `a`. Vectors in the results may be left column-major, as suits the
// peers, and so are qr's R and cholesky's factor. compiled_peers.py has the same layouts.
struct Matrices {
  const char* op;
  const char* dtype;
  Array a;
  Array b;
  Array out;    // the result that is checked: R, the values, the solution or the product
  Array left;   // Q, U or the eigenvectors, if they are wanted
  Array right;  // Vh
  int32_t batch;
  int32_t m;
  int32_t n;
  int32_t p;  // the columns of b
  int32_t transposes_b;
};

// Calls `body` with a zero of the dtype's element type. It tells whether it could do the call.
template <class Body>
bool WithElementType(std::string_view dtype, Body body) {
  return (dtype == "float32" && body(float{})) || (dtype == "float64" && body(double{})) ||
         (dtype == "complex64" && body(std::complex<float>{})) ||
         (dtype == "complex128" && body(std::complex<double>{}));
}

// Calls body(index) for each member of the batch, `calls` times over. Returns true, as WithElementType's body should.
template <class Body>
bool ForEachMember(const Matrices& problem, int64_t calls, Body body) {
  for (int64_t call = 0; call < calls; ++call) {
    for (ptrdiff_t index = 0; index < problem.batch; ++index) body(index);
  }
  return true;
}
