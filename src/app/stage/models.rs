//! Gives an actor another version of its model, after an edit or a reload.

use super::Stage;
use crate::model::Model;
use crate::scene::ClipChoice;
use crate::skinning::{Deformer, Instance};

impl Stage {
    /// Gives an actor another version of its model. Instances keep their clips by name, as far as it has them.
    pub fn replace_model(&mut self, actor: usize, deformer: Deformer) {
        let actor = &mut self.scene.actors[actor];
        let old_model = actor.deformer().posed_model().clone();
        for Instance { player, .. } in &mut actor.instances {
            player.clip = player.clip.and_then(|clip| matching_clip(&old_model, clip, deformer.posed_model()));
            player.fade = None;
        }
        actor.set_deformer(deformer);
    }

    /// As [`replace_model`](Self::replace_model), and a model that has gained its first clips starts to play.
    pub fn reload_model(&mut self, actor: usize, deformer: Deformer) {
        let had_clips = !self.scene.actors[actor].deformer().posed_model().clips().is_empty();
        let has_clips = !deformer.posed_model().clips().is_empty();
        self.replace_model(actor, deformer);
        if has_clips && !had_clips && self.description.clip != ClipChoice::Rest {
            for instance in &mut self.scene.actors[actor].instances {
                instance.player.clip = Some(0);
            }
        }
    }
}

/// The clip of `new` with the name that clip `index` has in `old`, or else the one with the nearest index.
fn matching_clip(old: &Model, index: usize, new: &Model) -> Option<usize> {
    let nearest = index.min(new.clips().len().checked_sub(1)?);
    let Some(old_clip) = old.clips().get(index) else { return Some(nearest) };
    // Names can repeat, so a clip that has not moved comes first.
    if new.clips().get(index).is_some_and(|clip| clip.name == old_clip.name) {
        return Some(index);
    }
    new.clips().iter().position(|clip| clip.name == old_clip.name).or(Some(nearest))
}
