//! Puts the expressions and the gaze of a VRM animation on an avatar.

use glam::{EulerRot, Quat};

use crate::animation::{Clip, Interpolation, Key, Keyable, MorphTrack, NodeId, NodeTracks, Track};
use crate::model::Model;
use crate::model::vrm::{LookAt, LookAtTarget, RangeMap};
use crate::motion::rig::Rig;
use crate::motion::tracks::{FrameGrid, TIME_TOLERANCE};

#[derive(Default)]
pub(super) struct FaceRetargeter {
    /// The source's node and the target's morph weight, for each expression that both have.
    expressions: Vec<(usize, usize)>,
    gaze: Option<Gaze>,
    /// What the source's clips key and the target lacks.
    pub lost_expressions: Vec<String>,
    pub loses_gaze: bool,
}

struct Gaze {
    /// The source's.
    node: usize,
    look_at: LookAt,
    eyes: Vec<Eye>,
    /// Each with the sign that makes its yaw and its pitch positive, or zero.
    expressions: Vec<(usize, [f32; 2], RangeMap)>,
}

struct Eye {
    node: usize,
    is_left: bool,
    /// At rest.
    world_from_parent: Quat,
    rest: Quat,
}

impl FaceRetargeter {
    pub fn new(source: &Model, target: &Rig) -> Self {
        let tracks = || source.clips().iter().flat_map(|clip| &clip.nodes);
        let is_keyed = |node: usize| tracks().any(|tracks| tracks.node.index() == node);
        let mut face = Self::default();
        for (name, node) in &source.vrm().expression_nodes {
            let morph = find_expression(target.model, name);
            face.expressions.extend(morph.map(|morph| (*node, morph)));
            let shows = target.model.expressions().iter().any(|own| Some(own.morph) == morph && !own.binds.is_empty());
            if !shows && is_keyed(*node) {
                face.lost_expressions.push(name.clone());
            }
        }
        face.gaze = source.vrm().gaze_node.and_then(|node| Gaze::new(node, target));
        face.loses_gaze = face.gaze.is_none() && source.vrm().gaze_node.is_some_and(is_keyed);
        face
    }

    /// The source's nodes whose tracks reach the target.
    pub fn source_nodes(&self) -> impl Iterator<Item = usize> {
        self.expressions.iter().map(|&(node, _)| node).chain(self.gaze.as_ref().map(|gaze| gaze.node))
    }

    /// Adds the face of `source` to `target`, in place of any tracks that it has for the same things.
    pub fn retarget(&self, source: &Clip, target: &mut Clip) {
        let tracks_of = |node: usize| source.nodes.iter().rfind(|tracks| tracks.node.index() == node);
        for &(node, morph) in &self.expressions {
            let Some(track) = tracks_of(node).map(|own| &own.translation).filter(|own| !own.is_empty()) else {
                continue;
            };
            let keys = track.keys().map(|Key { time, value, tangents }| Key {
                time,
                value: value.x,
                tangents: tangents.map(|tangents| tangents.map(|tangent| tangent.x)),
            });
            set_weight(target, morph, Track::from_keys(track.interpolation, keys));
        }
        if let Some(gaze) = &self.gaze
            && let Some(tracks) = tracks_of(gaze.node).filter(|tracks| !tracks.rotation.is_empty())
        {
            gaze.retarget(tracks, source.duration, target);
        }
    }
}

impl Gaze {
    /// None if the target has nothing to look with.
    fn new(node: usize, target: &Rig) -> Option<Self> {
        let look_at = target.model.vrm().look_at.clone()?;
        let (mut eyes, mut expressions) = (Vec::new(), Vec::new());
        if let LookAtTarget::Bones(nodes) = look_at.target {
            for (node, is_left) in nodes.into_iter().zip([true, false]).filter_map(|(node, side)| Some((node?, side))) {
                let world_from_parent =
                    target.tree.parent(node).map_or(Quat::IDENTITY, |own| target.rest[own].rotation);
                eyes.push(Eye {
                    node,
                    is_left,
                    world_from_parent,
                    rest: target.model.skeleton().rest()[node].rotation,
                });
            }
        } else {
            let directions = [
                ("lookLeft", [1.0, 0.0], look_at.outer),
                ("lookRight", [-1.0, 0.0], look_at.outer),
                ("lookDown", [0.0, 1.0], look_at.down),
                ("lookUp", [0.0, -1.0], look_at.up),
            ];
            for (name, signs, map) in directions {
                expressions.extend(find_expression(target.model, name).map(|morph| (morph, signs, map)));
            }
        }
        (!eyes.is_empty() || !expressions.is_empty()).then_some(Self { node, look_at, eyes, expressions })
    }

    fn retarget(&self, tracks: &NodeTracks, duration: f32, target: &mut Clip) {
        let (interpolation, angles) = gaze_angles(tracks, duration);
        for &(morph, [yaw_sign, pitch_sign], map) in &self.expressions {
            let keys =
                angles.iter().map(|&(time, [yaw, pitch])| (time, map.apply(yaw * yaw_sign + pitch * pitch_sign)));
            set_weight(target, morph, Track::from_keys(interpolation, keys));
        }
        let LookAt { inner, outer, down, up, .. } = self.look_at;
        for eye in &self.eyes {
            let (leftwards, rightwards) = if eye.is_left { (outer, inner) } else { (inner, outer) };
            let key = |&(time, [yaw, pitch]): &(f32, [f32; 2])| {
                let (yaw, pitch) =
                    (leftwards.apply(yaw) - rightwards.apply(-yaw), down.apply(pitch) - up.apply(-pitch));
                let turn = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians());
                (time, (eye.world_from_parent.inverse() * turn * eye.world_from_parent * eye.rest).normalized())
            };
            let node = NodeId(eye.node as u32);
            target.nodes.retain(|tracks| tracks.node != node);
            let rotation = Track::from_keys(interpolation, angles.iter().map(key));
            let place = target.nodes.partition_point(|tracks| tracks.node < node);
            target.nodes.insert(place, NodeTracks { rotation, ..NodeTracks::new(node) });
        }
    }
}

/// Keys of the gaze's yaw to the left and its pitch downwards, in degrees.
fn gaze_angles(tracks: &NodeTracks, duration: f32) -> (Interpolation, Vec<(f32, [f32; 2])>) {
    let angles = |time: f32, rotation: Quat| {
        let (yaw, pitch, _) = rotation.to_euler(EulerRot::YXZ);
        (time, [yaw, pitch].map(f32::to_degrees))
    };
    let track = &tracks.rotation;
    let mut keys: Vec<_> = track.keys().map(|key| angles(key.time, key.value)).collect();
    if track.interpolation == Interpolation::Step {
        return (Interpolation::Step, keys);
    }
    // A range map bends at zero and at its limit, which may lie between keys.
    let grid = FrameGrid::of(&Clip { duration, nodes: vec![tracks.clone()], ..Clip::default() });
    let between =
        grid.times().filter(|time| track.indices_in(&(time - TIME_TOLERANCE..=time + TIME_TOLERANCE)).is_empty());
    keys.extend(between.filter_map(|time| Some(angles(time, track.sample(time)?))));
    (Interpolation::Linear, keys)
}

/// The index of its weight. Version 0.x has no `surprised`, so avatars add their own, with a capital.
fn find_expression(model: &Model, name: &str) -> Option<usize> {
    let exact = model.expressions().iter().find(|own| own.name == name);
    exact.or_else(|| model.expressions().iter().find(|own| own.name.eq_ignore_ascii_case(name))).map(|own| own.morph)
}

fn set_weight(clip: &mut Clip, morph: usize, weight: Track<f32>) {
    clip.morphs.retain(|track| track.morph != morph);
    clip.morphs.push(MorphTrack { morph, weight });
}
