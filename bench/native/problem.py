"""A row's inputs and outputs, as the native contenders see them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

# The values of aclDataType.
ACL_DTYPES = {
    "float32": 0,
    "float16": 1,
    "int8": 2,
    "int32": 3,
    "uint8": 4,
    "int16": 6,
    "uint16": 7,
    "uint32": 8,
    "int64": 9,
    "uint64": 10,
    "float64": 11,
    "bool": 12,
    "complex64": 16,
    "complex128": 17,
    "bfloat16": 27,
    "hifloat8": 34,
    "float8_e5m2": 35,
    "float8_e4m3fn": 36,
}


def numpy_dtype(name: str) -> np.dtype:
    """HiFloat8, which no peer has, travels as bytes."""
    return np.dtype(getattr(ml_dtypes, name, "uint8" if name == "hifloat8" else name))


def aligned(shape: list[int], dtype: np.dtype) -> np.ndarray:
    """An array on a cache line, where aclrtMalloc and PyTorch would put it."""
    size = math.prod(shape) * dtype.itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


@dataclass
class Contender:
    # Makes so many calls.
    run: Callable[[int], object]
    # The outputs of the latest call, if they are not left in the problem's own.
    answer: Callable[[], list[np.ndarray]] | None = None


class Problem:
    """Built from the description that worker.ts sends, and the input files that it leaves in `folder`."""

    def __init__(self, description: dict[str, Any], folder: Path) -> None:
        def read(name: str, dtype: str) -> np.ndarray | None:
            if name not in description["inputs"]:
                return None
            path, element = folder / name, numpy_dtype(dtype)
            array = aligned([path.stat().st_size // element.itemsize], element)
            with path.open("rb") as file:
                file.readinto(array.view(np.uint8))
            return array

        row, view = description["row"], description["view"]
        self.op: str = row["op"]
        self.dtype: str = row["dtype"]
        self.to: str = description["outputs"][0]["dtype"]
        self.axis: int | None = row.get("axis")
        self.r_only: bool = row.get("mode") == "r"
        self.threads: int | None = row.get("threads")
        self.reduced_axes = tuple(description.get("reducedAxes", ()))
        self.stored_shape: list[int] = description["storedShape"]
        self.scale_shape: list[int] = description["scaleShape"]
        self.bytes_moved: int = description["bytesMoved"]
        self.flops: float = description.get("flops", 0)
        self.onnx: dict[str, Any] | None = description.get("onnx")
        self.strides: list[int] = view["strides"]
        self.offset: int = view["offset"]

        self.storage = read("x", self.dtype)
        size = self.storage.itemsize
        buffer, strides = self.storage.view(np.uint8), [stride * size for stride in self.strides]
        self.x = np.ndarray(row["shape"], self.storage.dtype, buffer, self.offset * size, strides)
        b = read("b", self.dtype)
        self.b = None if b is None else b.reshape(self.x.shape[:-1])
        self.scales = read("scales", "float32")
        self.zero_points = read("zeroPoints", "int32")
        self.outputs = [aligned(output["shape"], numpy_dtype(self.to)) for output in description["outputs"]]
        self.out = self.outputs[-1]
        self.q = self.outputs[0] if len(self.outputs) == 2 else None
