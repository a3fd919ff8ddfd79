//! The sampled bounds of a clip, for framing and layout. They are tight, and may miss a brief motion.

use glam::{Affine3A, Vec3};

use crate::animation::Player;
use crate::math::Bounds;
use crate::skinning::{DeformedVertex, Deformer, Poser};

/// Vertices deformed for one clip, over all its samples.
const BUDGET: usize = 500_000;
/// Towards the faces, edges and corners of a cube.
const DIRECTIONS: usize = 27;

#[derive(Clone)]
pub(crate) struct Extent {
    /// All that the clip passes through.
    pub whole: Bounds,
    /// The points of that which lie furthest in each direction. They frame better than a box's empty corners.
    pub hull: Vec<Vec3>,
    /// The most that it fills at one moment.
    pub pose_size: Vec3,
    /// How low it usually reaches, whatever a sword or a stumble does now and then.
    pub floor: f32,
}

impl Extent {
    pub fn new(deformer: &Deformer, clip: Option<usize>) -> Self {
        let (posed, count) = (deformer.posed_model(), deformer.model().vertex_count());
        let duration = clip.map_or(0.0, |clip| f64::from(posed.clips()[clip].duration));
        let steps = if duration > 0.0 { (BUDGET / count.max(1)).clamp(4, 48) } else { 0 };
        let (mut vertices, mut poser) = (vec![DeformedVertex::default(); count], Poser::default());
        let (mut poses, mut hull) = (Vec::new(), Vec::new());
        for step in 0..=steps {
            let player =
                clip.map_or(Player::REST, |clip| Player::once_at(clip, duration * step as f64 / steps.max(1) as f64));
            deformer.deform(poser.play(posed, &player, Affine3A::IDENTITY), &mut vertices);
            let mut points: Vec<Vec3> = match count {
                0 => posed.joints().iter().map(|joint| poser.world()[joint.index()].translation.into()).collect(),
                _ => vertices.iter().map(|vertex| vertex.position).collect(),
            };
            // Points so far out that their squares overflow would leave the camera nothing to work with.
            points.retain(|point| point.abs().cmplt(Vec3::splat(1e15)).all());
            poses.push(points.iter().copied().collect::<Bounds>());
            points.append(&mut hull);
            hull = extreme_points(&points);
        }
        poses.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
        Self {
            whole: poses.iter().copied().collect(),
            hull,
            pose_size: poses.iter().map(|pose| pose.size()).fold(Vec3::ZERO, Vec3::max),
            floor: poses[poses.len() / 3].min.y,
        }
    }
}

/// The support points: for each direction, the one that lies furthest along it.
pub(in crate::scene) fn extreme_points(points: &[Vec3]) -> Vec<Vec3> {
    let Some(&first) = points.first() else { return Vec::new() };
    let furthest_along = |direction: Vec3| {
        let (mut furthest, mut distance) = (first, first.dot(direction));
        for &point in points {
            if point.dot(direction) > distance {
                (furthest, distance) = (point, point.dot(direction));
            }
        }
        furthest
    };
    // An index's three digits in base 3 say whether each coordinate is -1, 0 or 1.
    let direction = |index: usize| Vec3::from([index, index / 3, index / 9].map(|digit| (digit % 3) as f32 - 1.0));
    (0..DIRECTIONS).map(direction).map(furthest_along).collect()
}
