//! The kernel at each width, against blending one vertex at a time.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};

use crate::math::Transform;
use crate::math::simd::InstructionSet;
use crate::model::{Material, Model, ModelBuilder, Vertices};
use crate::skinning::{DecomposedBone, DeformedVertex, Deformer, Method, Palette, morph};

const JOINTS: usize = 12;

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Two meshes, one of them longer than a chunk. A third of the vertices have one joint, and the others up to six. One in
/// five repeats the vertex before it, in full or but for one thing. A morph moves one in seven.
fn model() -> Model {
    let (rng, mut builder) = (&mut Rng::with_seed(1), ModelBuilder::new());
    let joints: Vec<_> =
        (0..JOINTS).map(|index| builder.joint(&index.to_string(), None, Transform::IDENTITY)).collect();
    for count in [21, 4701] {
        let (mut vertices, mut influences) = (Vertices::default(), Vec::new());
        let (mut position, mut normal, mut dual_quaternion_weight) = (Vec3::ZERO, Vec3::X, 0.0);
        for index in 0..count {
            let changes = |part: usize| index % 5 != 4 || index / 5 % 6 == part;
            position = if changes(0) { vector(rng) } else { position };
            normal = if changes(1) { vector(rng).normalize() } else { normal };
            dual_quaternion_weight = if changes(2) { rng.f32() } else { dual_quaternion_weight };
            if changes(3) {
                let (first, joint_count) = (rng.usize(..JOINTS), if index % 3 == 0 { 1 } else { rng.usize(2..=6) });
                let weights: Vec<f32> = (0..joint_count).map(|_| 0.01 + rng.f32()).collect();
                let sum: f32 = weights.iter().sum();
                influences =
                    (first..).zip(weights).map(|(joint, own)| joints[joint % JOINTS].influence(own / sum)).collect();
            }
            vertices.positions.push(position);
            vertices.normals.push(normal);
            vertices.dual_quaternion_weights.push(dual_quaternion_weight);
            vertices.influences.push(influences.iter().copied());
        }
        let triangles = (0..count as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        let mesh = builder.mesh("soup", vertices, triangles, Material::default());
        let mut deltas = || (0..count).map(|index| vector(rng) * if index % 7 == 0 { 0.2 } else { 0.0 }).collect();
        builder.morph(&format!("dent {count}"), 0.0, mesh, deltas(), deltas());
    }
    builder.build().unwrap()
}

/// Bones that are rigid, scaled alike, scaled unevenly, mirrored in part, and collapsed; with and without morphs.
fn palettes(model: &Model) -> Vec<Palette> {
    let scales: [fn(usize, &mut Rng) -> Vec3; 5] = [
        |_, _| Vec3::ONE,
        |_, _| Vec3::splat(0.01),
        |_, rng| 1.0 + vector(rng) * 0.4,
        |slot, _| Vec3::new(if slot % JOINTS < 6 { -1.0 } else { 1.0 }, 1.0, 1.0),
        |_, _| Vec3::ZERO,
    ];
    let rng = &mut Rng::with_seed(2);
    let mut palettes = Vec::new();
    for (scale, morph_weight) in scales.into_iter().flat_map(|scale| [(scale, 0.0), (scale, 0.7)]) {
        let bone = |slot: usize| {
            let rotation = Quat::from_scaled_axis(vector(rng) * 3.0);
            Affine3A::from_scale_rotation_translation(scale(slot, rng), rotation, vector(rng))
        };
        let bones = (0..model.slots().len()).map(bone).collect();
        palettes.push(Palette { bones, morph_weights: vec![morph_weight; model.morph_names().len()] });
    }
    palettes
}

/// Each vertex, and whether its transform is so nearly flat that rounding decides its normal.
fn one_at_a_time(deformer: &Deformer, palette: &Palette) -> Vec<(DeformedVertex, bool)> {
    let decomposed: Vec<_> = palette.bones.iter().map(DecomposedBone::new).collect();
    let size = palette.bones[0].matrix3.determinant().abs();
    let mut expected = Vec::new();
    for mesh in deformer.model().meshes() {
        let (mut positions, mut normals) = (mesh.vertices.positions.clone(), mesh.vertices.normals.clone());
        for (vertex, position, normal) in morph::deltas(mesh, &palette.morph_weights, 0..positions.len()) {
            positions[vertex] += position;
            normals[vertex] += normal;
        }
        let base = expected.len();
        for (index, (position, normal)) in positions.into_iter().zip(normals).enumerate() {
            let matrix = deformer.vertex_transform(palette, &decomposed, mesh, base, index);
            let vertex = DeformedVertex::from_jacobian(matrix.transform_point3(position), normal, &matrix.matrix3);
            expected.push((vertex, matrix.matrix3.determinant().abs() < 1e-3 * size));
        }
    }
    expected
}

#[test]
fn every_method_matches_the_plain_blend_at_every_width() {
    let model = model();
    for method in [Method::Linear, Method::DualQuaternion, Method::Auto, Method::CentresOfRotation] {
        let deformer = Deformer::new(model.clone(), method);
        let sets = InstructionSet::all_testable().into_iter();
        let kernels: Vec<_> = sets.map(|set| (set, deformer.clone().with_instructions(set))).collect();
        for (number, palette) in palettes(&model).iter().enumerate() {
            let expected = one_at_a_time(&deformer, palette);
            for (set, kernel) in &kernels {
                for (index, (vertex, (expected, is_flat))) in kernel.deformed(palette).iter().zip(&expected).enumerate()
                {
                    let same_normal =
                        vertex.normal.distance(expected.normal) < 2e-5 && vertex.handedness == expected.handedness;
                    assert!(
                        vertex.position.distance(expected.position) < 5e-6 && (same_normal || *is_flat),
                        "{method:?} by {set:?}, palette {number}, vertex {index}: {vertex:?} is not {expected:?}"
                    );
                }
            }
        }
    }
}
