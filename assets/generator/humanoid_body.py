"""The humanoid's skin: an astronaut with a smiling visor."""

import numpy as np

import shapes
from humanoid_rig import ARM_AXES, RIG, on_arm
from maths import Floats, length, vec
from model import Material, Mesh
from paint import Patch, painted
from shapes import Field, Part, both_sides, box, capsule, ellipsoid, half_space, overlap, slab
from surface import triangulate
from weights import diffuse

SUIT = Material("Suit", 0xF2792B, roughness=0.65)
SHELL = Material("Shell", 0xF1EFE8, roughness=0.4)
TRIM = Material("Trim", 0x34506E, roughness=0.55)
VISOR = Material("Visor", 0x141C2E, roughness=0.2)
LIGHT = Material("Light", 0x7FF0F5, roughness=0.35)

UP, FORWARD = vec(0, 1, 0), vec(0, 0, 1)
HELMET = ellipsoid(vec(0, 1.585, 0.01), vec(0.18, 0.165, 0.17))
EAR = ellipsoid(vec(0.172, 1.58, 0), vec(0.032, 0.058, 0.058))
PACK = box(vec(0, 1.2, -0.135), vec(0.11, 0.125, 0.06), 0.045)


def build() -> Mesh:
    parts = _trunk() + shapes.paired(_arm() + _leg())
    skin = shapes.melted(parts)
    points, triangles = triangulate(skin, vec(-0.8, -0.04, -0.25), vec(0.8, 1.8, 0.26), 6800)
    # Hips and shoulders bend broadly; the helmet, hands and boots keep their shape.
    spread = np.minimum(
        np.interp(points[:, 1], [0.1, 0.5, 0.85, 1.3, 1.42], [0.02, 0.04, 0.06, 0.045, 0.015]),
        np.interp(np.abs(points[:, 0]), [0.2, 0.4, 0.6], [0.06, 0.035, 0.018]),
    )
    weights = diffuse(RIG, parts, points, triangles, spread)
    mesh = Mesh(points, shapes.normals(skin, points), weights, triangles, [SUIT] * len(triangles))
    return painted(mesh, skin, _suit() + _face())


def _trunk() -> list[Part]:
    return [
        Part("Hips", ellipsoid(vec(0, 0.895, -0.005), vec(0.15, 0.115, 0.112)), 0.05),
        Part("Spine", ellipsoid(vec(0, 1.045, 0.005), vec(0.132, 0.14, 0.105)), 0.06),
        Part("Chest", ellipsoid(vec(0, 1.22, 0.005), vec(0.165, 0.15, 0.122)), 0.06),
        Part("Chest", PACK, 0.015),
        Part("Neck", capsule(RIG["Neck"], RIG["Head"], 0.062, 0.058), 0.03),
        Part("Head", HELMET, 0.02),
        Part("Head", both_sides(EAR), 0.012),
        # Importers may drop a joint with no weights, so each end joint owns a little of the skin.
        Part("HeadTop", ellipsoid(vec(0, 1.665, 0.01), vec(0.06, 0.0855, 0.06)), 0.0001),
    ]


def _arm() -> list[Part]:
    parts = [
        Part("Shoulder", capsule(vec(0.09, 1.31, 0), on_arm(-0.02), 0.055, 0.06), 0.03),
        Part("UpperArm", capsule(on_arm(0.01), on_arm(0.245), 0.064, 0.049), 0.02),
        Part("Forearm", capsule(on_arm(0.245), on_arm(0.44), 0.049, 0.039), 0.004),
        Part("Forearm", ellipsoid(on_arm(0.42), vec(0.051, 0.032, 0.053), ARM_AXES), 0.012),
        Part("Hand", ellipsoid(on_arm(0.52), vec(0.028, 0.062, 0.054), ARM_AXES), 0.025),
    ]
    thumb = capsule(on_arm(0.5, -0.006, 0.035), on_arm(0.548, -0.022, 0.086), 0.021, 0.017)
    parts.append(Part("Hand", thumb, 0.012))
    for across, reach in ((0.034, 0.625), (0.0, 0.638), (-0.034, 0.618)):
        knuckle, tip = on_arm(0.56, 0, across), on_arm(reach, -0.012, across * 1.4)
        parts.append(Part("Fingers", capsule(knuckle, tip, 0.0175, 0.016), 0.006))
        parts.append(Part("HandTip", ellipsoid(tip, vec(0.0165, 0.0165, 0.0165)), 0.0001))
    return parts


def _leg() -> list[Part]:
    def boot(start: Floats, end: Floats, start_radius: float, end_radius: float) -> Field:
        return shapes.above_ground(capsule(start, end, start_radius, end_radius), 0.015)

    x = RIG["LeftFoot"][0]
    heel, ball, toe = vec(x, 0.04, -0.018), vec(x, 0.026, 0.105), vec(x, 0.022, 0.15)
    return [
        Part("Thigh", capsule(vec(x - 0.008, 0.82, 0), RIG["LeftShin"], 0.084, 0.062), 0.03),
        Part("Shin", capsule(RIG["LeftShin"], vec(x, 0.14, 0), 0.062, 0.05), 0.004),
        Part("Shin", ellipsoid(vec(x, 0.25, 0.004), vec(0.068, 0.034, 0.07)), 0.015),
        Part("Foot", boot(heel, ball, 0.064, 0.062), 0.04),
        Part("Toes", boot(ball, toe, 0.062, 0.056), 0.001),
        Part("ToeTip", boot(toe, toe + vec(0, 0, 0.004), 0.055, 0.054), 0.0001),
    ]


def _suit() -> list[Patch]:
    down_arm = on_arm(1) - on_arm(0)
    gloves = overlap(
        half_space(on_arm(0.392), -down_arm), half_space(vec(0.35, 0, 0), -vec(1, 0, 0))
    )
    pack = overlap(shapes.grown(PACK, 0.01), half_space(vec(0, 0, -0.128), FORWARD))
    collar = ellipsoid(vec(0, 1.43, 0.005), vec(0.115, 0.085, 0.13))
    panel = box(vec(0, 1.23, 0.14), vec(0.08, 0.05, 0.1), 0.03)
    return [
        Patch(SHELL, half_space(vec(0, 0.28, 0), UP), 0.05),
        Patch(TRIM, half_space(vec(0, 0.024, 0), UP), 0.05),
        Patch(SHELL, both_sides(gloves), 0.05),
        Patch(TRIM, overlap(slab(vec(0, 0.975, 0), UP, 0.055), slab(UP, vec(1, 0, 0), 0.5)), 0.04),
        Patch(SHELL, box(vec(0, 0.975, 0.12), vec(0.032, 0.019, 0.06), 0.015), 0.012),
        Patch(TRIM, both_sides(ellipsoid(vec(0.1, 0.485, 0.075), vec(0.046, 0.062, 0.05))), 0.02),
        Patch(SHELL, pack),
        Patch(SHELL, panel, 0.018),
        Patch(TRIM, shapes.front_spot(-0.035, 1.23, 0.021, 0.021), 0.01),
        Patch(TRIM, box(vec(0.03, 1.23, 0.14), vec(0.03, 0.01, 0.1), 0.0099), 0.01),
        Patch(TRIM, collar),
        Patch(SHELL, overlap(shapes.grown(HELMET, 0.03), half_space(vec(0, 1.44, 0), -UP))),
        Patch(SUIT, both_sides(ellipsoid(vec(0.21, 1.58, 0), vec(0.045, 0.052, 0.052))), 0.015),
    ]


def _face() -> list[Patch]:
    def smile(points: Floats) -> Floats:
        x = np.clip(points[:, 0], -0.03, 0.03)
        curve = np.column_stack([x, 1.528 + 15 * x**2])
        return np.maximum(length(points[:, :2] - curve) - 0.006, -points[:, 2])

    return [
        Patch(VISOR, box(vec(0, 1.582, 0.24), vec(0.136, 0.088, 0.26), 0.078), 0.018),
        Patch(LIGHT, both_sides(shapes.front_spot(0.056, 1.598, 0.02, 0.031)), 0.009),
        Patch(LIGHT, smile, 0.006),
    ]
