"""Lets the exchange check call Python's safetensors, ml_dtypes and ONNX Runtime.

Reads {"task", ...arguments} as JSON and prints the task's result as JSON. Bytes travel as base64.
"""

import base64
import json
import sys
import tempfile

import ml_dtypes
import numpy as np
import onnxruntime
import safetensors
import safetensors.numpy
from onnx import TensorProto, helper, numpy_helper


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def dtype_named(name: str) -> np.dtype:
    return np.dtype(getattr(ml_dtypes, name, name))


def write_file(dtypes: list[str], values: list, metadata: dict[str, str]) -> str:
    """The values once in each dtype, under its name."""
    arrays = {name: np.array(values, np.float32).astype(dtype_named(name)) for name in dtypes}
    if (codes := arrays.get("float4_e2m1fn")) is not None:
        nibbles = codes.view(np.uint8)
        arrays["float4_e2m1fn"] = nibbles[..., 0::2] | nibbles[..., 1::2] << 4
    specs = {
        name: safetensors.TensorSpec(
            dtype=name.replace("e2m1fn", "e2m1fn_x2"), shape=array.shape, data_ptr=array.ctypes.data, data_len=array.nbytes
        )
        for name, array in arrays.items()
    }
    return encoded(safetensors.serialize(specs, metadata))


def read_file(file: str) -> dict:
    data = base64.b64decode(file)
    with tempfile.NamedTemporaryFile() as stored:
        stored.write(data)
        stored.flush()
        with safetensors.safe_open(stored.name, framework="np") as opened:
            metadata = opened.metadata()
    tensors = {name: {**view, "data": encoded(view["data"])} for name, view in safetensors.deserialize(data)}
    return {"tensors": tensors, "metadata": metadata}


def load_arrays(file: str) -> dict:
    return {name: array.tolist() for name, array in safetensors.numpy.load(base64.b64decode(file)).items()}


def cast(data: str, source: str, target: str) -> str:
    """A 4-bit dtype has a byte for each code."""
    with np.errstate(all="ignore"):
        return encoded(np.frombuffer(base64.b64decode(data), dtype_named(source)).astype(dtype_named(target)).tobytes())


def matmul_n_bits(file: str, block_size: int) -> list:
    """The file has a, and the parts of uint4 weights [n, k] with their zero points packed."""
    parts = safetensors.numpy.load(base64.b64decode(file))
    a = parts.pop("a")
    n, blocks = parts["scales"].shape
    # ONNX Runtime stores a short last block in full.
    padding = blocks * block_size // 2 - parts["codes"].shape[1]
    parts["codes"] = np.pad(parts["codes"], [(0, 0), (0, padding)]).reshape(n, blocks, -1)
    names = [name for name in ("codes", "scales", "zeroPoints") if name in parts]
    node = helper.make_node(
        "MatMulNBits", ["a", *names], ["y"], domain="com.microsoft", K=a.shape[1], N=n, bits=4, block_size=block_size
    )
    graph = helper.make_graph(
        [node],
        "product",
        [helper.make_tensor_value_info("a", TensorProto.FLOAT, a.shape)],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(parts[name], name) for name in names],
    )
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"a": a})[0].ravel().tolist()


TASKS = {task.__name__: task for task in (write_file, read_file, load_arrays, cast, matmul_n_bits)}
request = json.load(sys.stdin)
json.dump(TASKS[request.pop("task")](**request), sys.stdout)
