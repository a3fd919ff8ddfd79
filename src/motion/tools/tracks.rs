//! Operations on single tracks that the tools share.

use glam::{Quat, Vec3, Vec4};

use crate::animation::{Clip, Interpolation, Key, Keyable, MorphTrack, NodeId, NodeTracks, Track};

/// In seconds. Times that are nearer than this are one time, rounded in two ways.
const SAME_TIME: f32 = 2e-5;
/// Values that differ by less than this share of their size are the same.
const ROUNDING: f32 = 1e-6;

/// In seconds. Keys that are farther apart get frames between them, at this rate, but no more than so many in all.
const MAX_GAP: f32 = 1.0 / 23.0;
pub(super) const RATE: f32 = 60.0;
pub(super) const MAX_FRAMES: f32 = 36_000.0;

/// A value that a clip keys.
pub(super) trait Channel: Keyable + PartialEq + Send + Sync {
    const IS_ROTATION: bool = false;

    fn to_vec4(self) -> Vec4;
    fn from_vec4(vector: Vec4) -> Self;

    /// Whether the two differ only by rounding.
    fn is_near(self, other: Self) -> bool {
        let (own, other) = (self.aligned_with(other).to_vec4(), other.to_vec4());
        own.abs_diff_eq(other, ROUNDING * other.length().max(1e-3))
    }
}

impl Channel for f32 {
    fn to_vec4(self) -> Vec4 {
        Vec4::X * self
    }

    fn from_vec4(vector: Vec4) -> Self {
        vector.x
    }
}

impl Channel for Vec3 {
    fn to_vec4(self) -> Vec4 {
        self.extend(0.0)
    }

    fn from_vec4(vector: Vec4) -> Self {
        vector.truncate()
    }
}

impl Channel for Quat {
    const IS_ROTATION: bool = true;

    fn to_vec4(self) -> Vec4 {
        self.into()
    }

    fn from_vec4(vector: Vec4) -> Self {
        Self::from_array(vector.into())
    }
}

/// A change that suits a track of any kind.
pub(super) trait TrackMap {
    fn apply<T: Channel>(&self, track: &Track<T>) -> Track<T>;
}

/// The clip with `map` applied to each of its tracks.
pub(super) fn map_tracks(clip: &Clip, duration: f32, map: &impl TrackMap) -> Clip {
    let node = |NodeTracks { node, translation, rotation, scale }: &NodeTracks| NodeTracks {
        node: *node,
        translation: map.apply(translation),
        rotation: map.apply(rotation),
        scale: map.apply(scale),
    };
    let morph = |MorphTrack { morph, weight }: &MorphTrack| MorphTrack { morph: *morph, weight: map.apply(weight) };
    let (nodes, morphs) = (clip.nodes.iter().map(node).collect(), clip.morphs.iter().map(morph).collect());
    Clip { name: clip.name.clone(), duration, nodes, morphs }
}

/// The duration, or zero if the clip stays at its start.
pub(super) fn duration_of(clip: &Clip) -> f32 {
    if clip.duration > 0.0 && clip.duration.is_finite() { clip.duration } else { 0.0 }
}

/// A clip's tracks by the index of what they move. Of two for one thing, the later shows.
#[derive(Clone)]
pub(super) struct TrackTable {
    pub nodes: Vec<NodeTracks>,
    pub morphs: Vec<Track<f32>>,
}

impl TrackTable {
    pub fn new(clip: &Clip, node_count: usize, morph_count: usize) -> Self {
        fn take<T: Keyable>(from: &Track<T>, to: &mut Track<T>) {
            if !from.is_empty() {
                to.clone_from(from);
            }
        }
        let mut nodes: Vec<_> = (0..node_count).map(|node| NodeTracks::new(NodeId(node as u32))).collect();
        for tracks in clip.nodes.iter().filter(|tracks| tracks.node.index() < node_count) {
            let own = &mut nodes[tracks.node.index()];
            take(&tracks.translation, &mut own.translation);
            take(&tracks.rotation, &mut own.rotation);
            take(&tracks.scale, &mut own.scale);
        }
        let mut morphs = vec![Track::default(); morph_count];
        for track in clip.morphs.iter().filter(|track| track.morph < morph_count) {
            take(&track.weight, &mut morphs[track.morph]);
        }
        Self { nodes, morphs }
    }

    pub fn into_clip(self, name: &str, duration: f32) -> Clip {
        let morphs = self.morphs.into_iter().enumerate().map(|(morph, weight)| MorphTrack { morph, weight });
        Clip {
            name: name.into(),
            duration,
            nodes: self.nodes.into_iter().filter(has_keys).collect(),
            morphs: morphs.filter(|track| !track.weight.is_empty()).collect(),
        }
    }
}

pub(super) fn has_keys(tracks: &NodeTracks) -> bool {
    !(tracks.translation.is_empty() && tracks.rotation.is_empty() && tracks.scale.is_empty())
}

/// Whether the track stays at one value.
pub(super) fn holds_still<T: Channel>(track: &Track<T>) -> bool {
    let is_flat = |key: Key<T>| key.tangents.iter().flatten().all(|tangent| tangent.to_vec4().length() < ROUNDING);
    track.keys().all(|key| key.value.is_near(track.values()[0]) && is_flat(key))
}

/// The same curve, whose cubic keys no longer take their slopes from their neighbours.
pub(super) fn with_tangents<T: Channel>(track: &Track<T>) -> Track<T> {
    if track.interpolation != Interpolation::Cubic || track.keys().all(|key| key.tangents.is_some()) {
        return track.clone();
    }
    let mut keys: Vec<Key<T>> = track.keys().map(|key| Key { tangents: Some([key.value * 0.0; 2]), ..key }).collect();
    for index in (0..keys.len().saturating_sub(1)).filter(|&index| track.times()[index] < track.times()[index + 1]) {
        let curve = track.hermite(index);
        // The curve before may have ended in the other hemisphere.
        let sign = if keys[index].value == curve.from { 1.0 } else { -1.0 };
        keys[index].tangents = keys[index].tangents.map(|[arriving, _]| [arriving, curve.out_tangent * sign]);
        keys[index + 1].value = curve.to * sign;
        keys[index + 1].tangents = Some([curve.in_tangent * sign; 2]);
    }
    Track::from_keys(Interpolation::Cubic, keys)
}

/// `linear` is applied to values and tangents, and then `offset` to values alone.
pub(super) fn map_values<T: Keyable>(track: &Track<T>, linear: impl Fn(T) -> T, offset: impl Fn(T) -> T) -> Track<T> {
    let key = |key: Key<T>| Key {
        time: key.time,
        value: offset(linear(key.value)),
        tangents: key.tangents.map(|tangents| tangents.map(&linear)),
    };
    Track::from_keys(track.interpolation, track.keys().map(key))
}

/// The times at which the track changes at once.
pub(super) fn jumps<T: Channel>(track: &Track<T>) -> impl Iterator<Item = f32> {
    let (times, values) = (track.times(), track.values());
    let is_jump = move |&key: &usize| {
        (track.interpolation == Interpolation::Step || times[key - 1] == times[key]) && values[key - 1] != values[key]
    };
    (1..track.len()).filter(is_jump).map(|key| times[key])
}

/// The jumps of all tracks.
pub(super) fn clip_jumps(clip: &Clip) -> Vec<f32> {
    let nodes =
        clip.nodes.iter().flat_map(|own| jumps(&own.translation).chain(jumps(&own.rotation)).chain(jumps(&own.scale)));
    sorted(nodes.chain(clip.morphs.iter().flat_map(|track| jumps(&track.weight))).collect())
}

/// The clip's keys, with frames between those that are far apart.
pub(super) fn frame_and_key_times(clip: &Clip) -> Vec<f32> {
    let duration = duration_of(clip);
    let keys = clip.key_times().into_iter().filter(|time| (0.0..duration).contains(time));
    let (rate, mut times) = (RATE.min(MAX_FRAMES / duration), vec![duration]);
    for &[start, end] in sorted(keys.chain([0.0, duration]).collect()).array_windows() {
        let parts = if end - start > MAX_GAP { ((end - start) * rate).ceil().max(1.0) } else { 1.0 };
        times.extend((0..parts as u32).map(|part| start + (end - start) * part as f32 / parts));
    }
    times
}

/// Times from 0 to `duration` for linear keys: `times`, and a pair round each of `jumps`.
pub(super) fn resampling_times(times: Vec<f32>, jumps: &[f32], duration: f32) -> Vec<f32> {
    let margin = |time: f32| SAME_TIME.max(time * 1e-6);
    let is_inside = |&time: &f32| margin(time) < time && time < duration - margin(time);
    let mut times = sorted(times.into_iter().filter(is_inside).collect());
    times.dedup_by(|later, earlier| *later - *earlier < margin(*later));
    let pairs = jumps.iter().flat_map(|&time| [time - margin(time), time]);
    times.extend(pairs.filter(|time| (0.0..=duration).contains(time)).chain([0.0, duration]));
    sorted(times)
}

/// Linear keys. A value that holds still gets one key, or none if it is `rest`.
pub(super) fn from_samples<T: Channel>(times: &[f32], values: impl IntoIterator<Item = T>, rest: T) -> Track<T> {
    let mut last = rest;
    let align = |value: T| {
        last = value.aligned_with(last);
        last
    };
    let values: Vec<T> = values.into_iter().map(align).collect();
    if values.iter().all(|value| value.is_near(rest)) {
        Track::default()
    } else if values.iter().all(|value| value.is_near(values[0])) {
        Track::linear(vec![0.0], vec![values[0]])
    } else {
        Track::linear(times.to_vec(), values)
    }
}

pub(super) fn sorted(mut times: Vec<f32>) -> Vec<f32> {
    times.sort_by(f32::total_cmp);
    times.dedup();
    times
}

/// The time of the track's key that is at `time` but for rounding, or else `time`.
pub(super) fn snapped<T: Keyable>(track: &Track<T>, time: f32) -> f32 {
    let margin = SAME_TIME.max(time * 1e-6);
    let next = track.times().partition_point(|&key| key < time - margin);
    track.times().get(next).copied().filter(|&key| key <= time + margin).unwrap_or(time)
}
