//! The rig that every format's fixture holds.
//!
//! A shoulder stands 1 m above the origin, and an elbow 1 m above that. One triangle has two
//! vertices on the shoulder, and its tip on the elbow. In one second the elbow turns 90° about Z.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use rigview::glam::{Mat4, Vec3};
use rigview::model::Model;
use serde_json::json;

use super::document::Document;
use super::{assert_same_points, posed};

pub fn points(time: f32) -> [Vec3; 3] {
    let (sine, cosine) = (time * FRAC_PI_2).sin_cos();
    [Vec3::Y, Vec3::new(0.5, 1.0, 0.0), Vec3::new(-sine, 2.0 + cosine, 0.0)]
}

#[track_caller]
pub fn assert_bends(model: &Model, clip: usize, what: impl std::fmt::Debug) {
    assert!((model.clips()[clip].duration - 1.0).abs() < 1e-4, "{what:?} lasts {}", model.clips()[clip].duration);
    for time in [0.0, 0.3, 1.0] {
        assert_same_points(&posed(model, clip, time), &points(time), (&what, time));
    }
}

/// Its nodes are the shoulder, the elbow and the mesh's.
pub fn gltf() -> Document {
    let mut arm = Document::new(json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 2] }],
        "nodes": [
            { "name": "shoulder", "translation": [0, 1, 0], "children": [1] },
            { "name": "elbow", "translation": [0, 1, 0] },
            { "name": "arm", "mesh": 0, "skin": 0 },
        ],
        "meshes": [{ "primitives": [{ "attributes": {} }] }],
        "skins": [{ "joints": [0, 1] }],
        "animations": [{
            "name": "bend",
            "samplers": [{}],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }],
        }],
    }));
    arm.set_attribute("POSITION", &points(0.0).map(|point| point.to_array()));
    arm.set_attribute("JOINTS_0", &[[0u8, 1, 0, 0]; 3]);
    arm.set_attribute("WEIGHTS_0", &[[1f32, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]]);
    arm.set_bind_matrices([-1.0, -2.0].map(|y| Mat4::from_translation(Vec3::Y * y)));
    arm.set_keys(&[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]]);
    arm
}
