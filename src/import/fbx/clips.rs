//! Takes, baked into linear tracks.

use super::convert::{quat, vec3};
use super::morphs::Morphs;
use super::{allocator, explain};
use crate::animation::Interpolation::Linear;
use crate::animation::Keyable;
use crate::import::ReadError;
use crate::model::raw::{Channel, RawClip, RawTrack};

/// Every take that moves something. Baking all of them may use `memory` bytes.
pub(super) fn read(scene: &ufbx::Scene, morphs: &Morphs, mut memory: usize) -> Result<Vec<RawClip>, ReadError> {
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        let baked = ufbx::bake_anim(scene, &take.anim, options(scene, memory)).map_err(explain)?;
        // Zero would mean no limit.
        memory = memory.saturating_sub(baked.metadata.result_memory_used).max(1);
        // A take that gives no range runs from its first key to its last.
        let has_range = take.time_begin < take.time_end;
        let (start, end) =
            if has_range { (take.time_begin, take.time_end) } else { (baked.key_time_min, baked.key_time_max) };
        let channels = channels(scene, &baked, morphs, Span { start, end });
        if !channels.is_empty() {
            clips.push(RawClip { name: take.element.name.to_string(), duration: Some((end - start) as f32), channels });
        }
    }
    Ok(clips)
}

fn options(scene: &ufbx::Scene, memory: usize) -> ufbx::BakeOpts {
    // Every frame gets a key, and so does the time between slow frames, where a curve can bend a lot.
    let frame_rate =
        Some(scene.settings.frames_per_second).filter(|rate| (1.0..=1000.0).contains(rate)).unwrap_or(30.0);
    ufbx::BakeOpts {
        resample_rate: frame_rate * (48.0 / frame_rate).ceil(),
        max_keyframe_segments: 4096,
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        // `trim_start_time` stays off, since it mistimes scale helpers.
        ..Default::default()
    }
}

fn channels(scene: &ufbx::Scene, baked: &ufbx::BakedAnim, morphs: &Morphs, span: Span) -> Vec<Channel> {
    let mut channels = Vec::new();
    for node in &baked.nodes {
        let vectors =
            |keys: &[ufbx::BakedVec3]| RawTrack::new(Linear, span.keys(keys, |key| (key.time, vec3(key.value))));
        let rotations = span.keys(&node.rotation_keys, |key| (key.time, quat(key.value)));
        let target = node.typed_id as usize;
        channels.push(Channel::Translation(target, vectors(&node.translation_keys)));
        channels.push(Channel::Rotation(target, RawTrack::new(Linear, rotations)));
        channels.push(Channel::Scale(target, vectors(&node.scale_keys)));
    }
    for element in &baked.elements {
        let channel =
            scene.elements.get(element.element_id as usize).and_then(|element| ufbx::as_blend_channel(element));
        if let Some((channel, percent)) = channel.zip(element.props.iter().find(|prop| prop.name == "DeformPercent")) {
            let keys = span.keys(&percent.keys, |key| (key.time, key.value.x as f32 / 100.0));
            channels.extend(morphs.channels(channel, &keys));
        }
    }
    channels
}

/// The part of the file's timeline that a take plays, in seconds.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    /// The keys within the span, timed from its start. Where keys lie beyond an end, one is made at that end.
    fn keys<Key, T: Keyable>(self, keys: &[Key], split: impl Fn(&Key) -> (f64, T)) -> Vec<(f32, T)> {
        let keys: Vec<(f64, T)> = keys.iter().map(split).collect();
        let first = keys.partition_point(|key| key.0 < self.start);
        let after = keys.partition_point(|key| key.0 <= self.end).max(first);
        // `next` is the index of the first key past `time`.
        let made = |time: f64, next: usize| {
            let (from, to) = (keys[next.saturating_sub(1)], keys[next.min(keys.len() - 1)]);
            let t = if from.0 < to.0 { (time - from.0) / (to.0 - from.0) } else { 0.0 };
            (time, from.1.interpolate(to.1, t as f32))
        };
        let inside = &keys[first..after];
        let opening =
            (first > 0 && inside.first().is_none_or(|key| key.0 > self.start)).then(|| made(self.start, first));
        let closing =
            (after < keys.len() && inside.last().is_none_or(|key| key.0 < self.end)).then(|| made(self.end, after));
        let all = opening.into_iter().chain(inside.iter().copied()).chain(closing);
        all.map(|(time, value)| ((time - self.start) as f32, value)).collect()
    }
}
