//! Motions for any humanoid body, in which a planted foot is exactly still and flat.

use std::f32::consts::{PI, TAU};

use rigview::animation::{HumanBone, Side};
use rigview::glam::{Affine3A, Quat, Vec3};

use super::body::Body;
use super::posture::{Arm, Posture, turn};

/// Frames a second.
pub const RATE: f32 = 30.0;
pub const FRAMES: usize = 91;

/// The seconds that two steps take.
const CYCLE: f32 = 1.2;
/// The share of a cycle for which a foot is down.
const STANCE: f32 = 0.6;
/// In legs a second.
const SPEED: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Along a quarter of a circle.
    WalkWithTurn,
    /// A game's walk cycle, whose feet move back under hips that stay.
    WalkInPlace,
    /// Steps on the spot.
    March,
    Jump,
    Crouch,
}

impl Motion {
    pub const ALL: [Self; 5] = [Self::WalkWithTurn, Self::WalkInPlace, Self::March, Self::Jump, Self::Crouch];

    pub fn posture(self, body: &Body, time: f32) -> Posture<'_> {
        let speed = SPEED * body.leg_length();
        match self {
            Self::WalkWithTurn => {
                let yaw_rate = PI / 6.0;
                let centre = Vec3::X * speed / yaw_rate;
                let circle = |time: f32| {
                    let yaw = Quat::from_rotation_y(yaw_rate * time);
                    Affine3A::from_rotation_translation(yaw, centre - yaw * centre)
                };
                walk(body, time, circle)
            }
            Self::WalkInPlace => walk(body, time, |then| Affine3A::from_translation(Vec3::Z * speed * (then - time))),
            Self::March => walk(body, time, |_| Affine3A::IDENTITY),
            Self::Jump => jump(body, time),
            Self::Crouch => crouch(body, time),
        }
    }
}

/// Rises smoothly from 0 to 1 between two times.
fn ease(start: f32, end: f32, time: f32) -> f32 {
    let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Rises smoothly from 0 to 1 and falls back between two times.
fn bump(start: f32, end: f32, time: f32) -> f32 {
    (PI * ((time - start) / (end - start)).clamp(0.0, 1.0)).sin().powi(2)
}

/// `path` places the body at each time. A foot lands where the body will be in the middle of its stance.
fn walk(body: &Body, time: f32, path: impl Fn(f32) -> Affine3A) -> Posture<'_> {
    let (leg, hips) = (body.leg_length(), body.at(HumanBone::Hips));
    let heading = |time| Quat::from_mat3a(&path(time).matrix3);
    let (sway, swing) = (TAU * time / CYCLE).sin_cos();
    let mut posture = Posture::new(body);
    let lowered = Vec3::new(0.02 * sway, -0.075 + 0.012 * (sway * sway - swing * swing), 0.0) * leg;
    posture.shift = path(time).transform_point3(hips + lowered) - hips;
    posture.turn(HumanBone::Hips, heading(time) * turn(0.0, -5.0 * swing, 2.0 * sway));
    posture.turn(HumanBone::Spine, turn(4.0, 10.0 * swing, -2.0 * sway));
    posture.turn(HumanBone::Head, turn(-3.0, -4.0 * swing, 0.0));

    for (side, delay, sign) in [(Side::Left, 0.0, 1.0), (Side::Right, 0.5, -1.0)] {
        let cycles = time / CYCLE - delay;
        let phase = cycles - cycles.floor();
        let [last, next] = [0.0, 1.0].map(|step| (cycles.floor() + step + delay + STANCE / 2.0) * CYCLE);
        let then = last + (next - last) * ease(STANCE, 1.0, phase);
        let lift = bump(STANCE, 1.0, phase);
        let ankle = path(then).transform_point3(body.at(HumanBone::Foot(side))) + Vec3::Y * 0.13 * leg * lift;
        posture.set_leg(side, ankle, heading(then) * turn(12.0 * lift, 0.0, 0.0));

        let forward = -25.0 * swing * sign;
        let elbow = 35.0 + 0.7 * forward;
        let arm = Arm { lowered: 74.0, forward, elbow, wrist_bend: 0.4 * forward, finger_curl: 25.0, wrist_twist: 0.0 };
        posture.set_arm(side, arm);
    }
    posture
}

/// Stands, dips, jumps forward with tucked legs, lands and stands again.
fn jump(body: &Body, time: f32) -> Posture<'_> {
    let leg = body.leg_length();
    let dip = bump(0.4, 1.3, time) + bump(1.6, 2.5, time);
    let (flight, travel) = (bump(1.1, 1.8, time), Vec3::Z * 0.8 * leg * ease(1.1, 1.8, time));
    let mut posture = Posture::new(body);
    posture.shift = travel + Vec3::new(0.0, -0.04 - 0.25 * dip + 0.4 * flight, -0.08 * dip) * leg;
    posture.turn(HumanBone::Hips, turn(15.0 * dip, 0.0, 0.0));
    posture.turn(HumanBone::Spine, turn(18.0 * dip - 6.0 * flight, 0.0, 0.0));
    for side in Side::BOTH {
        let ankle = body.at(HumanBone::Foot(side)) + travel + Vec3::Y * 0.55 * leg * flight;
        posture.set_leg(side, ankle, turn(25.0 * flight, 0.0, 0.0));
        let (forward, elbow) = (90.0 * flight - 25.0 * dip, 15.0 + 40.0 * flight);
        posture.set_arm(side, Arm { lowered: 70.0, forward, elbow, finger_curl: 50.0 * dip, ..Arm::default() });
    }
    posture
}

/// Squats, reaches forward, makes fists and looks to one side.
fn crouch(body: &Body, time: f32) -> Posture<'_> {
    let depth = ease(0.4, 1.3, time) - ease(2.0, 2.9, time);
    let mut posture = Posture::new(body);
    posture.shift = Vec3::new(0.0, -0.03 - 0.42 * depth, -0.16 * depth) * body.leg_length();
    posture.turn(HumanBone::Hips, turn(20.0 * depth, 0.0, 0.0));
    posture.turn(HumanBone::Spine, turn(22.0 * depth, 12.0 * depth, 0.0));
    posture.turn(HumanBone::Neck, turn(-12.0 * depth, 10.0 * depth, 0.0));
    posture.turn(HumanBone::Head, turn(-12.0 * depth, 20.0 * depth, 0.0));
    for side in Side::BOTH {
        posture.set_leg(side, body.at(HumanBone::Foot(side)), Quat::IDENTITY);
        let arm = Arm {
            lowered: 72.0,
            forward: 60.0 * depth,
            elbow: 12.0 + 65.0 * depth,
            wrist_twist: 45.0 * depth,
            wrist_bend: -35.0 * depth,
            finger_curl: 10.0 + 55.0 * depth,
        };
        posture.set_arm(side, arm);
    }
    posture
}
