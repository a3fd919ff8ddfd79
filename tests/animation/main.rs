//! Animation and skinning through the public API, without a GPU.

#[path = "../common/rigs.rs"]
mod rigs;

mod allocation;
mod baked;
mod baked_mixes;
mod builder;
mod cages;
mod durations;
mod fades;
mod ik;
mod inspection;
mod limb_edits;
mod methods;
mod morphs;
mod names;
mod playback;
mod poses;
mod range_edits;
mod retargeting;
mod retargeting_odd_sources;
mod simd;
mod tracks;
mod wander;

use rigview::animation::Player;
use rigview::glam::{Affine3A, Vec3};
use rigview::math::Transform;
use rigview::model::{JointHandle, Material, ModelBuilder, Vertices};
use rigview::skinning::{DeformedVertex, Deformer, Method, Poser};

const METHODS: [Method; 3] = [Method::Linear, Method::DualQuaternion, Method::CentresOfRotation];

/// The vertices that `player` shows, posed from the keys.
fn deformed(deformer: &Deformer, player: Player) -> Vec<DeformedVertex> {
    deformer.deformed(Poser::default().play(deformer.posed_model(), &player, Affine3A::IDENTITY))
}

/// One joint at the origin, which carries a triangle with a corner on each axis.
fn triangle_on_a_joint() -> (ModelBuilder, JointHandle) {
    let mut builder = ModelBuilder::new();
    let joint = builder.joint("joint", None, Transform::IDENTITY);
    builder.mesh("triangle", triangle([joint; 3]), vec![[0, 1, 2]], Material::default());
    (builder, joint)
}

/// Corners at X, Y and Z, each of which follows one joint.
fn triangle(joints: [JointHandle; 3]) -> Vertices {
    let influences = joints.map(|joint| [joint.influence(1.0)]).into_iter().collect();
    Vertices { positions: Vec3::AXES.to_vec(), influences, ..Vertices::default() }
}

#[track_caller]
fn assert_near(actual: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
