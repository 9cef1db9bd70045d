"""laneops through its C API, and the copy that is its limit. The loops are in calls.cc."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import POINTER, byref, c_char_p, c_int32, c_int64, c_void_p
from pathlib import Path

import numpy as np
from problem import ACL_DTYPES, Contender, Problem, aligned

FORMAT_ND = 2
PER_TENSOR = -(2**31)
MODE_R = 2


class Arguments(ctypes.Structure):
    _fields_ = [
        *((name, c_void_p) for name in ("x", "b", "scales", "zero_points", "q", "out", "list")),
        *((name, c_int32) for name in ("dtype", "axis", "mode")),
    ]


def int64s(values: Sequence[int]) -> ctypes.Array[c_int64]:
    return (c_int64 * len(values))(*values)


class Laneops:
    def __init__(self, build: Path) -> None:
        # liblaneops's own functions are found through the module that links to it.
        self.library = ctypes.CDLL(str(build / "libbench_calls.so"))
        dims, calls = [POINTER(c_int64), c_int64], [c_void_p, c_void_p, c_int64]
        for name, result, arguments in (
            ("aclCreateTensor", c_void_p, [*dims, c_int32, *dims, c_int32, *dims, c_void_p]),
            ("aclCreateIntArray", c_void_p, dims),
            ("aclGetRecentErrMsg", c_char_p, []),
            ("laneopsGetTarget", c_char_p, []),
            ("FindOperator", c_void_p, [c_char_p]),
            ("RunBothPhases", c_int32, calls),
            ("RunPhaseTwo", c_int32, calls),
            ("RunMemcpy", None, [*calls, c_int64]),
        ):
            function = getattr(self.library, name)
            function.restype, function.argtypes = result, arguments

    def target(self) -> str:
        return self.library.laneopsGetTarget().decode()

    def _tensor(self, array: np.ndarray | None, dtype: str, offset: int = 0) -> int | None:
        """A descriptor that lives as long as the process."""
        if array is None:
            return None
        strides = int64s([stride // array.itemsize for stride in array.strides])
        data = array.ctypes.data - offset * array.itemsize
        view = (int64s(array.shape), array.ndim, ACL_DTYPES[dtype], strides, offset)
        return self.library.aclCreateTensor(*view, FORMAT_ND, None, 0, data)

    def _contender(self, loop: Callable[..., int], problem: Problem, threads: int) -> Contender:
        integers = problem.out.shape if problem.op == "expand" else problem.reduced_axes
        arguments = Arguments(
            x=self._tensor(problem.x, problem.dtype, problem.offset),
            b=self._tensor(problem.b, problem.dtype),
            scales=self._tensor(problem.scales, "float32"),
            zero_points=self._tensor(problem.zero_points, "int32"),
            q=self._tensor(problem.storage[:0] if problem.r_only else problem.q, problem.dtype),
            out=self._tensor(problem.out, problem.to),
            list=self.library.aclCreateIntArray(int64s(integers), len(integers)),
            dtype=ACL_DTYPES[problem.to],
            axis=PER_TENSOR if problem.axis is None else problem.axis,
            mode=MODE_R if problem.r_only else 0,
        )
        operator = self.library.FindOperator(problem.op.encode())

        def run(calls: int) -> None:
            self.library.laneopsSetNumThreads(threads)
            if loop(operator, byref(arguments), calls) != 0:
                raise RuntimeError(self.library.aclGetRecentErrMsg().decode())

        return Contender(run)

    def both_phases(self, problem: Problem) -> Contender:
        return self._contender(self.library.RunBothPhases, problem, 1)

    def phase_two(self, problem: Problem) -> Contender:
        return self._contender(self.library.RunPhaseTwo, problem, 1)

    def threaded(self, problem: Problem) -> Contender:
        return self._contender(self.library.RunBothPhases, problem, problem.threads or 1)

    def limit(self, problem: Problem) -> Contender:
        source, target = (aligned([problem.bytes_moved // 2], np.dtype(np.uint8)) for _ in range(2))
        source.fill(1)
        target.fill(2)
        copy = self.library.RunMemcpy
        return Contender(lambda calls: copy(target.ctypes.data, source.ctypes.data, source.size, calls))
