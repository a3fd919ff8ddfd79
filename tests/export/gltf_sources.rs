//! An export of a glTF or VRM keeps what it was not asked to change.

use std::collections::BTreeSet;

use rigview::animation::{Interpolation, NodeTracks, Track};
use rigview::export::{Glb, GlbOptions};
use rigview::glam::{Mat4, Vec3};
use rigview::import::{self, Importer};
use rigview::model::Model;
use serde_json::{Value, json};

use crate::document::{Document, data_uri};
use crate::{Saved, assert_poses_alike, positions, sample_players, save};

const TUBE: usize = 4;
const NO_LIMITS: GlbOptions = GlbOptions { max_joints: None, max_influences: None };

fn image_file(format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, [9, 99, 199].into()).write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// A skinned, morphing tube, as a VRM with much that a model has no place for. `_ID` numbers its vertices.
fn avatar() -> Document {
    let tube = import::load("tests/fixtures/poses/morph-then-skin.gltf").unwrap();
    // Few enough that it can be split into parts of three joints.
    let Saved { json, buffer, model, .. } = save(&tube, GlbOptions { max_joints: None, max_influences: Some(2) });
    let mut avatar = Document { json, buffer };
    let ids: Vec<[f32; 1]> = (0..model.vertex_count()).map(|id| [id as f32]).collect();
    avatar.set_attribute("_ID", &ids);
    avatar.set_attribute("TANGENT", &vec![[0.0f32, 1.0, 0.0, 1.0]; ids.len()]);
    avatar.set_attribute("TEXCOORD_0", &vec![[0.5f32; 2]; ids.len()]);
    avatar.set_texture(&data_uri(&image_file(image::ImageFormat::Jpeg)));
    avatar.primitive()["extras"] = json!({ "part": "body" });
    let corners = avatar.accessor(&Vec3::AXES.map(|axis| axis.to_array()));
    let (times, colors) = (avatar.accessor(&[[0.0f32], [1.0]]), avatar.accessor(&[[1.0f32; 4], [0.5; 4]]));
    avatar.push(
        "meshes",
        json!({ "name": "wire", "primitives": [{ "attributes": { "POSITION": corners }, "mode": 3 }] }),
    );
    avatar.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": corners } }] }));
    let matrix = Mat4::from_translation(Vec3::X).to_cols_array();
    avatar.push("nodes", json!({ "name": "camera", "camera": 0, "mesh": 1, "matrix": matrix }));
    avatar.push("nodes", json!({ "mesh": 2, "extensions": { "KHR_node_visibility": { "visible": false } } }));
    avatar.push("nodes", json!({ "name": "prop", "mesh": 2, "extras": [0.1, 0.22215137422084808] }));

    let json = &mut avatar.json;
    json["asset"] = json!({ "version": "2.0", "generator": "by hand", "copyright": "A. Artist", "extras": "text" });
    json["scenes"] = json!([{ "name": "main", "nodes": [0, TUBE, 5, 6] }, { "name": "props", "nodes": [7] }]);
    json["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 0.7, "znear": 0.1 } }]);
    json["samplers"] = json!([{ "minFilter": 9728 }]);
    json["skins"][0]["name"] = "armature".into();
    json["materials"][0]["extensions"] = json!({ "KHR_materials_ior": { "ior": 1.3 } });
    json["extensionsUsed"] =
        json!(["KHR_animation_pointer", "KHR_materials_ior", "KHR_node_visibility", "VRM", "VRMC_vrm"]);
    json["extensions"] = json!({
        "VRMC_vrm": {
            "humanoid": { "humanBones": { "hips": { "node": 0 } } },
            "expressions": { "preset": { "happy": { "morphTargetBinds": [{ "node": TUBE, "index": 1 }] } } },
        },
        "VRM": { "blendShapeMaster": { "blendShapeGroups": [{ "binds": [{ "mesh": 0, "index": 1 }] }] } },
    });
    let pointer =
        json!({ "KHR_animation_pointer": { "pointer": "/materials/0/pbrMetallicRoughness/baseColorFactor" } });
    let animation = &mut json["animations"][0];
    animation["extras"] = json!({ "events": ["footstep"] });
    animation["channels"][0]["extras"] = "first".into();
    animation["samplers"].as_array_mut().unwrap().push(json!({ "input": times, "output": colors }));
    let channel = json!({ "sampler": 5, "target": { "path": "pointer", "extensions": pointer } });
    animation["channels"].as_array_mut().unwrap().push(channel);
    avatar
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// The floats of an accessor that has a view to itself.
fn floats(saved: &Saved, accessor: &Value) -> Vec<f32> {
    bytemuck::pod_collect_to_vec(saved.view(&saved.json["accessors"][number(accessor)]["bufferView"]))
}

/// The colours that an animation's one pointer channel keys.
fn pointer_keys(saved: &Saved, animation: usize) -> Vec<f32> {
    let animation = &saved.json["animations"][animation];
    let channel = list(&animation["channels"]).iter().find(|channel| channel["target"]["path"] == "pointer").unwrap();
    floats(saved, &animation["samplers"][number(&channel["sampler"])]["output"])
}

fn slide(model: &mut Model, node: &str) {
    let translation = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::X), (1.0, Vec3::ONE)]);
    let tracks = NodeTracks { translation, ..NodeTracks::new(model.skeleton().find(node).unwrap()) };
    model.clips_mut()[0].nodes.push(tracks);
}

#[test]
fn an_unchanged_model_is_written_as_its_source() {
    let source = avatar();
    let saved = save(&source.load(), NO_LIMITS);
    assert_eq!(saved.report, Default::default());
    for (key, value) in source.json.as_object().unwrap() {
        if !["buffers", "bufferViews", "images"].contains(&key.as_str()) {
            assert_eq!(&saved.json[key], value, "{key}");
        }
    }
    for (index, view) in list(&source.json["bufferViews"]).iter().enumerate() {
        let bytes = &source.buffer[number(&view["byteOffset"])..][..number(&view["byteLength"])];
        assert_eq!(saved.view(&index.into()), bytes);
    }
    assert_eq!(saved.view(&saved.json["images"][0]["bufferView"]), image_file(image::ImageFormat::Jpeg));
    assert_eq!(Glb::extension_for(&saved.model), "vrm");
}

#[test]
fn an_edited_clip_keeps_its_extras_and_its_other_channels() {
    let source = avatar();
    let mut model = source.load();
    slide(&mut model, "camera");
    model.rename_clip(0, "renamed");
    let saved = save(&model, NO_LIMITS);
    assert_eq!(saved.report, Default::default());
    assert_poses_alike(&model, &saved.model);
    let animation = &saved.json["animations"][0];
    assert_eq!((&animation["name"], &animation["extras"]), (&json!("renamed"), &json!({ "events": ["footstep"] })));
    let marked = list(&animation["channels"]).iter().find(|channel| channel["extras"] == "first").unwrap();
    assert_eq!(marked["target"], json!({ "node": 0, "path": "rotation" }));
    assert_eq!(pointer_keys(&saved, 0), [[1.0; 4], [0.5; 4]].concat());
    assert_eq!(saved.json["extensions"], source.json["extensions"]);
    // glTF allows no matrix on a node that is animated.
    assert_eq!(
        saved.json["nodes"][5],
        json!({ "name": "camera", "camera": 0, "mesh": 1, "translation": [1.0, 0.0, 0.0] })
    );
}

#[test]
fn a_vrm_with_an_added_clip_is_still_a_vrm() {
    let source = avatar();
    let mut model = Importer::default().add_clips(&source.load(), "tests/fixtures/poses/cubic.gltf").unwrap();
    model.clips_mut().reverse();
    let saved = save(&model, NO_LIMITS);
    assert_poses_alike(&model, &saved.model);
    assert_eq!(saved.json["animations"][1], source.json["animations"][0]);
    assert!(saved.json["animations"][0]["extras"].is_null());
    for key in ["asset", "extensions", "nodes", "meshes", "skins"] {
        assert_eq!(saved.json[key], source.json[key], "{key}");
    }
}

#[test]
fn saving_after_each_edit_does_not_grow_the_file() {
    let mut model = avatar().load();
    let mut sizes = BTreeSet::new();
    for key in 1..4 {
        model.clips_mut()[0].morphs[0].weight.insert((0.0, key as f32 / 4.0));
        let saved = save(&model, NO_LIMITS);
        sizes.insert((saved.buffer.len(), list(&saved.json["accessors"]).len()));
        model = saved.model;
    }
    assert_eq!(sizes.len(), 1);
}

#[test]
fn data_that_an_unknown_extension_may_name_keeps_its_index() {
    let mut source = avatar();
    let last = source.accessor(&[[7.0f32]]);
    source.push("extensionsUsed", "ACME_data".into());
    source.json["extensions"]["ACME_data"] = json!({ "accessor": last });
    let mut model = source.load();
    slide(&mut model, "camera");
    assert_eq!(floats(&save(&model, NO_LIMITS), &last.into()), [7.0]);
}

#[test]
fn a_split_mesh_keeps_its_attributes_and_its_expressions() {
    let model = avatar().load();
    let saved = save(&model, GlbOptions { max_joints: Some(3), max_influences: None });
    assert_eq!(saved.report, Default::default());
    let nodes = list(&saved.json["nodes"]);
    let parts: Vec<usize> = (0..nodes.len()).filter(|&node| nodes[node]["skin"].is_number()).collect();
    assert!(parts.len() > 1 && parts[0] == TUBE);
    assert!(
        list(&saved.json["skins"]).iter().all(|skin| list(&skin["joints"]).len() <= 3 && skin["name"] == "armature")
    );

    let values = |entries: &Value, key| list(entries).iter().map(|entry| number(&entry[key])).collect::<Vec<_>>();
    let extensions = &saved.json["extensions"];
    assert_eq!(values(&extensions["VRMC_vrm"]["expressions"]["preset"]["happy"]["morphTargetBinds"], "node"), parts);
    let meshes: Vec<usize> = parts.iter().map(|&node| number(&nodes[node]["mesh"])).collect();
    assert_eq!(values(&extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"][0]["binds"], "mesh"), meshes);

    let primitives = meshes.iter().flat_map(|&mesh| list(&saved.json["meshes"][mesh]["primitives"]));
    for (part, primitive) in primitives.enumerate() {
        assert_eq!((&primitive["material"], &primitive["extras"]["part"]), (&json!(0), &json!("body")));
        let ids = floats(&saved, &primitive["attributes"]["_ID"]);
        assert_eq!(floats(&saved, &primitive["attributes"]["TANGENT"]), [0.0, 1.0, 0.0, 1.0].repeat(ids.len()));
        for player in sample_players(&model) {
            let (whole, split) = (positions(&model, &player), positions(&saved.model, &player));
            assert!(ids.iter().zip(&split[part]).all(|(&id, copy)| whole[0][id as usize].distance(*copy) < 1e-5));
        }
    }
    assert_eq!(saved.model.triangle_count(), model.triangle_count());
}

#[test]
fn fewer_influences_keep_the_skin_and_the_attributes_of_split_vertices() {
    let mut source = avatar();
    // Flat normals are made in their place, which splits the vertices.
    source.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    let saved = save(&source.load(), GlbOptions { max_joints: None, max_influences: Some(1) });
    assert_eq!(saved.model.max_influences(), 1);
    assert_eq!(saved.json["nodes"], source.json["nodes"]);
    assert_eq!(saved.json["skins"][0]["joints"], source.json["skins"][0]["joints"]);
    let attributes = &saved.json["meshes"][0]["primitives"][0]["attributes"];
    let rest = avatar().load().meshes()[0].vertices.positions.clone();
    let expected: Vec<f32> =
        floats(&saved, &attributes["_ID"]).iter().flat_map(|&id| rest[id as usize].to_array()).collect();
    assert!(expected.len() > 3 * rest.len());
    assert_eq!(floats(&saved, &attributes["POSITION"]), expected);
}

#[test]
fn what_loading_repaired_is_written_repaired() {
    let model = import::load("tests/fixtures/poses/weights-not-summing-to-one.gltf").unwrap();
    assert_ne!(model.findings(), []);
    assert_eq!(save(&model, NO_LIMITS).model.findings(), []);
}

#[test]
fn compressed_sources_pose_alike() {
    for (name, stays_compressed) in
        [("draco", true), ("meshopt", false), ("meshopt-filters", false), ("meshopt-khr", false)]
    {
        let model = import::load(format!("tests/fixtures/packed/{name}.glb")).unwrap();
        let saved = save(&model, NO_LIMITS);
        assert_poses_alike(&model, &saved.model);
        assert_eq!(saved.json.to_string().contains("_compression"), stays_compressed, "{name}");
        assert_eq!(saved.report.warnings.is_empty(), stays_compressed, "{name}");

        let rewritten = save(&model, GlbOptions { max_joints: None, max_influences: Some(1) });
        assert!(
            rewritten.model.max_influences() == 1 && !rewritten.json.to_string().contains("_compression"),
            "{name}"
        );
    }
}

#[test]
fn views_that_overlap_share_their_bytes() {
    let mut source = avatar();
    let before = save(&source.load(), NO_LIMITS).buffer.len();
    let wide =
        source.push("bufferViews", json!({ "buffer": 0, "byteOffset": 6, "byteLength": source.buffer.len() - 6 }));
    let saved = save(&source.load(), NO_LIMITS);
    assert_eq!((saved.buffer.len(), saved.view(&wide.into())), (before, &source.buffer[6..]));
}

#[test]
fn a_file_that_is_no_image_is_not_embedded() {
    let (folder, mut source) = (tempfile::tempdir().unwrap(), avatar());
    source.json["images"] = json!([{ "uri": "skin.bmp" }, { "uri": "notes.txt" }]);
    std::fs::write(folder.path().join("skin.bmp"), image_file(image::ImageFormat::Bmp)).unwrap();
    std::fs::write(folder.path().join("notes.txt"), "secret").unwrap();
    std::fs::write(folder.path().join("avatar.gltf"), source.text()).unwrap();
    let model = import::load(folder.path().join("avatar.gltf")).unwrap();
    let saved = save(&model, NO_LIMITS);
    assert_eq!((&saved.json["images"][0]["mimeType"], saved.model.images()), (&json!("image/png"), model.images()));
    assert_eq!(saved.json["images"][1], json!({ "uri": "notes.txt" }));
    assert!(!saved.buffer.windows(6).any(|bytes| bytes == b"secret"));
    assert!(saved.report.warnings[0].contains("becomes PNG") && saved.report.warnings[1].contains("notes.txt"));
}

#[test]
fn what_is_lost_is_known_before_writing() {
    let assert_warns = |model: &Model, options, topic: &str| {
        let warnings = Glb::new(model, options).unwrap().report().warnings.clone();
        assert!(warnings.len() == 1 && warnings[0].contains(topic), "{warnings:?}");
    };
    let mut model = avatar().load();
    model.clips_mut()[0].duration += 1.0;
    assert_warns(&model, NO_LIMITS, "keep their times");
    model.clips_mut().clear();
    assert_warns(&model, NO_LIMITS, "its extras");

    let mut source = avatar();
    source.json["nodes"][7] = json!({ "name": "prop", "mesh": 0, "skin": 0 });
    assert_warns(&source.load(), GlbOptions { max_joints: Some(3), max_influences: None }, "\"prop\" stays over");

    let mut source = avatar();
    source.push("bufferViews", json!({ "buffer": 1, "byteLength": 4 }));
    assert_warns(&source.load(), NO_LIMITS, "VRM data");
    #[cfg(feature = "assimp")]
    assert_warns(&Importer::default().assimp_only(true).load("assets/insect.glb").unwrap(), NO_LIMITS, "Assimp");
}

/// The path of every value in a document.
fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    all.push(path.into());
    match value {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(index, item)| pointers(item, &format!("{path}/{index}"), all))
        }
        Value::Object(fields) => fields.iter().for_each(|(key, field)| pointers(field, &format!("{path}/{key}"), all)),
        _ => {}
    }
}

#[test]
fn a_document_of_any_shape_that_loads_can_be_exported() {
    let (source, mut random, mut paths) = (avatar(), fastrand::Rng::with_seed(1), Vec::new());
    pointers(&source.json, "", &mut paths);
    let strays = [json!(null), json!(0), json!(1), json!(4), json!(1e9), json!(-1), json!("x"), json!([]), json!({})];
    let mut loaded = 0;
    for _ in 0..600 {
        let mut damaged = source.clone();
        *damaged.json.pointer_mut(random.choice(&paths[1..]).unwrap()).unwrap() =
            random.choice(&strays).unwrap().clone();
        let Ok(mut model) = damaged.try_load() else { continue };
        model.clips_mut().iter_mut().for_each(|clip| clip.duration += 1.0);
        let options = GlbOptions { max_joints: random.bool().then_some(3), max_influences: None };
        if let Err(cause) = Glb::new(&model, options) {
            assert!(cause.to_string().contains("the limit is 3"), "{cause}");
        }
        loaded += 1;
    }
    assert!(loaded > 100);
}
