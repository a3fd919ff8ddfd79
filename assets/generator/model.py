"""What the generator hands to the exporter."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from maths import Floats, Ints
from skeleton import Pose, Skeleton


@dataclass(frozen=True)
class Material:
    name: str
    srgb: int
    roughness: float
    metallic: float = 0.0

    def linear_colour(self) -> tuple[float, ...]:
        channels = [byte / 255 for byte in self.srgb.to_bytes(3, "big")]
        return tuple(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)


@dataclass(frozen=True)
class Mesh:
    points: Floats
    normals: Floats
    weights: Floats  # a row for each point, a column for each joint
    triangles: Ints
    materials: list[Material]  # one for each triangle


@dataclass(frozen=True)
class Clip:
    name: str
    seconds: float
    pose_at: Callable[[float], Pose]  # takes a phase from 0 up to 1


@dataclass(frozen=True)
class Character:
    name: str
    skeleton: Skeleton
    mesh: Mesh
    clips: Sequence[Clip] = ()
    frame_rate: int = 30


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
    return Mesh(
        np.vstack([mesh.points for mesh in meshes]),
        np.vstack([mesh.normals for mesh in meshes]),
        np.vstack([mesh.weights for mesh in meshes]),
        np.vstack([mesh.triangles + starts[i] for i, mesh in enumerate(meshes)]),
        [material for mesh in meshes for material in mesh.materials],
    )
