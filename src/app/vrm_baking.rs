//! Bakes a VRM's expressions, constraints and springs into its clips, to play them or to save them.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::paths;
use crate::animation::Clip;
use crate::model::{Code, Finding, Model, Place};
use crate::motion::{apply_expressions, bake_vrm, max_spring_seconds};

/// The model as it plays, which leads back to its keys by [`Model::authored`]. `earlier` is what this gave for
/// another version of the model, whose clips need not be simulated again.
pub fn for_playing(model: &Arc<Model>, earlier: Option<&Arc<Model>>) -> Arc<Model> {
    let authored = model.authored().clone();
    let vrm = authored.vrm();
    if !vrm.changes_clips() {
        return authored;
    }
    let has_same_rig = |old: &&Arc<Model>| old.rest_pose() == authored.rest_pose() && old.vrm() == vrm;
    let earlier = earlier.filter(has_same_rig).map(|old| (old.authored().clips(), old.clips()));
    let bake = |clip: &Clip| {
        let known = earlier.and_then(|(old, baked)| baked.get(old.iter().position(|own| own == clip)?));
        known.cloned().unwrap_or_else(|| {
            let mut baked = bake_vrm(&authored, clip);
            // They move nothing now, but the sliders show them.
            let is_expression = |morph| vrm.expressions.iter().any(|expression| expression.morph == morph);
            baked.morphs.extend(clip.morphs.iter().filter(|track| is_expression(track.morph)).cloned());
            baked
        })
    };
    let mut played = Model::clone(&authored);
    *played.clips_mut() = authored.clips().par_iter().map(bake).collect();
    spring_findings(&authored).into_iter().for_each(|finding| played.add_finding(finding));
    Arc::new(played.baked_from(authored))
}

/// Bakes the clips for the file at `path`, and returns what falls short. Whatever reads a `.vrm` runs its
/// constraints and springs itself, but no glTF animation can key an expression.
pub fn for_saving(model: &mut Model, path: &Path) -> Vec<Finding> {
    if !model.vrm().changes_clips() {
        return Vec::new();
    }
    let is_vrm = paths::has_extension(path, "vrm");
    let bake = if is_vrm { apply_expressions } else { bake_vrm };
    let source = &*model;
    *model.clips_mut() = source.clips().par_iter().map(|clip| bake(source, clip)).collect();
    if is_vrm { Vec::new() } else { spring_findings(model) }
}

/// One for each clip that outlasts its springs.
fn spring_findings(model: &Model) -> Vec<Finding> {
    let seconds = max_spring_seconds(model);
    let too_long = model.clips().iter().filter(|clip| clip.duration > seconds && !model.vrm().springs.is_empty());
    let message = format!("springs are simulated for its first {seconds:.0} s only");
    too_long.map(|clip| Finding::new(Code::UnsupportedFeature, Place::clip(&clip.name), &message)).collect()
}
