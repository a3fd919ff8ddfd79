//! Bakes FBX takes into linear tracks.

use super::convert::{quat, vec3};
use super::load::{TOO_LARGE, allocator, read_error};
use super::morphs::Morphs;
use super::time_range::TimeRange;
use crate::import::ReadError;
use crate::model::raw::{Channel, RawClip};

/// Every take that moves something. Baking all of them may use `memory` bytes.
pub(super) fn read(scene: &ufbx::Scene, morphs: &Morphs, mut memory: usize) -> Result<Vec<RawClip>, ReadError> {
    let rate = sample_rate(scene);
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        let baked = ufbx::bake_anim(scene, &take.anim, options(rate, memory)).map_err(read_error)?;
        let range = match take.time_begin < take.time_end {
            true => TimeRange { start: take.time_begin, end: take.time_end },
            false => TimeRange { start: baked.key_time_min, end: baked.key_time_max },
        };
        // Baking stops at a curve's first and last keys, so one that extrapolates is sampled all through the take.
        let extra_count = if extrapolates(take) { range.times(rate).len() } else { 0 };
        let extra_times = range.times(rate).take(extra_count);
        let extra_bytes = (baked.nodes.len() + baked.elements.len() + 1) * size_of::<ufbx::Transform>();
        let used = extra_times.len().saturating_mul(extra_bytes).saturating_add(baked.metadata.result_memory_used);
        memory = memory.checked_sub(used).filter(|&left| left > 0).ok_or(TOO_LARGE)?;

        let baker = Baker { scene, anim: &take.anim, range, extra_times: extra_times.collect() };
        let nodes = baked.nodes.iter().flat_map(|node| baker.node_channels(node));
        let weights = baked.elements.iter().filter_map(|element| baker.morph_channels(element, morphs));
        let channels: Vec<Channel> = nodes.chain(weights.flatten()).collect();
        if !channels.is_empty() {
            let duration = Some((range.end - range.start) as f32);
            clips.push(RawClip { name: take.element.name.to_string(), duration, channels });
        }
    }
    Ok(clips)
}

/// Every frame gets a key, and so does the time between slow frames, where a curve can bend a lot.
fn sample_rate(scene: &ufbx::Scene) -> f64 {
    let frame_rate =
        Some(scene.settings.frames_per_second).filter(|rate| (1.0..=1000.0).contains(rate)).unwrap_or(30.0);
    frame_rate * (48.0 / frame_rate).ceil()
}

fn options(resample_rate: f64, memory: usize) -> ufbx::BakeOpts {
    ufbx::BakeOpts {
        resample_rate,
        max_keyframe_segments: 4096,
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        // `trim_start_time` stays off, since it mistimes scale helpers.
        ..Default::default()
    }
}

/// Whether a curve cycles or keeps its slope outside its keys.
fn extrapolates(take: &ufbx::AnimStack) -> bool {
    let values = take.layers.iter().flat_map(|layer| layer.anim_values.iter());
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let mut modes = curves.flat_map(|curve| [curve.pre_extrapolation.mode, curve.post_extrapolation.mode]);
    modes.any(|mode| mode != ufbx::ExtrapolationMode::Constant)
}

/// Makes the tracks of one take.
struct Baker<'a> {
    scene: &'a ufbx::Scene,
    anim: &'a ufbx::Anim,
    range: TimeRange,
    /// Where to add keys to those that `ufbx` baked.
    extra_times: Vec<f64>,
}

impl Baker<'_> {
    fn node_channels(&self, baked: &ufbx::BakedNode) -> [Channel; 3] {
        let target = baked.typed_id as usize;
        let sample = |&time: &f64| (time, self.scene.nodes[target].evaluate_transform(self.anim, time));
        let extra: Vec<_> = self.extra_times.iter().map(sample).collect();
        let vectors = |keys: &[ufbx::BakedVec3], part: fn(&ufbx::Transform) -> ufbx::Vec3| {
            let extra = extra.iter().map(|(time, transform)| (*time, vec3(part(transform))));
            self.range.track(keys.iter().map(|key| (key.time, vec3(key.value))).chain(extra))
        };
        let rotations = baked.rotation_keys.iter().map(|key| (key.time, quat(key.value)));
        let rotations = rotations.chain(extra.iter().map(|(time, transform)| (*time, quat(transform.rotation))));
        [
            Channel::Translation(target, vectors(&baked.translation_keys, |transform| transform.translation)),
            Channel::Rotation(target, self.range.track(rotations)),
            Channel::Scale(target, vectors(&baked.scale_keys, |transform| transform.scale)),
        ]
    }

    /// None if the element is no blend channel, or its weight is not keyed.
    fn morph_channels(&self, baked: &ufbx::BakedElement, morphs: &Morphs) -> Option<Vec<Channel>> {
        let channel = ufbx::as_blend_channel(self.scene.elements.get(baked.element_id as usize)?)?;
        let percent = baked.props.iter().find(|prop| prop.name == "DeformPercent")?;
        let keys = percent.keys.iter().map(|key| (key.time, key.value.x as f32 / 100.0));
        let extra = self.extra_times.iter().map(|&time| (time, channel.evaluate_blend_weight(self.anim, time) as f32));
        let track = self.range.track(keys.chain(extra));
        Some(morphs.channels(channel, &Vec::from_iter(track.times.into_iter().zip(track.values))))
    }
}
