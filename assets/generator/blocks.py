"""Rigid boxes with rounded edges."""

import itertools
from dataclasses import dataclass

import numpy as np

from maths import Floats, unit
from model import Material, Mesh
from skeleton import Skeleton


@dataclass(frozen=True)
class Block:
    joint: str
    material: Material
    centre: Floats
    half_size: Floats
    rounding: float  # less than every half size
    axes: Floats | None = None


def block_mesh(skeleton: Skeleton, block: Block, mirror: Floats) -> Mesh:
    """The surface of a 4x4x4 grid, whose outer cells are bent round the edges."""
    cells = [cell for cell in itertools.product(range(4), repeat=3) if {0, 3} & set(cell)]
    index = {cell: number for number, cell in enumerate(cells)}
    triangles = []
    for axis, level, u, v in itertools.product(range(3), (0, 3), range(3), range(3)):
        corners = [(level, u, v), (level, u + 1, v), (level, u + 1, v + 1), (level, u, v + 1)]
        a, b, c, d = (index[tuple(np.roll(corner, axis))] for corner in corners)
        flipped = (level == 0) != (np.linalg.det(mirror) < 0)
        triangles += [(a, c, b), (a, d, c)] if flipped else [(a, b, c), (a, c, d)]

    grid = np.array(cells)
    normals = unit(np.array([-1.0, 0.0, 0.0, 1.0])[grid])
    points = np.sign(grid - 1.5) * (block.half_size - block.rounding) + normals * block.rounding
    axes = mirror if block.axes is None else mirror @ block.axes
    weights = np.zeros((len(cells), len(skeleton.joints)))
    weights[:, skeleton.index(block.joint)] = 1
    return Mesh(
        mirror @ block.centre + points @ axes.T,
        normals @ axes.T,
        weights,
        np.array(triangles),
        [block.material] * len(triangles),
    )
