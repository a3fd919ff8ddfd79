//! Morph targets and their weights.

use std::f32::consts::FRAC_PI_2;

use rigview::animation::Player;
use rigview::glam::{Quat, Vec3};
use rigview::model::raw::Channel;
use rigview::skinning::{BakedRig, Deformer, Instance, Method};

use crate::rigs::ramp;
use crate::{METHODS, assert_near, deformed, triangle_on_a_joint};

#[test]
fn morphs_apply_to_positions_and_normals_before_skinning() {
    let (mut builder, joint) = triangle_on_a_joint();
    let to_x = Vec3::X - Vec3::ONE.normalize();
    let morph = builder.morph("reach", 0.0, 0, vec![Vec3::X, Vec3::ZERO, Vec3::ZERO], vec![to_x; 3]);
    let turn = joint.rotation(ramp(Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2)));
    builder.clip("both", [turn, Channel::Weight(morph, ramp(0.0, 1.0).into())]);
    let model = builder.build().unwrap();
    for method in METHODS {
        let vertices = deformed(&Deformer::new(model.clone(), method), Player::once_at(0, 1.0));
        assert_near(vertices[0].position, Vec3::Y * 2.0, 1e-6);
        assert_near(vertices[1].position, -Vec3::X, 1e-6);
        assert_near(vertices[0].normal, Vec3::Y, 1e-6);
    }
}

#[test]
fn hundreds_of_morphs_add_up_from_default_and_keyed_weights() {
    let (mut builder, _) = triangle_on_a_joint();
    for index in 0..301 {
        builder.morph(&format!("lift {index}"), 0.5, 0, vec![Vec3::Z; 3], Vec::new());
    }
    builder.clip("sink the last", [Channel::Weight(300, ramp(0.0, -4.0).into())]);
    let deformer = Deformer::new(builder.build().unwrap(), Method::Linear);
    let rig = BakedRig::new(deformer.posed_model().clone());
    for (player, height) in [(Player::REST, 150.5), (Player::once_at(0, 0.5), 148.0)] {
        assert_eq!(deformed(&deformer, player)[0].position.z, height);
        assert_eq!(deformer.deformed(&rig.palette(&Instance { player, ..Instance::default() }))[0].position.z, height);
    }
}
