//! The properties that define each skinning method.

use std::sync::Mutex;

use rigview::animation::Player;
use rigview::glam::{Affine3A, Mat3A, Quat, Vec3, Vec3Swizzles};
use rigview::model::{Influence, Mesh};
use rigview::skinning::{Deformer, Method, Poser};

use crate::rigs::{ARM_RADIUS, arm, random_rig};
use crate::simd::testable_simd;
use crate::{METHODS, assert_near, deformed};

#[test]
fn all_methods_agree_at_rest_and_under_one_motion() {
    let model = random_rig(1, 30, 500, 4);
    let mut pose = model.rest_pose().clone();
    pose.morph_weights.fill(0.0);
    let rigid = Affine3A::from_rotation_translation(Quat::from_scaled_axis(Vec3::new(2.0, 1.0, -1.5)), Vec3::ONE);
    for motion in [Affine3A::IDENTITY, rigid, rigid * Affine3A::from_scale(Vec3::new(2.0, -2.0, 2.0))] {
        let palette = Poser::default().apply(&model, &pose, motion).clone();
        let rest = &model.meshes()[0].vertices;
        for method in METHODS {
            for (index, vertex) in Deformer::new(model.clone(), method).deformed(&palette).iter().enumerate() {
                assert_near(vertex.position, motion.transform_point3(rest.positions[index]), 2e-5);
                assert_near(vertex.normal, motion.transform_vector3(rest.normals[index]).normalize(), 2e-5);
            }
        }
    }
}

#[test]
fn only_linear_blending_loses_its_radius_in_a_twist() {
    // Halfway between two points of a circle that are 170 degrees apart.
    let pinched = ARM_RADIUS * 85f32.to_radians().cos();
    for (method, least) in METHODS.into_iter().zip([pinched, ARM_RADIUS, ARM_RADIUS]) {
        let vertices = deformed(&Deformer::new(arm(), method), Player::once_at(0, 1.0));
        let radius = vertices.iter().map(|vertex| vertex.position.yz().length()).fold(f32::MAX, f32::min);
        assert!((radius - least).abs() < 1e-4, "{method:?}: {radius}");
    }
}

#[test]
fn centres_of_rotation_bulge_less_than_dual_quaternions_in_a_bend() {
    let [linear, dual, centres] = METHODS.map(|method| {
        let vertices = deformed(&Deformer::new(arm(), method), Player::once_at(1, 1.0));
        // The arm bends upwards, so a bulge shows on its underside.
        vertices.iter().map(|vertex| -vertex.position.y).fold(0.0, f32::max) - ARM_RADIUS
    });
    assert!(linear < centres && centres < dual, "{linear} {centres} {dual}");
}

#[test]
fn dual_quaternions_take_the_shortest_path_whatever_their_signs() {
    let (model, mut poser) = (arm(), Poser::default());
    let deformer = Deformer::new(model.clone(), Method::DualQuaternion);
    let twisted = deformed(&deformer, Player::once_at(0, 0.5));
    for degrees in (0..360).step_by(15) {
        let roll = Affine3A::from_rotation_x((degrees as f32).to_radians());
        let rolled = deformer.deformed(poser.play(&model, &Player::once_at(0, 0.5), roll));
        for (rolled, vertex) in rolled.iter().zip(&twisted) {
            assert_near(rolled.position, roll.transform_point3(vertex.position), 1e-5);
        }
    }
}

/// The paper's sum over all triangles. The arm's are all of one size.
fn centre_by_definition(mesh: &Mesh, vertex: usize) -> Vec3 {
    let dense = |list: &[Influence]| {
        list.iter().map(|influence| Vec3::AXES[influence.joint as usize] * influence.weight).sum::<Vec3>()
    };
    let own = dense(mesh.vertices.influences.of(vertex));
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    // The middles of a triangle's four quarters.
    let parts = [[2.0; 3], [4.0, 1.0, 1.0], [1.0, 4.0, 1.0], [1.0, 1.0, 4.0]].map(|part| Vec3::from(part) / 6.0);
    for (triangle, part) in mesh.triangles.iter().flat_map(|triangle| parts.map(|part| (triangle, part))) {
        let mix = |value: &dyn Fn(usize) -> Vec3| (0..3).map(|i| value(triangle[i] as usize) * part[i]).sum::<Vec3>();
        let other = mix(&|corner| dense(mesh.vertices.influences.of(corner)));
        for (j, k) in [(0, 1), (0, 2), (1, 2)] {
            let difference = (own[j] * other[k] - own[k] * other[j]) / 0.1;
            let similarity = own[j] * own[k] * other[j] * other[k] * (-difference * difference).exp();
            sum += mix(&|corner| mesh.vertices.positions[corner]) * similarity;
            total += similarity;
        }
    }
    sum / total
}

#[test]
fn centres_of_rotation_match_their_definition() {
    let model = arm();
    let (mesh, bent) = (&model.meshes()[0], Player::once_at(1, 1.0));
    let bones = Poser::default().play(&model, &bent, Affine3A::IDENTITY).bones.clone();
    let vertices = deformed(&Deformer::new(model.clone(), Method::CentresOfRotation), bent);
    for vertex in (24 * 9..24 * 24).step_by(7) {
        let centre = centre_by_definition(mesh, vertex);
        let (mut moved, mut rotation) = (Vec3::ZERO, Quat::from_array([0.0; 4]));
        for influence in mesh.vertices.influences.of(vertex) {
            moved += bones[influence.joint as usize].transform_point3(centre) * influence.weight;
            rotation += Quat::from_mat3a(&bones[influence.joint as usize].matrix3) * influence.weight;
        }
        assert_near(
            vertices[vertex].position,
            moved + rotation.normalize() * (mesh.vertices.positions[vertex] - centre),
            1e-3,
        );
    }
}

#[test]
fn the_search_for_centres_reports_its_end() {
    let reports = Mutex::new(Vec::new());
    Deformer::with_progress(arm(), Method::CentresOfRotation, &|done, of| reports.lock().unwrap().push((done, of)));
    let reports = reports.into_inner().unwrap();
    assert!(reports.len() > 1 && reports.iter().any(|(done, of)| done == of));
}

#[test]
fn all_linear_kernels_match_the_textbook() {
    for (seed, joints, count) in [(1, 1, 3), (2, 5, 8), (3, 20, 2049), (4, 128, 8203), (5, 1000, 3001)] {
        let model = random_rig(seed, joints, count, 5);
        let palette = Poser::default().play(&model, &Player::once_at(0, 0.7), Affine3A::IDENTITY).clone();
        let mesh = &model.meshes()[0];
        let (mut positions, mut normals) = (mesh.vertices.positions.clone(), mesh.vertices.normals.clone());
        for target in &mesh.targets {
            for (entry, &vertex) in target.vertices.iter().enumerate() {
                positions[vertex as usize] += target.positions[entry] * palette.morph_weights[target.morph];
                normals[vertex as usize] += target.normals[entry] * palette.morph_weights[target.morph];
            }
        }
        for simd in testable_simd() {
            let vertices = Deformer::new(model.clone(), Method::Linear).with_simd(simd).deformed(&palette);
            for (index, vertex) in vertices.iter().enumerate() {
                let (mut position, mut matrix) = (Vec3::ZERO, Mat3A::ZERO);
                for influence in mesh.vertices.influences.of(index) {
                    position +=
                        palette.bones[influence.joint as usize].transform_point3(positions[index]) * influence.weight;
                    matrix += palette.bones[influence.joint as usize].matrix3 * influence.weight;
                }
                assert_near(vertex.position, position, 1e-5);
                // A blend that is all but flat has no inverse to compare with.
                if matrix.determinant().abs() > 1e-4 {
                    assert_near(vertex.normal, (matrix.inverse().transpose() * normals[index]).normalize(), 1e-4);
                    assert_eq!(vertex.handedness, matrix.determinant().signum());
                }
            }
        }
    }
}
