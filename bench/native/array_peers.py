"""NumPy and PyTorch, used as an expert would: in place, into outputs that are kept.

Each table turns a node into a call with its arguments bound. Shapes are read from the arrays, never from the node, so
that the same table makes the empty call.
"""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace as Node
from typing import Any

import numpy as np
import scipy.special
import torch
from graph import Contender, Graph, Json, looped, one_element

Table = dict[str, Callable[..., Callable[[], object]]]
aten = torch.ops.aten


def direct(library: Any, same: str, **renamed: str) -> Table:
    """Functions that take only arrays, under their own names or ours."""
    names = {name: name for name in same.split()} | renamed
    return {kind: partial(into_out, getattr(library, name)) for kind, name in names.items()}


def into_out(function: Callable[..., object], node: Node, *inputs: Any) -> Callable[[], object]:
    return partial(function, *inputs, out=node.out)


def kept(node: Node, x: Any) -> Any:
    """A reduction's output, with its reduced axes kept."""
    return node.out.reshape([1 if axis in node.axes else extent for axis, extent in enumerate(x.shape)])


def numpy_fold(function: np.ufunc) -> Callable[..., Callable[[], object]]:
    def bind(node: Node, x: np.ndarray) -> Callable[[], object]:
        # Halves would be added up in 16 bits.
        wide = np.float32 if node.out.itemsize == 2 else node.out.dtype
        if wide != node.out.dtype and function is np.add:
            return lambda: np.copyto(node.out, function.reduce(x, node.axes, wide).reshape(node.out.shape))
        return partial(function.reduce, x, node.axes, node.out.dtype, kept(node, x), keepdims=True)

    return bind


def numpy_mean(node: Node, x: np.ndarray) -> Callable[[], object]:
    add, length = numpy_fold(np.add)(node, x), node.out.dtype.type(x.size / node.out.size)
    return lambda: (add(), np.divide(node.out, length, out=node.out))


def numpy_search(function: Callable[..., object]) -> Callable[..., Callable[[], object]]:
    return lambda node, x: partial(function, x, node.axis, node.out)


def numpy_copy(node: Node, x: np.ndarray) -> Callable[[], object]:
    return partial(np.copyto, node.out, x, casting="unsafe")


NUMPY: Table = {
    **direct(np, "abs sign floor ceil reciprocal sqrt exp log sin cos tanh", neg="negative", round="rint"),
    **direct(np, "add maximum minimum equal less greater matmul", sub="subtract", mul="multiply", div="divide", pow="power"),
    **direct(scipy.special, "erf", sigmoid="expit"),
    "clamp": lambda node, x: partial(x.clip, node.min, node.max, node.out),
    "cast": numpy_copy,
    "copy": numpy_copy,
    "expand": numpy_copy,
    "take": lambda node, x, indices: partial(x.take, indices.astype(np.intp), node.axis, node.out, "wrap"),
    "concat": lambda node, *parts: partial(np.concatenate, parts[: node.out.size], node.axis, node.out),
    "sum": numpy_fold(np.add),
    "max": numpy_fold(np.maximum),
    "min": numpy_fold(np.minimum),
    "mean": numpy_mean,
    "argmax": numpy_search(np.ndarray.argmax),
    "argmin": numpy_search(np.ndarray.argmin),
    "transposedMatmul": lambda node, a, b: partial(np.matmul, a, b.mT, node.out),
}


def torch_fold(function: Callable[..., object], typed: bool = False) -> Callable[..., Callable[[], object]]:
    return lambda node, x: partial(
        function, x, dim=node.axes, keepdim=True, out=kept(node, x), **({"dtype": node.out.dtype} if typed else {})
    )


def replacing(node: Node, call: Callable[[], Any], *keys: str) -> Callable[[], object]:
    """For a function that has no `out`, or wants another dtype there. It is charged for a copy only if the graph goes on."""

    def store(result: Any) -> None:
        for key, tensor in zip(keys or ["out"], result if keys else [result], strict=False):
            getattr(node, key).copy_(tensor.int_repr() if tensor.is_quantized else tensor.reshape(getattr(node, key).shape))

    if not node.is_last:
        return lambda: store(call())
    node.finish = lambda: store(call())
    return call


def torch_quantize(node: Node, x: torch.Tensor) -> Callable[[], object]:
    dtype = {torch.int8: torch.qint8, torch.uint8: torch.quint8}[node.out.dtype]
    function = torch.quantize_per_tensor if node.axis is None else torch.quantize_per_channel
    parameters = quantization_of(node)
    return replacing(node, lambda: function(x.float(), *parameters, dtype))


def torch_dequantize(node: Node, q: torch.Tensor) -> Callable[[], object]:
    wrap = torch._make_per_tensor_quantized_tensor if node.axis is None else torch._make_per_channel_quantized_tensor
    dequantize = wrap(q, *quantization_of(node)).dequantize
    return replacing(node, lambda: dequantize().to(node.out.dtype))


def quantization_of(node: Node) -> tuple[Any, ...]:
    if node.axis is None:
        return node.scales.item(), int(node.zeroPoints)
    return node.scales.double(), node.zeroPoints.long(), node.axis


def torch_copy(node: Node, x: torch.Tensor) -> Callable[[], object]:
    return partial(node.out.copy_, x)


def torch_matmul(node: Node, a: torch.Tensor, b: torch.Tensor) -> Callable[[], object]:
    if a.dtype == torch.int8:
        return partial(torch._int_mm, a, b, out=node.out)
    return replacing(node, partial(torch.matmul, a, b)) if a.ndim == 1 else partial(torch.matmul, a, b, out=node.out)


functional = torch.nn.functional

TORCH: Table = {
    **direct(torch, "abs neg sign floor ceil round reciprocal sqrt rsqrt exp log sin cos tanh sigmoid erf"),
    **direct(torch, "add sub mul div pow maximum minimum where", equal="eq", less="lt", greater="gt"),
    "relu": lambda node, x: partial(torch.clamp_min, x, 0, out=node.out),
    "silu": lambda node, x: partial(aten.silu.out, x, out=node.out),
    "gelu": lambda node, x: partial(functional.gelu, x, out=node.out),
    "tanhGelu": lambda node, x: partial(functional.gelu, x, approximate="tanh", out=node.out),
    "clamp": lambda node, x: partial(torch.clamp, x, node.min.item(), node.max.item(), out=node.out),
    "cast": torch_copy,
    "copy": torch_copy,
    "expand": torch_copy,
    "take": lambda node, x, indices: partial(torch.index_select, x, node.axis, indices, out=node.out),
    "concat": lambda node, *parts: partial(torch.cat, parts[: node.out.numel()], node.axis, out=node.out),
    "sum": torch_fold(torch.sum, typed=True),
    "mean": torch_fold(torch.mean, typed=True),
    "max": torch_fold(torch.amax),
    "min": torch_fold(torch.amin),
    "norm": torch_fold(torch.linalg.vector_norm),
    "variance": torch_fold(partial(torch.var, correction=0)),
    "argmax": lambda node, x: replacing(node, partial(torch.argmax, x, node.axis)),
    "argmin": lambda node, x: replacing(node, partial(torch.argmin, x, node.axis)),
    "topk": lambda node, x: replacing(node, partial(torch.topk, x, node.values.shape[node.axis], node.axis), "values", "indices"),
    "softmax": lambda node, x: partial(torch.softmax, x, node.axis, out=node.out),
    "layerNorm": lambda node, x: replacing(node, partial(torch.layer_norm, x, x.shape[-1:], node.weight, node.bias)),
    "rmsNorm": lambda node, x: replacing(node, partial(torch.rms_norm, x, x.shape[-1:], node.weight, 1e-6)),
    "matmul": torch_matmul,
    "transposedMatmul": lambda node, a, b: torch_matmul(node, a, b.mT),
    "solve": lambda node, a, b: replacing(node, lambda: torch.linalg.solve_ex(a, b)[0]),
    "eigh": lambda node, a: replacing(node, partial(torch.linalg.eigh, a), "values", *["vectors"][: not node.mode]),
}

TORCH_FUSED: Table = TORCH | {"quantize": torch_quantize, "dequantize": torch_dequantize}


def to_torch(array: np.ndarray) -> torch.Tensor:
    """Shares memory, by way of integers where PyTorch does not know the dtype of ml_dtypes."""
    if array.dtype.name in ("bfloat16", "float8_e4m3fn", "float8_e5m2"):
        return torch.from_numpy(array.view(f"int{8 * array.itemsize}")).view(getattr(torch, array.dtype.name))
    return torch.from_numpy(array)


def contender(table: Table, graph: Graph) -> Contender:
    convert = (lambda array: array) if table is NUMPY else to_torch

    def steps_on(array_of: Callable[[Json], np.ndarray]) -> tuple[list[Callable[[], object]], Node]:
        steps = []
        for described in graph.nodes:
            named = dict.fromkeys(("weight", "bias", "mode", "axis", "finish")) | described["options"] | described["outputs"]
            node = Node(**{key: convert(array_of(v)) if isinstance(v, dict) else v for key, v in named.items()})
            node.axis, node.axes, node.is_last = described.get("axis"), tuple(described["axes"]), described is graph.nodes[-1]
            steps.append(table[described["kind"]](node, *(convert(array_of(value)) for value in described["inputs"])))
        return steps, node

    steps, last = steps_on(graph.array)

    def answer() -> np.ndarray:
        if last.finish:
            last.finish()
        return graph.answer()

    return Contender(looped(steps), answer, looped(steps_on(one_element)[0]))


TABLES = {"NumPy": NUMPY, "PyTorch": TORCH, "PyTorch fused": TORCH_FUSED}
