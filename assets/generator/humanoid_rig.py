"""The humanoid's skeleton."""

from maths import Floats, rotation, vec
from skeleton import Skeleton

# The arms rest halfway between hanging and raised, so that neither strains the shoulder.
ARM_AXES = rotation(z=52)
HEEL = vec(0.1, 0, -0.055)


def on_arm(down: float, out: float = 0.0, forward: float = 0.0) -> Floats:
    """A point on the left arm, measured from the shoulder as if the arm hung straight down."""
    return vec(0.18, 1.295, 0) + ARM_AXES @ vec(out, -down, forward)


RIG = Skeleton()
RIG.add_chain(
    None,
    {
        "Hips": vec(0, 0.9, 0),
        "Spine": vec(0, 1.01, 0),
        "Chest": vec(0, 1.14, 0),
        "Neck": vec(0, 1.36, 0),
        "Head": vec(0, 1.44, 0),
        "HeadTop": vec(0, 1.74, 0),
    },
)
RIG.add_pair(
    "Chest",
    {
        "Shoulder": vec(0.05, 1.31, 0),
        "UpperArm": on_arm(0),
        "Forearm": on_arm(0.245),
        "Hand": on_arm(0.465),
        "Fingers": on_arm(0.56),
        "HandTip": on_arm(0.64, -0.012),
    },
)
RIG.add_pair(
    "Hips",
    {
        "Thigh": vec(0.1, 0.85, 0),
        # A slight bend at rest tells the IK which way the knee folds.
        "Shin": vec(0.1, 0.475, 0.015),
        "Foot": vec(0.1, 0.1, 0),
        "Toes": vec(0.1, 0.03, 0.115),
        "ToeTip": vec(0.1, 0.03, 0.195),
    },
)
