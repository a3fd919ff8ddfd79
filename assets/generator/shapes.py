"""Signed distance fields: negative inside, positive outside."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from maths import SIDES, Floats, length, unit, vec

Field = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Part:
    """A piece of a body, the joint that moves it, and how widely it melts into earlier parts."""

    joint: str
    shape: Field
    blend: float


def capsule(start: Floats, end: Floats, start_radius: float, end_radius: float) -> Field:
    """The hull of two spheres."""
    span = float(length(end - start))
    axis = (end - start) / span
    taper = (end_radius - start_radius) / span

    def field(points: Floats) -> Floats:
        offset = points - start
        along = offset @ axis
        away = length(offset - along[:, None] * axis)
        # The nearest sphere of a tapering hull is not the one level with the point.
        centre = np.clip(along + away * taper / np.sqrt(1 - taper**2), 0, span)
        return np.asarray(np.hypot(away, along - centre) - start_radius - taper * centre)

    return field


def ellipsoid(centre: Floats, radii: Floats, axes: Floats | None = None) -> Field:
    def field(points: Floats) -> Floats:
        offset = points - centre if axes is None else (points - centre) @ axes
        # The nudge keeps the centre itself from dividing zero by zero.
        scaled = offset / radii + 1e-9
        return length(scaled) * (length(scaled) - 1) / length(scaled / radii)

    return field


def box(centre: Floats, half_size: Floats, rounding: float) -> Field:
    def field(points: Floats) -> Floats:
        beyond = np.abs(points - centre) - half_size + rounding
        inside = np.minimum(beyond.max(axis=1), 0)
        return np.asarray(length(np.maximum(beyond, 0)) + inside - rounding)

    return field


def half_space(origin: Floats, outward: Floats) -> Field:
    return lambda points: (points - origin) @ unit(outward)


def slab(centre: Floats, normal: Floats, thickness: float) -> Field:
    return lambda points: np.abs((points - centre) @ unit(normal)) - thickness / 2


def grown(shape: Field, distance: float) -> Field:
    return lambda points: shape(points) - distance


def outside(shape: Field) -> Field:
    return lambda points: -shape(points)


def union(*shapes: Field) -> Field:
    return lambda points: np.min([shape(points) for shape in shapes], axis=0)


def overlap(*shapes: Field) -> Field:
    return lambda points: np.max([shape(points) for shape in shapes], axis=0)


def reflected(shape: Field, mirror: Floats) -> Field:
    return lambda points: shape(points @ mirror)


def both_sides(shape: Field) -> Field:
    """A shape on the left together with its reflection."""
    return lambda points: shape(np.column_stack([np.abs(points[:, 0]), points[:, 1:]]))


def front_spot(x: float, y: float, half_width: float, half_height: float) -> Field:
    """An ellipse projected onto the front of a body."""
    column = ellipsoid(vec(x, y, 0), vec(half_width, half_height, 1))
    front = half_space(vec(0, 0, 0), vec(0, 0, -1))
    return overlap(lambda points: column(points * vec(1, 1, 0)), front)


def smooth_min(a: Floats, b: Floats, blend: float) -> Floats:
    closeness = np.maximum(1 - np.abs(a - b) / blend, 0)
    return np.asarray(np.minimum(a, b) - blend * closeness**2 / 4)


def above_ground(shape: Field, rounding: float) -> Field:
    """A shape with a flat sole at y = 0."""
    return lambda points: -smooth_min(-shape(points), points[:, 1], rounding)


def melted(parts: Sequence[Part]) -> Field:
    def field(points: Floats) -> Floats:
        distance = parts[0].shape(points)
        for part in parts[1:]:
            distance = smooth_min(distance, part.shape(points), part.blend)
        return distance

    return field


def paired(left_parts: Sequence[Part]) -> list[Part]:
    """The parts of a left limb, and their reflections, each on its own side's joint."""
    return [
        Part(side + part.joint, reflected(part.shape, mirror), part.blend)
        for side, mirror in SIDES.items()
        for part in left_parts
    ]


def normals(shape: Field, points: Floats, step: float = 0.002) -> Floats:
    slopes = [shape(points + offset) - shape(points - offset) for offset in np.eye(3) * step]
    return unit(np.column_stack(slopes))


def project(shape: Field, points: Floats) -> Floats:
    """Move points that are near the surface onto it."""
    for _ in range(2):
        points = points - shape(points)[:, None] * normals(shape, points)
    return points
