//! Poses whose results are worked out on paper.

use std::f32::consts::FRAC_PI_2;

use rigview::animation::Player;
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::{Material, Model, ModelBuilder};
use rigview::skinning::{Deformer, Method, Poser};

use crate::rigs::ramp;
use crate::{METHODS, assert_near, deformed, triangle, triangle_on_a_joint};

fn scaled_to(scale: Vec3) -> Model {
    let (mut builder, joint) = triangle_on_a_joint();
    builder.clip("scale", [joint.scale(ramp(Vec3::ONE, scale))]);
    builder.build().unwrap()
}

#[test]
fn a_child_moves_in_its_parents_scaled_and_rotated_space() {
    let mut builder = ModelBuilder::new();
    let parent = builder.joint("parent", None, Transform::IDENTITY);
    let child = builder.joint("child", Some(parent), Transform::from_translation(Vec3::X));
    builder.mesh("triangle", triangle([child, child, parent]), vec![[0, 1, 2]], Material::default());
    let quarter = || ramp(Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2));
    let stretch = parent.scale(ramp(Vec3::ONE, Vec3::new(2.0, 1.0, 3.0)));
    builder.clip("fold", [parent.rotation(quarter()), stretch, child.rotation(quarter())]);
    let model = builder.build().unwrap();

    let world_from_model = Affine3A::from_translation(Vec3::Z * 10.0);
    let palette = Poser::default().play(&model, &Player::once_at(0, 1.0), world_from_model).clone();
    for method in METHODS {
        let vertices = Deformer::new(model.clone(), method).deformed(&palette);
        assert_near(vertices[0].position, [0.0, 2.0, 10.0], 1e-5);
        // (-1, 1) from the child turns to (-1, -1), which is (0, -1) from the parent, and turns again.
        assert_near(vertices[1].position, [1.0, 0.0, 10.0], 1e-5);
        assert_near(vertices[2].position, [0.0, 0.0, 13.0], 1e-5);
    }
}

#[test]
fn half_of_a_quarter_turn_is_on_the_chord_or_on_the_arc() {
    let mut builder = ModelBuilder::new();
    let [still, turning] = ["still", "turning"].map(|name| builder.joint(name, None, Transform::IDENTITY));
    let mut vertices = triangle([still; 3]);
    vertices.influences = [[still.influence(0.5), turning.influence(0.5)]; 3].into_iter().collect();
    vertices.dual_quaternion_weights = vec![0.25; 3];
    builder.mesh("triangle", vertices, vec![[0, 1, 2]], Material::default());
    builder.clip("turn", [turning.rotation(ramp(Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2)))]);
    let model = builder.build().unwrap();

    let (chord, arc) = (0.5, 0.5f32.sqrt());
    let mixed = 0.75 * chord + 0.25 * arc;
    for (method, expected) in [(Method::Linear, chord), (Method::DualQuaternion, arc), (Method::Auto, mixed)] {
        let vertices = deformed(&Deformer::new(model.clone(), method), Player::once_at(0, 1.0));
        assert_near(vertices[0].position, [expected, expected, 0.0], 1e-6);
    }
}

#[test]
fn normals_stay_perpendicular_to_a_stretched_and_mirrored_face() {
    for method in METHODS {
        let corner = deformed(&Deformer::new(scaled_to(Vec3::new(2.0, -1.0, 1.0)), method), Player::once_at(0, 1.0))[0];
        assert_near(corner.normal, Vec3::new(1.0, -2.0, 2.0) / 3.0, 1e-6);
        assert_eq!(corner.handedness, -1.0);
    }
}

#[test]
fn a_scale_of_zero_leaves_a_point_with_a_unit_normal() {
    for method in METHODS {
        let corner = deformed(&Deformer::new(scaled_to(Vec3::ZERO), method), Player::once_at(0, 1.0))[0];
        assert_near(corner.position, Vec3::ZERO, 0.0);
        assert_near(corner.normal, Vec3::ONE.normalize(), 1e-6);
    }
}
