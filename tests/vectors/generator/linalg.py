"""Cases for linear algebra."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .cases import LAYOUTS, Case, case, dense, noise, rng
from .dtypes import COMPLEX, HALVES, decode, encode


def factored(name: str, a: np.ndarray, dtype: str, mode: str, layout: Any, unique: bool) -> Case:
    """Every case is judged by residual; `unique` ones also against LAPACK's R, signs included."""
    (*batch, m, n), k = a.shape, a.shape[-2] if mode == "complete" else min(a.shape[-2:])
    expect: Case = {"r": {"dtype": dtype, "shape": [*batch, k, n]}}
    if mode != "r":
        expect["q"] = {"dtype": dtype, "shape": [*batch, m, k]}
    if unique:
        wide = decode(a, dtype).astype(np.complex128 if dtype in COMPLEX else np.float64)
        expect["r"] = dense(encode(np.linalg.qr(wide, "complete")[1][..., :k, :], dtype), dtype)
    return case(f"{dtype} {mode} {name}", "qr", [layout(a, dtype), {"mode": mode}], expect)


def factorizations() -> Iterator[Case]:
    for dtype, shape in [("float32", (70, 67)), ("complex64", (35, 45))]:
        yield factored(f"several blocks {shape}", noise(shape, dtype), dtype, "complete", dense, False)
    for dtype in ["float32", "float64", *HALVES, *COMPLEX]:
        for shape in [(1, 1), (2, 2), (7, 3), (3, 7), (9, 3, 3), (2, 1, 5, 4), (13, 12)]:
            for mode in ["reduced", "complete", "r"]:
                # A strong diagonal keeps each pivot's sign clear of rounding.
                diagonal = 12 * np.eye(*shape[-2:]) * rng.choice([-1, 1], (*shape[:-1], 1))
                a = encode(decode(noise(shape, dtype), dtype) + diagonal, dtype)
                label, layout = LAYOUTS[rng.integers(2)]
                yield factored(f"{label} {shape}", a, dtype, mode, layout, True)
        for shape in [(3, 0), (0, 3), (2, 0, 5, 2)]:
            for mode in ["reduced", "complete"]:
                yield factored(f"empty {shape}", noise(shape, dtype), dtype, mode, dense, False)
        triangle, zero_pivot = np.array([[2, 1, -1], [0, -3, 5], [0, 0, 4]]), np.array([[0, 3], [4, 5]])
        for name, a in [("zero", np.zeros((4, 3))), ("triangular", triangle), ("zero pivot", zero_pivot)]:
            yield factored(name, encode(a, dtype), dtype, "complete", dense, True)
        a = decode(noise((9, 6), dtype), dtype)
        hard = {"rank one": np.outer(a[:, 0], a[0]), "zero column": a * [1, 0, 1, 1, 0, 1], "ones": np.ones((9, 6))}
        hard["Hilbert"] = 1 / (np.add.outer(np.arange(9), np.arange(6)) + 1)
        if dtype != "float16":
            # The last graded column's squares are subnormal, and so is what a tiny rank-one matrix leaves.
            far, grade = (1e300, -160) if dtype in ["float64", "complex128"] else (1e33, -22)
            hard |= {"huge": a * far, "tiny": a / far, "graded": a * np.logspace(0, grade, 6)}
            hard["tiny rank one"] = hard["rank one"] / far / 100
            hard["mixed batch"] = np.stack([a * far, a, a * 0, a / far, a])
        for name, a in hard.items():
            yield factored(name, encode(a, dtype), dtype, "reduced", dense, False)
