"""The bee's wings. They are too thin for marching cubes, so each is a flattened tube."""

import numpy as np

from insect_rig import RIG, WINGS, wing_axes
from maths import SIDES, Floats, unit
from model import Material, Mesh

MEMBRANE = Material("Membrane", 0xD9EEF8, roughness=0.25)
VEIN = Material("Vein", 0x86AAC4, roughness=0.45)

RINGS = 12
HALF_THICKNESS = 0.004
# Stations across a wing, from edge to edge. The strips between them are vein and membrane in turn.
CHORD = np.array([-1, -0.9, -0.04, 0.04, 0.9, 1])


def build() -> list[Mesh]:
    return [_wing(side, wing) for wing in WINGS for side in SIDES]


def _wing(side: str, wing: str) -> Mesh:
    root, _, span, half_width = WINGS[wing]
    across = np.concatenate([CHORD, CHORD[-2:0:-1]])
    up = np.sqrt(1 - across**2) * np.where(np.arange(len(across)) < len(CHORD), 1, -1)

    rings: list[Floats] = [np.zeros((1, 3))]
    for angle in np.linspace(0, np.pi, RINGS + 2)[1:-1]:
        along = (1 - np.cos(angle)) / 2
        # A teardrop: narrow at the root and round at the tip.
        girth = np.sin(angle) * (0.3 + 1.15 * along)
        x = np.full(len(across), along * span)
        rings.append(np.column_stack([x, up * girth * HALF_THICKNESS, across * girth * half_width]))
    points = np.vstack([*rings, [span, 0, 0]])

    def index(ring: int, station: int) -> int:
        return int(np.clip(1 + ring * len(across) + station % len(across), 0, len(points) - 1))

    faces, materials = [], []
    for ring in range(-1, RINGS):
        for strip in range(len(across)):
            a, b = index(ring, strip), index(ring, strip + 1)
            c, d = index(ring + 1, strip + 1), index(ring + 1, strip)
            # The rings at both ends are single points, where half of each quad vanishes.
            halves = [face for face in ((a, b, c), (a, c, d)) if len(set(face)) == 3]
            is_vein = strip % (len(CHORD) - 1) % 2 == 0
            faces += halves
            materials += [VEIN if is_vein else MEMBRANE] * len(halves)

    weights = np.zeros((len(points), len(RIG.joints)))
    weights[:, RIG.index(side + wing + "Tip")] = (points[:, 0] / span) ** 2 / 2
    weights[:, RIG.index(side + wing)] = 1 - weights.sum(axis=1)

    points = (root + points @ wing_axes(wing).T) @ SIDES[side]
    # A reflection turns triangles inside out.
    triangles = np.array(faces)[:, :: 1 if side == "Left" else -1]
    first, second, third = points[triangles.T]
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, unit(np.cross(second - first, third - first))[:, None])
    return Mesh(points, unit(normals), weights, triangles, materials)
