//! Material extensions and tangents in an exported GLB.

use rigview::export::GlbOptions;
use rigview::glam::{Quat, Vec2, Vec3, Vec4};
use rigview::model::raw::{Binding, ImageData, RawAsset, RawImage, RawMesh, RawModel, RawMorph};
use rigview::model::{
    Influence, Material, MaterialExtensions, MinFilter, Model, MorphTarget, OutlineWidthMode, Texture, Toon, Vertices,
};
use serde_json::Value;

use crate::document::Document;
use crate::{Saved, picture, save};

const SPLIT: GlbOptions = GlbOptions { max_joints: Some(2), max_influences: None };

/// Two triangles on three joints, whose normal map is mirrored across their shared edge, with a morph that turns them.
fn asset() -> RawAsset {
    let positions = vec![Vec3::ZERO, Vec3::Y, Vec3::X, Vec3::NEG_X];
    let turned: Vec<Vec3> = positions.iter().map(|&point| Quat::from_rotation_y(0.5) * point - point).collect();
    let vertices = Vertices {
        uvs: [positions.iter().map(|point| Vec2::new(point.x.abs(), 1.0 - point.y)).collect(), Vec::new()],
        influences: [0, 0, 1, 2].map(|joint| [Influence { joint, weight: 1.0 }]).into_iter().collect(),
        positions,
        ..Vertices::default()
    };
    let mesh = RawMesh {
        vertices,
        triangles: vec![[0, 2, 1], [0, 1, 3]],
        material: Some(0),
        bindings: (0..3).map(|node| Binding { node, node_from_mesh: Default::default() }).collect(),
        targets: vec![MorphTarget::from_dense(0, &turned, &[])],
        ..RawMesh::default()
    };
    let image = |red| RawImage { name: String::new(), data: ImageData::Decoded(picture(1, 1, |_, _| [red; 4])) };
    RawAsset::from(RawModel {
        nodes: vec![Default::default(); 3],
        meshes: vec![mesh],
        morphs: vec![RawMorph::default()],
        materials: vec![Material { normal_map: Some(Texture::default()), ..Material::default() }],
        images: (0..10).map(image).collect(),
        ..RawModel::default()
    })
}

fn corner_tangents(model: &Model) -> Vec<Vec4> {
    let corners = model.meshes().iter().flat_map(|mesh| mesh.triangles.iter().flatten().map(move |&at| (mesh, at)));
    corners.map(|(mesh, vertex)| mesh.tangents[vertex as usize]).collect()
}

/// The names of the attributes that give directions, in each primitive and in its target.
fn directions(json: &Value) -> Vec<[Vec<&'static str>; 2]> {
    let of = |owner: &Value| ["NORMAL", "TANGENT"].into_iter().filter(|name| owner.get(name).is_some()).collect();
    let primitives = json["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["primitives"].as_array().unwrap());
    primitives.map(|primitive| [of(&primitive["attributes"]), of(&primitive["targets"][0])]).collect()
}

#[test]
fn every_toon_term_is_written() {
    let mut toon = Toon::default();
    (toon.shade_color, toon.matcap_color, toon.rim_color, toon.outline_color) = (Vec3::ONE, Vec3::X, Vec3::Y, Vec3::Z);
    (toon.shading_shift, toon.shading_shift_scale, toon.shading_toony, toon.gi_equalization) = (0.1, 0.2, 0.3, 0.4);
    (toon.rim_fresnel_power, toon.rim_lift, toon.rim_lighting_mix, toon.outline_lighting_mix) = (2.0, 0.5, 0.6, 0.7);
    (toon.outline_width_mode, toon.outline_width) = (OutlineWidthMode::WorldCoordinates, 0.01);
    (toon.transparent_with_z_write, toon.render_queue_offset) = (true, 2);
    for (map, image) in toon.maps_mut().zip(1..) {
        *map = Some(Texture { image, ..Texture::default() });
    }
    let mut terms = MaterialExtensions::default();
    terms.toon = Some(toon);
    terms.min_filters_mut()[18] = MinFilter::Nearest;
    let mut asset = asset();
    asset.material_extensions.push(terms.clone());

    let saved = save(&Model::assemble_asset(asset).unwrap(), GlbOptions::default());
    assert_eq!(saved.model.material_extensions(), [terms]);
    assert_eq!(saved.json["extensionsUsed"], serde_json::json!(["VRMC_materials_mtoon"]));
}

#[test]
fn every_term_filter_and_tangent_is_written() {
    let mut terms = MaterialExtensions::default();
    (terms.ior, terms.specular, terms.specular_color) = (0.0, 0.5, Vec3::new(2.0, 1.0, 0.5));
    (terms.clearcoat, terms.clearcoat_roughness, terms.clearcoat_normal_scale) = (0.75, 0.125, 2.0);
    (terms.sheen_color, terms.sheen_roughness, terms.transmission) = (Vec3::X, 0.375, 0.625);
    (terms.thickness, terms.attenuation_distance, terms.attenuation_color) = (3.0, 4.0, Vec3::Y);
    for (map, image) in terms.maps_mut().zip(1..) {
        *map = Some(Texture { image, ..Texture::default() });
    }
    terms.min_filters_mut()[2] = MinFilter::Nearest;
    terms.min_filters_mut()[13] = MinFilter::NearestMipmapLinear;
    let mut asset = asset();
    asset.material_extensions.push(terms.clone());
    let model = Model::assemble_asset(asset).unwrap();

    let saved = save(&model, GlbOptions::default());
    assert_eq!((saved.model.material_extensions(), saved.model.images()), (&[terms][..], model.images()));
    assert_eq!(saved.json["extensionsUsed"].as_array().unwrap().len(), 6);
    assert_eq!(directions(&saved.json), [[["NORMAL", "TANGENT"]; 2]]);
    assert_eq!(saved.model.meshes()[0].tangent_deltas, model.meshes()[0].tangent_deltas);
    assert_eq!(corner_tangents(&saved.model), corner_tangents(&model));
}

#[test]
fn a_plain_material_has_no_extension() {
    let saved = save(&Model::assemble_asset(asset()).unwrap(), GlbOptions::default());
    assert_eq!((saved.json.get("extensionsUsed"), saved.json["materials"][0].get("extensions")), (None, None));
}

/// The asset as a glTF file without tangents, whose seam is not split.
fn gltf() -> Document {
    let mut asset = asset();
    (asset.model.materials[0].emissive_map, asset.model.materials[0].normal_map) = (Some(Texture::default()), None);
    let Saved { mut json, buffer, .. } = save(&Model::assemble_asset(asset).unwrap(), GlbOptions::default());
    json["materials"][0]["normalTexture"] = json["materials"][0]["emissiveTexture"].clone();
    Document { json, buffer }
}

#[test]
fn a_gltf_source_gains_nothing_that_was_generated_even_when_it_is_split() {
    let mut source = gltf();
    source.set_attribute("_ID", &[[0f32], [1.0], [2.0], [3.0]]);
    let model = source.load();
    assert_eq!(model.vertex_count(), 6);
    assert_eq!(directions(&save(&model, GlbOptions::default()).json), [[["NORMAL"]; 2]]);
    let saved = save(&model, SPLIT);
    assert_eq!(directions(&saved.json), [[["NORMAL"]; 2]; 2]);
    assert_eq!(corner_tangents(&saved.model), corner_tangents(&model));
    let ids = |mesh: usize| {
        let accessor = saved.json["meshes"][mesh]["primitives"][0]["attributes"]["_ID"].as_u64().unwrap() as usize;
        bytemuck::pod_collect_to_vec::<u8, f32>(saved.view(&saved.json["accessors"][accessor]["bufferView"]))
    };
    assert_eq!([ids(0), ids(1)], [[0.0, 1.0, 2.0], [3.0, 0.0, 1.0]]);

    source.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    source.primitive()["targets"][0].as_object_mut().unwrap().remove("NORMAL");
    assert_eq!(directions(&save(&source.load(), SPLIT).json), [[[""; 0]; 2]; 2]);
}

#[test]
fn a_gltf_source_keeps_its_own_tangents_as_they_were_repaired() {
    let (mut source, up) = (gltf(), [0f32, 1.0, 0.0, -1.0]);
    source.set_attribute("TANGENT", &[up, up, up, [0.0; 4]]);
    let model = source.load();
    for options in [GlbOptions::default(), SPLIT] {
        let saved = save(&model, options);
        assert_eq!((corner_tangents(&saved.model), saved.model.findings()), (corner_tangents(&model), &[][..]));
        assert_eq!(directions(&saved.json)[0], [&["NORMAL", "TANGENT"][..], &["NORMAL"]]);
    }
}
