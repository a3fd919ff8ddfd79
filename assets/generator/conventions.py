"""Give a skeleton the joint names and joint axes of another tool."""

from collections.abc import Callable

import numpy as np

from maths import SIDES, Floats, frame, vec
from skeleton import Joint, Skeleton


def restyled(skeleton: Skeleton, rename: Callable[[str], str], bone_axis: int) -> Skeleton:
    """The same joints in the same order, each with that axis pointing at its first child."""
    result = Skeleton()
    for name, joint in skeleton.joints.items():
        along = _direction(skeleton, name)
        across = vec(0, 1, 0) if abs(along[2]) > np.abs(along[:2]).max() else vec(0, 0, 1)
        axes = np.roll(frame(along, across), bone_axis, axis=1)
        parent = None if joint.parent is None else rename(joint.parent)
        result.joints[rename(name)] = Joint(parent, joint.position, axes)
    return result


def with_side_suffix(name: str, left: str, right: str) -> str:
    """Turn `Leftthigh` into `thigh` and the left suffix. A name without a side stays."""
    for side, suffix in zip(SIDES, (left, right), strict=True):
        if name.startswith(side):
            return name.removeprefix(side) + suffix
    return name


def _direction(skeleton: Skeleton, name: str) -> Floats:
    """Towards the first child or, without one, away from the parent."""
    joint = skeleton.joints[name]
    children = [other for other in skeleton.joints.values() if other.parent == name]
    if children:
        return children[0].position - joint.position
    assert joint.parent is not None
    return joint.position - skeleton[joint.parent]
