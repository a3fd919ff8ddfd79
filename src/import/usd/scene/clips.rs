//! Makes the clips: one for the stage, and one for each skeletal animation that no skeleton is bound to.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use openusd::gf::f16;

use super::blend_shapes::BlendShapes;
use super::hierarchy::Hierarchy;
use super::prim::Prim;
use super::skeletons::Skeletons;
use super::stage::Stage;
use super::timeline::Timeline;
use super::values::{Numbers, Samples};
use crate::animation::{Interpolation, Node};
use crate::import::visibility::Visibility;
use crate::import::{ReadError, hiding};
use crate::model::raw::{Channel, RawClip, RawModel, RawMorph, RawTrack};
use crate::model::{Code, ModelError};

const KEYED: [&str; 4] = ["translations", "rotations", "scales", "blendShapeWeights"];

pub(super) fn read(
    stage: &Stage,
    mut hierarchy: Hierarchy,
    skeletons: &Skeletons,
    blend_shapes: &mut BlendShapes,
    raw: &mut RawModel,
) -> Result<(), ReadError> {
    let mut channels = std::mem::take(&mut hierarchy.channels);
    let (mut bound, mut names) = (BTreeSet::new(), BTreeSet::new());
    for (skeleton, prim) in
        skeletons.all.iter().enumerate().filter_map(|(index, own)| Some((index, own.animation.as_ref()?)))
    {
        if raw.meshes.is_empty() {
            // Without meshes, the weights are kept for the model that takes this file's clips.
            for name in prim.texts("blendShapes").unwrap_or_default() {
                blend_shapes.add(Some(skeleton), &name, vec![1.0], &mut raw.morphs);
            }
        }
        let animation = Animation { prim, timeline: stage.timeline, skeleton };
        let first = channels.len();
        animation.add_joint_channels(skeletons, &mut channels)?;
        // Blender gives a character without actions an animation that holds its rest pose.
        if !raw.meshes.is_empty() && channels[first..].iter().all(|channel| holds_rest(channel, &raw.nodes)) {
            channels.truncate(first);
        }
        animation.add_weight_channels(blend_shapes, Some(&mut raw.morphs), &mut channels)?;
        bound.insert(prim.path().as_str());
        names.insert(prim.name());
    }
    let has_animated_visibility = hierarchy.geometry.iter().any(|placed| !placed.context.visibility.is_always(true));
    if has_animated_visibility || !channels.is_empty() {
        let name = names.first().filter(|_| names.len() == 1).map_or("Stage", |name| name);
        raw.clips.push(RawClip { name: name.into(), duration: stage.timeline.duration(), channels });
    }
    for prim in hierarchy.animations.iter().filter(|prim| !bound.contains(prim.path().as_str())) {
        raw.clips.extend(unbound_clip(prim, skeletons, blend_shapes)?);
    }
    if has_animated_visibility { hide(stage, &hierarchy, raw) } else { Ok(()) }
}

fn holds_rest(channel: &Channel, nodes: &[Node]) -> bool {
    let rest = nodes[channel.target()].transform;
    let is_near = |value: Vec3, rest: Vec3| value.distance(rest) <= 1e-5 * rest.length() + 1e-5;
    match channel {
        Channel::Translation(_, track) => matches!(track.values[..], [only] if is_near(only, rest.translation)),
        Channel::Scale(_, track) => {
            // An animation stores its scales in half precision.
            let stored = rest.scale.map(|scale| f16::from_f32(scale).to_f32());
            matches!(track.values[..], [only] if is_near(only, rest.scale) || is_near(only, stored))
        }
        Channel::Rotation(_, track) => {
            matches!(track.values[..], [only] if (only.inverse() * rest.rotation).xyz().length() < 1e-4)
        }
        Channel::Weight(..) => false,
    }
}

/// It plays from its first sample to its last, on the skeleton that suits it best.
fn unbound_clip(prim: &Prim, skeletons: &Skeletons, blend_shapes: &BlendShapes) -> Result<Option<RawClip>, ModelError> {
    prim.stage.reserve(skeletons.all.len(), 1)?;
    let by_shapes = || {
        let names = prim.texts("blendShapes")?;
        (0..skeletons.all.len()).find(|&index| names.iter().any(|name| !blend_shapes.named(index, name).is_empty()))
    };
    let Some(skeleton) = skeletons.best_for(prim).or_else(by_shapes) else {
        if ["joints", "blendShapes"].iter().any(|name| prim.texts(name).is_some_and(|names| !names.is_empty())) {
            prim.warn(Code::TrackWithoutTarget, "an animation fits no skeleton");
        }
        return Ok(None);
    };
    let first_times = KEYED.iter().filter_map(|name| prim.samples(name)?.times().next());
    let start = first_times.reduce(f64::min).unwrap_or_default();
    let animation = Animation { prim, timeline: Timeline { start, end: None, ..prim.stage.timeline }, skeleton };
    let mut channels = Vec::new();
    animation.add_joint_channels(skeletons, &mut channels)?;
    animation.add_weight_channels(blend_shapes, None, &mut channels)?;
    Ok((!channels.is_empty()).then(|| RawClip { name: prim.name().into(), duration: None, channels }))
}

/// The stage's clip is the first. Through the others, a mesh stays as it is at rest.
fn hide(stage: &Stage, hierarchy: &Hierarchy, raw: &mut RawModel) -> Result<(), ReadError> {
    let always = Visibility::constant(true, 0);
    let mut of_node = HashMap::new();
    let mut last_switch = 0f32;
    for context in hierarchy.geometry.iter().map(|placed| &placed.context).filter(|own| !own.visibility.is_always(true))
    {
        stage.reserve(raw.clips.len() * 4 + context.visibility.clips[0].len(), size_of::<(f32, bool)>())?;
        let mut visibility = Visibility::constant(context.visibility.at_rest, raw.clips.len());
        visibility.clips[0].clone_from(&context.visibility.clips[0]);
        last_switch = visibility.clips[0].iter().map(|switch| switch.0).fold(last_switch, f32::max);
        of_node.insert(context.node, visibility);
    }
    for (index, clip) in raw.clips.iter_mut().enumerate() {
        let last_keys = clip.channels.iter_mut().filter_map(|channel| channel.times_mut().last().copied());
        let end = last_keys.fold(if index == 0 { last_switch } else { 0.0 }, f32::max);
        clip.duration.get_or_insert(end);
    }
    hiding::apply(|node| of_node.get(&node).unwrap_or(&always), raw, &stage.files.budget)
}

/// A `SkelAnimation`, as one skeleton plays it.
struct Animation<'a> {
    prim: &'a Prim<'a>,
    timeline: Timeline,
    skeleton: usize,
}

/// An array at each key, in seconds.
type Frames = Vec<(f32, Numbers)>;

impl Animation<'_> {
    fn add_joint_channels(&self, skeletons: &Skeletons, channels: &mut Vec<Channel>) -> Result<(), ModelError> {
        let skeleton = &skeletons.all[self.skeleton];
        let paths = self.prim.texts("joints").unwrap_or_default();
        let frames = |name| self.frames(self.prim.samples(name), paths.len());
        let (translations, rotations, scales) = (frames("translations")?, frames("rotations")?, frames("scales")?);
        for (row, path) in paths.iter().enumerate() {
            let Some(joint) = skeleton.joints.get(path) else {
                let kind = "an animation moves a joint that its skeleton lacks";
                self.prim.stage.files.faults.warn(Code::TrackWithoutTarget, kind, path);
                continue;
            };
            let node = skeleton.first_node + joint;
            let vector = |frame: &Numbers| frame.vector(row).as_vec3();
            channels.extend(track(&translations, vector).map(|track| Channel::Translation(node, track)));
            channels.extend(
                track(&rotations, |frame| frame.rotation(row).as_quat()).map(|track| Channel::Rotation(node, track)),
            );
            channels.extend(track(&scales, vector).map(|track| Channel::Scale(node, track)));
        }
        Ok(())
    }

    /// With `defaults`, weights that never change go there, and get no tracks.
    fn add_weight_channels(
        &self,
        blend_shapes: &BlendShapes,
        mut defaults: Option<&mut [RawMorph]>,
        channels: &mut Vec<Channel>,
    ) -> Result<(), ModelError> {
        let names = self.prim.texts("blendShapes").unwrap_or_default();
        let samples = self.prim.samples("blendShapeWeights");
        let is_animated = samples.as_ref().is_some_and(Samples::is_animated);
        let frames = self.frames(samples, names.len())?;
        for (row, name) in names.iter().enumerate().filter(|_| !frames.is_empty()) {
            let keys: Vec<(f32, f32)> = frames.iter().map(|(time, frame)| (*time, frame.scalar(row) as f32)).collect();
            for morphs in blend_shapes.named(self.skeleton, name) {
                let (in_betweens, shapes) = (morphs.in_betweens(), morphs.weights.len());
                self.prim.stage.reserve(keys.len().saturating_mul(shapes), shapes * size_of::<(f32, f32)>())?;
                if let Some(defaults) = defaults.as_mut().filter(|_| !is_animated) {
                    for (shape, morph) in defaults[morphs.first_morph..][..shapes].iter_mut().enumerate() {
                        morph.default_weight = in_betweens.shape_weight(shape, keys[0].1);
                    }
                } else {
                    channels.extend(in_betweens.channels(morphs.first_morph, &keys));
                }
            }
        }
        Ok(())
    }

    /// Those that have `count` rows.
    fn frames(&self, samples: Option<Samples>, count: usize) -> Result<Frames, ModelError> {
        let Some(samples) = samples.filter(|_| count > 0) else { return Ok(Vec::new()) };
        let times = self.timeline.key_times(samples.times());
        self.prim.stage.reserve(times.len(), count * size_of::<[f32; 5]>())?;
        let mut frames: Frames = times.iter().map(|&time| (self.timeline.seconds(time), samples.at(time))).collect();
        frames.retain(|(_, frame)| frame.len() == count);
        if frames.len() < times.len() {
            self.prim.warn(Code::InconsistentData, "an animation has more or fewer values than joints or blend shapes");
        }
        Ok(frames)
    }
}

/// With one key if it never changes; none without frames.
fn track<T: PartialEq>(frames: &Frames, value: impl Fn(&Numbers) -> T) -> Option<RawTrack<T>> {
    let mut keys: Vec<(f32, T)> = frames.iter().map(|(time, frame)| (*time, value(frame))).collect();
    if keys.array_windows().all(|[a, b]| a.1 == b.1) {
        keys.truncate(1);
    }
    (!keys.is_empty()).then(|| RawTrack::new(Interpolation::Linear, keys))
}
