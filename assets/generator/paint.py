"""Assign materials, cutting triangles along the borders so that no border is jagged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from maths import Floats, Ints, length, unit
from model import Material, Mesh
from shapes import Field, normals, project
from surface import edges_of

# A point this near a border counts as on it; cutting there would only make a sliver.
ON_BORDER = 0.0003


@dataclass(frozen=True)
class Patch:
    material: Material
    region: Field
    detail: float = 0.03  # the longest edge allowed near the border


def painted(mesh: Mesh, skin: Field, patches: Sequence[Patch]) -> Mesh:
    """Later patches cover earlier ones."""
    for patch in patches:
        mesh = _fill(_refine(mesh, skin, patch), patch)
    return mesh


def _refine(mesh: Mesh, skin: Field, patch: Patch) -> Mesh:
    """Halve long edges near the border, or a small patch could fall between the points."""
    while True:
        edges = edges_of(mesh.triangles)
        start, end = mesh.points[edges.T]
        span = length(end - start)
        coarse = (span > patch.detail) & (np.abs(patch.region((start + end) / 2)) < span / 2)
        if not coarse.any():
            return replace(mesh, normals=normals(skin, mesh.points))
        first_new = len(mesh.points)
        mesh = _split(mesh, edges[coarse], np.full(coarse.sum(), 0.5))
        mesh.points[first_new:] = project(skin, mesh.points[first_new:])


def _fill(mesh: Mesh, patch: Patch) -> Mesh:
    depth = patch.region(mesh.points)
    side = np.where(np.abs(depth) < ON_BORDER, 0, np.sign(depth))
    edges = edges_of(mesh.triangles)
    edges = edges[side[edges].prod(axis=1) < 0]

    # Bisect, since a region's field need not be linear along an edge.
    start, end = mesh.points[edges.T]
    fraction = np.full(len(edges), 0.5)
    for step in 0.5 ** np.arange(2, 12):
        here = np.sign(patch.region(start + (end - start) * fraction[:, None]))
        fraction += np.where(here == side[edges[:, 0]], step, -step)

    mesh = _split(mesh, edges, fraction)
    corners = np.pad(side, (0, len(edges)))[mesh.triangles].sum(axis=1)
    centres = patch.region(mesh.points[mesh.triangles].mean(axis=1))
    inside = np.where(corners == 0, centres, corners) < 0
    materials = [patch.material if inside[i] else old for i, old in enumerate(mesh.materials)]
    return replace(mesh, materials=materials)


def _split(mesh: Mesh, edges: Ints, fraction: Floats) -> Mesh:
    """Add a point part of the way along each edge and divide the triangles beside it."""

    def extended(values: Floats) -> Floats:
        start, end = values[edges.T]
        return np.vstack([values, start + (end - start) * fraction[:, None]])

    points = extended(mesh.points)
    added: dict[tuple[int, int], int] = {}
    for index, (a, b) in enumerate(edges.tolist(), len(mesh.points)):
        added[a, b] = added[b, a] = index

    def divided(a: int, b: int, c: int) -> list[tuple[int, int, int]]:
        choices = [turn for turn in ((a, b, c), (b, c, a), (c, a, b)) if turn[:2] in added]
        if not choices:
            return [(a, b, c)]
        # The longest edge goes first, which keeps the pieces plump.
        a, b, c = max(choices, key=lambda turn: float(length(points[turn[0]] - points[turn[1]])))
        return divided(a, added[a, b], c) + divided(added[a, b], b, c)

    triangles, materials = [], []
    for triangle, material in zip(mesh.triangles.tolist(), mesh.materials, strict=True):
        pieces = divided(*triangle)
        triangles += pieces
        materials += [material] * len(pieces)
    return Mesh(
        points, unit(extended(mesh.normals)), extended(mesh.weights), np.array(triangles), materials
    )
