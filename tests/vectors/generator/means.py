"""Cases for mean and globalAveragePool."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .cases import CHIP, LAYOUTS, Case, case, dense, into_out, noise, overlapping, rng
from .dtypes import HALVES, INTS, decode, encode


def averaged(name: str, x: np.ndarray, dtype: str, layout: Any, options: Case | None = None) -> Case:
    axes = tuple(options["axis"] if options else range(2, x.ndim))
    exact, count = decode(x, dtype), np.prod([x.shape[a] for a in axes])
    y = exact.sum(axes, keepdims=options["keepDims"] if options else True) / count
    result = "float32" if dtype in INTS else dtype
    u = 2.0**-53 if result in ["float64", "complex128"] else 2.0**-24
    bound = float(32 * u * np.nan_to_num(np.abs(exact).sum(axes) / count, posinf=0).max(initial=0))
    op, args = ("mean", [layout(x, dtype), options]) if options else ("globalAveragePool", [layout(x, dtype)])
    return case(f"{dtype} {name}", op, args, dense(encode(y, result), result), ulp=1, abs=bound)


def means() -> Iterator[Case]:
    for dtype in ["float32", "float64", *HALVES]:
        for shape in [(2, 5, 7, 7), (1, 3, 1, 1), (1, 2, 131), (2, 9, 2, 2), (2, 2, 2, 1, 3, 1, 2, 3)]:
            for label, layout in LAYOUTS:
                yield averaged(f"{label} {shape}", noise(shape, dtype, 1, 3), dtype, layout)
        for shape in [(2, 0, 3, 3), (1, 2, 0, 3)]:
            yield averaged(f"empty {shape}", noise(shape, dtype), dtype, dense)
        yield averaged("long sums do not drift", encode(np.full((1, 2, 300, 300), 0.1), dtype), dtype, overlapping)
        huge = {"float64": 1.5e308, "float16": 6e4}.get(dtype, 3e38)
        yield averaged("sum overflows", encode(np.full((1, 2, 6, 7), huge), dtype), dtype, dense)
        x = np.ones((1, 4, 5, 7))
        x[0, 0, 4, 6], x[0, 1, 0, 0], x[0, 2, 1, :2] = np.nan, np.inf, [np.inf, -np.inf]
        yield averaged("NaN and infinity stay in their channel", encode(x, dtype), dtype, dense)
    for dtype in ["float32", "float16", "uint8", "complex128"]:
        for axes in [[0], [-1], [0, 2], [0, 1, 2]]:
            options = {"axis": axes, "keepDims": bool(rng.integers(2))}
            yield averaged(f"axes {axes}", noise((5, 3, 9), dtype, 20, 90), dtype, LAYOUTS[rng.integers(2)][1], options)
    options = {"axis": [0, 1], "keepDims": False}
    yield averaged("long outer axes", encode(np.full((300, 300, 4), 0.1), "float32"), "float32", overlapping, options)
    yield into_out(averaged("on a chip", noise((3, 5, 4, 4), "float32"), "float32", dense)) | CHIP
