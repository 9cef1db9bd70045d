// The ways to multiply, in the order in which they are tried.
#pragma once

#include "ops/products/product.h"

namespace laneops::products {

// Matrices too small to be worth packing.
bool IsSmall(const Product& product);
PlanPtr PlanSmall(const Product& product, int threads);

// A few rows of a, the queries, against the codes of b where they lie.
bool SuitsCodeDots(const Product& product);
PlanPtr PlanCodeDots(const Product& product, int threads);

// Integer codes on both sides, packed into tiles.
bool SuitsCodeTiles(const Product& product);
PlanPtr PlanCodeTiles(const Product& product, int threads);

// Anything else: floats, and codes that are decoded a few lines at a time.
PlanPtr PlanGemm(const Product& product, int threads);

}  // namespace laneops::products
