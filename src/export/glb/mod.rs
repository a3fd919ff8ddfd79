//! Writes a model as binary glTF.

mod clips;
mod document;
mod influences;
mod materials;
mod meshes;
mod nodes;
mod resample;
mod skins;
mod submeshes;

use std::path::Path;

use self::document::Document;
use super::{Cause, ExportError, output};
use crate::model::Model;

/// Limits for small GPUs. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GlbOptions {
    /// Splits meshes into submeshes whose skins have no more joints than this. Only the vertices on
    /// the seams are duplicated.
    pub max_joints: Option<usize>,
    /// Keeps this many of each vertex's heaviest weights.
    pub max_influences: Option<usize>,
}

/// How the file differs from the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlbReport {
    /// What glTF cannot hold, one line for each.
    pub warnings: Vec<String>,
    /// With [`GlbOptions::max_influences`], the farthest that a vertex moves because of it, in metres, at
    /// rest and over all clips.
    pub influence_error: Option<f32>,
}

/// Writes the model's nodes, meshes, skins, morph targets, materials, textures and clips.
///
/// ```no_run
/// use rigview::export::{self, GlbOptions};
///
/// let model = rigview::import::load("assets/insect.fbx")?;
/// let report = export::glb("insect.glb", &model, GlbOptions { max_joints: Some(16), max_influences: Some(4) })?;
/// report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn glb(path: impl AsRef<Path>, model: &Model, options: GlbOptions) -> Result<GlbReport, ExportError> {
    let mut report = GlbReport::default();
    output::write(path.as_ref(), |out| {
        let mut document = build_document(model, options)?;
        report.warnings = std::mem::take(&mut document.warnings);
        document.write(out)
    })?;
    report.influence_error =
        options.max_influences.map(|max_influences| influences::largest_error(model, max_influences));
    Ok(report)
}

fn build_document(model: &Model, options: GlbOptions) -> Result<Document, Cause> {
    if options.max_influences == Some(0) {
        return Err(Cause::Unfit("a vertex needs at least one influence".into()));
    }
    let submeshes = submeshes::split(model, options.max_joints, options.max_influences)?;
    let mut document = Document::default();
    let mut nodes = nodes::Nodes::new(model);
    materials::add(&mut document, model)?;
    let skins = skins::add(&mut document, &mut nodes, model, &submeshes, options.max_joints);
    let morph_nodes = meshes::add(&mut document, &mut nodes, model, &submeshes, &skins);
    for clip in model.clips() {
        clips::add(&mut document, model, &morph_nodes, clip)?;
    }
    nodes.add_to(&mut document);
    for path in model.outside_files() {
        document.warn(format!("the file embeds data from {}, which is outside the model's folder", path.display()));
    }
    Ok(document)
}
