"""Cases for cast, copy, sqrt and expand."""

from collections.abc import Iterator
from typing import Any

import mpmath
import numpy as np

from .cases import CHIP, Case, case, dense, edges, into_out, noise, pairs, rng, scattered
from .dtypes import COMPLEX, DTYPES, HALVES, INTS, decode, encode


def casts() -> Iterator[Case]:
    for source in DTYPES:
        x = edges(source)
        for target in DTYPES:
            if source == target == "bool":
                continue
            wraps = source in INTS and target in INTS
            y = x.astype(target) if wraps else encode(decode(x, source), target)
            yield case(f"{source} to {target}", "cast", [dense(x, source), target], dense(y, target))
    for dtype in ["uint8", "float16", "float32", "float64", "complex128"]:
        for shape in [(37, 19), (2, 3, 5, 7), (2, 1, 2, 2, 1, 3, 2, 2)]:
            x = noise(shape, dtype, 30, 100)
            yield case(f"{dtype} {shape}", "copy", [scattered(x, dtype)], dense(x, dtype))
    x = noise((3, 1, 19), "float32", 30)
    y = encode(x, "float16")
    yield into_out(case("strided", "cast", [scattered(x, "float32"), "float16"], dense(y, "float16")))
    y = np.broadcast_to(y, (2, 3, 4, 19))
    yield into_out(case("broadcast and cast", "copy", [dense(x, "float32")], dense(y, "float16")))


def complex_root(z: Any) -> complex:
    z = complex(z)
    if not np.isfinite(z) or z == 0:
        return complex(np.sqrt(np.complex128(z)))
    root = mpmath.sqrt(mpmath.mpc(z.real, abs(z.imag)))
    return complex(float(root.real), np.copysign(float(root.imag), z.imag))


def roots() -> Iterator[Case]:
    mpmath.mp.prec = 200
    for source in DTYPES:
        if source in COMPLEX:
            limits = np.finfo(source)
            sizes = [0, 1, 4, 1e-10, limits.max, limits.smallest_subnormal, np.inf]
            parts = np.array([np.nan] + [v for s in sizes for v in (float(s), -float(s))])
            x = np.append(pairs(*np.meshgrid(parts, parts)).astype(source), noise(42, source, 100))
            x = x[~(np.isneginf(x.real) & np.isnan(x.imag))]  # C99 leaves this result's sign open
            y = np.array([complex_root(z) for z in x]).astype(source)
            yield case(source, "sqrt", [dense(x, source)], dense(y, source), ulp=4)
            continue
        floating = source in ["float32", "float64", *HALVES]
        default = source if floating else "float64" if source.endswith("64") else "float32"
        x = np.append(edges(source), noise(40, source, 30, 60))
        y = np.sqrt(decode(x, source).astype(np.float64))
        for target in ["float32", "float64", *HALVES]:
            options = [] if target == default else [{"dtype": target}]
            expect = dense(encode(y, target), target)
            yield case(f"{source} to {target}", "sqrt", [dense(x, source), *options], expect, ulp=int(source != target))
    for shape in [(), (0, 3), (5, 13), (2, 3, 2, 1, 2, 1, 2, 3)]:
        x = noise(shape, "float32", 3, 20)
        layout = scattered if x.ndim and x.size else dense
        yield case(f"shape {shape}", "sqrt", [layout(x, "float32")], dense(np.sqrt(x), "float32"))
    yield into_out(case("rank 8", "sqrt", [dense(x, "float32")], dense(np.sqrt(x), "float32")))
    x = encode([4, 9], "bfloat16")
    yield case("on a chip", "sqrt", [dense(x, "bfloat16")], dense(encode([2, 3], "bfloat16"), "bfloat16")) | CHIP


def expansions() -> Iterator[Case]:
    shapes = [((), []), ((), [3, 7]), ((1, 19), [3, 19]), ((19, 1), [19, 3]), ((3, 1), [2, -1, 21]), ((1, 4), [0, 4])]
    shapes += [((2, 1, 3, 1), [2, 2, 3, 5]), ((1, 2, 1, 2, 1, 2, 1), [2, 1, 2, 2, 2, 1, 2, 3])]
    for dtype in ["uint8", "bfloat16", "float32", "int64", "complex128"]:
        for shape, size in shapes:
            x = noise(shape, dtype, 30, 100)
            y = np.broadcast_to(x, [shape[i - len(size)] if n == -1 else n for i, n in enumerate(size)])
            layout = scattered if shape and rng.integers(2) else dense
            yield case(f"{dtype} {shape} to {size}", "expand", [layout(x, dtype), size], dense(y, dtype))
    x = np.array([[0x7C01], [0xFE55], [0x8000]], np.uint16)
    nans = case("NaN payloads", "expand", [dense(x, "float16"), [3, 19]], dense(x.repeat(19, 1), "float16"))
    yield from [nans | CHIP, into_out(nans)]
