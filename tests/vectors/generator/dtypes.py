"""The dtypes, and exact conversions between their stored bits and their values."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

EXACT = np.longdouble  # holds every float64 and every 64-bit integer

INTS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
HALVES = ["float16", "bfloat16"]
F8 = ["float8_e4m3fn", "float8_e5m2", "hifloat8"]
COMPLEX = ["complex64", "complex128"]
DTYPES = ["float32", "float64", *HALVES, *F8, *INTS, "bool", *COMPLEX]


def every_code(dtype: Any, bits: Any) -> np.ndarray:
    return np.arange(np.iinfo(bits).max + 1, dtype=bits).view(dtype).astype(np.float64)


np.seterr(all="ignore")
hifloat8 = json.loads((Path(__file__).parent.parent / "hifloat8.json").read_text())
# Narrow floats are held as bit patterns; these tables give each pattern's value.
VALUES = {
    "float16": every_code(np.float16, np.uint16),
    "bfloat16": every_code(ml_dtypes.bfloat16, np.uint16),
    "float8_e4m3fn": every_code(ml_dtypes.float8_e4m3fn, np.uint8),
    "float8_e5m2": every_code(ml_dtypes.float8_e5m2, np.uint8),
    "hifloat8": np.array([float(v) for v in hifloat8]),
}
# The overflow code, and the value it would have if it were finite.
OVERFLOW = {
    "float16": (0x7C00, 2.0**16),
    "bfloat16": (0x7F80, 2.0**128),
    "float8_e4m3fn": (0x7F, 480.0),
    "float8_e5m2": (0x7C, 2.0**16),
    "hifloat8": (0x6F, 49152.0),
}


def round_narrow(x: np.ndarray, dtype: str, saturate: bool) -> np.ndarray:
    """One rounding to the nearest entry of the dtype's table."""
    values = VALUES[dtype]
    sign = len(values) // 2
    codes = np.flatnonzero(np.isfinite(values[:sign]))
    codes = codes[np.argsort(values[codes])]
    grid = values[codes].astype(EXACT)
    if not saturate:
        codes, grid = np.append(codes, OVERFLOW[dtype][0]), np.append(grid, OVERFLOW[dtype][1])
    size = np.abs(np.nan_to_num(x, nan=0))
    high = np.clip(np.searchsorted(grid, size), 1, len(grid) - 1)
    middle = (grid[high - 1] + grid[high]) / 2
    tie_goes_up = (codes[high] % 2 == 0) | (dtype == "hifloat8")
    code = codes[high - 1 + ((size > middle) | ((size == middle) & tie_goes_up))]
    code = code + sign * (np.signbit(x) & ((code != 0) | (dtype != "hifloat8")))
    nan = 0 if saturate else np.flatnonzero(np.isnan(values))[0]
    return np.where(np.isnan(x), nan, code).astype(np.uint16 if dtype in HALVES else np.uint8)


def encode(x: Any, dtype: str, saturate: bool = False) -> np.ndarray:
    x = np.asarray(x)
    if dtype in COMPLEX:
        return x.astype(dtype)
    if dtype == "bool":
        return np.asarray(x != 0).astype(np.uint8)
    x = x.real.astype(EXACT)
    if dtype in VALUES:
        return round_narrow(x, dtype, saturate)
    if dtype in INTS:
        limits = np.iinfo(dtype)
        low, high = np.array([limits.min, limits.max], dtype).astype(EXACT)
        x = np.clip(np.trunc(np.nan_to_num(x, nan=0)), low, high)
    return np.asarray(x).astype(dtype)


def decode(raw: np.ndarray, dtype: str) -> np.ndarray:
    raw = VALUES[dtype][raw] if dtype in VALUES else raw != 0 if dtype == "bool" else raw
    return np.asarray(raw).astype(np.clongdouble if dtype in COMPLEX else EXACT)
