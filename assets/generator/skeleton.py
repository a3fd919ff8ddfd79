"""Joint hierarchies and their poses."""

import math
from dataclasses import dataclass

import numpy as np

from maths import SIDES, Floats, frame, length, unit


@dataclass(frozen=True)
class Joint:
    parent: str | None
    position: Floats
    axes: Floats | None = None  # as columns; none for the model's own, which clips need


class Skeleton:
    """Joints at rest, in model space, parents before children."""

    def __init__(self) -> None:
        self.joints: dict[str, Joint] = {}

    def __getitem__(self, name: str) -> Floats:
        return self.joints[name].position

    def add_chain(self, parent: str | None, chain: dict[str, Floats]) -> None:
        for name, position in chain.items():
            self.joints[name] = Joint(parent, position)
            parent = name

    def add_pair(self, parent: str, left_chain: dict[str, Floats]) -> None:
        """Add a chain to each side, under one parent or under that side's own of a pair."""
        for side, mirror in SIDES.items():
            chain = {side + name: mirror @ at for name, at in left_chain.items()}
            self.add_chain(parent if parent in self.joints else side + parent, chain)

    def index(self, name: str) -> int:
        return list(self.joints).index(name)


class Pose:
    """A shift of the root and a turn for each joint, about the model's axes as they lie at rest."""

    def __init__(self, skeleton: Skeleton, shift: Floats) -> None:
        self.skeleton = skeleton
        self.shift = shift
        self.turns: dict[str, Floats] = {name: np.eye(3) for name in skeleton.joints}

    def orientation(self, name: str | None) -> Floats:
        if name is None:
            return np.eye(3)
        return self.orientation(self.skeleton.joints[name].parent) @ self.turns[name]

    def position(self, name: str) -> Floats:
        parent = self.skeleton.joints[name].parent
        if parent is None:
            return self.skeleton[name] + self.shift
        offset = self.skeleton[name] - self.skeleton[parent]
        return self.position(parent) + self.orientation(parent) @ offset

    def orient(self, name: str, orientation: Floats) -> None:
        """Set a joint's orientation in model space, whatever its parents do."""
        self.turns[name] = self.orientation(self.skeleton.joints[name].parent).T @ orientation

    def reach(self, limb: tuple[str, str, str], target: Floats, pole: Floats) -> None:
        """Two-bone IK: put the limb's last joint on `target`, its knee bent towards `pole`."""
        hip, knee, ankle = limb
        upper = self.skeleton[knee] - self.skeleton[hip]
        lower = self.skeleton[ankle] - self.skeleton[knee]
        to_target = target - self.position(hip)
        a, b, distance = (float(length(v)) for v in (upper, lower, to_target))
        # Clamping would hide a sliding foot.
        if not abs(a - b) < distance < a + b:
            raise ValueError(f"{ankle} cannot reach {distance:.3f} m with bones of {a + b:.3f} m")

        forward, outward, _ = frame(to_target, pole).T
        along = (a * a - b * b + distance * distance) / (2 * distance)
        to_knee = forward * along + outward * math.sqrt(a * a - along * along)
        rest_hinge, hinge = unit(np.cross(upper, lower)), np.cross(outward, forward)
        self.orient(hip, frame(to_knee, hinge) @ frame(upper, rest_hinge).T)
        self.orient(knee, frame(to_target - to_knee, hinge) @ frame(lower, rest_hinge).T)
