"""Cases for linear algebra."""

from collections.abc import Iterator
from typing import Any

import mpmath
import numpy as np
import scipy.linalg

from .cases import LAYOUTS, Case, case, dense, noise, rng
from .dtypes import COMPLEX, HALVES, decode, encode


def widened(a: np.ndarray, dtype: str) -> np.ndarray:
    return decode(a, dtype).astype(np.complex128 if dtype in COMPLEX else np.float64)


def factored(name: str, a: np.ndarray, dtype: str, mode: str, layout: Any, unique: bool) -> Case:
    """Every case is judged by residual; `unique` ones also against LAPACK's R, signs included."""
    (*batch, m, n), k = a.shape, a.shape[-2] if mode == "complete" else min(a.shape[-2:])
    expect: Case = {"r": {"dtype": dtype, "shape": [*batch, k, n]}}
    if mode != "r":
        expect["q"] = {"dtype": dtype, "shape": [*batch, m, k]}
    if unique:
        expect["r"] = dense(encode(np.linalg.qr(widened(a, dtype), "complete")[1][..., :k, :], dtype), dtype)
    return case(f"{dtype} {mode} {name}", "qr", [layout(a, dtype), {"mode": mode}], expect)


def factorizations() -> Iterator[Case]:
    for dtype, shape in [("float32", (70, 67)), ("complex64", (35, 45))]:
        yield factored(f"several blocks {shape}", noise(shape, dtype), dtype, "complete", dense, False)
    for dtype in ["float32", "float64", *HALVES, *COMPLEX]:
        for shape in [(1, 1), (2, 2), (7, 3), (3, 7), (9, 3, 3), (2, 1, 5, 4), (13, 12)]:
            for mode in ["reduced", "complete", "r"]:
                # A strong diagonal keeps each pivot's sign clear of rounding.
                diagonal = 12 * np.eye(*shape[-2:]) * rng.choice([-1, 1], (*shape[:-1], 1))
                a = encode(decode(noise(shape, dtype), dtype) + diagonal, dtype)
                label, layout = LAYOUTS[rng.integers(2)]
                yield factored(f"{label} {shape}", a, dtype, mode, layout, True)
        for shape in [(3, 0), (0, 3), (2, 0, 5, 2)]:
            for mode in ["reduced", "complete"]:
                yield factored(f"empty {shape}", noise(shape, dtype), dtype, mode, dense, False)
        triangle, zero_pivot = np.array([[2, 1, -1], [0, -3, 5], [0, 0, 4]]), np.array([[0, 3], [4, 5]])
        for name, a in [("zero", np.zeros((4, 3))), ("triangular", triangle), ("zero pivot", zero_pivot)]:
            yield factored(name, encode(a, dtype), dtype, "complete", dense, True)
        a = decode(noise((9, 6), dtype), dtype)
        hard = {"rank one": np.outer(a[:, 0], a[0]), "zero column": a * [1, 0, 1, 1, 0, 1], "ones": np.ones((9, 6))}
        hard["Hilbert"] = 1 / (np.add.outer(np.arange(9), np.arange(6)) + 1)
        if dtype != "float16":
            # The last graded column's squares are subnormal, and so is what a tiny rank-one matrix leaves.
            far, grade = (1e300, -160) if dtype in ["float64", "complex128"] else (1e33, -22)
            hard |= {"huge": a * far, "tiny": a / far, "graded": a * np.logspace(0, grade, 6)}
            hard["tiny rank one"] = hard["rank one"] / far / 100
            hard["mixed batch"] = np.stack([a * far, a, a * 0, a / far, a])
        for name, a in hard.items():
            yield factored(name, encode(a, dtype), dtype, "reduced", dense, False)


def kahan(size: int) -> np.ndarray:
    """Its columns all have norm 1 but for a nudge, which keeps pivoting from revealing how ill-conditioned it is."""
    sine, cosine, index = np.sin(1.2), np.cos(1.2), np.arange(size)
    return sine ** index[:, None] * (np.eye(size) - cosine * np.triu(np.ones((size, size)), 1)) * 0.999**index


def with_options(name: str, a: np.ndarray, dtype: str, mode: str, pivoting: bool, unique: bool) -> Case:
    """`unique` cases ask for `positive`, which fixes R whatever the rounding, and have LAPACK's R and permutation."""
    plain = factored(name, a, dtype, mode, LAYOUTS[rng.integers(2)][1], False)
    expect = plain["expect"]
    order = np.broadcast_to(np.arange(a.shape[-1], dtype=np.int32), (*a.shape[:-2], a.shape[-1])).copy()
    if pivoting:
        expect["permutation"] = {"dtype": "int32", "shape": list(order.shape)}
    if unique:
        wide = widened(a, dtype)
        r = np.zeros_like(wide)
        for index in np.ndindex(a.shape[:-2]):
            r[index], *pivots = scipy.linalg.qr(wide[index], mode="r", pivoting=pivoting)
            r[index][: min(a.shape[-2:])] *= np.sign(np.diagonal(r[index]).real)[:, None]
            order[index] = pivots[0] if pivoting else order[index]
        expect["r"] = dense(encode(r[..., : expect["r"]["shape"][-2], :], dtype), dtype)
        expect |= {"permutation": dense(order, "int32")} if pivoting else {}
    plain["args"][1] |= {"positive": unique, "pivoting": pivoting}
    return {**plain, "name": plain["name"] + (", pivoting" if pivoting else "")}


def qr_options() -> Iterator[Case]:
    for dtype in ["float32", "float64", "float16", *COMPLEX]:
        for turn, shape in enumerate([(1, 1), (4, 4), (7, 3), (3, 7), (17, 3, 2), (2, 1, 5, 4), (19, 18)]):
            for pivoting in [False, True]:
                # Columns of clearly different lengths keep each choice of pivot clear of rounding.
                lengths = rng.permutation(1.2 ** np.arange(shape[-1]))
                a = encode((decode(noise(shape, dtype), dtype) + 12 * np.eye(*shape[-2:])) * lengths, dtype)
                yield with_options(str(shape), a, dtype, ["reduced", "complete", "r"][turn % 3], pivoting, True)
        a = decode(noise((9, 6), dtype), dtype)
        hard = {"zero": a * 0, "zero columns": a * [1, 0, 1, 1, 0, 1], "dependent columns": a[:, [0, 1, 0, 2, 1, 0]]}
        hard |= {"ones": np.ones((9, 6)), "no rows": a[:0], "no columns": a[:, :0]}
        for name, a in hard.items():
            yield with_options(name, encode(a, dtype), dtype, "reduced", True, False)
    for dtype in ["float32", "float64"]:
        yield with_options("Kahan", encode(kahan(30), dtype), dtype, "reduced", True, True)


def solved(name: str, a: np.ndarray, b: np.ndarray, dtype: str, rcond: float | None = None) -> Case:
    """The answer is gelsd's, for columns in like units. gelsy must agree, so that no rule could give another rank."""
    a, b = encode(a, dtype), encode(b, dtype)
    (*batch, m, n), wide_a, wide_b = a.shape, widened(a, dtype), widened(b, dtype)
    epsilon = 2.0 ** (-52 if dtype in ["float64", "complex128"] else -23)
    cutoff = epsilon * max(m, n) if rcond is None else rcond
    x = np.zeros((*batch, n, *b.shape[len(batch) + 1 :]), wide_a.dtype)
    rank, tolerance = np.zeros(batch, np.int32), 0.0
    for index in np.ndindex(*batch) if wide_a.size and wide_b.size else []:
        if not np.isfinite(wide_a[index]).all():
            x[index] = complex(np.nan, np.nan) if dtype in COMPLEX else np.nan
            continue
        x[index], _, rank[index], values = scipy.linalg.lstsq(wide_a[index], wide_b[index], cutoff)
        other, _, other_rank, _ = scipy.linalg.lstsq(wide_a[index], wide_b[index], cutoff, lapack_driver="gelsy")
        assert other_rank == rank[index], name
        if rank[index]:
            # Wedin's bound on what a backward error of a few roundings does to x.
            least, residual = values[rank[index] - 1], np.linalg.norm(wide_b[index] - wide_a[index] @ x[index])
            bound = 8 * epsilon * values[0] / least * (np.linalg.norm(x[index]) + residual / least)
            tolerance = max(tolerance, float(bound + 2 * np.abs(other - x[index]).max()))
    layout = LAYOUTS[rng.integers(2)][1] if a.size and b.size else dense
    args = [layout(a, dtype), layout(b, dtype), {} if rcond is None else {"rcond": rcond}]
    expect = {"x": dense(encode(x, dtype), dtype), "rank": dense(rank, "int32")}
    return case(f"{dtype} {name}", "lstsq", args, expect, ulp=1, abs=tolerance or 1e-300)


def least_squares() -> Iterator[Case]:
    for dtype in ["float32", "float64", "bfloat16", *COMPLEX]:

        def normal(*shape: int) -> np.ndarray:
            return widened(noise(shape, dtype), dtype)

        for shape, sides in [((1, 1), ()), ((9, 3), ()), ((5, 5), (2,)), ((3, 8), (3,)), ((30, 18), ())]:
            yield solved(f"{shape} by {sides}", normal(*shape), normal(shape[0], *sides), dtype)
        yield solved("batch", normal(17, 5, 2), normal(17, 5), dtype)
        yield solved("wide batch", normal(2, 3, 2, 4), normal(2, 3, 2, 2), dtype)
        a, b = normal(20, 6), normal(20)
        yield solved("zero", a * 0, b, dtype)
        yield solved("zero columns", a * [1, 0, 1, 1, 0, 1], b, dtype)
        yield solved("dependent columns", a[:, [0, 1, 0, 2, 1, 0]] * [1, 1, 2, 1, -1, 4], b, dtype)
        yield solved("dependent rows", a[:, [0, 1, 0, 2]].T, b[:4], dtype)
        yield solved("ones", np.ones((20, 4)), b, dtype)
        yield solved("a column below rcond", a * [1, 1, 1e-6, 1, 1, 1], b, dtype, 1e-3)
        mixed = normal(17, 8, 2)
        mixed[3, :, 1], mixed[5], mixed[8, 2, 1] = mixed[3, :, 0], 0, np.nan
        yield solved("deficient, zero and NaN in a batch", mixed, normal(17, 8), dtype)
        for shape in [(0, 3), (3, 0), (0, 4, 2)]:
            yield solved(f"empty {shape}", normal(*shape), normal(*shape[:-1]), dtype)
    t = np.linspace(0, 1, 50)
    yield solved("degree-10 polynomial", np.vander(t, 11), np.exp(np.sin(4 * t)), "float64")
    yield solved("Kahan", kahan(30), kahan(30).sum(1), "float64")
    yield from regressions()


def fitted(name: str, rows: Any, dtype: str, rank: int, share: float) -> Case:
    """`rows` is [a | b], held exactly by `dtype`. The answer is the pseudo-inverse's, at 100 digits."""
    rows = np.array(rows, np.float64)
    with mpmath.workdps(100):
        u, s, v = mpmath.svd_r(mpmath.matrix(rows[:, :-1].tolist()))
        c = u.T * mpmath.matrix(rows[:, -1].tolist())
        x = np.array([float(sum(v[i, j] * c[i] / s[i] for i in range(rank))) for j in range(v.cols)])
    result = dtype if dtype == "float32" else "float64"
    args = [dense(rows[:, :-1].astype(dtype), dtype), dense(rows[:, -1].astype(dtype), dtype), {}]
    expect = {"x": dense(x.astype(result), result), "rank": dense(np.int32(rank), "int32")}
    return case(f"{dtype} {name}", "lstsq", args, expect, ulp=float(share / np.finfo(result).eps))


def regressions() -> Iterator[Case]:
    minutes, years = [1.7e12 + 60000 * i for i in range(6)], range(2000, 2021)
    for dtype in ["float64", "int64"]:
        yield fitted("timestamps", [[1, t, 10 + i] for i, t in enumerate(minutes[:3])], dtype, 2, 1e-7)
        yield fitted("cubic in years", [[1, t, t**2, t**3, (t - 2010) ** 3] for t in years], dtype, 4, 2e-7)
        yield fitted("seconds and milliseconds", [[1, t / 1000, t, i] for i, t in enumerate(minutes)], dtype, 2, 1e-7)
        yield fitted("wide timestamps", [[1, 2, t, 10 + i] for i, t in enumerate(minutes[:2])], dtype, 2, 1e-7)
    for dtype in ["float32", "float64", "int32"]:
        yield fitted("years", [[1, t, t - 1990] for t in years], dtype, 2, 2e-7)
        yield fitted("a sum of columns", [[1, i, 1 + i, 3 * i] for i in range(1, 5)], dtype, 2, 2e-7)
        yield fitted("that beside a large one", [[1, 1e5 * i * i, i, 1 + i, i**3] for i in range(9)], dtype, 3, 2e-7)


def square_systems() -> Iterator[Case]:
    for dtype in ["float32", "float64", *HALVES, *COMPLEX]:
        epsilon = 2.0 ** (-52 if dtype in ["float64", "complex128"] else -23)
        for *batch, n in [(1,), (3,), (17, 2), (2, 1, 7), (19,), *([(35,)] if dtype in ["float32", "float64"] else [])]:
            strong = 4 * n * np.eye(n)
            a = encode(decode(noise((*batch, n, n), dtype), dtype) + rng.permutation(strong), dtype)
            b = noise((*batch, n, 3) if n % 2 else (*batch, n), dtype)
            x = np.linalg.solve(widened(a, dtype), widened(b, dtype).reshape(*batch, n, -1)).reshape(b.shape)
            args = [LAYOUTS[rng.integers(2)][1](operand, dtype) for operand in (a, b)]
            error = 16 * epsilon * float(np.abs(x).max())
            yield case(f"{dtype} {a.shape}", "solve", args, dense(encode(x, dtype), dtype), ulp=1, abs=error)

            # Neither the upper triangle nor the diagonal's imaginary part is read.
            a = encode(decode(noise((*batch, n, n), dtype), dtype) + strong, dtype)
            factor = dense(encode(np.linalg.cholesky(widened(a, dtype)), dtype), dtype)
            args = [LAYOUTS[rng.integers(2)][1](a, dtype)]
            yield case(f"{dtype} {a.shape}", "cholesky", args, factor, ulp=1, abs=16 * epsilon)
