"""ONNX Runtime: each row is one graph, bound to outputs that are kept."""

from collections.abc import Callable
from functools import partial

import numpy as np
import onnxruntime
from graph import Contender, Graph, Json, looped


def bound(model: np.ndarray, ports: list[Json], address_of: Callable[[Json], int]) -> Callable[[int], None]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(model.tobytes(), options, ["CPUExecutionProvider"])
    binding = session.io_binding()
    for port in ports:
        bind = binding.bind_input if port["role"] == "input" else binding.bind_output
        bind(port["name"], "cpu", 0, port["type"], port["shape"], address_of(port))
    return looped([partial(session.run_with_iobinding, binding)])


def contender(graph: Graph, empty: Graph) -> Contender:
    """`empty` negates one number."""
    run, run_empty = (bound(g.buffers[g.description["model"]], g.description["ports"], g.address) for g in (graph, empty))
    # The closure keeps the empty graph's memory alive.
    return Contender(run, lambda: empty and graph.answer(), run_empty)
