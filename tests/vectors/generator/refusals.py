"""Calls that must be refused."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .cases import INVALID, Case, dense
from .dtypes import encode


def refusals() -> Iterator[Case]:
    def t(*shape: int, dtype: str = "float32") -> Case:
        return dense(encode(np.ones(shape), dtype), dtype)

    def refused(name: str, op: str, *args: Any, soc: str | None = None) -> Case:
        return {"name": name, "op": op, "args": args, "status": INVALID, **({"soc": soc} if soc else {})}

    yield refused("rank 9", "sqrt", t(*[1] * 9))
    yield refused("complex to real", "sqrt", t(2, dtype="complex64"), {"dtype": "float32"})
    yield refused("integer result", "sqrt", t(2), {"dtype": "int32"})
    yield refused("in place on integers", "sqrt", t(2, dtype="int32"), {"out": t(2, dtype="int32")})
    yield refused("wrong out shape", "sqrt", t(2, 3), {"out": t(3, 2)})
    yield refused("view past its storage", "sqrt", {**t(6), "shape": [2, 3], "strides": [4, 1]})
    yield refused("view before its storage", "sqrt", {**t(6), "strides": [-1], "offset": 4})
    yield refused("out overlaps itself", "sqrt", t(4), {"out": {**t(4), "strides": [0]}})
    yield refused("negative dimension", "sqrt", {**t(4), "shape": [-2, -2]})
    yield refused("scales of rank 2", "quantize", t(2, 3), {"scales": t(1, 3), "axis": 1})
    yield refused("scales of another length", "quantize", t(2, 3), {"scales": t(2), "axis": 1})
    yield refused("axis too large", "quantize", t(2, 3), {"scales": t(3), "axis": 2})
    yield refused("axis too small", "quantize", t(2, 3), {"scales": t(2), "axis": -3})
    yield refused("fewer zero points", "quantize", t(3), {"scales": t(3), "zeroPoints": t(2, dtype="int8"), "axis": 0})
    yield refused("float output", "quantize", t(3), {"scales": t(1), "dtype": "float32"})
    yield refused("size too short", "expand", t(2, 3), [3])
    yield refused("dimension is not 1", "expand", t(2, 3), [4, 3])
    yield refused("0 does not grow", "expand", t(0, 3), [2, 3])
    yield refused("-1 for a new dimension", "expand", t(3), [-1, 3])
    yield refused("size of rank 9", "expand", t(1), [1] * 9)
    yield refused("size overflows", "expand", t(1), [2**32, 2**32, 2**32])
    yield refused("vector", "qr", t(3))
    yield refused("integers", "qr", t(2, 2, dtype="int32"))
    yield refused("unknown mode", "qr", t(2, 2), {"mode": "raw"})
    yield refused("matrix", "globalAveragePool", t(2, 2))
    yield refused("integers", "globalAveragePool", t(1, 1, 2, 2, dtype="int32"))
    yield refused("repeated axis", "mean", t(2, 2), {"axis": [1, -1]})
    bf = t(1, 1, 2, 2, dtype="bfloat16")
    yield refused("bfloat16", "sqrt", bf, soc="Ascend910A")
    yield refused("bfloat16", "globalAveragePool", bf, soc="Ascend310P3")
    yield refused("rank 3", "globalAveragePool", t(1, 2, 2), soc="Ascend910B2")
    yield refused("8-bit float", "quantize", t(3), {"scales": t(1), "dtype": "hifloat8"}, soc="Ascend910B2")
    scales = t(1, dtype="bfloat16")
    yield refused("only scales in bfloat16", "quantize", t(3), {"scales": scales}, soc="Ascend950PR_9599")
    yield refused("float64", "expand", t(1, dtype="float64"), [2], soc="Ascend950PR_9599")
    yield refused("-1", "expand", t(2, 1), [-1, 2], soc="Ascend910B2")
