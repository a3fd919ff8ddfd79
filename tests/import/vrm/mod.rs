//! VRM avatars and animations, from the file to the baked clip.
//!
//! The doll has hips 1 m up and a head 0.5 m above them. Its face has the morphs `smile` and `blink`, two bones of
//! hair hang 0.2 m behind the head, and its collar takes half of the head's rotation.

mod animations;
mod constraints;
mod expressions;
mod reading;
mod springs;

use rigview::animation::{Clip, Interpolation, NodeTracks, Pose, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::import::Importer;
use rigview::model::Model;
use serde_json::{Value, json};

use crate::support::*;

fn doll() -> Value {
    serde_json::from_slice(&read("vrm/doll.vrm")).unwrap()
}

/// The same nodes, with the data of version 0.x.
fn old_doll() -> Value {
    let mut doll = doll();
    doll["extensionsRequired"] = json!(["VRM"]);
    doll["extensions"] = json!({ "VRM": {
        "meta": { "title": "Old doll", "author": "Cy", "licenseName": "CC_BY", "otherLicenseUrl": "" },
        "humanoid": { "humanBones": [
            { "bone": "hips", "node": 8 }, { "bone": "head", "node": 6 }, { "bone": "leftEye", "node": 4 },
        ] },
        "blendShapeMaster": { "blendShapeGroups": [
            { "name": "Wink", "presetName": "unknown", "binds": [{ "mesh": 0, "index": 1, "weight": 50 }] },
            { "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 100 }] },
        ] },
        "secondaryAnimation": { "boneGroups": [{ "bones": [2], "center": -1, "stiffiness": 1, "dragForce": 0.4 }] },
    } });
    doll
}

#[track_caller]
fn load(json: &Value) -> Model {
    Importer::default().load_bytes("doll.vrm", json.to_string().as_bytes()).unwrap()
}

/// A clip of one node's linear keys, which ends with the last.
fn clip_of(model: &Model, node: &str, translations: &[(f32, Vec3)], rotations: &[(f32, Quat)]) -> Clip {
    let tracks = NodeTracks {
        translation: Track::from_keys(Interpolation::Linear, translations.iter().copied()),
        rotation: Track::from_keys(Interpolation::Linear, rotations.iter().copied()),
        ..NodeTracks::new(model.skeleton().find(node).unwrap())
    };
    Clip { duration: tracks.translation.end().max(tracks.rotation.end()), nodes: vec![tracks], ..Clip::default() }
}

fn pose(model: &Model, clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    clip.sample(time, model.rest_pose(), &mut pose);
    pose
}

fn world(model: &Model, clip: &Clip, time: f32, node: &str) -> Affine3A {
    let mut world = Vec::new();
    model.skeleton().to_world(&pose(model, clip, time).locals, Affine3A::IDENTITY, &mut world);
    world[model.skeleton().find(node).unwrap().index()]
}

fn position(model: &Model, clip: &Clip, time: f32, node: &str) -> Vec3 {
    world(model, clip, time, node).translation.into()
}

fn rotation(model: &Model, clip: &Clip, time: f32, node: &str) -> Quat {
    pose(model, clip, time).locals[model.skeleton().find(node).unwrap().index()].rotation
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.distance(expected) < 1e-3, "{actual} is not {expected}");
}

#[track_caller]
fn assert_same_rotation(actual: Quat, expected: Quat) {
    [Vec3::X, Vec3::Y].into_iter().for_each(|axis| assert_near(actual * axis, expected * axis));
}
