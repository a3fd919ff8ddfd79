"""A boxy robot of rigid parts. It rests with bent elbows, and its joints are only numbered."""

from dataclasses import replace

from blocks import Block, block_mesh
from conventions import restyled
from maths import SIDES, Floats, rotation, vec
from model import Character, Material, joined
from skeleton import Skeleton

PAINT = Material("Paint", 0x2FB5A8, roughness=0.4)
PANEL = Material("Panel", 0xEDE8DA, roughness=0.45)
STEEL = Material("Steel", 0x4A525E, roughness=0.4, metallic=0.3)
SCREEN = Material("Screen", 0x151B24, roughness=0.2)
LAMP = Material("Lamp", 0xFFD23F, roughness=0.3)
SIGNAL = Material("Signal", 0xE8483B, roughness=0.35)

UPPER_ARM_AXES = rotation(z=24)
FOREARM_AXES: Floats = UPPER_ARM_AXES @ rotation(x=-35)
SHOULDER = vec(0.335, 1.1, 0)
ELBOW: Floats = SHOULDER + UPPER_ARM_AXES @ vec(0, -0.24, 0)
LEG_X = 0.125


def on_forearm(down: float, out: float = 0.0, forward: float = 0.0) -> Floats:
    return ELBOW + FOREARM_AXES @ vec(out, -down, forward)


RIG = Skeleton()
RIG.add_chain(None, {"Hips": vec(0, 0.7, 0), "Chest": vec(0, 0.82, 0), "Head": vec(0, 1.23, 0)})
RIG.add_pair("Chest", {"UpperArm": SHOULDER, "Forearm": ELBOW, "Hand": on_forearm(0.26)})
RIG.add_pair(
    "Hips",
    {"Thigh": vec(LEG_X, 0.66, 0), "Shin": vec(LEG_X, 0.39, 0.008), "Foot": vec(LEG_X, 0.11, 0)},
)


def build() -> Character:
    meshes = [block_mesh(RIG, block, SIDES["Left"]) for block in _trunk() + _head()]
    for side, mirror in SIDES.items():
        meshes += [block_mesh(RIG, block, mirror) for block in _pairs_on_trunk()]
        limbs = [replace(block, joint=side + block.joint) for block in _arm() + _leg()]
        meshes += [block_mesh(RIG, block, mirror) for block in limbs]
    rig = restyled(RIG, lambda name: f"Servo{RIG.index(name):02}", bone_axis=2)
    return Character("Robot", rig, joined(meshes))


def _trunk() -> list[Block]:
    return [
        Block("Hips", PAINT, vec(0, 0.71, 0), vec(0.17, 0.06, 0.11), 0.03),
        Block("Chest", STEEL, vec(0, 0.8, 0), vec(0.11, 0.07, 0.08), 0.04),
        Block("Chest", PAINT, vec(0, 1.015, 0), vec(0.255, 0.18, 0.16), 0.04),
        Block("Chest", PANEL, vec(0, 1.015, 0.155), vec(0.17, 0.115, 0.018), 0.015),
        Block("Chest", SCREEN, vec(0, 1.06, 0.17), vec(0.13, 0.038, 0.01), 0.008),
        Block("Chest", LAMP, vec(-0.04, 1.06, 0.178), vec(0.075, 0.018, 0.006), 0.005),
        Block("Chest", SIGNAL, vec(-0.095, 0.96, 0.172), vec(0.026, 0.026, 0.014), 0.012),
        Block("Chest", STEEL, vec(0.045, 0.975, 0.172), vec(0.08, 0.008, 0.007), 0.005),
        Block("Chest", STEEL, vec(0.045, 0.945, 0.172), vec(0.08, 0.008, 0.007), 0.005),
        Block("Chest", STEEL, vec(0, 1.02, -0.18), vec(0.15, 0.12, 0.045), 0.025),
    ]


def _head() -> list[Block]:
    return [
        Block("Head", STEEL, vec(0, 1.22, 0), vec(0.05, 0.05, 0.05), 0.03),
        Block("Head", PANEL, vec(0, 1.365, 0.015), vec(0.175, 0.12, 0.135), 0.035),
        Block("Head", SCREEN, vec(0, 1.365, 0.14), vec(0.138, 0.085, 0.02), 0.018),
        Block("Head", LAMP, vec(0, 1.318, 0.159), vec(0.04, 0.007, 0.006), 0.005),
        Block("Head", STEEL, vec(0, 1.53, 0), vec(0.008, 0.055, 0.008), 0.007),
        Block("Head", SIGNAL, vec(0, 1.6, 0), vec(0.026, 0.026, 0.026), 0.022),
    ]


def _pairs_on_trunk() -> list[Block]:
    return [
        Block("Head", LAMP, vec(0.062, 1.385, 0.158), vec(0.023, 0.03, 0.008), 0.007),
        Block("Head", PAINT, vec(0.185, 1.365, 0.01), vec(0.024, 0.052, 0.052), 0.02),
        Block("Chest", STEEL, vec(0.27, 1.1, 0), vec(0.05, 0.042, 0.042), 0.03),
    ]


def _arm() -> list[Block]:
    def on_hand(centre: Floats, half_size: Floats) -> Block:
        return Block("Hand", STEEL, centre, half_size, 0.012, FOREARM_AXES)

    upper, lower = UPPER_ARM_AXES, FOREARM_AXES
    return [
        Block("UpperArm", PANEL, SHOULDER, vec(0.062, 0.07, 0.072), 0.035, upper),
        Block("UpperArm", STEEL, (SHOULDER + ELBOW) / 2, vec(0.03, 0.12, 0.03), 0.02, upper),
        Block("Forearm", STEEL, ELBOW, vec(0.046, 0.042, 0.042), 0.034, lower),
        Block("Forearm", PAINT, on_forearm(0.14), vec(0.056, 0.105, 0.06), 0.025, lower),
        on_hand(on_forearm(0.285), vec(0.028, 0.045, 0.046)),
        on_hand(on_forearm(0.355, -0.008, 0.022), vec(0.016, 0.04, 0.018)),
        on_hand(on_forearm(0.355, -0.008, -0.022), vec(0.016, 0.04, 0.018)),
        on_hand(on_forearm(0.315, -0.014, 0.058), vec(0.015, 0.032, 0.015)),
    ]


def _leg() -> list[Block]:
    return [
        Block("Thigh", STEEL, vec(LEG_X, 0.53, 0.004), vec(0.042, 0.145, 0.042), 0.028),
        Block("Shin", PANEL, RIG["LeftShin"], vec(0.06, 0.05, 0.056), 0.036),
        Block("Shin", PAINT, vec(LEG_X, 0.24, 0.003), vec(0.07, 0.11, 0.072), 0.028),
        Block("Foot", STEEL, RIG["LeftFoot"], vec(0.04, 0.04, 0.04), 0.03),
        Block("Foot", PANEL, vec(LEG_X, 0.05, 0.04), vec(0.08, 0.036, 0.125), 0.026),
        Block("Foot", STEEL, vec(LEG_X, 0.013, 0.04), vec(0.084, 0.013, 0.13), 0.01),
    ]
