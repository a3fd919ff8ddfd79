//! How far a clip has carried its character, between any two times.

use glam::{Affine3A, DAffine3, Quat, Vec3};

use crate::animation::Track;

/// The travel of one clip: a path along the ground, and a turn about the vertical.
///
/// To walk an instance about, play the clip [in place](super::MotionExtractor::in_place), and move it by
/// [`between`](Self::between) as its time passes:
///
/// ```
/// use rigview::glam::Affine3A;
/// use rigview::motion::MotionExtractor;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let root_motion = MotionExtractor::new(&model).root_motion(&model.clips()[0]);
/// let (mut time, mut world_from_model) = (0.0, Affine3A::IDENTITY);
/// for _ in 0..100 {
///     world_from_model *= root_motion.between(time, time + 0.1);
///     time += 0.1;
/// }
/// assert!(world_from_model.abs_diff_eq(root_motion.between(0.0, time), 1e-3));
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct RootMotion {
    pub(super) duration: f32,
    pub(super) up: Vec3,
    /// Where the clip in place stands.
    pub(super) origin: Vec3,
    /// Where the clip has that point.
    pub(super) path: Track<Vec3>,
    /// In radians, not wrapped. It is empty unless the clip turns.
    pub(super) heading: Track<f32>,
    pub(super) travels: bool,
}

impl RootMotion {
    /// Whether the clip ends somewhere else, or facing another way, by more than a sway.
    pub fn travels(&self) -> bool {
        self.travels
    }

    /// The length of the path in one pass of the clip, in metres.
    pub fn distance(&self) -> f32 {
        self.path.values().array_windows().map(|[from, to]| from.distance(*to)).sum()
    }

    /// How far the character turns to its left in one pass of the clip, in radians.
    pub fn turn(&self) -> f32 {
        self.heading.values().last().copied().unwrap_or(0.0)
    }

    /// What puts the clip in place where the original is at `time`. Before its start and past its end the clip
    /// loops, and each pass goes on from where the last one ended.
    pub fn at(&self, time: f64) -> Affine3A {
        let (passes, within) = self.passes(time);
        single(self.repeated(passes) * self.within_pass(within))
    }

    /// The travel from one time to another, in the character's own space at the first. It keeps its precision however
    /// many loops have passed, and goes backwards if `to` is the earlier.
    pub fn between(&self, from: f64, to: f64) -> Affine3A {
        let ((first, from), (last, to)) = (self.passes(from), self.passes(to));
        single(self.within_pass(from).inverse() * self.repeated(last.saturating_sub(first)) * self.within_pass(to))
    }

    /// The travel of a blend with `weight` of the second. `clip_times` gives both clips' times for each of `times`.
    pub(in crate::motion::tools) fn blend(
        motions: &[Self; 2],
        weight: f32,
        times: &[f32],
        clip_times: impl Fn(f32) -> [f64; 2],
    ) -> Self {
        let (up, origin) = (motions[0].up, motions[0].origin.lerp(motions[1].origin, weight));
        let (mut position, mut heading) = (origin, 0.0);
        let (mut path, mut headings) = (vec![position], vec![heading]);
        for &[earlier, later] in times.array_windows() {
            let (from, to, facing) = (clip_times(earlier), clip_times(later), Quat::from_axis_angle(up, heading));
            for (index, share) in [1.0 - weight, weight].into_iter().enumerate() {
                let (step, own_origin) = (motions[index].between(from[index], to[index]), motions[index].origin);
                position += facing * (step.transform_point3(own_origin) - own_origin) * share;
                heading += Quat::from_mat3a(&step.matrix3).to_scaled_axis().dot(up) * share;
            }
            path.push(position);
            headings.push(heading);
        }
        let turns = motions.iter().any(|motion| !motion.heading.is_empty());
        let heading = if turns { Track::linear(times.to_vec(), headings) } else { Track::default() };
        let path = Track::linear(times.to_vec(), path);
        Self { duration: path.end(), up, origin, path, heading, travels: true }
    }

    /// The whole passes before `time`, and the time within the next.
    fn passes(&self, time: f64) -> (i64, f32) {
        let duration = f64::from(self.duration);
        if duration == 0.0 || !time.is_finite() {
            return (0, 0.0);
        }
        (time.div_euclid(duration) as i64, time.rem_euclid(duration) as f32)
    }

    fn within_pass(&self, time: f32) -> DAffine3 {
        let rotation = Quat::from_axis_angle(self.up, self.heading.sample(time).unwrap_or(0.0)).as_dquat().normalize();
        let position = self.path.sample(time).unwrap_or(self.origin).as_dvec3();
        DAffine3::from_rotation_translation(rotation, position - rotation * self.origin.as_dvec3())
    }

    /// What this many passes do, by repeated squaring.
    fn repeated(&self, passes: i64) -> DAffine3 {
        let once = self.within_pass(self.duration) * self.within_pass(0.0).inverse();
        let (mut power, mut all) = (if passes < 0 { once.inverse() } else { once }, DAffine3::IDENTITY);
        let mut left = passes.unsigned_abs();
        while left > 0 {
            if left % 2 == 1 {
                all *= power;
            }
            power *= power;
            left /= 2;
        }
        all
    }
}

fn single(transform: DAffine3) -> Affine3A {
    Affine3A::from_mat3_translation(transform.matrix3.as_mat3(), transform.translation.as_vec3())
}
