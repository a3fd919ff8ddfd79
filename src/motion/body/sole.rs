//! Keeps a foot's heel and toes out of the floor by pitching it. A cartoon's foot can be as long as its leg.

use glam::{Quat, Vec3};

use crate::motion::rig::smoothstep;

/// Distances from the ankle, with the foot flat.
#[derive(Clone, Copy, Default)]
pub(super) struct Sole {
    /// Down to the sole.
    pub depth: f32,
    /// Back to the heel, and forward to where the foot rolls.
    pub heel: f32,
    pub ball: f32,
    /// From there to the tips of the toes; zero if they have no joint.
    pub toes: f32,
}

impl Sole {
    /// The frames of the foot and the toes, with the ankle `lift` above where it stands.
    pub fn clear_of_floor(&self, foot: Quat, toes: Option<Quat>, lift: f32) -> (Quat, Quat) {
        let height = self.depth + lift.max(0.0);
        let foot = pitched_clear(foot, height, self.depth, self.ball, self.heel);
        let ball_height = height + (foot * Vec3::new(0.0, -self.depth, self.ball)).y;
        (foot, pitched_clear(toes.unwrap_or(foot), ball_height.max(0.0), 0.0, self.toes, 0.0))
    }
}

/// The frame, pitched no more than lets points `depth` below it and `ahead` or `behind` stay within `height`.
fn pitched_clear(frame: Quat, height: f32, depth: f32, ahead: f32, behind: f32) -> Quat {
    let forward = frame * Vec3::Z;
    let length = if forward.y < 0.0 { ahead } else { behind };
    let radius = depth.hypot(length);
    if radius <= height {
        return frame;
    }
    // At a pitch p, the point is radius * sin(p + lead) below. It is deepest at a right angle.
    let lead = depth.atan2(length);
    let pitch = forward.y.abs().min(1.0).asin().min(std::f32::consts::FRAC_PI_2 - lead);
    let excess = (pitch + lead - (height / radius).asin()).max(0.0);
    // A foot on its side or upside down belongs to someone who kneels or lies.
    let weight = smoothstep(0.0, 0.4, (frame * Vec3::Y).y);
    let pitch_down = Vec3::Y.cross(forward).normalize_or_zero();
    Quat::from_scaled_axis(pitch_down * (excess * weight * forward.y.signum())) * frame
}
