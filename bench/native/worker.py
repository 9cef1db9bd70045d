"""Holds laneops and the native peers in one process, and runs them as worker.ts asks.

Usage: worker.py BUILD_FOLDER EXCHANGE_FOLDER. Each line of input is [method, argument...] in JSON, and each line of
output is {"result": ...} or {"error": ...}. Arrays travel as files in the exchange folder, which is removed at the end.
"""

import json
import shutil
import signal
import sys
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import compiled_peers
import numpy as np
from graph import Contender, Files, Graph, Json
from laneops import Laneops

EMPTY_CALLS = 50


def seconds_of(run: Callable[[int], object], calls: int) -> float:
    start = time.perf_counter()
    run(calls)
    return time.perf_counter() - start


class Worker:
    """Each `enter` method tells whether the contender can do the row. PyTorch and ONNX Runtime take seconds to import,
    which a run without peers is spared."""

    def __init__(self, build: Path, exchange: Path) -> None:
        self.build, self.exchange = build, exchange
        self.begin_row()

    @cached_property
    def laneops(self) -> Laneops:
        return Laneops(self.build)

    def target(self) -> str:
        return self.laneops.target()

    def begin_row(self) -> None:
        self.files = Files(self.exchange)
        self.contenders: dict[str, Contender | None] = {}

    def _enter(self, name: str, contender: Contender | None) -> bool:
        self.contenders[name] = contender
        return contender is not None

    def enter_laneops(self, name: str, graph: Json, threads: int) -> bool:
        return self._enter(name, self.laneops.contender(Graph(graph, self.files), threads))

    def enter_limit(self, name: str, bytes_moved: float) -> bool:
        return self._enter(name, self.laneops.limit(bytes_moved))

    def enter_compiled(self, name: str, graph: Json) -> bool:
        return self._enter(name, compiled_peers.contender(name, Graph(graph, self.files), self.build))

    def kinds_of(self, library: str) -> list[str]:
        import array_peers

        return list(array_peers.TABLES[library])

    def enter_arrays(self, name: str, library: str, graph: Json) -> bool:
        import array_peers

        return self._enter(name, array_peers.contender(array_peers.TABLES[library], Graph(graph, self.files)))

    def enter_onnx(self, name: str, graph: Json, empty: Json) -> bool:
        import onnx_peer

        return self._enter(name, onnx_peer.contender(Graph(graph, self.files), Graph(empty, self.files)))

    def time(self, name: str, calls: int) -> float:
        return seconds_of(self.contenders[name].run, calls)

    def overhead(self, name: str) -> float:
        """The seconds of one empty call."""
        run = self.contenders[name].run_empty
        return min(seconds_of(run, EMPTY_CALLS) for _ in range(8)) / EMPTY_CALLS if run else 0

    def answer(self, name: str) -> float:
        """Times one call, and leaves its checked result in the file "answer"."""
        seconds = self.time(name, 1)
        np.ascontiguousarray(self.contenders[name].answer()).tofile(self.exchange / "answer")
        return seconds


def serve(worker: Worker) -> None:
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            reply = {"result": getattr(worker, method)(*arguments)}
        except Exception as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    build, exchange = map(Path, sys.argv[1:])
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(1))
    try:
        serve(Worker(build, exchange))
    finally:
        shutil.rmtree(exchange)
