"""The bee's skeleton, standing on the ground."""

from maths import Floats, rotation, vec
from skeleton import Skeleton

FOOT_RADIUS = 0.021
# How far forward each leg joins the thorax, and how far it points back from straight out.
LEGS = {"Front": (0.2, -42.0), "Middle": (0.13, 2.0), "Hind": (0.06, 42.0)}
# Each wing's root, sweep, length and half width.
WINGS = {
    "Forewing": (vec(0.06, 0.49, 0.16), 14.0, 0.56, 0.105),
    "Hindwing": (vec(0.06, 0.475, 0.085), 42.0, 0.39, 0.08),
}


def wing_axes(wing: str) -> Floats:
    """X runs along the left wing and Y is its normal."""
    return rotation(z=18) @ rotation(y=WINGS[wing][1])


def _skeleton() -> Skeleton:
    rig = Skeleton()
    rig.add_chain(
        None,
        {"Thorax": vec(0, 0.36, 0.13), "Head": vec(0, 0.38, 0.28), "Face": vec(0, 0.39, 0.51)},
    )
    rig.add_chain(
        "Thorax",
        {"Abdomen": vec(0, 0.36, -0.02), "Tail": vec(0, 0.34, -0.25), "Sting": vec(0, 0.27, -0.54)},
    )
    rig.add_pair(
        "Head",
        {
            "Antenna": vec(0.045, 0.5, 0.42),
            "Feeler": vec(0.08, 0.63, 0.45),
            "FeelerTip": vec(0.135, 0.68, 0.54),
        },
    )
    for wing, (root, _, span, _) in WINGS.items():
        rig.add_pair("Thorax", {wing: root, wing + "Tip": root + wing_axes(wing) @ vec(span, 0, 0)})
    profile = {
        "Femur": vec(0, 0.27, 0),
        "Tibia": vec(0.17, 0.285, 0),
        "Tarsus": vec(0.235, 0.095, 0),
        "Claw": vec(0.275, FOOT_RADIUS, 0),
    }
    for leg, (z, sweep) in LEGS.items():
        chain = {
            leg + name: vec(0.09, 0, z) + rotation(y=sweep) @ at for name, at in profile.items()
        }
        rig.add_pair("Thorax", chain)
    return rig


RIG = _skeleton()
