//! Turns raw channels into sorted tracks on flattened nodes.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::animation::{Clip, Key, Keyable, MorphTrack, NodeId, NodeTracks, Skeleton, Track};
use crate::model::names::default_clip_name;
use crate::model::raw::{Channel, RawClip, RawTrack};
use crate::model::{Code, Finding, FindingGroups, Place};

pub(super) fn assemble(
    raw: RawClip,
    index: usize,
    skeleton: &Skeleton,
    ids: &[NodeId],
    morph_count: usize,
    findings: &mut Vec<Finding>,
) -> Clip {
    let name = if raw.name.is_empty() { default_clip_name(index) } else { raw.name };
    let mut checker = Checker { clip: Place::clip(&name), joint: None, end: 0.0, faults: FindingGroups::default() };
    let mut nodes = BTreeMap::new();
    let mut morphs = BTreeMap::new();
    for channel in raw.channels {
        let node = match channel {
            Channel::Translation(node, _) | Channel::Rotation(node, _) | Channel::Scale(node, _) => ids.get(node),
            Channel::Weight(..) => None,
        };
        checker.joint = node.map(|&node| skeleton.name(node));
        let tracks = node.map(|&node| nodes.entry(node).or_insert_with(|| NodeTracks::new(node)));
        match (channel, tracks) {
            (Channel::Translation(_, raw), Some(tracks)) => tracks.translation = checker.track(raw, Vec3::is_finite),
            (Channel::Rotation(_, raw), Some(tracks)) => tracks.rotation = checker.track(raw, Quat::is_finite),
            (Channel::Scale(_, raw), Some(tracks)) => tracks.scale = checker.track(raw, Vec3::is_finite),
            (Channel::Weight(morph, raw), _) if morph < morph_count => {
                morphs.insert(morph, MorphTrack { morph, weight: checker.track(raw, f32::is_finite) });
            }
            _ => checker.fault(Code::TrackWithoutTarget, None, "a track moves something that does not exist"),
        }
    }
    let duration = raw.duration.filter(|duration| duration.is_finite() && *duration >= 0.0).unwrap_or(checker.end);
    checker.faults.report(findings);
    Clip { name, duration, nodes: nodes.into_values().collect(), morphs: morphs.into_values().collect() }
}

struct Checker<'a> {
    clip: Place,
    /// The name of the node whose track is being checked.
    joint: Option<&'a str>,
    /// The time of the latest key so far.
    end: f32,
    faults: FindingGroups,
}

impl Checker<'_> {
    fn fault(&mut self, code: Code, time: Option<f32>, message: &str) {
        let place = || Place { joint: self.joint.map(Into::into), time, ..self.clip.clone() };
        self.faults.add(code, || (place(), message.into()));
    }

    fn track<T: Keyable>(&mut self, raw: RawTrack<T>, is_finite: fn(T) -> bool) -> Track<T> {
        if raw.values.len() != raw.times.len() || ![0, raw.times.len()].contains(&raw.tangents.len()) {
            self.fault(Code::InconsistentData, None, "a track has more or fewer values than times");
            return Track::default();
        }
        if let Some(pair) = raw.times.windows(2).find(|pair| pair[1] < pair[0]) {
            self.fault(Code::UnsortedKeys, Some(pair[1]), "a key comes after a later one");
        }
        let keys = raw.times.iter().zip(raw.values).enumerate().filter_map(|(index, (&time, value))| {
            let tangents = raw.tangents.get(index).copied();
            if time.is_finite() && is_finite(value) && tangents.into_iter().flatten().all(is_finite) {
                return Some(Key { time, value: value.normalized(), tangents });
            }
            self.fault(Code::NotFinite, time.is_finite().then_some(time), "a key is not finite");
            None
        });
        let track = Track::from_keys(raw.interpolation, keys);
        self.end = self.end.max(track.end());
        track
    }
}
