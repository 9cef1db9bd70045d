"""MKL, OpenBLAS and Eigen. The loops are in lapack.cc and eigen.cc."""

import ctypes
import math
import os
import sys
from collections.abc import Callable, Iterator
from ctypes import byref, c_int32, c_int64, c_void_p
from functools import partial
from pathlib import Path

import numpy as np
from problem import ACL_DTYPES, Contender, Problem

LAPACK_FILES = {"MKL": "libmkl_rt.so", "OpenBLAS": "libopenblas.so.0"}
LAPACK_PREFIXES = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}
MOST_EIGEN_FLOPS = 3e9


class Matrices(ctypes.Structure):
    _fields_ = [
        *((name, c_void_p) for name in ("a", "b", "q", "out")),
        *((name, c_int32) for name in ("batch", "m", "n", "dtype")),
    ]


class Lapack(ctypes.Structure):
    _fields_ = [(name, c_void_p) for name in ("geqrf", "orgqr", "gelsy")]


def lapack_routines(file: str, dtype: str) -> Lapack:
    # Both libraries export the same names; each must call its own.
    library = ctypes.CDLL(str(Path(sys.prefix, "lib", file)), os.RTLD_LOCAL | os.RTLD_DEEPBIND)
    names = ("geqrf", "ungqr" if dtype.startswith("complex") else "orgqr", "gelsy")
    return Lapack(*(ctypes.cast(library[f"{LAPACK_PREFIXES[dtype]}{name}_"], c_void_p) for name in names))


def contender(problem: Problem, loop: Callable[..., object]) -> Contender:
    *batch, m, n = problem.x.shape
    addresses = (None if a is None else a.ctypes.data for a in (problem.x, problem.b, problem.q, problem.out))
    matrices = Matrices(*addresses, math.prod(batch), m, n, ACL_DTYPES[problem.dtype])

    def from_column_major() -> list[np.ndarray]:
        return [a.reshape(*batch, a.shape[-1], a.shape[-2]).mT for a in problem.outputs]

    answer = from_column_major if problem.op == "qr" else None
    return Contender(lambda calls: loop(byref(matrices), c_int64(calls)), answer)


def compiled_peers(problem: Problem, build: Path) -> Iterator[tuple[str, Contender]]:
    if problem.op not in ("qr", "lstsq"):
        return
    loops = ctypes.CDLL(str(build / "libbench_peers.so"))
    for name, file in LAPACK_FILES.items():
        yield name, contender(problem, partial(loops.RunLapack, byref(lapack_routines(file, problem.dtype))))
    if problem.op == "qr" and problem.flops <= MOST_EIGEN_FLOPS:
        yield "Eigen", contender(problem, loops.RunEigen)
