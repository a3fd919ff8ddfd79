//! Writes clips as glTF animations.

use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::document::Document;
use super::json::push;
use super::meshes::MorphNode;
use super::nodes::Nodes;
use super::resample::Timeline;
use crate::animation::{Clip, Interpolation, Keyable, NodeTracks, Track};
use crate::export::Cause;
use crate::model::Model;

/// Adds the clip's keys to the document, and returns the animation that uses them.
pub(super) fn animation(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    morph_nodes: &[MorphNode],
    clip: &Clip,
) -> Result<Value, Cause> {
    let duration = if clip.duration > 0.0 { clip.duration } else { 0.0 };
    if clip.key_times().iter().any(|time| !(-1e-4..=duration + 1e-4).contains(time)) {
        document.warn(format!("clip {:?} has keys before its start or after its end, which are cut off", clip.name));
    }
    let json = json!({ "name": clip.name });
    let mut animation = Animation {
        document,
        duration,
        json,
        inputs: HashMap::new(),
        written: HashSet::new(),
        finite: duration.is_finite(),
    };

    // Of two tracks for one thing, the later shows, so it is the one that is written.
    for NodeTracks { node, translation, rotation, scale } in clip.nodes.iter().rev() {
        let Some(rest) = model.skeleton().rest().get(node.index()) else { continue };
        if translation.is_empty() && rotation.is_empty() && scale.is_empty() {
            continue;
        }
        if model.is_facing_root(*node) {
            let name = &clip.name;
            animation
                .document
                .warn(format!("clip {name:?} moves the root that turns a VRM 0.x, which is not in its file"));
            continue;
        }
        let Some(node) = nodes.animated(model, *node) else {
            animation.document.warn(format!("clip {:?} moves a GPU instance, which glTF cannot", clip.name));
            continue;
        };
        animation.track(node, "translation", translation, rest.translation, vector);
        animation.track(node, "rotation", rotation, rest.rotation, Vec4::from);
        animation.track(node, "scale", scale, rest.scale, vector);
    }
    morph_nodes.iter().for_each(|node| animation.weights(model, node, clip));
    if animation.inputs.is_empty()
        && let Some(first) = model.skeleton().nodes().find(|&node| !model.is_facing_root(node))
        && let Some(node) = nodes.animated(model, first)
    {
        // An animation must move something, and has no other way to tell its length.
        let rest = model.skeleton().rest()[first.index()].translation;
        animation.track(node, "translation", &Track::from_keys(Interpolation::Step, [(0.0, rest)]), rest, vector);
    }

    if !animation.finite {
        return Err(Cause::Unfit(format!("clip {:?} has a number that is not finite", clip.name)));
    }
    Ok(animation.json)
}

fn vector(vector: Vec3) -> Vec4 {
    vector.extend(0.0)
}

struct Animation<'a> {
    document: &'a mut Document,
    duration: f32,
    json: Value,
    /// The accessor of each time axis so far, since most tracks share one.
    inputs: HashMap<Vec<u32>, usize>,
    written: HashSet<(usize, &'static str)>,
    finite: bool,
}

impl Animation<'_> {
    fn track<T: Keyable>(
        &mut self,
        node: usize,
        path: &'static str,
        track: &Track<T>,
        rest: T,
        as_vec4: fn(T) -> Vec4,
    ) {
        if track.is_empty() || !self.written.insert((node, path)) {
            return;
        }
        let (timeline, width) = (Timeline::for_tracks(&[track], self.duration), size_of::<T>() / size_of::<f32>());
        let values = timeline.values(track, rest, as_vec4);
        let numbers: Vec<f32> = values.iter().flat_map(|value| value.to_array().into_iter().take(width)).collect();
        self.channel(node, path, &timeline, &numbers, width);
    }

    /// glTF keys all weights of a mesh together.
    fn weights(&mut self, model: &Model, MorphNode { node, morphs }: &MorphNode, clip: &Clip) {
        let unkeyed = Track::default();
        let keyed = || clip.morphs.iter().filter(|track| !track.weight.is_empty());
        let track =
            |&morph: &usize| keyed().rfind(|track| track.morph == morph).map_or(&unkeyed, |track| &track.weight);
        let tracks: Vec<&Track<f32>> = morphs.iter().map(track).collect();
        if tracks.iter().all(|track| track.is_empty()) {
            return;
        }
        let timeline = Timeline::for_tracks(&tracks, self.duration);
        let column =
            |(track, &morph): (_, &usize)| timeline.values(track, model.rest_pose().morph_weights[morph], Vec4::splat);
        let columns: Vec<Vec<Vec4>> = tracks.into_iter().zip(morphs).map(column).collect();
        let numbers: Vec<f32> =
            (0..columns[0].len()).flat_map(|row| columns.iter().map(move |all| all[row].x)).collect();
        self.channel(*node, "weights", &timeline, &numbers, 1);
    }

    fn channel(
        &mut self,
        node: usize,
        path: &str,
        Timeline { interpolation, times }: &Timeline,
        numbers: &[f32],
        width: usize,
    ) {
        self.finite &= numbers.iter().all(|number| number.is_finite());
        let input = *self.inputs.entry(bytemuck::cast_slice(times).to_vec()).or_insert_with(|| {
            let input = self.document.accessor(times, 1, None);
            self.document.set_bounds(input, &[0.0], &[self.duration]);
            input
        });
        let output = self.document.accessor(numbers, width, None);
        let interpolation = match interpolation {
            Interpolation::Step => "STEP",
            Interpolation::Linear => "LINEAR",
            Interpolation::Cubic => "CUBICSPLINE",
        };
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = push(&mut self.json["samplers"], sampler);
        push(&mut self.json["channels"], json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }
}
