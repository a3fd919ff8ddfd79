//! [`Curve`], a joint's translation, rotation or scale as three numbers over time, for plotting.

use glam::{EulerRot, Quat, Vec3};

use super::error::{EditError, clip_of};
use super::track_id::TrackId;
use crate::animation::{Interpolation, Keyable, NodeId, Track};
use crate::model::Model;

/// Samples in a second between sparse keys, and the most between two of them.
const SAMPLE_RATE: f32 = 60.0;
const MAX_STEPS: f32 = 64.0;
/// In degrees. This near to a quarter turn about Y, the turns about X and Z cannot be told apart.
const GIMBAL_LOCK: f32 = 0.1;

/// A track's values at its keys, and at enough times between them to draw straight lines through.
///
/// A rotation is given in degrees about X, then Y, then Z. Each set of angles is the nearest to the one before,
/// so a joint that spins goes on past 180 degrees, with no jump.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    /// In order, over the whole clip.
    pub times: Vec<f32>,
    /// One for each time. A morph's weight is in all three components.
    pub values: Vec<Vec3>,
}

impl Curve {
    /// Of one track of a clip. A track without keys is level, at its rest value.
    pub fn new(model: &Model, clip: usize, track: TrackId) -> Result<Self, EditError> {
        let (clip, rest) = (clip_of(model, clip)?, model.rest_pose());
        let foreign = EditError::OtherModel("track");
        let at_rest = |node: NodeId| rest.locals.get(node.index()).ok_or(foreign);
        Ok(match track {
            TrackId::Translation(node) => {
                let track = clip.node_tracks(node).map(|tracks| &tracks.translation);
                Self::sample(track, at_rest(node)?.translation, clip.duration, |value, _| value)
            }
            TrackId::Rotation(node) => {
                let track = clip.node_tracks(node).map(|tracks| &tracks.rotation);
                Self::sample(track, at_rest(node)?.rotation, clip.duration, nearest_euler_degrees)
            }
            TrackId::Scale(node) => {
                let track = clip.node_tracks(node).map(|tracks| &tracks.scale);
                Self::sample(track, at_rest(node)?.scale, clip.duration, |value, _| value)
            }
            TrackId::MorphWeight(morph) => {
                let weight = *rest.morph_weights.get(morph).ok_or(foreign)?;
                Self::sample(clip.morph_track(morph), weight, clip.duration, |value, _| Vec3::splat(value))
            }
        })
    }

    /// The value at `time`, along the straight lines.
    pub fn at(&self, time: f32) -> Vec3 {
        let next = self.times.partition_point(|&other| other <= time);
        if next == 0 || next == self.times.len() {
            return self.values.get(next.saturating_sub(1)).copied().unwrap_or_default();
        }
        let fraction = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        self.values[next - 1].lerp(self.values[next], fraction)
    }

    /// `convert` is also given the value before.
    fn sample<T: Keyable>(
        track: Option<&Track<T>>,
        rest: T,
        duration: f32,
        convert: fn(T, Option<Vec3>) -> Vec3,
    ) -> Self {
        let empty = Track::default();
        let track = track.unwrap_or(&empty);
        let mut times = vec![0.0];
        for (index, &key) in track.times().iter().enumerate().filter(|(_, key)| **key > 0.0) {
            let previous = times[times.len() - 1];
            let steps = ((key - previous) * SAMPLE_RATE).round().min(MAX_STEPS);
            times.extend((1..steps as u32).map(|step| previous + (key - previous) * step as f32 / steps));
            let jumps = track.interpolation == Interpolation::Step || track.times().get(index + 1) == Some(&key);
            if jumps && key > previous {
                times.push(key.next_down());
            }
            times.push(key);
        }
        if duration > track.end().max(0.0) {
            times.push(duration);
        }
        let mut values = Vec::with_capacity(times.len());
        for &time in &times {
            values.push(convert(track.sample(time).unwrap_or(rest), values.last().copied()));
        }
        Self { times, values }
    }
}

/// Of all the Euler angles that give `rotation`, those nearest to `previous`.
fn nearest_euler_degrees(rotation: Quat, previous: Option<Vec3>) -> Vec3 {
    // Near gimbal lock, single precision loses the angles.
    let (x, y, z) = rotation.as_dquat().normalize().to_euler(EulerRot::XYZEx);
    let mut angles = Vec3::from([x, y, z].map(|angle| angle.to_degrees() as f32));
    let Some(previous) = previous else { return angles };
    if 90.0 - angles.y.abs() < GIMBAL_LOCK {
        angles = Vec3::new(previous.x, angles.y, angles.z + (previous.x - angles.x) * angles.y.signum());
    }
    let flipped = Vec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
    let [a, b] = [angles, flipped].map(|angles| angles + ((previous - angles) / 360.0).round() * 360.0);
    if a.distance_squared(previous) <= b.distance_squared(previous) { a } else { b }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, TAU};

    use super::*;
    use crate::math::Transform;
    use crate::model::ModelBuilder;

    #[test]
    fn euler_curves_go_on_past_a_half_turn_and_through_gimbal_lock() {
        let tilt = Quat::from_rotation_z(0.3);
        let spins: [(&dyn Fn(f32) -> Quat, Vec3); 3] = [
            (&|time| Quat::from_rotation_x(time * TAU), Vec3::X * 720.0),
            (&|time| Quat::from_rotation_z(-time * TAU), Vec3::Z * -720.0),
            (&|time| tilt * Quat::from_rotation_y(time * TAU) * Quat::from_rotation_x(FRAC_PI_2), Vec3::Y * 720.0),
        ];
        for ((spin, total), rate) in spins.into_iter().flat_map(|spin| [(spin, 4.0), (spin, 120.0)]) {
            let times = (0..=(rate * 2.0) as u32).map(|frame| frame as f32 / rate);
            let rotation = Track::from_keys(Interpolation::Linear, times.map(|time| (time, spin(time))));
            let mut builder = ModelBuilder::new();
            let joint = builder.joint("joint", None, Transform::IDENTITY);
            builder.joint("end", Some(joint), Transform::IDENTITY);
            builder.clip("spin", [joint.rotation(rotation)]);
            let curve = Curve::new(&builder.build().unwrap(), 0, TrackId::Rotation(NodeId(0))).unwrap();
            assert!((curve.at(2.0) - curve.at(0.0)).abs_diff_eq(total, 0.01), "{} for {total}", curve.at(2.0));
            assert!(curve.values.windows(2).all(|pair| pair[0].distance(pair[1]) < 6.1));
            for (&time, degrees) in curve.times.iter().zip(&curve.values) {
                let [x, y, z] = degrees.to_array().map(f32::to_radians);
                let error = Quat::from_euler(EulerRot::XYZEx, x, y, z) * spin(time).inverse();
                assert!(2.0 * error.xyz().length().atan2(error.w.abs()) < 1e-3);
            }
        }
    }
}
