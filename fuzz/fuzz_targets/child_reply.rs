//! What the parent does with the model in the reply of Assimp's child process: it decodes a
//! `RawAsset` from postcard, and assembles it.

#![no_main]

use std::sync::LazyLock;

use rigview::animation::{Interpolation, Node};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::model::raw::*;
use rigview::model::{Image, Influence, Material, Model, MorphTarget, Texture, Vertices};

static SAMPLE: LazyLock<Vec<u8>> = LazyLock::new(|| postcard::to_stdvec(&sample()).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Few random inputs decode far, so each is also tried as changes to a good reply.
    let mut changed = SAMPLE.clone();
    for &[high, low, byte] in bytes.as_chunks().0 {
        changed[usize::from(u16::from_be_bytes([high, low])) % SAMPLE.len()] = byte;
    }
    for reply in [bytes, &changed] {
        if let Ok(Ok(model)) = postcard::from_bytes(reply).map(Model::assemble_asset) {
            rigview_fuzz::exercise(model);
        }
    }
});

/// A model with one of everything.
fn sample() -> RawAsset {
    let mesh = RawMesh {
        vertices: Vertices {
            positions: Vec3::AXES.into(),
            influences: [0, 1, 1].map(|joint| [Influence { joint, weight: 1.0 }]).into_iter().collect(),
            dual_quaternion_weights: vec![0.5; 3],
            ..Vertices::default()
        },
        triangles: vec![[0, 1, 2]],
        material: Some(0),
        bindings: [0, 1].map(|node| Binding { node, node_from_mesh: Affine3A::IDENTITY }).into(),
        targets: vec![MorphTarget::from_dense(0, &Vec3::AXES, &[])],
        ..RawMesh::default()
    };
    let pixels = ImageData::Decoded(Image { width: 1, height: 2, rgba: vec![9; 8] });
    let packed = ImageData::Packed([Some(PlaneSource { image: 1, plane: Plane::Opacity, fallback: 1.0 }); 4]);
    let channels = vec![
        Channel::Rotation(1, RawTrack::new(Interpolation::Cubic, [(0.0, Quat::IDENTITY), (1.0, Quat::IDENTITY)])),
        Channel::Weight(0, RawTrack::new(Interpolation::Linear, [(0.0, 1.0)])),
    ];
    let mut asset = RawAsset::from(RawModel {
        nodes: vec![Node::default(), Node { parent: Some(0), ..Node::default() }],
        meshes: vec![mesh],
        morphs: vec![RawMorph::default()],
        materials: vec![Material { base_color_map: Some(Texture::default()), ..Material::default() }],
        images: [packed, pixels].map(|data| RawImage { name: String::new(), data }).into(),
        clips: vec![RawClip { channels, ..RawClip::default() }],
        findings: Vec::new(),
    });
    asset.scale_helpers.push(1);
    asset
}
