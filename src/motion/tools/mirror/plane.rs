//! Finds the plane between a character's left and right.

use glam::Vec3;

use crate::motion::rig::nearest_axis;

/// The most planes that are tried, and the most points that judge each.
const MAX_CANDIDATES: usize = 48;
const MAX_POINTS: usize = 200;
/// As a share of the model's size. A mirror image this far off fits half as well as one that is exact.
const FIT: f32 = 0.01;
/// The least mean fit of a pose that is symmetric.
const SYMMETRIC: f32 = 0.7;
/// In radians. A character that is not symmetric, and faces this nearly along an axis, faces along it.
const NEAR_AXIS: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: Vec3,
    pub point: Vec3,
}

impl Plane {
    pub fn reflect(self, point: Vec3) -> Vec3 {
        self.point + (point - self.point).reflect(self.normal)
    }

    pub fn distance(self, point: Vec3) -> f32 {
        (point - self.point).dot(self.normal).abs()
    }

    /// The plane under which the most twins are each other's mirror images. The first of `twins` are nearest the trunk.
    pub fn of_twins(twins: &[[Vec3; 2]], size: f32) -> Option<Self> {
        let misses = |plane: Self| twins.iter().take(MAX_POINTS).map(|&[a, b]| plane.reflect(a).distance(b)).collect();
        Self::best(twins, size, misses)
    }

    /// Of the planes between two points that may be twins, the one under which `points` best map to each other.
    pub fn of_points(candidates: &[[Vec3; 2]], points: &[Vec3], size: f32) -> Option<Self> {
        let points = &points[..points.len().min(MAX_POINTS)];
        let misses = |plane: Self| {
            let miss = |&own: &Vec3| points.iter().map(|other| other.distance(plane.reflect(own))).fold(size, f32::min);
            points.iter().map(miss).collect()
        };
        Self::best(candidates, size, misses)
    }

    fn best(candidates: &[[Vec3; 2]], size: f32, misses: impl Fn(Self) -> Vec<f32>) -> Option<Self> {
        let fit = |plane: Self| {
            let misses = misses(plane);
            misses.iter().map(|miss| (1.0 + miss / (FIT * size)).recip()).sum::<f32>() / misses.len() as f32
        };
        let apart = || candidates.iter().filter(|[a, b]| a.distance(*b) > 1e-3 * size);
        let planes = apart().map(|[a, b]| Self { normal: (a - b).normalize(), point: a.midpoint(*b) });
        let planes: Vec<Self> = planes.take(MAX_CANDIDATES).collect();
        let (best_fit, best) = planes.iter().map(|&own| (fit(own), own)).max_by(|a, b| a.0.total_cmp(&b.0))?;

        if best_fit < SYMMETRIC {
            // Limbs that are posed say little, but where they join the trunk is rigid.
            let first = if planes[0].normal.dot(best.normal).abs() > NEAR_AXIS.cos() { best } else { planes[0] };
            let axis = nearest_axis(first.normal);
            return Some(if axis.angle_between(first.normal) < NEAR_AXIS {
                Self { normal: axis, ..first }
            } else {
                first
            });
        }
        let fitting = apart().filter(|[a, b]| best.reflect(*a).distance(*b) < 0.01 * FIT * size);
        let across: Vec3 = fitting.map(|[a, b]| (a - b) * (a - b).dot(best.normal)).sum();
        let refined = Self { normal: across.normalize_or(best.normal), ..best };
        let along_axis = Self { normal: nearest_axis(best.normal), ..best };
        Some(if fit(along_axis) > fit(refined) - 1e-3 { along_axis } else { refined })
    }

    /// For a skeleton with no twins, such as a fish's: the upright plane along its length.
    pub fn along(points: &[Vec3], size: f32) -> Self {
        let point = points.first().copied().unwrap_or_default();
        let offsets = points.iter().map(|other| (other - point).with_y(0.0));
        let length = offsets.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        let normal = if length.length() > 0.1 * size { Vec3::Y.cross(length).normalize() } else { Vec3::X };
        let axis = nearest_axis(normal);
        Self { normal: if axis.angle_between(normal) < NEAR_AXIS { axis } else { normal }, point }
    }
}
