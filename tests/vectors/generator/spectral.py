"""Eigenvalues and singular values by NumPy, in float64."""

from collections.abc import Iterator

import numpy as np

from .cases import LAYOUTS, Case, case, dense, noise, rng
from .dtypes import HALVES, decode, encode


def inputs(shapes: list[tuple[int, ...]]) -> Iterator[tuple[str, np.ndarray, str]]:
    for dtype in ["float32", "float64", *HALVES]:
        for shape in shapes[:3] if dtype in HALVES else shapes:
            yield f"{shape}", noise(shape, dtype), dtype
    for dtype, far in [("float32", 1e33), ("float64", 1e300)]:
        for size in [4, 11]:
            a, index = decode(noise((size, size), dtype), dtype), np.arange(size)
            hard = {"huge": a * far, "tiny": a / far, "graded": a * np.logspace(0, -20, size)}
            hard |= {"rank one": np.outer(a[0], a[0]), "Hilbert": 1 / (np.add.outer(index, index) + 1)}
            for name, matrix in hard.items():
                yield f"{name} {size}", encode(matrix, dtype), dtype


def valued(op: str, key: str, name: str, a: np.ndarray, dtype: str, values: np.ndarray) -> Case:
    label, layout = LAYOUTS[rng.integers(2) if a.size < 200 else 0]
    roundoff = 2.0**-53 if dtype == "float64" else 2.0**-24
    bound = 16 * roundoff * float(np.abs(values).max())
    expect = {key: dense(encode(values, dtype), dtype)}
    return case(f"{dtype} {label} {name}", op, [layout(a, dtype), {"mode": "values"}], expect, ulp=1, abs=bound)


def eigenvalues() -> Iterator[Case]:
    for name, a, dtype in inputs([(2, 2), (9, 3, 3), (13, 13), (1, 1), (2, 4, 6, 6), (45, 45)]):
        yield valued("eigh", "values", name, a, dtype, np.linalg.eigvalsh(decode(a, dtype).astype(np.float64)))


def singular_values() -> Iterator[Case]:
    for name, a, dtype in inputs([(2, 2), (9, 3, 3), (9, 14), (1, 1), (2, 4, 7, 5), (44, 37), (520, 8)]):
        yield valued("svd", "s", name, a, dtype, np.linalg.svdvals(decode(a, dtype).astype(np.float64)))
