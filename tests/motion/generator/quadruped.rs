//! A four-legged animal whose joints have a person's names, as auto-riggers give them.

use fastrand::Rng;
use rigview::animation::Side;
use rigview::glam::Vec3;

use super::body::{Body, on_side};
use super::random::Random;
use super::rest_poses::RestPose;
use super::rig::{Conventions, Rig};
use super::seeded;

/// Anything from a dachshund to a deer.
pub fn quadruped(seed: u64) -> Rig {
    let rng = &mut Rng::with_seed(seed);
    let height = rng.between(0.3, 1.1);
    let (length, width) = (height * rng.between(0.8, 1.9), height * rng.between(0.12, 0.22));
    let hips = Vec3::new(0.0, height, -length / 2.0);
    let chest = Vec3::new(0.0, height * rng.between(0.95, 1.15), length / 2.0);
    let head = chest + Vec3::new(0.0, rng.between(0.05, 0.55), 0.35) * height;

    let mut body = Body::default();
    body.add("Hips", None, hips).capsule_to(hips.lerp(chest, 0.3), 1.3 * width);
    let back = [hips.lerp(chest, 0.3), hips.lerp(chest, 0.6), hips.lerp(chest, 0.9), chest + Vec3::Z * 0.1 * height];
    add_chain(&mut body, 0, &["Spine", "Spine1", "Spine2"].map(String::from), &back, 1.3 * width);
    let withers = body.last();
    let muzzle = head + Vec3::new(0.0, -0.1, 0.35) * height;
    add_chain(&mut body, withers, &["Neck", "Head"].map(String::from), &[back[3], head, muzzle], 0.7 * width);
    if rng.chance(0.7) {
        let points = [0.1, 0.3, 0.5, 0.7].map(|along| hips - Vec3::new(0.0, 0.4, 1.0) * along * height);
        body.add_strand("Tail", 0, &points, 0.2 * width);
    }
    for (side, prefix) in Side::BOTH.into_iter().zip(["Left", "Right"]) {
        let limb = |top: Vec3, points: [(f32, f32); 5]| {
            points.map(|(y, z)| on_side(side, width, y * top.y, top.z + z * height))
        };
        let front = limb(chest, [(1.0, -0.08), (0.8, 0.03), (0.5, -0.06), (0.12, -0.02), (0.03, 0.08)]);
        let names = ["Shoulder", "Arm", "ForeArm", "Hand"].map(|name| format!("{prefix}{name}"));
        add_chain(&mut body, withers, &names, &front, 0.35 * width);
        let hind = limb(hips, [(0.93, 0.0), (0.58, 0.12), (0.27, -0.1), (0.04, -0.04), (0.03, 0.06)]);
        let names = ["UpLeg", "Leg", "Foot", "ToeBase"].map(|name| format!("{prefix}{name}"));
        add_chain(&mut body, 0, &names, &hind, 0.4 * width);
    }

    let names: Vec<String> = body.joints.iter().map(|joint| joint.label.clone()).collect();
    let skins = rng.one_of(&[0, 1, 1]);
    let conventions = Conventions { rest: RestPose::T, bind: RestPose::T, skins, ..seeded::conventions(rng) };
    Rig::new(body, &names, conventions, None, rng)
}

/// There is one more point than there are names.
fn add_chain(body: &mut Body, mut parent: usize, names: &[String], points: &[Vec3], radius: f32) {
    for (name, bone) in names.iter().zip(points.windows(2)) {
        body.add(name, parent, bone[0]).capsule_to(bone[1], radius);
        parent = body.last();
    }
}
