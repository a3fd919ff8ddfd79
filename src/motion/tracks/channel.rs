//! [`Channel`], the value of any track of a clip, and the operations that suit tracks of every kind.

use glam::{Quat, Vec3, Vec4};

use crate::animation::{Clip, Interpolation, Key, Keyable, MorphTrack, NodeTracks, Track};

/// Values that differ by less than this share of their size are the same.
const ROUNDING: f32 = 1e-6;

/// A value that a clip keys.
pub(crate) trait Channel: Keyable + PartialEq + Send + Sync {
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
pub(crate) trait TrackMap {
    fn apply<T: Channel>(&self, track: &Track<T>) -> Track<T>;
}

/// The clip with `map` applied to each of its tracks.
pub(crate) fn map_tracks(clip: &Clip, duration: f32, map: &impl TrackMap) -> Clip {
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

/// Whether the track stays at one value.
pub(crate) fn holds_still<T: Channel>(track: &Track<T>) -> bool {
    let is_flat = |key: Key<T>| key.tangents.iter().flatten().all(|tangent| tangent.to_vec4().length() < ROUNDING);
    track.keys().all(|key| key.value.is_near(track.values()[0]) && is_flat(key))
}

/// The same curve, whose cubic keys no longer take their slopes from their neighbours.
pub(crate) fn with_tangents<T: Channel>(track: &Track<T>) -> Track<T> {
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

/// The track with `linear` applied to its values and its tangents.
pub(crate) fn map_values<T: Keyable>(track: &Track<T>, linear: impl Fn(T) -> T) -> Track<T> {
    map_values_with_offset(track, linear, |value| value)
}

/// `linear` is applied to values and tangents, and then `offset` to values alone.
pub(crate) fn map_values_with_offset<T: Keyable>(
    track: &Track<T>,
    linear: impl Fn(T) -> T,
    offset: impl Fn(T) -> T,
) -> Track<T> {
    let key = |key: Key<T>| Key {
        time: key.time,
        value: offset(linear(key.value)),
        tangents: key.tangents.map(|tangents| tangents.map(&linear)),
    };
    Track::from_keys(track.interpolation, track.keys().map(key))
}
