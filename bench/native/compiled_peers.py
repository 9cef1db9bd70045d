"""MKL, OpenBLAS and Eigen. The loops are in the .cc files."""

import ctypes
import math
import os
import sys
from ctypes import byref, c_bool, c_char_p, c_int32, c_int64, c_void_p
from functools import cache
from pathlib import Path

import numpy as np
from graph import Contender, Graph, Json, count

# Each one's loop, and the library that it calls.
PEERS = {
    "MKL": ("RunLapack", "libmkl_rt.so"),
    "OpenBLAS": ("RunLapack", "libopenblas.so.0"),
    "MKL compact": ("RunMklCompact", "libmkl_rt.so"),
    "Eigen": ("RunEigen", None),
}


class Array(ctypes.Structure):
    _fields_ = [("data", c_void_p), ("stride", c_int64)]


class Matrices(ctypes.Structure):
    _fields_ = [
        *((name, c_char_p) for name in ("op", "dtype")),
        *((name, Array) for name in ("a", "b", "out", "left", "right")),
        *((name, c_int32) for name in ("batch", "m", "n", "p", "transposes_b")),
    ]


@cache
def open_library(path: Path) -> ctypes.CDLL:
    # Two of them export the same names; each must call its own.
    return ctypes.CDLL(str(path), os.RTLD_LOCAL | os.RTLD_DEEPBIND)


def matrices_of(graph: Graph) -> Matrices:
    (node,) = graph.nodes
    a, b = [*node["inputs"], None][:2]
    outputs = node["outputs"]
    m, n = [1, *a["shape"]][-2:]
    batch = math.prod(a["shape"][:-2])

    def array(value: Json | None) -> Array:
        return Array(graph.address(value), count(value) // batch) if value else Array()

    left = outputs.get("q") or outputs.get("u") or outputs.get("vectors")
    arrays = map(array, (a, b, graph.checked, left, outputs.get("vh")))
    p = count(b) // batch // (n if node["op"] == "matmul" else m) if b else 1
    transposes_b = node["options"].get("transposeB", False)
    return Matrices(node["op"].encode(), a["dtype"].encode(), *arrays, batch, m, n, p, transposes_b)


def contender(name: str, graph: Graph, build: Path) -> Contender | None:
    function, file = PEERS[name]
    loop = open_library(build / "libbench_peers.so")[function]
    loop.restype = c_bool
    library = c_void_p(file and open_library(Path(sys.prefix, "lib", file))._handle)
    matrices = matrices_of(graph)

    def run(calls: int) -> bool:
        return loop(library, byref(matrices), c_int64(calls))

    def answer() -> np.ndarray:
        result = graph.array(graph.checked)
        if matrices.op not in (b"qr", b"cholesky"):
            return result
        if name == "MKL compact":
            return np.triu(result) if matrices.op == b"qr" else np.tril(result)
        return result.reshape(*result.shape[:-2], *result.shape[:-3:-1]).mT

    return Contender(run, answer) if run(0) else None
