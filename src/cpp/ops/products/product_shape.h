// NumPy's rules for the shapes of a product.
#pragma once

#include "ops/products/product.h"
#include "runtime/check.h"

namespace laneops::products {

// A factor without scales, in its own rank.
Factor PlainFactor(Slot slot, const View& values, bool lines_are_columns);

class ProductShape {
 public:
  // The factors have their own ranks, and the lines of `a` are its rows.
  ProductShape(Check& check, const char* a_name, const Factor& a, const char* b_name, const Factor& b);

  // Of the result.
  const Dims& dims() const { return dims_; }

  // These two are only for operands that have passed their checks. `bias` may be null.
  Product ProductOf(const View* bias, const View& out, DType dtype) const;
  Cut cut(int bias_rank) const;

 private:
  // Gives the result back the axes that vectors took from it.
  View WithMatrices(View result) const;

  const Factor& a_;
  const Factor& b_;
  Dims batch_;
  Dims dims_;
};

}  // namespace laneops::products
