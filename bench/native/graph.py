"""A row's graph, as worker.ts describes it, with memory behind each value."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

Json = dict[str, Any]


def aligned(size: int) -> np.ndarray:
    """Zeroed bytes on a cache line, where aclrtMalloc and PyTorch would put them."""
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size]


@dataclass
class Contender:
    # Makes so many calls.
    run: Callable[[int], object]
    # The bytes of the checked result, after a call.
    answer: Callable[[], np.ndarray] | None = None
    # Makes as many calls that have nothing to compute. Their time is Python's, and is taken off.
    run_empty: Callable[[int], object] | None = None


def looped(steps: list[Callable[[], object]]) -> Callable[[int], None]:
    def run(calls: int) -> None:
        for _ in range(calls):
            for step in steps:
                step()

    return run


class Files(dict[str, np.ndarray]):
    """The inputs that worker.ts has left in a folder. Each is read once, and shared by the contenders."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __missing__(self, name: str) -> np.ndarray:
        path = self.folder / name
        self[name] = aligned(path.stat().st_size)
        with path.open("rb") as file:
            file.readinto(self[name])
        return self[name]


class Graph:
    def __init__(self, description: Json, files: Files) -> None:
        self.description = description
        self.nodes: list[Json] = description["nodes"]
        self.checked: Json = description["checked"]
        self.buffers = {name: files[name] if size is None else aligned(size) for name, size in description["buffers"].items()}

    def storage(self, value: Json) -> np.ndarray:
        return self.buffers[value["buffer"]]

    def address(self, value: Json) -> int:
        return self.storage(value).ctypes.data

    def answer(self) -> np.ndarray:
        return self.storage(self.checked)

    def array(self, value: Json) -> np.ndarray:
        dtype = dtype_of(value)
        strides = value.get("strides") and [stride * dtype.itemsize for stride in value["strides"]]
        return np.ndarray(value["shape"], dtype, self.storage(value), value.get("offset", 0) * dtype.itemsize, strides)


def dtype_of(value: Json) -> np.dtype:
    return np.dtype(getattr(ml_dtypes, value["dtype"], value["dtype"]))


def one_element(value: Json) -> np.ndarray:
    """What stands for a value in an empty call: a valid index, or a number that has every function."""
    dtype = dtype_of(value)
    return np.full([1] * len(value["shape"]), dtype.kind not in "iu", dtype)


def count(value: Json) -> int:
    return math.prod(value["shape"])
