"""laneops, and the copy that is its limit. The loops are in calls.cc."""

import ctypes
import json
from ctypes import c_char_p, c_int64, c_void_p
from pathlib import Path
from typing import Any

from graph import Contender, Graph, aligned


def succeed(message: bytes | None) -> None:
    if message:
        raise RuntimeError(message.decode())


class Laneops:
    def __init__(self, build: Path) -> None:
        self.library = ctypes.CDLL(str(build / "libbench_calls.so"))
        for name in ("SetSteps", "RunSteps", "Target"):
            getattr(self.library, name).restype = c_char_p
        self.library.RunMemcpy.argtypes = [c_void_p, c_void_p, c_int64, c_int64]

    def target(self) -> str:
        return self.library.Target().decode()

    def contender(self, graph: Graph, threads: int) -> Contender:
        """There is one list of steps, so all of a row's contenders use the latest graph."""

        def with_address(value: dict[str, Any]) -> dict[str, Any]:
            return value | {"address": graph.address(value)} if "buffer" in value else value

        succeed(self.library.SetSteps(json.dumps(json.loads(json.dumps(graph.nodes), object_hook=with_address)).encode()))
        return Contender(lambda calls: succeed(self.library.RunSteps(threads, c_int64(calls))), graph.answer)

    def limit(self, bytes_moved: float) -> Contender:
        source, target = (aligned(int(bytes_moved / 2)) for _ in range(2))
        source.fill(1)
        target.fill(2)
        copy = self.library.RunMemcpy
        return Contender(lambda calls: copy(target.ctypes.data, source.ctypes.data, source.size, calls))
