"""Write the synthetic data sets beside this file: python datasets/make_datasets.py [FOLDER]"""

import sys
from pathlib import Path

import numpy as np

SEED = 1958
XOR = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], dtype=float)


def cloud(
    rng: np.random.RandomState, centre: tuple[float, float], spread: float, count: int, label: float
) -> np.ndarray:
    return np.column_stack([rng.normal(centre, spread, size=(count, 2)), np.full(count, label)])


def datasets() -> dict[str, np.ndarray]:
    # RandomState's streams are frozen, so any version of NumPy writes the same files.
    rng = np.random.RandomState(SEED)
    return {
        "blobs": np.vstack([cloud(rng, (-1.0, -1.5), 0.9, 50, 0), cloud(rng, (2.5, 2.0), 0.9, 50, 1)]),
        "xor": XOR,
        "noisy_xor": np.vstack(
            [cloud(rng, (x1, x2), 0.12, n, y) for (x1, x2, y), n in zip(XOR, (18, 15, 15, 12), strict=True)]
        ),
        "overlapping": np.vstack([cloud(rng, (0.0, 0.0), 1.0, 90, 0), cloud(rng, (1.5, 1.0), 1.0, 30, 1)]),
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    for name, rows in datasets().items():
        np.savetxt(
            folder / f"{name}.csv", rows, fmt=["%.4f", "%.4f", "%d"], delimiter=",", header="x1,x2,y", comments=""
        )
