"""Builds the tensors and the cases that every operator's vectors are made of."""

import base64
from typing import Any

import numpy as np

from .dtypes import COMPLEX, F8, INTS, encode

Case = dict[str, Any]
INVALID = 161002
CHIP = {"soc": "Ascend910B2"}

rng = np.random.default_rng()  # seeded by generate.py


def dense(raw: np.ndarray, dtype: str) -> Case:
    return {"dtype": dtype, "shape": list(np.shape(raw)), "base64": base64.b64encode(raw.tobytes()).decode()}


def scattered(raw: np.ndarray, dtype: str) -> Case:
    """The same elements behind permuted, gapped and reversed strides and an offset."""
    strides, step = [0] * raw.ndim, int(rng.integers(1, 3))
    for axis in rng.permutation(raw.ndim):
        strides[axis] = step * int(rng.choice([1, 1, -1]))
        step = step * raw.shape[axis] + int(rng.integers(0, 2))
    offset = 3 + sum(-s * (n - 1) for s, n in zip(strides, raw.shape) if s < 0)
    storage = np.full(step + 3, 77, raw.dtype)
    storage[offset + np.tensordot(strides, np.indices(raw.shape), 1)] = raw
    return {**dense(storage, dtype), "shape": list(raw.shape), "strides": strides, "offset": offset}


def overlapping(raw: np.ndarray, dtype: str) -> Case:
    """A large constant tensor in a small storage."""
    return {**dense(raw.flat[: sum(raw.shape)], dtype), "shape": list(raw.shape), "strides": [1] * raw.ndim}


LAYOUTS = [("dense", dense), ("strided", scattered)]


def noise(shape: Any, dtype: str, scale: float = 1, shift: float = 0) -> np.ndarray:
    x = rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if dtype in COMPLEX else 0)
    return encode(x * scale + shift, dtype)


def edges(dtype: str) -> np.ndarray:
    if dtype == "bool":
        return np.array([0, 1, 1, 0, 2, 255, 0], np.uint8)
    if dtype in F8:
        return np.arange(256, dtype=np.uint8)
    if dtype in INTS:
        # The last three round wrongly through a wider float.
        whole = [0, 1, 2, 127, 128, 255, 256, 465, 2049, 32768, 65519, 65520, 2**24 + 1, 2**31, 2**32 - 1]
        whole += [2**53 + 1, 2**63 - 1, 2**63, 2**24 + 2**16 + 1, 2**60 + 2**36 + 1, 2**60 + 2**52 + 1]
        return np.array([v % 2**64 for w in whole for v in (w, -w)], np.uint64).astype(dtype)
    sizes = [0, 0.5, 1.0625, 1.0625 + 2**-40, 1.5, 3.9, 127.9, 255.5, 464, 465, 40960, 61440, 65520, 2**31, 2**32]
    sizes += [2**63, 2**64, 3.4e38, 1e300, np.inf, 2**-10, 2**-23, 2**-25, 3 * 2**-25, 1e-40, 5e-324]
    sizes += [1 + 2**-11 + 2**-30, 1 + 2**-8 + 2**-30]
    x = np.array([np.nan] + [v for s in sizes for v in (float(s), -float(s))])
    return pairs(x, np.roll(x, 7)).astype(dtype) if dtype in COMPLEX else encode(x, dtype)


def pairs(re: np.ndarray, im: np.ndarray) -> np.ndarray:
    return np.stack([re, im], -1).astype(np.float64).view(np.complex128)[..., 0]


def case(name: str, op: str, args: list[Any], expect: Case, **tolerance: float) -> Case:
    return {"name": name, "op": op, "args": args, "expect": expect, **tolerance}


def into_out(plain: Case) -> Case:
    """The same call into a strided `out`, whose gaps must be left alone."""
    want, args = plain["expect"], plain["args"]
    dtype, stored = want["dtype"], encode(0, want["dtype"]).dtype
    expect = scattered(np.frombuffer(base64.b64decode(want["base64"]), stored).reshape(want["shape"]), dtype)
    blank = np.full_like(np.frombuffer(base64.b64decode(expect["base64"]), stored), 77)
    *args, options = args if isinstance(args[-1], dict) and "base64" not in args[-1] else [*args, {}]
    options = {**options, "out": {**expect, "base64": dense(blank, dtype)["base64"]}}
    return {**plain, "name": f"{plain['name']}, into out", "args": [*args, options], "expect": expect}
