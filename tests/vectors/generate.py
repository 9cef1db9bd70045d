"""Writes the conformance vectors from NumPy, LAPACK and mpmath: python generate.py OUT_DIR [SEED]

It needs x86-64, whose 80-bit long double holds every float64 and every 64-bit integer.
"""

import json
import sys
from pathlib import Path

import numpy as np
from generator import cases, elementwise, linalg, means, quantization, refusals, spectral

# The files draw from one random sequence, so adding a file at the end leaves the others unchanged.
FILES = {
    "cast": elementwise.casts,
    "sqrt": elementwise.roots,
    "quantize": quantization.quantizations,
    "expand": elementwise.expansions,
    "mean": means.means,
    "qr": linalg.factorizations,
    "refusals": refusals.refusals,
    "calibrate": quantization.calibrations,
    "qr_options": linalg.qr_options,
    "lstsq": linalg.least_squares,
    "solve": linalg.square_systems,
    "eigh": spectral.eigenvalues,
    "svd": spectral.singular_values,
}

cases.rng.bit_generator.state = np.random.PCG64(int(sys.argv[2]) if len(sys.argv) > 2 else 1).state
for stem, generate in FILES.items():
    lines = [json.dumps(case, separators=(",", ":"), allow_nan=False) + "\n" for case in generate()]
    (Path(sys.argv[1]) / f"{stem}.jsonl").write_text("".join(lines))
    print(stem, len(lines))
