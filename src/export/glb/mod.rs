//! Writes a model as binary glTF: as the document that it was read from if it has one, and else as a new one.

mod carried;
mod clips;
mod document;
mod influences;
mod json;
mod materials;
mod meshes;
mod nodes;
mod options;
mod resample;
mod skins;
mod submeshes;

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

pub use options::GlbOptions;

use self::document::Document;
use super::{Cause, ExportError, output};
use crate::model::Model;
use crate::model::carried::GltfKind;
use crate::motion::apply_expressions;

/// How the file differs from the model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlbReport {
    /// What could not be kept, and the files from outside the model's folder that went in, one line for each.
    pub warnings: Vec<String>,
    /// With [`GlbOptions::max_influences`], the farthest that a vertex moves because of it, in metres, at
    /// rest and over all clips.
    pub influence_error: Option<f32>,
}

/// Writes the model's nodes, meshes, skins, morph targets, materials, textures and clips.
///
/// A model from a glTF or VRM file also keeps all else that the file held. To learn what is lost before a file is
/// replaced, use [`Glb`].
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
    let glb = Glb::new(model, options).map_err(|cause| cause.at(path.as_ref()))?;
    glb.write(path)?;
    Ok(glb.report)
}

/// A GLB in memory, whose warnings can be shown before it is written.
///
/// ```no_run
/// use rigview::export::{Glb, GlbOptions};
///
/// let model = rigview::import::load("avatar.vrm")?;
/// let glb = Glb::new(&model, GlbOptions::default())?;
/// if glb.report().warnings.is_empty() {
///     glb.write(format!("copy.{}", Glb::extension_for(&model)))?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Glb {
    /// The file's bytes, in order.
    parts: [Vec<u8>; 2],
    report: GlbReport,
}

impl Glb {
    /// Makes what [`glb`] would write.
    pub fn new(model: &Model, options: GlbOptions) -> Result<Self, Cause> {
        if options.max_influences == Some(0) {
            return Err(Cause::Unfit("a vertex needs at least one influence".into()));
        }
        let model = &*with_expressions_applied(model);
        let mut document = build_document(model, options)?;
        for path in model.outside_files() {
            document.warn(format!("the file embeds data from {}, which is outside the model's folder", path.display()));
        }
        let report = GlbReport {
            warnings: std::mem::take(&mut document.warnings),
            influence_error: options.max_influences.map(|limit| influences::largest_error(model, limit)),
        };
        Ok(Self { parts: document.into_glb()?, report })
    }

    /// The extension that suits the model's file: `vrm` for a VRM, `vrma` for a VRM animation, and else `glb`.
    /// Each of them is also a valid `glb`.
    pub fn extension_for(model: &Model) -> &'static str {
        match model.carried().map(|carried| carried.document.kind).unwrap_or_default() {
            GltfKind::Plain => "glb",
            GltfKind::Vrm => "vrm",
            GltfKind::VrmAnimation => "vrma",
        }
    }

    /// How the file differs from the model and its source.
    pub fn report(&self) -> &GlbReport {
        &self.report
    }

    /// Writes the file.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), ExportError> {
        output::write(path.as_ref(), |out| Ok(self.parts.iter().try_for_each(|part| out.write_all(part))?))
    }
}

/// No glTF animation can key an expression, so its morphs take its keys.
fn with_expressions_applied(model: &Model) -> Cow<'_, Model> {
    if model.expressions().is_empty() {
        return Cow::Borrowed(model);
    }
    let mut applied = model.clone();
    applied.clips_mut().iter_mut().for_each(|clip| *clip = apply_expressions(model, clip));
    Cow::Owned(applied)
}

fn build_document(model: &Model, options: GlbOptions) -> Result<Document, Cause> {
    let Some(source) = model.carried() else { return new_document(model, options) };
    match carried::open(source) {
        Ok(mut document) => {
            carried::update(&mut document, model, source, options)?;
            Ok(document)
        }
        Err(why) => {
            let mut document = new_document(model, options)?;
            document.warn(format!(
                "the source's copyright, extras, extensions, VRM data, cameras, lights and other scenes are lost: {why}"
            ));
            Ok(document)
        }
    }
}

fn new_document(model: &Model, options: GlbOptions) -> Result<Document, Cause> {
    let mut submeshes = Vec::new();
    for mesh in model.meshes() {
        submeshes.extend(submeshes::split(model, mesh, options)?);
    }
    let mut document = Document::default();
    document.json["asset"] =
        serde_json::json!({ "version": "2.0", "generator": concat!("rigview ", env!("CARGO_PKG_VERSION")) });
    let mut nodes = nodes::Nodes::new(&mut document, model);
    materials::add(&mut document, model, 0, 0)?;
    let skins = skins::add(&mut document, &mut nodes, model, &submeshes, options.max_joints);
    let morph_nodes = meshes::add(&mut document, &mut nodes, model, &submeshes, &skins, &|material| material);
    for clip in model.clips() {
        let animation = clips::animation(&mut document, &mut nodes, model, &morph_nodes, clip)?;
        document.push("animations", animation);
    }
    nodes.add_to(&mut document);
    Ok(document)
}
