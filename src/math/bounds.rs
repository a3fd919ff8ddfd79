//! Axis-aligned boxes.

use glam::{Affine3A, Vec3};

/// An axis-aligned box. Collect points or boxes into one to enclose them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// Holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The box that reaches `half_size` from `centre` on each side.
    pub fn around(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// Whether the box holds no point.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle; the origin when empty.
    pub fn centre(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    /// The length of each side; zero when empty.
    pub fn size(self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.max - self.min }
    }

    /// The distance between opposite corners.
    pub fn diagonal(self) -> f32 {
        self.size().length()
    }

    /// The eight corners.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| Vec3::select(glam::BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), self.max, self.min))
    }

    /// The least box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What lies in both.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The box with each face moved out by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// How far `point` is from the box; zero inside it.
    pub fn distance_to(self, point: Vec3) -> f32 {
        (self.min - point).max(point - self.max).max(Vec3::ZERO).length()
    }

    /// The least box that holds this one after `matrix` has moved it.
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        Self::around(matrix.transform_point3(self.centre()), matrix.matrix3.abs() * (self.size() / 2.0))
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl From<Vec3> for Bounds {
    fn from(point: Vec3) -> Self {
        Self { min: point, max: point }
    }
}

impl<T: Into<Bounds>> FromIterator<T> for Bounds {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::EMPTY, |all, part| all.union(part.into()))
    }
}
