//! The released interface of `rigview::model::raw`.

use rigview::animation::{Interpolation, Node, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::model::raw::{
    Binding, Channel, ImageData, Plane, PlaneSource, RawClip, RawImage, RawMesh, RawModel, RawMorph, RawTrack,
};
use rigview::model::{Finding, Image, Influence, Material, Model, ModelError, MorphTarget, Vertices};

/// One triangle, of which each vertex is stored twice.
pub fn triangle() -> RawModel {
    let influences = [[Influence { joint: 0, weight: 1.0 }]; 6].into_iter().collect();
    let mesh = RawMesh {
        name: "triangle".into(),
        node: 0,
        vertices: Vertices { positions: Vec3::AXES.repeat(2), influences, ..Vertices::default() },
        triangles: vec![[0, 1, 5]],
        material: Some(0),
        bindings: vec![Binding { node: 0, node_from_mesh: Affine3A::IDENTITY }],
        targets: Vec::new(),
        flat_shaded: false,
    };
    let weight = RawTrack { interpolation: Interpolation::Step, times: vec![0.0], values: vec![1.0], tangents: vec![] };
    let pixel = Image { width: 1, height: 1, rgba: vec![255; 4] };
    RawModel {
        nodes: vec![Node::default()],
        meshes: vec![mesh],
        morphs: vec![RawMorph { name: "smile".into(), default_weight: 0.0 }],
        materials: vec![Material::default()],
        images: vec![RawImage { name: "white".into(), data: ImageData::Decoded(pixel) }],
        clips: vec![RawClip { name: "grin".into(), duration: Some(2.0), channels: vec![Channel::Weight(0, weight)] }],
        findings: Vec::new(),
    }
}

#[test]
fn welding_and_assembling() {
    let mut raw = triangle();
    let () = raw.meshes[0].weld();
    let assembled: Result<Model, ModelError> = Model::assemble(raw);
    let model = assembled.unwrap();
    assert_eq!((model.vertex_count(), model.clips()[0].duration), (3, 2.0));
}

#[test]
fn taking_a_raw_model_apart() {
    let RawModel { nodes, mut meshes, mut morphs, materials, mut images, mut clips, findings } = triangle();
    let _: (Vec<Node>, Vec<Material>, Vec<Finding>) = (nodes, materials, findings);
    let RawMesh { name, node, vertices, triangles, material, bindings, targets, flat_shaded } = meshes.remove(0);
    let _: (String, usize, Vertices, Vec<[u32; 3]>, Option<usize>, Vec<MorphTarget>, bool) =
        (name, node, vertices, triangles, material, targets, flat_shaded);
    let Binding { node, node_from_mesh } = bindings[0];
    let _: (usize, Affine3A) = (node, node_from_mesh);
    let RawMorph { name, default_weight } = morphs.remove(0);
    let _: (String, f32) = (name, default_weight);
    let RawImage { name, data } = images.remove(0);
    let _: (String, ImageData) = (name, data);
    let RawClip { name, duration, channels } = clips.remove(0);
    let _: (&String, Option<f32>, Vec<Channel>) = (&name, duration, channels);
    assert_eq!(name, "grin");
}

#[test]
fn channels() {
    let vectors: RawTrack<Vec3> = RawTrack::new(Interpolation::Linear, [(0f32, Vec3::ONE)]);
    assert_eq!(vectors, RawTrack::from(Track::from_keys(Interpolation::Linear, [(0.0, Vec3::ONE)])));
    let channels = [
        Channel::Translation(7usize, vectors.clone()),
        Channel::Rotation(7usize, RawTrack::<Quat>::default()),
        Channel::Scale(7usize, vectors.clone()),
        Channel::Weight(7usize, RawTrack::<f32>::default()),
    ];
    for channel in channels {
        let target: usize = channel.target();
        match channel {
            Channel::Translation(index, _)
            | Channel::Rotation(index, _)
            | Channel::Scale(index, _)
            | Channel::Weight(index, _) => assert_eq!(index, target),
        }
    }
    let RawTrack { interpolation, times, values, tangents } = vectors;
    let _: (Interpolation, Vec<f32>, Vec<Vec3>, Vec<[Vec3; 2]>) = (interpolation, times, values, tangents);
}

#[allow(dead_code)]
fn image_data(data: ImageData, plane: Plane) -> ImageData {
    match plane {
        Plane::Red | Plane::Green | Plane::Blue | Plane::InverseGreen | Plane::Opacity => {}
    }
    let PlaneSource { image, plane, fallback } = PlaneSource { image: 0, plane, fallback: 1.0 };
    let _: (usize, Plane, f32) = (image, plane, fallback);
    match data {
        ImageData::External => ImageData::Encoded(Vec::<u8>::new()),
        ImageData::Encoded(_) => ImageData::Packed([None::<PlaneSource>; 4]),
        ImageData::Decoded(_) | ImageData::Packed(_) => ImageData::External,
    }
}
