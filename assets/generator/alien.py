"""A tall, thin alien with fingers. It rests with its arms down, with Unreal's names and axes."""

import numpy as np

import shapes
from conventions import restyled, with_side_suffix
from maths import Floats, rotation, vec
from model import Character, Material, Mesh
from paint import Patch, painted
from shapes import Field, Part, both_sides, capsule, ellipsoid, half_space, overlap, slab
from skeleton import Skeleton
from surface import triangulate
from weights import diffuse

SKIN = Material("Skin", 0x8CCB5E, roughness=0.5)
SUIT = Material("Suit", 0x6A3FA6, roughness=0.55)
TRIM = Material("Trim", 0xF5D547, roughness=0.4)
EYE = Material("Eye", 0x12141C, roughness=0.15)

UP = vec(0, 1, 0)
ARM_AXES = rotation(z=17)
LEG_X = 0.085


def on_arm(down: float, out: float = 0.0, forward: float = 0.0) -> Floats:
    """A point on the left arm, measured from the shoulder as if the arm hung straight down."""
    return vec(0.175, 1.66, 0) + ARM_AXES @ vec(out, -down, forward)


def _finger(knuckle: Floats, reach: Floats) -> list[Floats]:
    """Three joints and the tip, curled a little towards the palm."""
    steps = ((0.0, 0.0), (0.4, 0.002), (0.72, 0.008), (1.0, 0.018))
    return [on_arm(*(knuckle + reach * along - vec(0, curl, 0))) for along, curl in steps]


FINGERS = {
    "thumb": _finger(vec(0.715, -0.005, 0.025), vec(0.07, -0.015, 0.085)),
    "index": _finger(vec(0.775, 0, 0.03), vec(0.125, 0, 0.03)),
    "middle": _finger(vec(0.785, 0, 0), vec(0.135, 0, 0)),
    "ring": _finger(vec(0.775, 0, -0.03), vec(0.12, 0, -0.03)),
}

RIG = Skeleton()
RIG.add_chain(
    None,
    {
        "pelvis": vec(0, 1.19, 0),
        "spine_01": vec(0, 1.28, 0),
        "spine_02": vec(0, 1.37, 0),
        "spine_03": vec(0, 1.46, 0),
        "spine_04": vec(0, 1.56, 0),
        "neck_01": vec(0, 1.71, -0.005),
        "neck_02": vec(0, 1.79, 0.005),
        "head": vec(0, 1.87, 0.015),
    },
)
RIG.add_pair(
    "spine_04",
    {
        "clavicle": vec(0.04, 1.66, 0),
        "upperarm": on_arm(0),
        "lowerarm": on_arm(0.35, 0, -0.012),
        "hand": on_arm(0.69),
    },
)
for _name, _points in FINGERS.items():
    RIG.add_pair("hand", {f"{_name}_0{i + 1}": at for i, at in enumerate(_points[:3])})
RIG.add_pair(
    "pelvis",
    {
        "thigh": vec(LEG_X, 1.14, 0),
        "calf": vec(LEG_X, 0.62, 0.015),
        "foot": vec(LEG_X, 0.09, 0),
        "ball": vec(LEG_X, 0.025, 0.13),
    },
)


def build() -> Character:
    parts = _trunk() + shapes.paired(_arm() + _leg())
    skin = shapes.melted(parts)
    points, triangles = triangulate(skin, vec(-0.52, -0.04, -0.2), vec(0.52, 2.36, 0.26), 3300)
    on_hands = (np.abs(points[:, 0]) > 0.3) & (points[:, 1] < 1.02)
    spread = np.interp(points[:, 1], [0.1, 0.6, 1.15, 1.65, 1.9], [0.02, 0.035, 0.05, 0.035, 0.02])
    weights = diffuse(RIG, parts, points, triangles, np.where(on_hands, 0.01, spread))
    mesh = Mesh(points, shapes.normals(skin, points), weights, triangles, [SKIN] * len(triangles))
    rig = restyled(RIG, lambda name: with_side_suffix(name, "_l", "_r"), bone_axis=0)
    return Character("Alien", rig, painted(mesh, skin, _suit() + _face()))


def _trunk() -> list[Part]:
    stalk_tip = vec(0.115, 2.28, 0.03)
    return [
        Part("pelvis", ellipsoid(vec(0, 1.18, 0), vec(0.115, 0.085, 0.08)), 0.05),
        Part("spine_01", capsule(RIG["spine_01"], RIG["spine_02"], 0.066, 0.06), 0.05),
        Part("spine_02", capsule(RIG["spine_02"], RIG["spine_03"], 0.061, 0.066), 0.01),
        Part("spine_03", ellipsoid(vec(0, 1.51, 0.005), vec(0.095, 0.09, 0.075)), 0.04),
        Part("spine_04", ellipsoid(vec(0, 1.61, 0.005), vec(0.125, 0.095, 0.085)), 0.04),
        Part("neck_01", capsule(RIG["neck_01"], RIG["neck_02"], 0.036, 0.029), 0.03),
        Part("neck_02", capsule(RIG["neck_02"], RIG["head"], 0.029, 0.03), 0.002),
        Part("head", capsule(vec(0, 1.91, 0.055), vec(0, 2.02, 0.02), 0.05, 0.115), 0.02),
        Part("head", ellipsoid(vec(0, 2.05, 0.005), vec(0.15, 0.115, 0.14)), 0.03),
        Part("head", both_sides(capsule(vec(0.06, 2.14, 0), stalk_tip, 0.013, 0.01)), 0.02),
        Part("head", both_sides(ellipsoid(stalk_tip, vec(0.026, 0.026, 0.026))), 0.008),
    ]


def _arm() -> list[Part]:
    elbow = RIG["Leftlowerarm"]
    parts = [
        Part("clavicle", capsule(vec(0.06, 1.66, 0), on_arm(0, -0.015), 0.04, 0.04), 0.025),
        Part("upperarm", capsule(on_arm(0), elbow, 0.042, 0.029), 0.008),
        Part("lowerarm", capsule(elbow, on_arm(0.68), 0.032, 0.021), 0.004),
        Part("hand", ellipsoid(on_arm(0.745), vec(0.018, 0.052, 0.043), ARM_AXES), 0.015),
    ]
    for name, points in FINGERS.items():
        for i in range(3):
            bone = capsule(points[i], points[i + 1], 0.0115, 0.015 if i == 2 else 0.011)
            parts.append(Part(f"{name}_0{i + 1}", bone, 0.001 if i else 0.008))
    return parts


def _leg() -> list[Part]:
    def boot(start: Floats, end: Floats, start_radius: float, end_radius: float) -> Field:
        return shapes.above_ground(capsule(start, end, start_radius, end_radius), 0.012)

    heel, ball, toe = vec(LEG_X, 0.035, -0.015), vec(LEG_X, 0.015, 0.13), vec(LEG_X, 0.012, 0.2)
    return [
        Part("thigh", capsule(vec(LEG_X, 1.12, 0), RIG["Leftcalf"], 0.056, 0.038), 0.02),
        Part("calf", capsule(RIG["Leftcalf"], vec(LEG_X, 0.11, 0), 0.041, 0.028), 0.004),
        Part("calf", ellipsoid(vec(LEG_X, 0.36, 0.007), vec(0.05, 0.022, 0.05)), 0.015),
        Part("foot", boot(heel, ball, 0.044, 0.042), 0.04),
        Part("ball", boot(ball, toe, 0.042, 0.028), 0.001),
    ]


def _suit() -> list[Patch]:
    down_arm = on_arm(1) - on_arm(0)
    outside_legs = half_space(vec(0.25, 0, 0), vec(-1, 0, 0))
    hands = both_sides(overlap(half_space(on_arm(0.62), -down_arm), outside_legs))
    cuffs = both_sides(overlap(slab(on_arm(0.62), down_arm, 0.04), outside_legs))
    return [
        Patch(SUIT, overlap(half_space(vec(0, 1.735, 0), UP), shapes.outside(hands)), 0.08),
        Patch(TRIM, cuffs, 0.05),
        Patch(TRIM, slab(vec(0, 1.735, 0), UP, 0.026), 0.05),
        Patch(TRIM, overlap(slab(vec(0, 1.27, 0), UP, 0.04), slab(UP, vec(1, 0, 0), 0.36)), 0.05),
        Patch(TRIM, half_space(vec(0, 0.385, 0), UP), 0.08),
        Patch(TRIM, shapes.front_spot(0, 1.6, 0.036, 0.036), 0.018),
        Patch(TRIM, half_space(vec(0, 2.255, 0), -UP)),
    ]


def _face() -> list[Patch]:
    eye = ellipsoid(vec(0.066, 2.015, 0.13), vec(0.055, 0.031, 0.09), rotation(z=28))
    return [
        Patch(EYE, both_sides(eye), 0.016),
        Patch(EYE, shapes.front_spot(0, 1.925, 0.02, 0.006), 0.008),
    ]
