"""The humanoid's clips: Walk, Run and Wave."""

from collections.abc import Sequence
from dataclasses import dataclass

from gait import footfall
from humanoid_rig import ARM_AXES, HEEL, RIG
from maths import SIDES, Floats, eased_keys, mirrored, rotation, vec, wave
from model import Clip
from skeleton import Pose


@dataclass(frozen=True)
class Gait:
    """Phase 0 is the left foot's touchdown."""

    duty: float  # the share of the cycle that a foot is down
    front: float  # where a foot lands
    back: float  # where it leaves
    carry: float
    lift: float
    foot_pitch: Sequence[tuple[float, float]]  # negative on the heel, positive on the ball
    crouch: float
    bob: float
    highest: float  # the phase at which the hips peak
    sway: float
    lean: float
    twist: float
    arm_swing: float
    elbow: float
    fist: float

    def pose_at(self, phase: float) -> Pose:
        over_left = wave(phase - self.duty / 2)
        rise = wave(2 * (phase - self.highest))
        left_leads = wave(phase + (0.6 - self.duty) / 2)
        pose = Pose(RIG, vec(self.sway * over_left, self.bob * rise - self.crouch, 0))
        pose.turns["Hips"] = rotation(self.lean / 2, -self.twist * left_leads, 3 * over_left)
        # The shoulders turn against the hips, and the head stays on its course.
        for name in ("Spine", "Chest"):
            pose.turns[name] = rotation(self.lean / 4, self.twist * left_leads, -2.2 * over_left)
        pose.orient("Neck", rotation(self.lean * 0.6, self.twist * left_leads / 2))
        pose.orient("Head", rotation(self.lean * 0.2 - rise, left_leads, over_left))

        for side, delay in (("Left", 0.0), ("Right", 0.5)):
            self._step(pose, side, (phase - delay) % 1)
            self._swing(pose, side, phase - delay + (0.6 - self.duty) / 2)
        return pose

    def _step(self, pose: Pose, side: str, phase: float) -> None:
        back, height = footfall(phase, self.duty, self.carry)
        offset = vec(-0.012, self.lift * height, self.front + (self.back - self.front) * back)
        # The toes lie flat while they bear weight, and straighten once they are clear.
        grip = eased_keys([(0, 1), (self.duty, 1), (self.duty + 0.25, 0), (0.97, 0)], phase)
        _place_foot(pose, side, offset, eased_keys(self.foot_pitch, phase), grip)

    def _swing(self, pose: Pose, side: str, phase: float) -> None:
        # The forearm and the hand each trail a little, which loosens the swing.
        upper = rotation(x=self.arm_swing * (wave(phase) + 0.2), z=13)
        elbow = self.elbow - 13 * wave(phase - 0.07)
        _place_arm(pose, side, upper, elbow, rotation(x=6 * wave(phase - 0.14)), self.fist)
        pose.turns[side + "Shoulder"] = mirrored(rotation(y=3 * wave(phase), z=-4), side)


WALK = Gait(
    duty=0.6,
    front=0.27,
    back=-0.4,
    carry=1.0,
    lift=0.055,
    foot_pitch=[(-0.02, -20), (0.13, 0), (0.26, 0), (0.7, 56)],
    crouch=0.022,
    bob=0.011,
    highest=0.29,
    sway=0.02,
    lean=3,
    twist=6,
    arm_swing=23,
    elbow=24,
    fist=22,
)
RUN = Gait(
    duty=0.34,
    front=0.2,
    back=-0.44,
    carry=0.65,
    lift=0.24,
    foot_pitch=[(-0.05, -12), (0.07, 0), (0.13, 0), (0.52, 82)],
    crouch=0.05,
    bob=0.028,
    highest=0.41,
    sway=0.01,
    lean=13,
    twist=9,
    arm_swing=38,
    elbow=84,
    fist=70,
)


def greeting(phase: float) -> Pose:
    """Stand and wave the right hand, four times a loop."""
    sway, breath = wave(phase), wave(2 * phase)
    pose = Pose(RIG, vec(0.018 + 0.012 * sway, -0.012 + 0.002 * breath, 0))
    pose.turns["Hips"] = rotation(y=-3, z=2 + sway)
    pose.turns["Spine"] = rotation(z=-3 - sway)
    pose.turns["Chest"] = rotation(x=-1 - breath, z=-3 + 0.7 * wave(4 * phase))
    pose.turns["Head"] = rotation(x=-2 + 2 * breath, y=3, z=-3 + 4 * wave(phase - 0.15))
    _place_foot(pose, "Left", vec(0.015, 0, -0.01), 0, 0)
    _place_foot(pose, "Right", vec(0.03, 0, 0.03), 0, 0)

    pose.turns["LeftShoulder"] = rotation(z=-4)
    _place_arm(pose, "Left", rotation(x=3 + 2 * sway, z=19), 16 + 2 * breath, rotation(), 20)
    pose.turns["RightShoulder"] = mirrored(rotation(z=13), "Right")
    raised = rotation(y=-20, z=70 + 4 * wave(4 * phase + 0.08)) @ rotation(y=76)
    # The palm faces forward, so the hand flaps about its own normal.
    wrist = rotation(y=8) @ rotation(x=-16 * wave(4 * phase - 0.14))
    _place_arm(pose, "Right", raised, 68 + 19 * wave(4 * phase), wrist, -4)
    return pose


def _place_foot(pose: Pose, side: str, offset: Floats, pitch: float, grip: float) -> None:
    """Move a foot from its rest position and roll it over its heel or its ball."""
    pivot = HEEL if pitch < 0 else RIG["LeftToes"]
    ankle = offset + pivot + rotation(x=pitch) @ (RIG["LeftFoot"] - pivot)
    leg = (side + "Thigh", side + "Shin", side + "Foot")
    pose.reach(leg, SIDES[side] @ ankle, SIDES[side] @ vec(0.06, 0, 1))
    pose.orient(side + "Foot", rotation(x=pitch))
    pose.turns[side + "Toes"] = rotation(x=-grip * max(pitch, 0))


def _place_arm(
    pose: Pose, side: str, upper: Floats, elbow: float, wrist: Floats, fist: float
) -> None:
    """Pose an arm with turns written for a left arm that hangs straight down, palm inwards."""
    turns = {
        "UpperArm": upper,
        "Forearm": ARM_AXES @ rotation(x=-elbow),
        "Hand": ARM_AXES @ wrist,
        "Fingers": ARM_AXES @ rotation(z=-fist),
    }
    for name, turn in turns.items():
        pose.turns[side + name] = mirrored(turn @ ARM_AXES.T, side)


CLIPS = [
    Clip("Walk", 1.1, WALK.pose_at),
    Clip("Run", 0.7, RUN.pose_at),
    Clip("Wave", 2.4, greeting),
]
