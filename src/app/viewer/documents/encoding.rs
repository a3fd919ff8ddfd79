//! Makes the GLB of an edited model, for a save or a rescue.

use std::collections::BTreeSet;
use std::path::Path;

use crate::app::error::Result;
use crate::app::vrm_baking;
use crate::export::{Glb, GlbOptions};
use crate::message::quoted_list;
use crate::model::Model;

/// The file that is to be at `path`, and what it lacks.
pub fn encode(model: &Model, path: &Path) -> Result<(Glb, Vec<String>)> {
    let mut baked = model.clone();
    let mut warnings: Vec<_> = vrm_baking::for_saving(&mut baked, path).iter().map(ToString::to_string).collect();
    let glb = Glb::new(&baked, GlbOptions::default()).map_err(|cause| cause.at(path))?;
    warnings.extend_from_slice(&glb.report().warnings);
    if !model.hidden_meshes().is_empty() {
        let labels: BTreeSet<_> = model.hidden_meshes().iter().map(|&mesh| model.own_mesh_label(mesh)).collect();
        warnings.push(format!("the hidden meshes are left out: {}", quoted_list(labels)));
    }
    Ok((glb, warnings))
}
