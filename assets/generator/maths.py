"""Vectors, rotations and curves. Metres and degrees; +Y is up, +Z forward, +X a model's left."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Bodies and poses are described for the left side and reflected for the right.
SIDES: dict[str, Floats] = {"Left": np.eye(3), "Right": np.diag([-1.0, 1.0, 1.0])}


def vec(x: float, y: float, z: float) -> Floats:
    return np.array([x, y, z], dtype=np.float64)


def length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)[..., None]


def rotation(x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Floats:
    """Turn about Z, then X, then Y: roll, pitch (positive is nose down) and yaw."""
    cx, cy, cz = np.cos(np.radians([x, y, z]))
    sx, sy, sz = np.sin(np.radians([x, y, z]))
    pitch: Floats = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    yaw: Floats = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    roll: Floats = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return yaw @ pitch @ roll


def mirrored(turn: Floats, side: str) -> Floats:
    """The given side's version of a rotation written for the left."""
    return SIDES[side] @ turn @ SIDES[side]


def frame(along: Floats, across: Floats) -> Floats:
    """An orthonormal basis: X is `along`, and Y is as near to `across` as it can be."""
    x = unit(along)
    z = unit(np.cross(x, across))
    return np.column_stack([x, np.cross(z, x), z])


def wave(phase: float) -> float:
    """A cosine with period 1, so that it peaks at phase 0."""
    return math.cos(math.tau * phase)


def hermite(t: float, start: float, end: float, start_slope: float, end_slope: float) -> float:
    eased = start + (end - start) * t * t * (3 - 2 * t)
    return eased + t * (1 - t) * (start_slope * (1 - t) - end_slope * t)


def eased_keys(keys: Sequence[tuple[float, float]], phase: float) -> float:
    """Ease through (phase, value) keys, repeating with period 1."""
    phases, values = zip(*keys, strict=True)
    phase = (phase - phases[0]) % 1 + phases[0]
    phases, values = (*phases, phases[0] + 1), (*values, values[0])
    index = min(int(np.searchsorted(phases, phase, side="right")), len(keys)) - 1
    t = (phase - phases[index]) / (phases[index + 1] - phases[index])
    return hermite(t, values[index], values[index + 1], 0, 0)
