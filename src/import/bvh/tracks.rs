//! Turns a joint's columns into keys.

use glam::{Quat, Vec3};

use crate::animation::Interpolation::Linear;
use crate::model::raw::{Channel, RawTrack};

/// What a column holds, and for which axis.
#[derive(Clone, Copy)]
pub(super) enum ChannelKind {
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

impl ChannelKind {
    /// `name` is in lower case.
    pub fn named(name: &str) -> Option<Self> {
        let (axis, property) = name.split_at_checked(1)?;
        let axis = "xyz".find(axis)?;
        match property {
            "position" | "translation" => Some(Self::Position(axis)),
            "rotation" => Some(Self::Rotation(axis)),
            "scale" | "scaling" => Some(Self::Scale(axis)),
            _ => None,
        }
    }
}

/// The keys of one joint so far. A property without channels has none.
pub(super) struct JointTracks {
    node: usize,
    offset: Vec3,
    kinds: Vec<ChannelKind>,
    translations: Vec<Vec3>,
    rotations: Vec<Quat>,
    scales: Vec<Vec3>,
}

impl JointTracks {
    pub fn new(node: usize, offset: Vec3, kinds: Vec<ChannelKind>) -> Self {
        Self { node, offset, kinds, translations: Vec::new(), rotations: Vec::new(), scales: Vec::new() }
    }

    pub fn column_count(&self) -> usize {
        self.kinds.len()
    }

    /// Adds a frame. A position takes the place of the offset on its axis. Rotations are in degrees, each about
    /// the axes that those before it have turned.
    pub fn push(&mut self, values: &[f32]) {
        let (mut translation, mut rotation, mut scale) = (None, None, None);
        for (&kind, &value) in self.kinds.iter().zip(values) {
            match kind {
                ChannelKind::Position(axis) => translation.get_or_insert(self.offset)[axis] = value,
                ChannelKind::Rotation(axis) => {
                    let turn = Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians());
                    *rotation.get_or_insert(Quat::IDENTITY) *= turn;
                }
                ChannelKind::Scale(axis) => scale.get_or_insert(Vec3::ONE)[axis] = value,
            }
        }
        self.translations.extend(translation);
        self.rotations.extend(rotation);
        self.scales.extend(scale);
    }

    /// A property without channels gets one key, so that the clip holds it on another model too.
    pub fn into_channels(self, times: &[f32]) -> [Channel; 3] {
        [
            Channel::Translation(self.node, track(times, self.translations, self.offset)),
            Channel::Rotation(self.node, track(times, self.rotations, Quat::IDENTITY)),
            Channel::Scale(self.node, track(times, self.scales, Vec3::ONE)),
        ]
    }
}

fn track<T>(times: &[f32], values: Vec<T>, rest: T) -> RawTrack<T> {
    if values.is_empty() {
        return RawTrack::new(Linear, [(0.0, rest)]);
    }
    RawTrack { interpolation: Linear, times: times.to_vec(), values, tangents: Vec::new() }
}
