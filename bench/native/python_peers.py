"""NumPy, SciPy, PyTorch and ONNX Runtime, each used as an expert would: in place, into outputs that are kept."""

import base64
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import ml_dtypes
import numpy as np
import onnxruntime
import scipy.linalg
import torch
from problem import Contender, Problem

Peers = Iterator[tuple[str, Contender]]

# Past this, NumPy and PyTorch add nothing to the MKL that they call, which is timed itself.
MOST_WRAPPED_FLOPS = 1e8


def looped(call: Callable[[], Any], answer: Callable[[Any], list[np.ndarray]] | None = None) -> Contender:
    """`answer` turns the result of a call into arrays, unless the call fills the problem's outputs."""
    latest = None

    def run(calls: int) -> None:
        nonlocal latest
        for _ in range(calls):
            latest = call()

    return Contender(run, answer and (lambda: answer(latest)))


def parameters(problem: Problem) -> tuple[np.ndarray, np.ndarray | None]:
    """Scales and zero points in float32, shaped to broadcast."""
    zeros = problem.zero_points
    shape = problem.scale_shape
    return problem.scales.reshape(shape), None if zeros is None else zeros.astype(np.float32).reshape(shape)


def saturation(dtype: np.dtype) -> tuple[float, float]:
    limits = np.iinfo(dtype) if dtype.kind in "iu" else ml_dtypes.finfo(dtype)
    return float(limits.min), float(limits.max)


def numpy_peers(problem: Problem) -> Peers:
    x, out, axes = problem.x, problem.out, problem.reduced_axes
    if problem.scales is not None:
        scales, zeros = parameters(problem)
        wide = out if out.dtype == np.float32 else np.empty(x.shape, np.float32)
        bounds = saturation(out.dtype)

    def quantize() -> None:
        np.divide(x, scales, out=wide)
        if zeros is not None:
            np.rint(np.add(wide, zeros, out=wide), out=wide)
        np.copyto(out, wide.clip(*bounds, out=wide), casting="unsafe")

    def dequantize() -> None:
        np.multiply(x if zeros is None else np.subtract(x, zeros, out=wide), scales, out=wide)
        if wide is not out:
            np.copyto(out, wide)

    def calibrate() -> None:
        np.divide(np.maximum(x.max(axes), -x.min(axes)), np.float32(127), out=out)

    match problem.op:
        case "quantize":
            yield "NumPy", looped(quantize)
        case "dequantize":
            yield "NumPy", looped(dequantize)
        case "calibrate":
            yield "NumPy", looped(calibrate)
        case "sqrt":
            yield "NumPy", looped(lambda: np.sqrt(x, out=out))
        case "cast" | "copy" | "expand":
            yield "NumPy", looped(lambda: np.copyto(out, x, casting="unsafe"))
        case "globalAveragePool" | "mean" if out.itemsize < 4:
            # With out=, it would add up in 16 bits.
            yield "NumPy", looped(lambda: np.copyto(out, x.mean(axes, np.float32, keepdims=True)))
        case "globalAveragePool" | "mean":
            yield "NumPy", looped(lambda: x.mean(axes, out.dtype, out, keepdims=True))
            if x.dtype == out.dtype:
                stored = problem.storage.reshape(problem.stored_shape)
                weights = np.full(stored.shape[1], 1 / stored.shape[1], x.dtype)
                operands = (stored, weights) if stored.ndim == 2 else (weights, stored)
                product = out.reshape(np.delete(stored.shape, 1))
                yield "NumPy gemv", looped(lambda: np.matmul(*operands, out=product))
        case "qr" if problem.flops <= MOST_WRAPPED_FLOPS and not problem.r_only:
            yield "NumPy", looped(lambda: np.linalg.qr(x), list)
        case "lstsq":
            solve = partial(scipy.linalg.lstsq, x, problem.b[..., None], check_finite=False, lapack_driver="gelsy")
            yield "SciPy gelsy", looped(solve, lambda y: [y[0]])


def to_torch(array: np.ndarray) -> torch.Tensor:
    """Shares memory, by way of bytes, since PyTorch does not know ml_dtypes."""
    return torch.from_numpy(array.reshape(-1).view(np.uint8)).view(getattr(torch, array.dtype.name)).view(array.shape)


def torch_quantize(problem: Problem, x: torch.Tensor, out: torch.Tensor) -> Peers:
    scales, zeros = (None if a is None else torch.from_numpy(a) for a in parameters(problem))
    wide = out if out.dtype == torch.float32 else torch.empty(x.shape)
    bounds = saturation(problem.out.dtype)

    def quantize() -> None:
        torch.div(x if x.dtype == wide.dtype else wide.copy_(x), scales, out=wide)
        if zeros is not None:
            wide.add_(zeros).round_()
        out.copy_(wide.clamp_(*bounds))

    def dequantize() -> None:
        wide.copy_(x)
        out.copy_((wide if zeros is None else wide.sub_(zeros)).mul_(scales))

    yield "PyTorch", looped(quantize if problem.op == "quantize" else dequantize)
    if zeros is None:
        return
    if problem.axis is None:
        fuse, wrap = torch.quantize_per_tensor, torch._make_per_tensor_quantized_tensor
        arguments = (scales.item(), int(zeros))
    else:
        fuse, wrap = torch.quantize_per_channel, torch._make_per_channel_quantized_tensor
        arguments = (scales.flatten().double(), zeros.flatten().long(), problem.axis)
    if problem.op == "quantize":
        kind = {"int8": torch.qint8, "uint8": torch.quint8, "int32": torch.qint32}[problem.to]
        yield "PyTorch fused", looped(lambda: fuse(x.float(), *arguments, kind), lambda y: [y.int_repr().numpy()])
    elif wide is out:
        yield "PyTorch fused", looped(wrap(x, *arguments).dequantize, lambda y: [y.numpy()])


def torch_peers(problem: Problem) -> Peers:
    x = to_torch(problem.storage).as_strided(problem.x.shape, problem.strides, problem.offset)
    out, axes = to_torch(problem.out), problem.reduced_axes

    def calibrate() -> None:
        out.copy_(torch.maximum(x.amax(axes), x.amin(axes).neg_())).div_(127)

    match problem.op:
        case "quantize" | "dequantize":
            yield from torch_quantize(problem, x, out)
        case "calibrate":
            yield "PyTorch", looped(calibrate)
        case "sqrt":
            yield "PyTorch", looped(lambda: torch.sqrt(x, out=out))
        case "cast" | "copy" | "expand":
            yield "PyTorch", looped(lambda: out.copy_(x))
        case "globalAveragePool" | "mean":
            yield "PyTorch", looped(lambda: torch.mean(x, axes, True, dtype=out.dtype, out=out))
        case "qr" if problem.flops <= MOST_WRAPPED_FLOPS and not problem.r_only:
            factors = tuple(torch.linalg.qr(x))
            yield "PyTorch", looped(lambda: torch.linalg.qr(x, out=factors), lambda y: [t.numpy() for t in y])


def onnx_peers(problem: Problem) -> Peers:
    model = problem.onnx
    if model is None:
        return
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(base64.b64decode(model["bytes"]), options, ["CPUExecutionProvider"])
    binding = session.io_binding()
    binding.bind_input("x", "cpu", 0, model["x"]["type"], model["x"]["shape"], problem.storage.ctypes.data)
    binding.bind_output("y", "cpu", 0, model["y"]["type"], model["y"]["shape"], problem.out.ctypes.data)
    yield "ONNX Runtime", looped(lambda: session.run_with_iobinding(binding))


def python_peers(problem: Problem) -> dict[str, Peers]:
    """Each library's contenders, which are set up as they are drawn."""
    if "hifloat8" in (problem.dtype, problem.to):
        return {}
    return {"NumPy": numpy_peers(problem), "PyTorch": torch_peers(problem), "ONNX Runtime": onnx_peers(problem)}
