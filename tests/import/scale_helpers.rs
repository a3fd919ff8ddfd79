//! Scale helpers are told by index, in every reader and through export.

use rigview::animation::{Node, NodeId};
use rigview::export::{self, GlbOptions};
use rigview::import::{self, Importer, ReadError, Reader, Source};
use rigview::model::raw::{RawAsset, RawModel};
use rigview::model::{Code, Model};

use crate::fbx::{STRETCHED, stretching_arm};
use crate::support::*;

fn names<'a>(model: &'a Model, nodes: &[NodeId]) -> Vec<&'a str> {
    nodes.iter().map(|&node| model.skeleton().name(node)).collect()
}

fn through_glb(model: &Model) -> Model {
    let scratch = Scratch::new();
    let path = scratch.path().join("saved.glb");
    export::glb(&path, model, GlbOptions::default()).unwrap();
    import::load(path).unwrap()
}

#[track_caller]
fn assert_is_stretching_arm(model: &Model, clip: usize) {
    assert_eq!(names(model, model.scale_helpers()), ["shoulder (scale)"]);
    assert_eq!(names(model, model.joints()), ["shoulder", "elbow"]);
    assert_eq!(model.findings(), []);
    assert_same_points(&posed(model, clip, 1.0), &STRETCHED, "stretched");
}

#[test]
fn a_users_node_with_a_helpers_name_is_a_joint() {
    let mut gltf = arm::gltf();
    gltf.json["nodes"][1]["name"] = "shoulder (scale)".into();
    let fbx = edited("formats/arm.fbx", &[("Model::elbow", "Model::shoulder (scale)")]);
    let fbx = Importer::default().load_bytes("arm.fbx", fbx.as_bytes()).unwrap();
    for model in [through_glb(&fbx), fbx, gltf.load()] {
        assert_eq!(names(&model, model.joints()), ["shoulder", "shoulder (scale)"]);
        assert!(model.slots().iter().all(|slot| model.joint_of(slot) == slot.node));
        assert_eq!(model.scale_helpers(), []);
    }
}

#[test]
fn helpers_survive_export_whether_read_or_added_with_a_clip() {
    let scratch = Scratch::new();
    let stretch = scratch.write("stretch.fbx", stretching_arm());
    let plain = scratch.write("plain.fbx", edited("formats/arm.fbx", &[(",0,300,0", ",50,300,0")]));
    let added = Importer::default().add_clips(&import::load(plain).unwrap(), &stretch).unwrap();
    for (model, clip) in [(import::load(&stretch).unwrap(), 0), (added, 1)] {
        assert_is_stretching_arm(&model, clip);
        assert_is_stretching_arm(&through_glb(&through_glb(&model)), clip);
    }
}

#[test]
fn a_helper_that_a_clip_adds_to_a_gltf_is_written_into_its_document() {
    let scratch = Scratch::new();
    let stretch = scratch.write("stretch.fbx", stretching_arm());
    let plain = scratch.write("plain.fbx", edited("formats/arm.fbx", &[(",0,300,0", ",50,300,0")]));
    let added = Importer::default().add_clips(&through_glb(&import::load(plain).unwrap()), &stretch).unwrap();
    assert_is_stretching_arm(&through_glb(&added), 1);
}

#[test]
fn a_glb_of_the_first_release_keeps_its_helpers() {
    let model = import::load(fixture("released/scale-helper-0.1.0.glb")).unwrap();
    assert_is_stretching_arm(&model, 0);
    assert_is_stretching_arm(&through_glb(&model), 0);
}

/// Reads a list of helpers' indices, for a leg whose nodes are not in breadth-first order.
struct Leg;

impl Reader for Leg {
    fn extensions(&self) -> &[&str] {
        &["leg"]
    }

    fn read(&self, _source: &Source) -> Result<RawModel, ReadError> {
        let node = |(name, parent): (&str, _)| Node { name: name.into(), parent, ..Node::default() };
        let nodes = [("stretch", Some(3)), ("ankle", Some(0)), ("hip", None), ("knee", Some(2))];
        Ok(RawModel { nodes: nodes.map(node).into(), ..RawModel::default() })
    }

    fn read_asset(&self, source: &Source) -> Result<RawAsset, ReadError> {
        let mut asset = RawAsset::from(self.read(source)?);
        asset.scale_helpers = source.text().split(' ').map(str::parse).collect::<Result<_, _>>()?;
        Ok(asset)
    }
}

fn leg(helpers: &str) -> Model {
    Importer::default().with_reader(Leg).load_bytes("a.leg", helpers.as_bytes()).unwrap()
}

#[test]
fn a_custom_readers_helpers_are_renumbered_and_exported() {
    for model in [leg("0"), leg("0 0"), through_glb(&leg("0"))] {
        assert_eq!(model.scale_helpers(), [NodeId(2)]);
        assert_eq!(names(&model, model.joints()), ["hip", "knee", "ankle"]);
        assert_eq!(model.findings(), []);
    }
}

#[test]
fn a_helper_that_is_missing_a_root_or_under_another_is_reported() {
    for helpers in ["0 9", "0 2", "0 1"] {
        let model = leg(helpers);
        assert_eq!(names(&model, model.scale_helpers()), ["stretch"], "{helpers}");
        assert_eq!(codes(&model), [Code::InconsistentData], "{helpers}");
    }
}
