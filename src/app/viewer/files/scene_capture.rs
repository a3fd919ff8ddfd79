//! Describes what the window shows, for a scene file.

use std::collections::{BTreeMap, BTreeSet};

use super::sources::Sources;
use crate::app::clip_args::ClipArgs;
use crate::app::model_source::{Located, ModelSource, PropSource};
use crate::app::settings::Settings;
use crate::app::stage::Stage;
use crate::app::viewer::documents::{Document, Documents};
use crate::app::viewer::playback::live_mix;
use crate::app::viewer::selection::Selection;
use crate::model::Model;
use crate::motion::{find_joint, joint_label};
use crate::render::Weights;
use crate::scene::{Actor, ClipChoice, LayerDescription, ModelDescription, SceneDescription};

/// In seconds. Players that have advanced together differ by less than this from their offsets.
const SAME_TIME: f64 = 1e-6;

pub struct Capture {
    pub settings: Settings,
    pub models: Vec<ModelSource>,
    /// What a scene file cannot hold.
    pub warnings: Vec<String>,
}

/// `time` is that of the lights and the turntable.
pub fn capture(stage: &Stage, documents: &Documents, sources: &Sources, selection: Selection, time: f64) -> Capture {
    let (selected, options) = (selection.resolve(&stage.scene), &sources.options);
    let mut description = stage.current_description(time);
    (description.clip, description.instances) = (ClipChoice::InTurn, None);
    (description.speed, description.wrap) = (selected.player().speed, selected.player().wrap);
    let actors = stage.scene.actors.iter().enumerate();
    description.models = actors.map(|(index, actor)| describe(actor, description.model(index), &description)).collect();

    let mut warnings = Vec::new();
    for (own, actor) in description.models.iter_mut().zip(&stage.scene.actors) {
        let model = actor.deformer().posed_model();
        let is_lost = |layer: &mut LayerDescription| {
            let lacks_joint = layer.joint.as_ref().is_some_and(|joint| find_joint(model, joint).is_err());
            lacks_joint || model.find_clip(&layer.clip).is_none()
        };
        for layer in own.layers.extract_if(.., is_lost) {
            warnings.push(format!("the layer {:?} is left out, since its clip or joint is gone", layer.clip));
        }
    }
    let live = live_mix::shown(documents[selection.actor].mix(), selected.player());
    description.models[selection.actor].layers.extend(live.layers.iter().map(|layer| LayerDescription {
        joint: layer.joint.map(|joint| joint_label(selected.model(), joint)),
        mode: layer.mode,
        weight: layer.weight,
        instance: Some(selection.instance),
        ..LayerDescription::new(clip_label(selected.model(), layer.clip))
    }));
    if live.blend.is_some() {
        warnings.push("the blend is not in it until it is baked and its model saved".into());
    }
    let models = documents.iter().map(|document| source(document, &mut warnings)).collect();

    let mut clip_changes = options.clip_changes.clone();
    let saved = || documents.iter().filter(|document| document.saved_to.is_some());
    if saved().count() == documents.len() {
        clip_changes.args = ClipArgs::default();
    } else if clip_changes.args != ClipArgs::default() {
        warnings
            .extend(saved().map(|document| format!("the clip tools will change {} a second time", document.name())));
    }
    let mut render = stage.options.clone();
    if let Some(name) = selected.joint_name().filter(|_| render.weights == Weights::Selected) {
        render.weights = Weights::Joint(name.into());
    }
    let environment = sources.settings.environment.clone().filter(|_| description.look.environment.is_some());
    let (method, cage) = (options.method, options.cage.clone());
    let settings =
        Settings { description, render, environment, method, cage, clip_changes, ..sources.settings.clone() };
    Capture { settings, models, warnings }
}

/// Changes `old` as little as it takes for `scene` to give each instance of `actor` its clip and its time.
fn describe(actor: &Actor, old: &ModelDescription, scene: &SceneDescription) -> ModelDescription {
    let (model, count) = (actor.deformer().posed_model(), actor.instances.len());
    let mut own = ModelDescription { count: Some(count), offset: 0.0, clips: clips(actor, old), ..old.clone() };
    own.layers.retain(|layer| layer.instance.is_none_or(|instance| instance < count));
    own.instances.retain(|&index, instance| {
        (instance.clip, instance.offset) = (ClipChoice::InTurn, None);
        index < count && instance.position.is_some()
    });
    for (index, instance) in actor.instances.iter().enumerate() {
        if scene.player_of(&own, model, index).clip != instance.player.clip {
            own.instances.entry(index).or_default().clip = choice(model, instance.player.clip);
        }
    }
    let lead = |own: &ModelDescription, index: usize| {
        actor.instances[index].player.time - scene.player_of(own, model, index).time
    };
    let mut leads: Vec<f64> = (0..count).map(|index| lead(&own, index)).collect();
    leads.sort_by(f64::total_cmp);
    own.offset = leads.get(count / 2).copied().filter(|median| median.abs() > SAME_TIME).unwrap_or(0.0);
    for (index, instance) in actor.instances.iter().enumerate() {
        if lead(&own, index).abs() > SAME_TIME {
            own.instances.entry(index).or_default().offset = Some(instance.player.time - scene.time);
        }
    }
    own
}

/// For each of the old choices, the clip that most of its instances play now.
fn clips(actor: &Actor, old: &ModelDescription) -> Vec<(ClipChoice, f32)> {
    let model = actor.deformer().posed_model();
    let in_turn: Vec<_> = (0..model.clips().len()).map(|clip| (choice(model, Some(clip)), 1.0)).collect();
    let choices = if old.clips.is_empty() { &in_turn } else { &old.clips };
    let own = ModelDescription { clips: choices.clone(), ..ModelDescription::default() };
    let mut votes = vec![BTreeMap::new(); own.clips.len()];
    for (index, instance) in actor.instances.iter().enumerate() {
        if let Some(choice) = own.choice_of(index) {
            *votes[choice].entry(instance.player.clip).or_insert(0) += 1;
        }
    }
    let winners: Vec<_> =
        votes.iter().map(|votes| votes.iter().max_by_key(|(_, count)| **count).map(|(clip, _)| *clip)).collect();
    let distinct: BTreeSet<Option<usize>> = winners.iter().flatten().copied().collect();
    let mut clips = own.clips;
    for ((clip, _), winner) in clips.iter_mut().zip(winners) {
        let kept = clip.find_in(model).or(model.clips().len().checked_sub(1));
        *clip = choice(model, winner.flatten().or(kept));
    }
    let repeats =
        |(index, (clip, _)): (usize, &(ClipChoice, f32))| clips[..index].iter().any(|(other, _)| other == clip);
    match Vec::from_iter(distinct)[..] {
        [only] if actor.instances.len() > 1 || only.is_none() => vec![(choice(model, only), 1.0)],
        _ if clips == in_turn => Vec::new(),
        // A table of weights can name each clip only once.
        _ if clips.iter().enumerate().any(repeats) => clips.into_iter().map(|(clip, _)| (clip, 1.0)).collect(),
        _ => clips,
    }
}

fn choice(model: &Model, clip: Option<usize>) -> ClipChoice {
    clip.map_or(ClipChoice::Rest, |clip| ClipChoice::Named(clip_label(model, clip)))
}

/// Its name, unless that finds another clip.
fn clip_label(model: &Model, clip: usize) -> String {
    let name = &model.clips()[clip].name;
    if model.find_clip(name) == Some(clip) { name.clone() } else { clip.to_string() }
}

/// A model that has been saved is that file alone, which holds its added clips and its props.
fn source(document: &Document, warnings: &mut Vec<String>) -> ModelSource {
    if document.has_unsaved_edits() {
        warnings.push(format!(
            "{} has unsaved edits, and edited clips are not in it until the model is saved",
            document.name()
        ));
    }
    if let Some(path) = &document.saved_to {
        return ModelSource { file: unlocated(path.clone()), ..ModelSource::default() };
    }
    let model = document.model();
    let first_clips = document.origins().0.iter().flatten().filter(|origin| origin.clip == 0);
    let hidden: BTreeSet<&str> = model.hidden_meshes().iter().map(|&mesh| model.own_mesh_label(mesh)).collect();
    let props = model.attachments().iter().filter_map(|attachment| {
        Some(PropSource {
            file: unlocated(attachment.prop.path.clone()?),
            joint: unlocated(joint_label(model, attachment.joint)),
            offset: model.skeleton().rest()[attachment.node.index()],
        })
    });
    ModelSource {
        file: unlocated(document.path.clone()),
        is_built_in: document.is_demo,
        clip_files: first_clips.map(|origin| unlocated(origin.source.path.clone())).collect(),
        hidden_meshes: hidden.into_iter().map(|name| unlocated(name.into())).collect(),
        props: props.collect(),
        ..ModelSource::default()
    }
}

fn unlocated<T>(value: T) -> Located<T> {
    Located { value, line: 0 }
}
