//! The humanoid map that a VRM declares, and the names of its bones.

use rigview::animation::HumanBone;
use rigview::import::Importer;
use rigview::model::raw::{RawAsset, RawModel};
use rigview::model::{Code, Model};
use serde_json::{Value, json};

use crate::support::document::Document;
use crate::support::*;

/// A chain of nodes `a` to `d`, listed from its tip, so that flattening numbers them anew.
fn vrm(extension: &str, bones: Value) -> Model {
    let child = |name, child| json!({ "name": name, "children": [child] });
    let document = Document::new(json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "a" }, child("b", 0), child("c", 1), child("d", 2)],
        "extensionsRequired": [extension],
        "extensions": { extension: { "humanoid": { "humanBones": bones } } },
    }));
    document.load()
}

fn map(model: &Model) -> Vec<String> {
    model.human_bones().iter().map(|(bone, &node)| format!("{bone} {}", model.skeleton().name(node))).collect()
}

#[test]
fn every_version_gives_the_same_map() {
    let expected = ["upper_chest d", "left_thumb_proximal c", "left_thumb_intermediate b", "left_thumb_distal a"];
    let old = ["leftThumbDistal", "leftThumbIntermediate", "leftThumbProximal", "upperChest", "leftEye"];
    let new = ["leftThumbDistal", "leftThumbProximal", "leftThumbMetacarpal", "upperChest", "leftEye"];
    let list = old.iter().zip([0, 1, 2, 3, 0]).map(|(bone, node)| json!({ "bone": bone, "node": node })).collect();
    let object = |names: [&str; 5]| {
        names.into_iter().zip([0, 1, 2, 3, 0]).map(|(bone, n)| (bone, json!({ "node": n }))).collect()
    };
    let files =
        [("VRM", list), ("VRMC_vrm", object(new)), ("VRMC_vrm_animation", object(new)), ("VRMC_vrm", object(old))];
    for (extension, bones) in files {
        let model = vrm(extension, bones);
        assert_eq!(map(&model), expected, "{extension}");
        assert_eq!(model.findings(), [], "{extension}");
    }
    assert_eq!(map(&vrm("VRMC_vrm", json!({ "rightThumbProximal": { "node": 0 } }))), ["right_thumb_intermediate a"]);
    assert!(arm::gltf().load().human_bones().is_empty());
}

#[test]
fn a_bad_entry_is_reported_and_left_out() {
    for node in [json!(4), json!(-1), json!(0.5), json!("b"), json!(null), json!(3)] {
        let model = vrm("VRMC_vrm", json!({ "hips": { "node": 3.0 }, "head": { "node": node } }));
        assert_eq!(map(&model), ["hips d"], "{node}");
        assert_eq!(codes(&model), [Code::InconsistentData], "{node}");
    }
    let model = vrm("VRM", json!([{ "bone": "hips", "node": 3 }, { "bone": "hips", "node": 2 }]));
    assert_eq!(map(&model), ["hips d"]);
    assert_eq!(model.findings()[0].message, "the humanoid bone hips has more than one node");

    let unset = vrm("VRM", json!([{ "bone": "hips", "node": 3 }, { "bone": "neck", "node": -1 }]));
    assert_eq!((map(&unset), codes(&unset)), (vec!["hips d".into()], vec![]));
}

#[test]
fn assembly_checks_a_custom_readers_indices() {
    let nodes = [None, Some(0)].map(|parent| rigview::animation::Node { parent, ..Default::default() });
    let mut asset = RawAsset::from(RawModel { nodes: nodes.into(), ..RawModel::default() });
    asset.human_bones = vec![(HumanBone::Head, 2)];
    let model = Model::assemble_asset(asset).unwrap();
    assert!(model.human_bones().is_empty());
    assert_eq!(codes(&model), [Code::InconsistentData]);
}

#[test]
fn extensions_of_the_wrong_shape_are_ignored() {
    for extensions in [json!(null), json!([]), json!({ "VRM": 3 }), json!({ "VRM": { "humanoid": [] } })] {
        let mut arm = arm::gltf();
        arm.json["extensions"] = extensions;
        let model = Importer::default().load_bytes("arm.vrm", arm.text().as_bytes()).unwrap();
        assert!(model.human_bones().is_empty());
    }
}

#[test]
fn every_bone_has_one_name_that_reads_back() {
    let bones: Vec<HumanBone> = HumanBone::all().collect();
    assert_eq!(bones.len(), 52);
    assert!(bones.is_sorted_by(|a, b| a < b));
    for bone in bones {
        assert_eq!(bone.to_string().parse(), Ok(bone));
        assert_eq!(json!(bone), json!(bone.to_string()));
        assert_eq!(serde_json::from_value::<HumanBone>(json!(bone)).unwrap(), bone);
    }
    assert!("LeftArm".parse::<HumanBone>().unwrap_err().to_string().starts_with(r#""LeftArm" is not a humanoid bone"#));
}
