"""The bee's clips: Fly, Crawl and Idle."""

from gait import footfall
from insect_rig import LEGS, RIG, WINGS
from maths import SIDES, Floats, eased_keys, mirrored, rotation, vec, wave
from model import Clip
from skeleton import Pose

# The feet that step together: front and hind on one side with the middle of the other.
FIRST_TRIPOD = {"LeftFront", "RightMiddle", "LeftHind"}
# Far slower than a real bee, so that a beat lasts 16 frames at 60 fps.
BEATS_PER_FLIGHT = 6


def fly(phase: float) -> Pose:
    beat = BEATS_PER_FLIGHT * phase
    height = 0.32 + 0.035 * wave(phase) + 0.005 * wave(beat - 0.55)
    pose = Pose(RIG, vec(0.025 * wave(phase - 0.25), height, 0))
    pose.turns["Thorax"] = rotation(x=-9 + 3 * wave(phase - 0.2), z=4 * wave(phase - 0.25))
    pose.turns["Head"] = rotation(x=7 - 2 * wave(phase - 0.3), y=6 * wave(phase))
    pose.turns["Abdomen"] = rotation(x=-4 + 4 * wave(phase - 0.35))
    pose.turns["Tail"] = rotation(x=-6 + 4 * wave(phase - 0.45))
    _feel(pose, phase, 7)
    for side in SIDES:
        for order, wing in enumerate(WINGS):
            stroke = beat - 0.04 * order
            # The leading edge dips on the way down and rises on the way up.
            feather = rotation(x=16 * wave(stroke - 0.25))
            flap = rotation(y=5 * wave(stroke), z=12 + 32 * wave(stroke))
            pose.turns[side + wing] = mirrored(flap @ feather, side)
        for order, (leg, (_, sweep)) in enumerate(LEGS.items()):
            dangle = 5 * wave(phase - 0.3 - 0.08 * order)
            folds = {"Femur": -24 + dangle, "Tibia": -8 + dangle, "Tarsus": -28 + dangle}
            axes = rotation(y=sweep)
            for name, fold in folds.items():
                trail = rotation(x=16 + 9 * order + dangle if name == "Femur" else 0)
                turn = trail @ axes @ rotation(z=fold) @ axes.T
                pose.turns[side + leg + name] = mirrored(turn, side)
    return pose


def crawl(phase: float) -> Pose:
    pose = Pose(RIG, vec(0.007 * wave(phase - 0.3), -0.015 + 0.005 * wave(2 * phase - 0.6), 0))
    pose.turns["Thorax"] = rotation(y=-2.5 * wave(phase), z=1.5 * wave(phase - 0.3))
    pose.turns["Head"] = rotation(x=2 * wave(2 * phase), y=4 * wave(phase - 0.05))
    pose.turns["Abdomen"] = rotation(x=2 + 1.5 * wave(2 * phase - 0.8), y=5 * wave(phase - 0.15))
    pose.turns["Tail"] = rotation(y=4 * wave(phase - 0.3))
    _feel(pose, phase, 11)
    _fold_wings(pose, 0, 2 * wave(2 * phase - 0.8))
    for side in SIDES:
        for leg in LEGS:
            back, height = footfall(phase + (0 if side + leg in FIRST_TRIPOD else 0.5), duty=0.6)
            _place_foot(pose, side, leg, vec(0, 0.06 * height, 0.16 * (0.5 - back)))
    return pose


def idle(phase: float) -> Pose:
    look = eased_keys([(0, 0), (0.14, 1), (0.3, 1), (0.5, -1), (0.68, -1), (0.86, 0)], phase)
    stretch = eased_keys([(0, 0), (0.5, 0), (0.62, 1), (0.8, 1), (0.95, 0)], phase)
    tap = eased_keys([(0, 0), (0.14, 0), (0.2, 1), (0.26, 0), (0.32, 1), (0.38, 0)], phase)
    pose = Pose(RIG, vec(0.01 * look, -0.012 + 0.008 * wave(2 * phase), 0))
    pose.turns["Thorax"] = rotation(x=-2 * stretch, y=3 * look)
    pose.turns["Head"] = rotation(x=-3 * stretch, y=17 * look, z=-7 * look)
    pose.turns["Abdomen"] = rotation(x=1 + 3 * wave(2 * phase - 0.15), y=-3 * look)
    pose.turns["Tail"] = rotation(x=3 * wave(2 * phase - 0.3))
    _feel(pose, 2 * phase, 12)
    _fold_wings(pose, 0.7 * stretch, 12 * stretch * wave(12 * phase))
    for side in SIDES:
        for leg in LEGS:
            _place_foot(pose, side, leg, vec(0, 0.045 * tap * (side + leg == "LeftFront"), 0))
    return pose


def _feel(pose: Pose, phase: float, swing: float) -> None:
    for side, delay in (("Left", 0.0), ("Right", 0.35)):
        base = rotation(x=swing * wave(phase - delay), z=swing / 2 * wave(phase - delay - 0.25))
        pose.turns[side + "Antenna"] = mirrored(base, side)
        pose.turns[side + "Feeler"] = rotation(x=swing * wave(phase - delay - 0.15))


def _fold_wings(pose: Pose, opening: float, flutter: float) -> None:
    """Lay the wings back over the abdomen, the fore pair above the hind."""
    for side in SIDES:
        for wing, sweep, rise in (("Forewing", 48, 7), ("Hindwing", 16, 6)):
            turn = rotation(y=sweep * (1 - opening), z=rise + 12 * opening + flutter)
            pose.turns[side + wing] = mirrored(turn, side)


def _place_foot(pose: Pose, side: str, leg: str, offset: Floats) -> None:
    femur, tibia, tarsus = (side + leg + name for name in ("Femur", "Tibia", "Tarsus"))
    pose.reach((femur, tibia, tarsus), RIG[tarsus] + offset, vec(0, 1, 0))
    pose.orient(tarsus, rotation())


CLIPS = [Clip("Fly", 1.6, fly), Clip("Crawl", 1.0, crawl), Clip("Idle", 3.0, idle)]
