//! The layers and the blend that the selected instance shows until they are baked.

use super::change::Change;
use super::selection::Selection;
use crate::animation::{Mix, Player, Skeleton};
use crate::model::Model;
use crate::motion::{ClipEdit, blend_in_phase};
use crate::scene::Scene;

/// The part of a document's mix that applies to `player`: a blend belongs to the clip that it starts from.
pub fn shown(mix: &Mix, player: Player) -> Mix {
    let blend = mix.blend.clone().filter(|blend| blend.clips.first().map(|own| own.clip) == player.clip);
    Mix { blend, layers: mix.layers.clone() }
}

/// Gives `mix` to the selected instance, and takes any from the others.
pub fn show(scene: &mut Scene, selection: Selection, mix: &Mix) {
    let mix = shown(mix, selection.resolve(scene).player());
    if scene.actors[selection.actor].mix(selection.instance) != Some(&mix) {
        scene.actors.iter_mut().for_each(|actor| actor.clear_mixes());
        if !mix.is_empty() {
            scene.actors[selection.actor].set_mix(selection.instance, mix);
        }
    }
}

/// With its clips numbered as they are once `change` has been made. It loses those that are removed.
pub fn after(mix: &Mix, change: &Change) -> Mix {
    let mut mix = mix.clone();
    let Change::Clips(edits) = change else { return mix };
    for edit in edits {
        if let ClipEdit::Remove(index) = *edit {
            mix.layers.retain(|layer| layer.clip != index);
            mix.blend.take_if(|blend| blend.clips.iter().any(|own| own.clip == index));
        }
        let blended = mix.blend.iter_mut().flat_map(|blend| &mut blend.clips).map(|own| &mut own.clip);
        for clip in blended.chain(mix.layers.iter_mut().map(|layer| &mut layer.clip)) {
            match *edit {
                ClipEdit::Remove(index) if *clip > index => *clip -= 1,
                ClipEdit::Insert(index, _) if *clip >= index => *clip += 1,
                _ => {}
            }
        }
    }
    mix
}

/// Finds the masks again by name, after a change that may have numbered the nodes anew.
pub fn renumber_joints(mix: &mut Mix, old: &Skeleton, new: &Skeleton) {
    if old.len() != new.len() {
        for layer in &mut mix.layers {
            layer.joint = layer.joint.and_then(|joint| new.find(old.name(joint)));
        }
    }
}

/// For after this clip has changed.
pub fn in_phase_again(mix: &Mix, model: &Model, changed: usize) -> Mix {
    let mut mix = mix.clone();
    if let Some(blend) = mix.blend.as_mut().filter(|blend| blend.clips.iter().any(|own| own.clip == changed)) {
        let clips: Vec<_> = blend.clips.iter().map(|own| (own.clip, own.position)).collect();
        blend.clips = blend_in_phase(model, &clips).clips;
    }
    mix
}
