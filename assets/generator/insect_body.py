"""The bee's skin."""

import numpy as np

import insect_wings
import shapes
from insect_rig import FOOT_RADIUS, LEGS, RIG
from maths import SIDES, Floats, length, rotation, vec
from model import Material, Mesh, joined
from paint import Patch, painted
from shapes import Field, Part, both_sides, capsule, ellipsoid, grown, half_space, overlap, slab
from surface import triangulate
from weights import diffuse

YELLOW = Material("Yellow", 0xF7BE22, roughness=0.6)
BROWN = Material("Brown", 0x40291D, roughness=0.6)
AMBER = Material("Amber", 0xC9771E, roughness=0.85)
EYE = Material("Eye", 0x12141F, roughness=0.15)
GLINT = Material("Glint", 0xFFFFFF, roughness=0.3)

ABDOMEN_AXES = rotation(x=-9)
THORAX = ellipsoid(RIG["Thorax"], vec(0.145, 0.145, 0.16))
HEAD = ellipsoid(vec(0, 0.39, 0.385), vec(0.145, 0.132, 0.125))
ABDOMEN = ellipsoid(vec(0, 0.335, -0.255), vec(0.18, 0.175, 0.255), ABDOMEN_AXES)
EYEBALL = ellipsoid(vec(0.078, 0.415, 0.452), vec(0.052, 0.066, 0.045), rotation(y=35))


def build() -> Mesh:
    parts = _body() + [part for side in SIDES for part in _limbs(side)]
    skin = shapes.melted(parts)
    points, triangles = triangulate(skin, vec(-0.45, -0.03, -0.62), vec(0.45, 0.75, 0.62), 3200)
    # A shell bends only at its joints, but the abdomen curls along its length.
    in_abdomen = (ABDOMEN(points) < 0.01) & (points[:, 2] < -0.08)
    weights = diffuse(RIG, parts, points, triangles, np.where(in_abdomen, 0.07, 0.014))
    mesh = Mesh(points, shapes.normals(skin, points), weights, triangles, [BROWN] * len(triangles))
    return joined([painted(mesh, skin, _markings()), *insect_wings.build()])


def _body() -> list[Part]:
    behind = half_space(RIG["Tail"], vec(0, 0, 1))

    def rear(points: Floats) -> Floats:
        # A hair outside the abdomen's rear half and inside its front, to divide it between joints.
        return ABDOMEN(points) + 0.001 * behind(points)

    return [
        Part("Thorax", THORAX, 0.02),
        Part("Head", HEAD, 0.025),
        Part("Head", both_sides(EYEBALL), 0.008),
        Part("Face", _ball(vec(0, 0.385, 0.497), 0.019), 0.008),
        Part("Abdomen", ABDOMEN, 0.03),
        Part("Tail", rear, 0.0001),
        Part("Sting", capsule(vec(0, 0.29, -0.48), RIG["Sting"], 0.035, 0.011), 0.03),
    ]


def _limbs(side: str) -> list[Part]:
    def segment(start: str, end: str, start_radius: float, end_radius: float) -> Part:
        shape = capsule(RIG[side + start], RIG[side + end], start_radius, end_radius)
        return Part(side + start, shape, 0.01)

    parts = [
        segment("Antenna", "Feeler", 0.014, 0.012),
        segment("Feeler", "FeelerTip", 0.012, 0.011),
        Part(side + "FeelerTip", _ball(RIG[side + "FeelerTip"], 0.024), 0.01),
    ]
    for leg in LEGS:
        parts += [
            segment(leg + "Femur", leg + "Tibia", 0.027, 0.019),
            segment(leg + "Tibia", leg + "Tarsus", 0.022, 0.015),
            segment(leg + "Tarsus", leg + "Claw", 0.016, 0.011),
            Part(side + leg + "Claw", _ball(RIG[side + leg + "Claw"], FOOT_RADIUS), 0.008),
        ]
    return parts


def _markings() -> list[Patch]:
    def smile(points: Floats) -> Floats:
        x = np.clip(points[:, 0], -0.04, 0.04)
        curve = np.column_stack([x, 0.322 + 11 * x**2])
        return np.maximum(length(points[:, :2] - curve) - 0.0055, 0.4 - points[:, 2])

    spine = ABDOMEN_AXES[:, 2]
    stripes = [slab(vec(0, 0.335, z), spine, 0.075) for z in (-0.11, -0.26, -0.405)]
    back = overlap(grown(THORAX, 0.004), half_space(vec(0, 0.32, 0), vec(0, -1, 0)))
    antenna = capsule(RIG["LeftAntenna"] + vec(0, 0.012, 0), RIG["LeftFeeler"], 0.024, 0.024)
    face = overlap(grown(HEAD, 0.024), half_space(vec(0, 0, 0.31), vec(0, 0, -1)))
    return [
        *(Patch(YELLOW, overlap(stripe, grown(ABDOMEN, 0.02)), 0.05) for stripe in stripes),
        Patch(AMBER, overlap(back, slab(RIG["Thorax"], vec(0, 0, 1), 0.24))),
        Patch(YELLOW, overlap(face, shapes.outside(both_sides(antenna)))),
        Patch(EYE, both_sides(grown(EYEBALL, 0.001)), 0.014),
        Patch(GLINT, both_sides(_ball(vec(0.082, 0.442, 0.493), 0.014)), 0.008),
        Patch(BROWN, smile, 0.008),
    ]


def _ball(centre: Floats, radius: float) -> Field:
    return ellipsoid(centre, np.full(3, radius))
