//! USD: each trait in a small layer of its own, and what the tests of those share.

mod composition;
mod files;
mod geometry;
mod materials;
mod skeletons;
mod transforms;

use rigview::glam::Vec3;
use rigview::import::{ImportError, Importer};
use rigview::model::Model;

use crate::support::*;

/// The attributes of a mesh whose points are the tips of the three axes.
const TRIANGLE: &str = r#"
    uniform token subdivisionScheme = "none"
    int[] faceVertexCounts = [3]
    int[] faceVertexIndices = [0, 1, 2]
    point3f[] points = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
"#;

/// A layer in metres whose time codes are seconds. `TRIANGLE` in `body` stands for those attributes.
fn layer(metadata: &str, body: &str) -> String {
    format!(
        "#usda 1.0\n(\nmetersPerUnit = 1\ntimeCodesPerSecond = 1\n{metadata}\n)\n{}\n",
        body.replace("TRIANGLE", TRIANGLE)
    )
}

fn try_load(text: &str) -> Result<Model, ImportError> {
    Importer::default().load_bytes("model.usda", text.as_bytes())
}

#[track_caller]
fn stage(body: &str) -> Model {
    try_load(&layer("", body)).unwrap()
}

#[track_caller]
fn edited_arm(changes: &[(&str, &str)]) -> Model {
    try_load(&edited("formats/arm.usda", changes)).unwrap()
}

/// The first file is the root layer.
fn try_package(files: &[(&str, &[u8])]) -> Result<Model, ImportError> {
    Importer::default().load_bytes("model.usdz", &zipped(files))
}

#[track_caller]
fn layers(files: &[(&str, String)]) -> Model {
    try_package(&Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes())))).unwrap()
}

/// The model must be copies of the triangle, with these offsets.
#[track_caller]
fn assert_triangles_at(model: &Model, time: f32, offsets: &[Vec3]) {
    let expected: Vec<Vec3> = offsets.iter().flat_map(|offset| Vec3::AXES.map(|axis| axis + offset)).collect();
    assert_same_points(&posed(model, 0, time), &expected, time);
}

#[track_caller]
fn assert_says(model: &Model, words: &str) {
    assert!(model.findings().iter().any(|finding| finding.message.contains(words)), "{:?}", model.findings());
}
