//! Samples the world transforms of some of a clip's nodes.

use super::similarity::Similarity;
use super::tree::Tree;
use crate::animation::{Clip, Keyable, NodeTracks, Track};
use crate::math::Transform;

/// A time this near to a key, as a share of the time between keys, takes the key as it is.
const ON_KEY: f32 = 0.02;

pub(crate) struct Sampler<'a> {
    /// Parents first.
    nodes: Vec<SampledNode<'a>>,
}

struct SampledNode<'a> {
    index: usize,
    parent: Option<usize>,
    rest: Transform,
    tracks: Option<&'a NodeTracks>,
}

impl<'a> Sampler<'a> {
    /// Samples `wanted` and their ancestors. `tree` and `rest` are those of the clip's skeleton.
    pub fn new(tree: &Tree, rest: &[Transform], clip: &'a Clip, wanted: impl IntoIterator<Item = usize>) -> Self {
        let mut tracks = vec![None; tree.len()];
        for own in clip.nodes.iter().filter(|own| own.node.index() < tree.len()) {
            tracks[own.node.index()] = Some(own);
        }
        let needed = tree.with_ancestors(wanted);
        let node = |&index: &usize| SampledNode {
            index,
            parent: tree.parent(index),
            rest: rest[index],
            tracks: tracks[index],
        };
        Self { nodes: tree.order().iter().filter(|&&node| needed[node]).map(node).collect() }
    }

    /// Fills in the entries of `world` for the sampled nodes, with the roots placed by `origin`.
    pub fn sample(&self, time: f32, origin: Similarity, world: &mut [Similarity]) {
        for SampledNode { index, parent, rest, tracks } in &self.nodes {
            let local = tracks.map_or(*rest, |tracks| Transform {
                translation: sample(&tracks.translation, time).unwrap_or(rest.translation),
                rotation: sample(&tracks.rotation, time).unwrap_or(rest.rotation),
                scale: sample(&tracks.scale, time).unwrap_or(rest.scale),
            });
            world[*index] = parent.map_or(origin, |parent| world[parent]) * Similarity::from_transform(local);
        }
    }
}

/// Captured motion has evenly spaced keys and is sampled at them, which needs no search and no interpolation.
#[inline]
fn sample<T: Keyable>(track: &Track<T>, time: f32) -> Option<T> {
    let times = track.times();
    let keys_per_second = times.len().checked_sub(1)? as f32 / track.end();
    let guess = (time * keys_per_second + 0.5) as usize;
    match times.get(guess) {
        Some(key) if (key - time).abs() * keys_per_second < ON_KEY => Some(track.values()[guess]),
        _ => track.sample(time),
    }
}

/// For each clip, times that are spread over it. They are about `budget` in all, and at most 60 in a second.
pub(crate) fn sample_times(clips: &[Clip], budget: usize) -> impl Iterator<Item = (&Clip, Vec<f32>)> {
    clips.iter().filter(|clip| !clip.nodes.is_empty()).take(budget).map(move |clip| {
        let duration = if clip.duration.is_finite() { clip.duration.max(0.0) } else { 0.0 };
        let count = ((duration * 60.0) as usize).min(budget / clips.len()).max(1);
        // Uneven steps, so that the samples of a long walk do not all fall on one phase of it.
        let time = |step: usize| (step as f32 + (step as f32 * 0.618_034 + 0.5).fract()) / count as f32 * duration;
        (clip, (0..count).map(time).collect())
    })
}
