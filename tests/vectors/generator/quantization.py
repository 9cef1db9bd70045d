"""Cases for quantize, dequantize and calibrate."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .cases import CHIP, LAYOUTS, Case, case, dense, edges, into_out, noise, rng
from .dtypes import F8, HALVES, VALUES, decode, encode

# The code that a symmetric calibration puts the largest magnitude at.
PEAK_CODE = {"int8": 127, "uint8": 255, "int32": 2**31 - 1, "float8_e4m3fn": 448, "float8_e5m2": 57344, "hifloat8": 15}


def quantized(name: str, x: Any, source: str, target: str, scales: Any, zeros: Any, axis: int, layout: Any) -> Case:
    x, scales = encode(x, source), np.array(scales, np.float32)
    along = [-1 if a == axis % x.ndim else 1 for a in range(x.ndim)]
    y = decode(x, source).astype(np.float32) / scales.reshape(along)
    options = {"scales": layout(scales, "float32"), "dtype": target, "axis": axis}
    if zeros is not None:
        y = y + np.array(zeros, np.float32).reshape(along)
        options["zeroPoints"] = dense(np.array(zeros, np.int32), "int32")
    y = encode(y if target in F8 else np.rint(y), target, saturate=True)
    return case(f"{name}, {source} to {target}", "quantize", [layout(x, source), options], dense(y, target))


def quantizations() -> Iterator[Case]:
    for target in ["int8", "uint8", "int32", *F8]:
        grid = np.unique(VALUES[target][np.isfinite(VALUES[target])]) if target in F8 else np.arange(-130.0, 258, 3)
        ties = ((grid[:-1] + grid[1:]) / 2).astype(np.float32)
        ties = np.concatenate([ties, np.nextafter(ties, np.float32(1e9)), np.nextafter(ties, np.float32(-1e9))])
        yield quantized("ties", ties, "float32", target, [1], None, 0, dense)
        yield quantized("ties, not a reciprocal", ties * 7, "float32", target, [7], None, 0, dense)
        yield quantized("zero point before rounding", ties / 4, "float32", target, [0.25], [3], 0, dense)
        special = decode(edges("float32"), "float32")
        for scale in [1, -0.3, 0, 1e-42, 3e38, np.inf]:
            yield quantized(f"special values, scale {scale}", special, "float32", target, [scale], None, 0, dense)
        yield quantized("special values, zero point", special, "float32", target, [0.5], [9], 0, dense)
        wide = ties[::3].astype(np.float64) * np.float32(0.3)
        yield quantized("converted before dividing", wide, "float64", target, [0.3], None, 0, dense)
        for source in ["float32", *HALVES]:
            for shape, axis in [((5, 37), 0), ((5, 37), -1), ((23, 3), 1), ((2, 3, 4, 5), -3)]:
                label, layout = LAYOUTS[rng.integers(2)]
                scales, zeros = rng.uniform(0.01, 0.2, shape[axis]), rng.integers(-20, 20, shape[axis])
                x = rng.standard_normal(shape) * 4
                yield quantized(f"{label} {shape} axis {axis}", x, source, target, scales, zeros, axis, layout)
    yield quantized("empty", np.zeros((0, 3)), "float32", "int8", [1, 2, 3], None, 1, dense)
    x = rng.standard_normal((3, 21)) * 40
    yield into_out(quantized("per row", x, "float32", "int8", [0.3, 0.7, 1.1], [1, 2, 3], 0, dense))
    yield quantized("on a chip", x, "bfloat16", "uint8", [0.3], [99], 0, dense) | CHIP
    for source, zero in [("int8", -100), ("uint8", 200), ("float32", 0.25), ("bfloat16", 3.5)]:
        options = {"scales": dense(encode([0.75], "float16"), "float16")}
        options["zeroPoints"] = dense(encode([zero], source), source)
        y = encode(np.rint(x.astype(np.float32) / np.float32(0.75) + np.float32(zero)), "int8")
        yield case(f"{source} zero point", "quantize", [dense(x, "float64"), options], dense(y, "int8"))
    for source in ["int8", "uint8", "int32", *F8]:
        q, scales = edges(source).reshape(2, -1), rng.uniform(0.01, 0.2, (2, 1)).astype(np.float32)
        zeros = rng.integers(-20, 20, (2, 1), np.int32)
        y = (decode(q, source).astype(np.float32) - zeros.astype(np.float32)) * scales
        options = {"scales": dense(scales.ravel(), "float32"), "zeroPoints": dense(zeros.ravel(), "int32"), "axis": 0}
        for target in ["float32", "float16"]:
            args = [dense(q, source), {**options, "to": target}]
            yield case(f"{source} to {target}", "dequantize", args, dense(encode(y, target), target))


def calibrated(name: str, x: np.ndarray, source: str, options: Case, layout: Any = dense) -> Case:
    target, axis = options.get("dtype", "int8"), options.get("axis")
    values = decode(x, source).astype(np.float64)
    values = np.where(np.isfinite(values), values, 0)
    others = tuple(a for a in range(x.ndim) if axis is None or a != axis % x.ndim)
    low, high = values.min(others, initial=0).reshape(-1), values.max(others, initial=0).reshape(-1)
    symmetric = options.get("symmetric", target != "uint8")
    step = np.maximum(-low, high) / PEAK_CODE[target] if symmetric else (high - low) / 255
    limits = np.finfo(np.float32)
    scales = np.where(low == high, 1, np.clip(step, limits.smallest_normal, limits.max)).astype(np.float32)
    expect = {"scales": dense(scales, "float32")}
    if not symmetric:
        zeros = np.clip(np.rint(-low / scales), 0, 255) - (128 if target == "int8" else 0)
        expect["zeroPoints"] = dense(zeros.astype(np.int32), "int32")
    return case(f"{name}, {source} with {options}", "calibrate", [layout(x, source), options], expect)


def calibrations() -> Iterator[Case]:
    forms: list[Case] = [{"dtype": target} for target in PEAK_CODE]
    forms += [{"dtype": "int8", "symmetric": False}, {"dtype": "uint8", "symmetric": True}]
    inf, nan = np.inf, np.nan
    slices = [[0, 0, -0.0], [3, 3, 3], [-5, -5, -5], [nan, inf, -inf], [nan, -2, 7], [inf, 1, -inf]]
    slices += [[1e-44, 0, 0], [-3e38, 2e38, 1]]
    for form in forms:
        for source in ["float32", "float64", *HALVES]:
            label, layout = LAYOUTS[rng.integers(2)]
            x = noise((3, 5, 7), source, 4, 1)
            yield calibrated(label, x, source, form, layout)
            yield calibrated(label, x, source, {**form, "axis": int(rng.integers(-3, 3))}, layout)
        x = encode(slices, "float32")
        yield calibrated("zero, constant, non-finite, tiny and huge rows", x, "float32", {**form, "axis": 0})
        yield calibrated("the same as columns", x.T, "float32", {**form, "axis": -1})
        yield calibrated("beyond float32", np.array([[1e300, 1], [1e-300, 0]]), "float64", {**form, "axis": 0})
        yield calibrated("rank 0", encode(-2.5, "float32"), "float32", form)
        for axis in [{}, {"axis": 0}, {"axis": 1}]:
            yield calibrated("empty", np.zeros((0, 3), np.float32), "float32", form | axis)
    yield calibrated("defaults", noise(67, "float32"), "float32", {})
