"""Skin weights."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from maths import Floats, Ints, length
from shapes import Part
from skeleton import Skeleton

MAX_INFLUENCES = 4


def diffuse(
    skeleton: Skeleton, parts: Sequence[Part], points: Floats, triangles: Ints, spread: Floats
) -> Floats:
    """Give each point to its nearest part, then blur over about `spread` metres at each point.

    The blur travels along the skin, so that weight cannot jump from one leg to the other.
    """
    nearest = np.argmin([part.shape(points) for part in parts], axis=0)
    owners = np.array([skeleton.index(part.joint) for part in parts])[nearest]
    weights: Floats = np.eye(len(skeleton.joints))[owners]

    laplacian, areas = _cotangent_laplacian(points, triangles)
    hold = sparse.diags(2 * areas / spread**2)
    solver = splu((hold + laplacian).tocsc())
    # Two short steps give a rounder falloff than one long one.
    for _ in range(2):
        weights = solver.solve(hold @ weights)
    return weights


def strongest(weights: Floats) -> Floats:
    """Keep four influences. Subtracting the fifth, not just dropping it, leaves no seam."""
    cutoff = np.sort(weights, axis=1)[:, [-MAX_INFLUENCES - 1]]
    kept = np.maximum(weights - np.maximum(cutoff, 0.005), 0)
    # Exporters drop the tiniest weights, and each has its own idea of tiny.
    kept[kept < 0.001] = 0
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))


def _cotangent_laplacian(points: Floats, triangles: Ints) -> tuple[sparse.csr_matrix, Floats]:
    apex, a, b = (np.roll(triangles, shift, axis=1).ravel() for shift in range(3))
    to_a, to_b = points[a] - points[apex], points[b] - points[apex]
    double_area = length(np.cross(to_a, to_b))
    half_cotangent = np.sum(to_a * to_b, axis=1) / double_area / 2
    links = sparse.csr_matrix((half_cotangent, (a, b)))
    links += links.T
    laplacian = sparse.diags(links @ np.ones(len(points))) - links
    return laplacian, np.bincount(apex, double_area) / 6
