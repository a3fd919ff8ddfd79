//! Finds how fast the ground runs by under a clip in place. The lowest skin counts as the feet, however many they are.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::motion::percentile;

// Heights are in body sizes, and speeds in body sizes a second.
/// Skin this near to the ground touches it.
const CONTACT_HEIGHT: f32 = 0.012;
/// Feet that stay this far above the model's own floor are flying.
const FLYING_HEIGHT: f32 = 0.06;
const MIN_SPEED: f32 = 0.08;
/// A contact agrees with the ground if it goes the same way, within this angle in radians, and at no less than this
/// share of the speed. Feet that were keyed by hand keep to a direction far better than to a speed.
const MAX_ANGLE: f32 = 0.7;
const MIN_SPEED_SHARE: f32 = 0.3;
/// The shares of all moments that must have a contact, and of those contacts that must agree.
const MIN_CONTACTS: f32 = 0.15;
const MIN_AGREEING: f32 = 0.65;

/// The points of the skin at one moment.
pub(super) struct Moment {
    pub positions: Vec<Vec3>,
    pub velocities: Vec<Vec3>,
}

/// The velocity, along X and Z, at which the body must go for its planted feet to stay where they are. None for a
/// clip that stands or flies. `floor` is the highest level that the model may have been made to stand on.
pub(super) fn walking_velocity(moments: &[Moment], size: f32, floor: f32) -> Option<Vec2> {
    let lowest = |moment: &Moment| moment.positions.iter().map(|point| point.y).fold(f32::INFINITY, f32::min);
    let ground = percentile(moments.iter().map(lowest), 0.35)?;
    if ground > floor + FLYING_HEIGHT * size {
        return None;
    }
    // Of a foot that rolls or lands, the point that least changes its height is the one that bears the weight.
    let contact = |moment: &Moment| {
        let points = moment.positions.iter().zip(&moment.velocities);
        let touching = points.filter(|(point, _)| point.y < ground + CONTACT_HEIGHT * size);
        let unrest = |(point, velocity): &(&Vec3, &Vec3)| point.y + 0.1 * velocity.y.abs();
        touching.min_by(|a, b| unrest(a).total_cmp(&unrest(b))).map(|(_, velocity)| velocity.xz())
    };
    let contacts: Vec<Vec2> = moments.iter().filter_map(contact).collect();
    let median = |velocities: &[Vec2]| {
        let [x, y] = [0, 1].map(|axis| percentile(velocities.iter().map(|velocity| velocity[axis]), 0.5));
        Some(Vec2::new(x?, y?))
    };
    let guess = median(&contacts)?;
    let agrees = |velocity: &Vec2| {
        velocity.length() > MIN_SPEED_SHARE * guess.length() && velocity.angle_to(guess).abs() < MAX_ANGLE
    };
    let agreeing: Vec<Vec2> = contacts.iter().copied().filter(agrees).collect();
    let is_steady = contacts.len() as f32 >= MIN_CONTACTS * moments.len() as f32
        && agreeing.len() as f32 >= MIN_AGREEING * contacts.len() as f32;
    median(&agreeing).filter(|velocity| is_steady && velocity.length() > MIN_SPEED * size).map(|velocity| -velocity)
}
