"""Turn a distance field into well-shaped triangles."""

import bpy  # noqa: F401  # isort: skip (bmesh exists only once bpy is loaded)
import bmesh
import numpy as np
from skimage.measure import marching_cubes

from maths import Floats, Ints, length
from shapes import Field, normals, project

CELL = 0.007
BLOCK = 4
# The length that an edge gains for each radian that the surface turns along it. Evening out
# these lengths crowds the vertices onto fingers and antennae.
BEND_COST = 0.04


def triangulate(shape: Field, low: Floats, high: Floats, vertices: int) -> tuple[Floats, Ints]:
    """Mesh finely, then thin the mesh out to the given number of vertices."""
    points, triangles, _, _ = marching_cubes(_sample(shape, low, high), 0.0)
    points = low + points.astype(np.float64) * CELL
    while len(points) > vertices:
        count = min(len(points) // 6, len(points) - vertices)
        points, triangles = _collapse(shape, points, triangles, count)
        # Tidying is slow, and matters only near the end.
        if len(points) < 3 * vertices:
            triangles = _flip_slivers(points, triangles)
            points = _relax(shape, points, triangles)
    for _ in range(3):
        triangles = _flip_slivers(points, triangles)
        points = _relax(shape, points, triangles)
    return points, triangles


def edges_of(triangles: Ints) -> Ints:
    """Each edge once, lower index first. A closed mesh runs along every edge both ways."""
    pairs = np.column_stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()])
    return np.asarray(pairs[pairs[:, 0] < pairs[:, 1]])


def _sample(shape: Field, low: Floats, high: Floats) -> Floats:
    """Sample one point a block, and every cell only in the blocks near the surface."""
    blocks = np.ceil((high - low) / (CELL * BLOCK)).astype(int)
    centres = (np.indices(tuple(blocks)).reshape(3, -1).T + 0.5) * BLOCK - 0.5
    grid = shape(low + centres * CELL).reshape(blocks)
    for axis in range(3):
        grid = grid.repeat(BLOCK, axis)
    near = np.abs(grid) < 1.5 * BLOCK * CELL
    grid[near] = shape(low + np.argwhere(near) * CELL)
    return grid


def _bent_lengths(points: Floats, normal: Floats, edges: Ints) -> Floats:
    start, end = np.hstack([points, BEND_COST * normal])[edges.T]
    return length(end - start)


def _collapse(shape: Field, points: Floats, triangles: Ints, count: int) -> tuple[Floats, Ints]:
    """Shrink up to `count` short edges, no two of them neighbours, to their midpoints."""
    edges = edges_of(triangles)
    neighbours: list[set[int]] = [set() for _ in points]
    for a, b in edges.tolist():
        neighbours[a].add(b)
        neighbours[b].add(a)

    order = np.argsort(_bent_lengths(points, normals(shape, points), edges), kind="stable")
    locked: set[int] = set()
    chosen: list[tuple[int, int]] = []
    for a, b in edges[order[: len(order) // 4]].tolist():
        # A third shared neighbour means that the collapse would pinch the surface.
        if a not in locked and b not in locked and len(neighbours[a] & neighbours[b]) == 2:
            locked |= neighbours[a] | neighbours[b]
            chosen.append((a, b))
    kept, removed = np.array(chosen[:count]).T

    points = points.copy()
    points[kept] = project(shape, (points[kept] + points[removed]) / 2)
    merged = np.arange(len(points))
    merged[removed] = kept
    survivors, renumbered = np.unique(merged, return_inverse=True)
    triangles = renumbered[triangles]
    return points[survivors], triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]


def _flip_slivers(points: Floats, triangles: Ints) -> Ints:
    mesh = bmesh.new()
    vertices = [mesh.verts.new(point) for point in points.tolist()]
    mesh.verts.index_update()
    for triangle in triangles.tolist():
        mesh.faces.new([vertices[corner] for corner in triangle])
    bmesh.ops.beautify_fill(mesh, faces=mesh.faces[:], edges=mesh.edges[:])
    flipped = [[vertex.index for vertex in face.verts] for face in mesh.faces]
    mesh.free()
    return np.array(flipped, dtype=np.int64)


def _relax(shape: Field, points: Floats, triangles: Ints) -> Floats:
    """Slide each point along the surface towards its neighbours, the farthest pulling hardest."""
    edges = edges_of(triangles)
    edges = np.vstack([edges, edges[:, ::-1]])
    start, end = edges.T
    normal = normals(shape, points)
    tension = _bent_lengths(points, normal, edges) ** 2 / length(points[end] - points[start])
    pull = np.zeros_like(points)
    np.add.at(pull, start, tension[:, None] * (points[end] - points[start]))
    pull /= np.bincount(start, tension)[:, None]
    pull -= normal * np.sum(pull * normal, axis=1, keepdims=True)
    return project(shape, points + 0.6 * pull)
