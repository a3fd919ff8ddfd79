//! Bakes FBX takes into linear tracks.

use std::collections::HashMap;

use super::convert::{index, quat, vec3};
use super::load::{allocator, read_error};
use super::morphs::Morphs;
use super::time_range::TimeRange;
use super::visibility::{self, KeyedVisibility};
use crate::import::ReadError;
use crate::model::memory::MemoryBudget;
use crate::model::raw::{Channel, RawClip, RawTrack};

pub(super) struct Take {
    pub clip: RawClip,
    pub visibility: KeyedVisibility,
}

/// Every take that moves, shows or hides something.
pub(super) fn read(scene: &ufbx::Scene, morphs: &Morphs, budget: &MemoryBudget) -> Result<Vec<Take>, ReadError> {
    let rate = sample_rate(scene);
    let mut takes = Vec::new();
    for take in &scene.anim_stacks {
        let baked = ufbx::bake_anim(scene, &take.anim, options(rate, budget.remaining())).map_err(read_error)?;
        let range = match take.time_begin < take.time_end {
            true => TimeRange { start: take.time_begin, end: take.time_end },
            false => TimeRange { start: baked.key_time_min, end: baked.key_time_max },
        };
        // Of a version 5 file's constant values, `ufbx` makes a take.
        if take.element.name == "(internal)" && range.start >= range.end {
            continue;
        }
        // Baking stops at a curve's first and last keys, so one that extrapolates is sampled all through the take.
        let extra_count = if extrapolates(take) { range.times(rate).len() } else { 0 };
        let extra_times = range.times(rate).take(extra_count);
        let extra_bytes = (baked.nodes.len() + baked.elements.len() + 1) * size_of::<ufbx::Transform>();
        budget.require(baked.metadata.result_memory_used, 1)?;
        budget.require(extra_times.len(), extra_bytes)?;

        let props = baked
            .elements
            .iter()
            .flat_map(|element| element.props.iter().map(move |prop| ((element.element_id, &*prop.name), prop)));
        let baker =
            Baker { scene, anim: &take.anim, props: props.collect(), range, extra_times: extra_times.collect() };
        let nodes = baked.nodes.iter().flat_map(|node| baker.node_channels(node));
        let weights = scene.blend_channels.iter().filter_map(|channel| baker.morph_channels(channel, morphs));
        let mut channels = Vec::new();
        for channel in nodes.chain(weights.flatten()) {
            budget.reserve(1, channel.bytes())?;
            channels.push(channel);
        }
        let visibility = baker.visibility();
        if !channels.is_empty() || !visibility.is_empty() {
            let duration = Some((range.end - range.start) as f32);
            takes.push(Take { clip: RawClip { name: take.element.name.to_string(), duration, channels }, visibility });
        }
    }
    Ok(takes)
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
    /// What is keyed besides transforms, by its element's ID and its name.
    props: HashMap<(u32, &'a str), &'a ufbx::BakedProp>,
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

    /// None if its weight is not keyed.
    fn morph_channels(&self, channel: &ufbx::BlendChannel, morphs: &Morphs) -> Option<Vec<Channel>> {
        // In version 5, the keys belong to a property of the mesh or its node, which is connected to the weight.
        let connected = channel.element.connections_dst.iter().filter(|link| link.dst_prop == "DeformPercent");
        let mut owners = connected.flat_map(|link| {
            let nodes = link.src.instances.iter().map(|node| &node.element);
            nodes.chain([&*link.src]).map(|element| (element, &*link.src_prop))
        });
        let percents = self.track(&channel.element, "DeformPercent");
        let percents = percents.or_else(|| owners.find_map(|(element, name)| self.track(element, name)))?;
        let weights = percents.values.iter().map(|percent| percent / 100.0);
        Some(morphs.channels(channel, &Vec::from_iter(percents.times.iter().copied().zip(weights))))
    }

    fn visibility(&self) -> KeyedVisibility {
        let switches = |node: &ufbx::Node| visibility::switches(&self.track(&node.element, "Visibility")?);
        self.scene.nodes.iter().filter_map(|node| Some((index(&node.element), switches(node)?))).collect()
    }

    /// That of a property that is one number; none if it is not keyed.
    fn track(&self, element: &ufbx::Element, name: &str) -> Option<RawTrack<f32>> {
        let keys = self.props.get(&(element.element_id, name))?.keys.iter().map(|key| (key.time, key.value.x as f32));
        let sample = |&time: &f64| (time, ufbx::evaluate_prop(self.anim, element, name, time).value_vec4.x as f32);
        Some(self.range.track(keys.chain(self.extra_times.iter().map(sample))))
    }
}
