//! What the viewer's overlays are made from: trails and rays.

use rigview::animation::Player;
use rigview::glam::{Affine3A, Vec3};
use rigview::math::Transform;
use rigview::model::Material;
use rigview::motion::{find_joint, joint_trails};
use rigview::skinning::{Deformer, Method, Poser};

use crate::{assert_near, rigs, triangle, triangle_on_a_joint};

#[test]
fn the_trail_of_a_wrist_is_an_arc_about_the_elbow() {
    let arm = rigs::arm();
    let joints = ["wrist", "elbow"].map(|name| find_joint(&arm, name).unwrap());
    let trails = joint_trails(&arm, &arm.clips()[1], &joints, [0.0, 0.5, 1.0]);
    for (index, degrees) in [0f32, 50.0, 100.0].into_iter().enumerate() {
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_near(trails[0][index], [1.0 + cos, sin, 0.0], 1e-5);
        assert_near(trails[1][index], Vec3::X, 1e-6);
    }
}

#[test]
fn a_ray_finds_the_nearest_mesh_and_corner_in_the_pose() {
    let (mut builder, still) = triangle_on_a_joint();
    let moving = builder.joint("moving", None, Transform::IDENTITY);
    let mut vertices = triangle([moving; 3]);
    let blend = vec![still.influence(0.25), moving.influence(0.75)];
    vertices.influences = [blend.clone(), blend.clone(), blend].into_iter().collect();
    builder.mesh("second", vertices, vec![[0, 1, 2]], Material::default());
    builder.clip("rise", [moving.translation(rigs::ramp(Vec3::Z * -4.0, Vec3::Z * 4.0))]);
    let deformer = Deformer::new(builder.build().unwrap(), Method::Linear);
    let model = deformer.model();
    let cast = |time, origin| {
        let mut poser = Poser::default();
        deformer.cast_ray(poser.play(model, &Player::once_at(0, time), Affine3A::IDENTITY), origin, Vec3::NEG_Z)
    };

    let origin = Vec3::new(0.1, 0.7, 10.0);
    for (time, mesh, distance) in [(0.0, 0, 9.8), (1.0, 1, 6.8)] {
        let hit = cast(time, origin).unwrap();
        assert!((hit.mesh, hit.vertex) == (mesh, 1) && (hit.distance - distance).abs() < 1e-5, "{hit:?}");
    }
    assert_eq!([cast(0.0, origin.with_x(0.4)), cast(0.0, origin.with_z(-10.0))], [None; 2]);
    let weights = model.vertex_weights(1, 1).into_iter().map(|(joint, weight)| (model.skeleton().name(joint), weight));
    assert_eq!(weights.collect::<Vec<_>>(), [("moving", 0.75), ("joint", 0.25)]);
}
