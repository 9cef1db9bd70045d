"""Holds laneops and the native peers in one process, and runs them as worker.ts asks.

Usage: worker.py BUILD_FOLDER EXCHANGE_FOLDER. Each line of input is [method, argument...] in JSON, and each line of
output is {"result": ...} or {"error": ...}. Arrays travel as files in the exchange folder, which is removed at the end.
"""

import json
import shutil
import signal
import sys
import time
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from laneops import Laneops
from problem import Contender, Problem


class Worker:
    def __init__(self, build: Path, exchange: Path) -> None:
        self.build, self.exchange = build, exchange
        self.problem: Problem | None = None
        self.contenders: dict[str, Contender] = {}

    @cached_property
    def laneops(self) -> Laneops:
        return Laneops(self.build)

    def target(self) -> str:
        return self.laneops.target()

    def open(self, description: dict[str, Any]) -> None:
        self.contenders = {}
        self.problem = Problem(description, self.exchange)

    def enter(self, name: str, method: str) -> None:
        """Enters one of the contenders that Laneops makes."""
        self.contenders[name] = getattr(self.laneops, method)(self.problem)

    def enter_peers(self) -> dict[str, Any]:
        # These take seconds to import, which a run without peers is spared.
        from compiled_peers import compiled_peers
        from python_peers import python_peers

        peers, refusals = dict(compiled_peers(self.problem, self.build)), {}
        for library, contenders in python_peers(self.problem).items():
            try:
                peers.update(contenders)
            except Exception as error:
                refusals[library] = str(error)
        self.contenders |= peers
        return {"names": list(peers), "refusals": refusals}

    def time(self, name: str, calls: int) -> float:
        run = self.contenders[name].run
        start = time.perf_counter()
        run(calls)
        return time.perf_counter() - start

    def answer(self, name: str) -> float:
        """Times one call, and leaves its outputs in files named 0, 1 and so on."""
        for output in self.problem.outputs:
            output.view(np.uint8).fill(0)  # so that nobody passes on another's answer
        seconds = self.time(name, 1)
        answer = self.contenders[name].answer
        for index, output in enumerate(answer() if answer else self.problem.outputs):
            np.ascontiguousarray(output).view(np.uint8).tofile(self.exchange / str(index))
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
