//! A closed path on the floor that is walked at one speed.

use std::f32::consts::TAU;

use glam::Vec2;

use super::random::Random;

/// The share of paths that cross themselves as a figure of eight does, where there is room.
const EIGHTS: f32 = 0.35;
const SHAPE_ATTEMPTS: u8 = 8;

/// The evenly spaced control points of a closed quadratic B-spline. One who stands has a single point.
#[derive(Clone, Debug, Default)]
pub(super) struct Path(pub Vec<Vec2>);

impl Path {
    /// A loop about the origin that goes round `laps` times, each a little apart from the last, and whose radius of
    /// curvature stays above `turn_radius` if its length allows.
    pub fn random(points: usize, length: f32, laps: f32, turn_radius: f32, random: &mut Random) -> Self {
        let mut path = Self::default();
        for attempt in (0..SHAPE_ATTEMPTS).rev() {
            // The last attempt is a circle.
            let variety = f32::from(attempt) / f32::from(SHAPE_ATTEMPTS - 1);
            let is_eight = attempt + 1 == SHAPE_ATTEMPTS && random.fraction() < EIGHTS;
            let mut terms = match is_eight {
                true => {
                    vec![(laps, Vec2::X), (-laps, Vec2::X), (2.0 * laps, 0.5 * Vec2::X), (-2.0 * laps, -0.5 * Vec2::X)]
                }
                false => vec![(laps, Vec2::X)],
            };
            for (frequency, most) in [(-laps, 0.6), (-2.0 * laps, 0.25), (2.0 * laps, 0.2), (3.0 * laps, 0.1)] {
                terms.push((frequency, random.direction() * most * variety * random.fraction()));
            }
            if laps > 1.0 {
                terms.push((1.0, random.direction() * 0.6 * variety * random.fraction()));
            }
            let (turn, start) = (random.direction(), TAU * random.fraction());
            let step = (TAU / points as f32).copysign(random.fraction() - 0.5);
            let point = |index: usize| {
                let angle = start + step * index as f32;
                turn.rotate(
                    terms.iter().map(|&(frequency, term)| term.rotate(Vec2::from_angle(frequency * angle))).sum(),
                )
            };
            path = Self((0..points).map(point).collect());
            path.set_length(length);
            if path.tightest_turn() > 1.2 * turn_radius {
                break;
            }
        }
        path
    }

    /// The position and the unit tangent at `phase`, which is from 0 to 1.
    #[inline]
    pub fn sample(&self, phase: f32) -> (Vec2, Vec2) {
        let count = self.0.len();
        let along = phase * count as f32 + 0.5;
        let (index, fraction) = (along as usize, along - (along as usize) as f32);
        let at = |index: usize| self.0[index % count];
        let (before, middle, after) = (at(index + count - 1), at(index), at(index + 1));
        let position =
            middle + 0.5 * ((before - middle) * (1.0 - fraction).powi(2) + (after - middle) * fraction.powi(2));
        (position, (middle - before).lerp(after - middle, fraction).normalize_or(Vec2::Y))
    }

    /// From the point of this index to the next.
    pub fn segment(&self, index: usize) -> [Vec2; 2] {
        [index, index + 1].map(|index| self.0[index % self.0.len()])
    }

    pub fn moved(&self, offset: Vec2) -> Self {
        Self(self.0.iter().map(|point| point + offset).collect())
    }

    /// The lowest and the highest coordinates.
    pub fn bounds(&self) -> [Vec2; 2] {
        self.0.iter().fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[min, max], &point| [min.min(point), max.max(point)])
    }

    /// The farthest that the spline is from the lines between its points.
    pub fn deviation(&self) -> f32 {
        self.bends().map(Vec2::length_squared).fold(0.0, f32::max).sqrt() / 8.0
    }

    /// The least radius of curvature.
    fn tightest_turn(&self) -> f32 {
        let [from, to] = self.segment(0);
        from.distance_squared(to) / (8.0 * self.deviation())
    }

    /// Spaces the points evenly, and scales the path about its centre to this length.
    fn set_length(&mut self, length: f32) {
        let count = self.0.len();
        let mut distances = vec![0.0];
        for index in 0..count {
            let [from, to] = self.segment(index);
            distances.push(distances[index] + from.distance(to));
        }
        let total = distances[count];
        let point = |index: usize| {
            let distance = total * index as f32 / count as f32;
            let segment = distances.partition_point(|&own| own <= distance).clamp(1, count) - 1;
            let fraction = (distance - distances[segment]) / (distances[segment + 1] - distances[segment]).max(1e-12);
            let [before, from, to, after] = [count - 1, 0, 1, 2].map(|offset| self.0[(segment + offset) % count]);
            // On a curve through the points, since their chords would leave corners.
            from.lerp(to, fraction) - (before - from - to + after) * 0.25 * fraction * (1.0 - fraction)
        };
        self.0 = (0..count).map(point).collect();
        let chords = (0..count).map(|index| self.segment(index)).map(|[from, to]| from.distance(to));
        let (scale, centre) = (length / chords.sum::<f32>(), self.0.iter().sum::<Vec2>() / count as f32);
        self.0.iter_mut().for_each(|point| *point = centre + (*point - centre) * scale);
    }

    /// The second difference at each point.
    fn bends(&self) -> impl Iterator<Item = Vec2> {
        let befores = self.0.last().into_iter().chain(&self.0);
        let afters = self.0.iter().skip(1).chain(self.0.first());
        befores.zip(&self.0).zip(afters).map(|((before, point), after)| before + after - 2.0 * point)
    }
}
