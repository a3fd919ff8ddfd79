//! A file that version 0.1.0 exported still opens whole.

use rigview::animation::{Interpolation, Player};
use rigview::glam::{Affine3A, Vec3};
use rigview::skinning::{Deformer, Method, Poser};

pub const GLB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/exported-by-0.1.0.glb");

/// Where the specification puts the vertices of the GLB's source, 0.8 seconds into "bend".
const EXPECTED: &str = include_str!("../fixtures/poses/morph-then-skin.xyz");

#[test]
fn an_exported_glb_has_all_its_parts() {
    let model = rigview::import::load(GLB).unwrap();
    assert_eq!(model.findings(), []);
    assert_eq!([model.vertex_count(), model.triangle_count()], [136, 256]);
    let joints: Vec<_> = model.joints().iter().map(|&joint| model.skeleton().name(joint)).collect();
    assert_eq!(joints, ["joint0", "joint1", "joint2", "joint3"]);
    assert_eq!(model.morph_names(), ["low", "middle", "high"]);

    let clips =
        model.clips().iter().map(|clip| (clip.name.as_str(), clip.duration, clip.nodes.len(), clip.morphs.len()));
    assert_eq!(clips.collect::<Vec<_>>(), [("bend", 2.0, 4, 3), ("swell", 2.0, 0, 3)]);
    assert_eq!(model.clips()[1].morphs[0].weight.interpolation, Interpolation::Step);

    let mesh = &model.meshes()[0];
    assert_eq!((mesh.targets.len(), mesh.vertices.uvs[0].len()), (3, 136));
    let material = &model.materials()[mesh.material];
    assert_eq!((material.name.as_str(), material.metallic, material.roughness), ("paint", 0.25, 0.5));
    let image = &model.images()[material.base_color_map.unwrap().image];
    assert_eq!([image.width, image.height], [2, 2]);
    assert_eq!(image.rgba, [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]].as_flattened());
}

#[test]
fn an_exported_glb_moves_as_its_source_did() {
    let model = rigview::import::load(GLB).unwrap();
    let palette = Poser::default().play(&model, &Player::once_at(0, 0.8), Affine3A::IDENTITY).clone();
    let vertices = Deformer::new(model, Method::Auto).deformed(&palette);
    let numbers: Vec<f32> = EXPECTED.split_whitespace().map(|number| number.parse().unwrap()).collect();
    assert_eq!(numbers.len(), 3 * vertices.len());
    for expected in numbers.chunks(3).map(Vec3::from_slice) {
        assert!(vertices.iter().any(|vertex| vertex.position.distance(expected) < 1e-4), "no vertex is at {expected}");
    }
}
