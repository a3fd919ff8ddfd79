//! The layers and the blend that the selected instance shows until they are baked.

use crate::animation::{Mix, Player, Skeleton};
use crate::app::stage::Stage;
use crate::app::viewer::changes::Change;
use crate::app::viewer::selection::Selection;
use crate::model::Model;
use crate::motion::{ClipEdit, blend_in_phase};

/// The part of a document's mix that applies to `player`: a blend belongs to the clip that it starts from.
pub fn shown(mix: &Mix, player: Player) -> Mix {
    let blend = mix.blend.clone().filter(|blend| blend.clips.first().map(|own| own.clip) == player.clip);
    Mix { blend, layers: mix.layers.clone() }
}

/// Gives every instance the layers that the scene describes for it, and the selected one `mix` over those. With no
/// `mix`, no instance has any.
pub fn show(Stage { scene, description, .. }: &mut Stage, selection: Selection, mix: Option<&Mix>) {
    let live = mix.map(|mix| shown(mix, selection.resolve(scene).player())).unwrap_or_default();
    for (index, actor) in scene.actors.iter_mut().enumerate() {
        let (own, selected) = (description.model(index), (index == selection.actor).then_some(selection.instance));
        let described = (mix.is_some() && !own.layers.is_empty()).then(|| own.mixes(actor.deformer().posed_model()));
        if described.is_none() && selected.is_none_or(|instance| actor.mix(instance) != Some(&live)) {
            actor.clear_mixes();
        }
        let others = 0..if described.is_some() { actor.instances.len() } else { 0 };
        for instance in others.chain(selected) {
            let mut wanted = described.as_ref().map(|mix_of| mix_of(instance)).unwrap_or_default();
            if Some(instance) == selected {
                wanted.blend.clone_from(&live.blend);
                wanted.layers.extend_from_slice(&live.layers);
            }
            if actor.mix(instance) != Some(&wanted).filter(|wanted| !wanted.is_empty()) {
                actor.set_mix(instance, wanted);
            }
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
