"""A stout gnome on short legs. He rests in a T pose, with Blender's joint names and axes."""

import numpy as np

import shapes
from conventions import restyled, with_side_suffix
from maths import Floats, vec
from model import Character, Material, Mesh
from paint import Patch, painted
from shapes import Field, Part, both_sides, box, capsule, ellipsoid, half_space, overlap, slab
from skeleton import Skeleton
from surface import triangulate
from weights import diffuse

COAT = Material("Coat", 0x2F6DB5, roughness=0.8)
TROUSERS = Material("Trousers", 0xC9A66B, roughness=0.85)
LEATHER = Material("Leather", 0x4A2E1E, roughness=0.5)
BRASS = Material("Brass", 0xF2C14E, roughness=0.35)
SKIN = Material("Skin", 0xF2B08F, roughness=0.6)
HAIR = Material("Hair", 0xF4F1EA, roughness=0.9)
FELT = Material("Felt", 0xD2372F, roughness=0.85)

UP = vec(0, 1, 0)
ARM_HEIGHT, LEG_X = 0.78, 0.115


def on_arm(out: float, up: float = 0.0, forward: float = 0.0) -> Floats:
    """A point on the left arm, measured from the shoulder."""
    return vec(0.265 + out, ARM_HEIGHT + up, forward)


RIG = Skeleton()
RIG.add_chain(
    None,
    {
        "pelvis": vec(0, 0.44, 0),
        "belly": vec(0, 0.56, 0),
        "ribs": vec(0, 0.7, 0),
        "head": vec(0, 0.87, 0.01),
        "hat": vec(0, 1.12, -0.01),
    },
)
RIG.add_pair(
    "ribs",
    {
        "collar": vec(0.08, ARM_HEIGHT, 0),
        "upper_arm": on_arm(0),
        "forearm": on_arm(0.15, 0, -0.008),
        "hand": on_arm(0.29),
    },
)
RIG.add_pair(
    "pelvis",
    {
        "thigh": vec(LEG_X, 0.41, 0),
        "shin": vec(LEG_X, 0.245, 0.01),
        "foot": vec(LEG_X, 0.085, 0),
        "toe": vec(LEG_X, 0.03, 0.1),
    },
)

HAT = shapes.union(
    capsule(vec(0, 1.04, 0), vec(0, 1.23, -0.04), 0.128, 0.052),
    capsule(vec(0, 1.23, -0.04), vec(0.02, 1.33, -0.11), 0.052, 0.016),
)
BRIM = ellipsoid(vec(0, 1.045, 0.005), vec(0.158, 0.03, 0.158))
NOSE = ellipsoid(vec(0, 0.945, 0.15), vec(0.04, 0.034, 0.036))
BEARD = shapes.union(
    ellipsoid(vec(0, 0.86, 0.09), vec(0.135, 0.08, 0.09)),
    capsule(vec(0, 0.83, 0.125), vec(0, 0.69, 0.225), 0.088, 0.022),
)


def build() -> Character:
    parts = _trunk() + shapes.paired(_arm() + _leg())
    skin = shapes.melted(parts)
    points, triangles = triangulate(skin, vec(-0.75, -0.04, -0.26), vec(0.75, 1.4, 0.3), 2500)
    spread = np.interp(points[:, 1], [0.1, 0.4, 0.75, 0.88], [0.02, 0.045, 0.035, 0.015])
    weights = diffuse(RIG, parts, points, triangles, spread)
    mesh = Mesh(points, shapes.normals(skin, points), weights, triangles, [COAT] * len(triangles))
    rig = restyled(RIG, lambda name: with_side_suffix(name, ".L", ".R"), bone_axis=1)
    return Character("Gnome", rig, painted(mesh, skin, _clothes() + _face()))


def _trunk() -> list[Part]:
    return [
        Part("pelvis", ellipsoid(vec(0, 0.46, 0), vec(0.205, 0.115, 0.175)), 0.05),
        Part("belly", ellipsoid(vec(0, 0.58, 0.02), vec(0.215, 0.15, 0.2)), 0.04),
        Part("ribs", ellipsoid(vec(0, 0.72, 0), vec(0.195, 0.13, 0.155)), 0.04),
        Part("head", ellipsoid(vec(0, 0.96, 0.015), vec(0.13, 0.13, 0.128)), 0.02),
        Part("head", BEARD, 0.008),
        Part("head", NOSE, 0.008),
        Part("head", both_sides(ellipsoid(vec(0.135, 0.965, 0), vec(0.026, 0.036, 0.02))), 0.01),
        Part("head", BRIM, 0.006),
        Part("hat", HAT, 0.015),
    ]


def _arm() -> list[Part]:
    thumb = capsule(on_arm(0.32, 0, 0.03), on_arm(0.35, -0.01, 0.075), 0.021, 0.018)
    return [
        Part("collar", capsule(vec(0.12, ARM_HEIGHT, 0), on_arm(-0.02), 0.07, 0.062), 0.03),
        Part("upper_arm", capsule(on_arm(0), on_arm(0.15), 0.062, 0.052), 0.01),
        Part("forearm", capsule(on_arm(0.15), on_arm(0.25), 0.052, 0.048), 0.004),
        Part("hand", ellipsoid(on_arm(0.345), vec(0.066, 0.032, 0.05)), 0.012),
        Part("hand", thumb, 0.012),
    ]


def _leg() -> list[Part]:
    def boot(start: Floats, end: Floats, start_radius: float, end_radius: float) -> Field:
        return shapes.above_ground(capsule(start, end, start_radius, end_radius), 0.015)

    heel, ball, toe = vec(LEG_X, 0.04, -0.01), vec(LEG_X, 0.03, 0.09), vec(LEG_X, 0.04, 0.135)
    return [
        Part("thigh", capsule(vec(LEG_X, 0.39, 0), RIG["Leftshin"], 0.088, 0.068), 0.02),
        Part("shin", capsule(RIG["Leftshin"], vec(LEG_X, 0.12, 0), 0.068, 0.058), 0.004),
        Part("shin", ellipsoid(vec(LEG_X, 0.17, 0.003), vec(0.077, 0.028, 0.079)), 0.01),
        Part("foot", boot(heel, ball, 0.064, 0.062), 0.03),
        Part("toe", boot(ball, toe, 0.062, 0.062), 0.001),
    ]


def _clothes() -> list[Patch]:
    return [
        Patch(TROUSERS, half_space(vec(0, 0.5, 0), UP), 0.08),
        Patch(LEATHER, half_space(vec(0, 0.198, 0), UP), 0.08),
        Patch(LEATHER, slab(vec(0, 0.525, 0), UP, 0.06), 0.08),
        Patch(BRASS, box(vec(0, 0.525, 0.22), vec(0.048, 0.04, 0.08), 0.014), 0.025),
        Patch(LEATHER, box(vec(0, 0.525, 0.22), vec(0.026, 0.019, 0.08), 0.006), 0.02),
        Patch(SKIN, both_sides(half_space(on_arm(0.288), vec(-1, 0, 0))), 0.05),
    ]


def _face() -> list[Patch]:
    head = ellipsoid(vec(0, 0.97, 0.015), vec(0.175, 0.12, 0.19))
    back_of_head = overlap(head, half_space(vec(0, 0, -0.03), vec(0, 0, 1)))
    return [
        Patch(SKIN, head, 0.05),
        Patch(HAIR, shapes.union(shapes.grown(BEARD, 0.005), back_of_head)),
        Patch(SKIN, shapes.grown(NOSE, 0.003), 0.02),
        Patch(FELT, half_space(vec(0, 1.022, 0), -UP), 0.05),
        Patch(LEATHER, both_sides(shapes.front_spot(0.052, 0.986, 0.012, 0.015)), 0.009),
    ]
