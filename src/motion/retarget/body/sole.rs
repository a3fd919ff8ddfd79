//! Keeps a foot's heel and toes out of the floor by pitching it. A cartoon's foot can be as long as its leg.

use glam::{FloatExt, Quat, Vec3};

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
        (foot, self.toes_clear(toes.unwrap_or(foot), ball_height.max(0.0)))
    }

    /// Toes unbend by a radian for each foot's length that they rise. The floor alone would let short ones flick
    /// down within a frame.
    fn toes_clear(&self, toes: Quat, height: f32) -> Quat {
        if self.toes == 0.0 {
            return toes;
        }
        // About their own hinge, since toes that push off point straight down, or past that.
        let [hinge, up, forward] = Vec3::AXES.map(|axis| toes * axis);
        let pitch = (-forward.y).atan2(up.y);
        // Toes on their side or upside down belong to someone who kneels or lies.
        let weight = (1.0 - hinge.y.abs()).smoothstep(0.1, 0.4) * (1.0 - pitch.smoothstep(2.0, 2.9));
        toes * Quat::from_rotation_x(-weight * (pitch - height / (self.ball + self.toes)).max(0.0))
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
    let weight = (frame * Vec3::Y).y.smoothstep(0.0, 0.4);
    let pitch_down = Vec3::Y.cross(forward).normalize_or_zero();
    Quat::from_scaled_axis(pitch_down * (excess * weight * forward.y.signum())) * frame
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_toes_stay_out_of_the_floor_and_unbend_gradually_as_the_foot_rises() {
        let sole = Sole { depth: 0.08, heel: 0.05, ball: 0.17, toes: 0.03 };
        let on_tiptoe = Quat::from_rotation_x(1.0);
        let mut last = Quat::IDENTITY;
        for centimetres in 0..40 {
            let lift = centimetres as f32 / 100.0;
            let (foot, toes) = sole.clear_of_floor(on_tiptoe, None, lift);
            let tip = foot * Vec3::new(0.0, -sole.depth, sole.ball) + toes * Vec3::Z * sole.toes;
            assert!(sole.depth + lift + tip.y > -1e-4 && toes.angle_between(last) < 0.06, "at {centimetres} cm");
            last = toes;
        }
        assert!(last.angle_between(on_tiptoe) < 1e-3);
    }

    #[test]
    fn toes_that_push_off_stay_on_the_floor_also_past_the_vertical() {
        let sole = Sole { depth: 0.08, heel: 0.05, ball: 0.17, toes: 0.03 };
        for degrees in (0..=110u8).step_by(10) {
            let pushing = Quat::from_rotation_x(f32::from(degrees).to_radians());
            assert!(sole.toes_clear(pushing, 0.0).angle_between(Quat::IDENTITY) < 1e-3, "at {degrees} degrees");
        }
    }
}
