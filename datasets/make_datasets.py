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


def ramp() -> np.ndarray:
    """A ReLU can fit it exactly, but every input is negative, so positive weights start it dead."""
    grid = -np.mgrid[1:7, 1:7].reshape(2, -1).T / 2
    X = np.random.RandomState(SEED).permutation(grid)[:8]
    return np.column_stack([X, X @ [-1.0, -0.5] + 0.5])


def loss_curve(rows: np.ndarray, lr: float, *, stable: bool = True) -> list[float]:
    """The cross-entropy before each of 60 steps of gradient descent from zero."""
    X, y = np.column_stack([rows[:, :-1], np.ones(len(rows))]), rows[:, -1]
    w, losses = np.zeros(X.shape[1]), []
    for _ in range(60):
        z = X @ w
        with np.errstate(over="ignore", invalid="ignore"):
            a = np.exp(-np.logaddexp(0, -z)) if stable else np.exp(z) / (1 + np.exp(z))
            losses.append(np.mean(np.logaddexp(0, z) - y * z))
        w = w - lr * X.T @ (a - y) / len(y)
    return losses


def loss_curves(sets: dict[str, np.ndarray]) -> np.ndarray:
    """The order of these runs answers a graded question, so students get the table and never this file."""
    far_out = np.vstack([sets["blobs"], [400.0, 400.0, 1]])
    runs = [
        loss_curve(sets["overlapping"], 1.0),
        loss_curve(far_out, 0.1, stable=False),
        loss_curve(sets["blobs"], 0.5),
        loss_curve(sets["overlapping"], 14.0),
        loss_curve(XOR, 0.5),
    ]
    return np.transpose(runs)


def write(folder: Path) -> None:
    sets = datasets()
    tables = [(name, rows, "x1,x2,y", ["%.4f", "%.4f", "%d"]) for name, rows in sets.items()]
    tables.append(("ramp", ramp(), "x1,x2,target", "%.2f"))
    tables.append(("loss_curves", loss_curves(sets), ",".join(f"run_{n}" for n in range(1, 6)), "%.4f"))
    for name, rows, header, formats in tables:
        np.savetxt(folder / f"{name}.csv", rows, fmt=formats, delimiter=",", header=header, comments="")


if __name__ == "__main__":
    write(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
