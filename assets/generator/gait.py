"""The path of a foot that steps in place, as on a treadmill."""

import math

from maths import hermite


def footfall(phase: float, duty: float, carry: float = 1.0) -> tuple[float, float]:
    """How far back the foot is, from 0 at touchdown to 1 at lift-off, and how high, from 0 to 1.

    The foot is down for the first `duty` of the cycle and moves at a constant speed meanwhile.
    It leaves and meets the ground at `carry` times that speed.
    """
    phase %= 1
    if phase < duty:
        return phase / duty, 0.0
    t = (phase - duty) / (1 - duty)
    slope = carry * (1 - duty) / duty
    # Legs lift early and come down gently.
    return hermite(t, 1, 0, slope, slope), math.sin(math.pi * t**0.75) ** 2
