//! Turns a composed stage into nodes, meshes, materials and clips.

mod attributes;
mod blend_shapes;
mod clips;
mod hierarchy;
mod material_binding;
mod material_maps;
mod materials;
mod meshes;
mod pixels;
mod point_instancer;
mod preview_surface;
mod prim;
mod primvars;
mod shader_inputs;
mod shapes;
mod skeletons;
mod skins;
mod stage;
mod surfaces;
mod textures;
mod timeline;
mod transforms;
mod value_clips;
mod values;

use std::rc::Rc;

use super::layers::{self, Files};
use crate::import::ReadError;
use crate::model::raw::RawAsset;
use blend_shapes::BlendShapes;
use hierarchy::Hierarchy;
use skeletons::Skeletons;
use stage::Stage;

pub(super) fn read(files: Files) -> Result<RawAsset, ReadError> {
    let files = Rc::new(files);
    let stage = Stage::new(layers::open_stage(&files)?, files.clone());
    let mut asset = RawAsset::default();
    let mut hierarchy = Hierarchy::read(&stage, &mut asset.model.nodes)?;
    let skeletons = Skeletons::read(&stage, &hierarchy, &mut asset.model.nodes)?;
    let mut blend_shapes = BlendShapes::default();
    meshes::read(&stage, &mut hierarchy, &skeletons, &mut blend_shapes, &mut asset)?;
    clips::read(&stage, hierarchy, &skeletons, &mut blend_shapes, &mut asset.model)?;
    stage.check()?;

    layers::report_composition_errors(stage.usd(), &files);
    let raw = &mut asset.model;
    raw.findings = files.faults.take_findings();
    if raw.meshes.is_empty() && raw.clips.is_empty() && skeletons.all.is_empty() {
        let cause = raw.findings.first().map(|finding| format!(" ({})", finding.message));
        return Err(format!("it holds no visible meshes, skeletons or animation{}", cause.unwrap_or_default()).into());
    }
    Ok(asset)
}
