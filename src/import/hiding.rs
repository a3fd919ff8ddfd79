//! Plays animated visibility with plain tracks, which shrink a hidden mesh to a point.
//!
//! The mesh is moved onto helper nodes: one under its own node, and one under each of its joints. Hiding scales
//! the helpers to zero and brings them together, so the nodes of the file, and their other meshes, stay as they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter::successors;

use glam::{Affine3A, Vec3};

use super::ReadError;
use super::visibility::{Switches, Visibility, is_shown};
use crate::animation::{Interpolation, Keyable, Node, NodeId, NodeTracks, Track};
use crate::math::Transform;
use crate::model::memory::MemoryBudget;
use crate::model::raw::{Binding, Channel, RawClip, RawMesh, RawModel, RawTrack};

/// How often the helpers of a hidden skin are brought together while its joints move, in Hz.
const GATHER_RATE: f32 = 120.0;

/// Gives helpers and their tracks to the meshes that are visible only some of the time.
pub(super) fn apply<'a>(
    visibility_of_node: impl Fn(usize) -> &'a Visibility,
    raw: &mut RawModel,
    budget: &MemoryBudget,
) -> Result<(), ReadError> {
    // The meshes of one node differ only in their material.
    for meshes in raw.meshes.chunk_by_mut(|a, b| a.node == b.node) {
        let visibility = visibility_of_node(meshes[0].node);
        if visibility.is_always(true) {
            continue;
        }
        let joints = meshes.iter().flat_map(weighted_joints).filter(|&joint| joint < raw.nodes.len());
        let parents: BTreeSet<usize> = joints.chain([meshes[0].node]).collect();
        let helpers = add_helpers(&parents, visibility, &mut raw.clips, &mut raw.nodes, budget)?;
        for mesh in meshes {
            rebind(mesh, &helpers);
        }
    }
    Ok(())
}

fn weighted_joints(mesh: &RawMesh) -> impl Iterator<Item = usize> {
    let influences = mesh.vertices.influences.iter().flatten();
    influences.filter_map(|influence| Some(mesh.bindings.get(influence.joint as usize)?.node))
}

/// The file's joints stay in the skin, without weights, so that they still count as joints.
fn rebind(mesh: &mut RawMesh, helpers: &HashMap<usize, usize>) {
    mesh.node = helpers[&mesh.node];
    let mut joints = Vec::new();
    for binding in &mut mesh.bindings {
        if let Some(&helper) = helpers.get(&binding.node) {
            joints.push(std::mem::replace(binding, Binding { node: helper, ..*binding }));
        }
    }
    mesh.bindings.extend(joints);
}

/// The helper under each of `parents`.
fn add_helpers(
    parents: &BTreeSet<usize>,
    visibility: &Visibility,
    clips: &mut [RawClip],
    nodes: &mut Vec<Node>,
    budget: &MemoryBudget,
) -> Result<HashMap<usize, usize>, ReadError> {
    let first_helper = nodes.len();
    budget.reserve(parents.len(), size_of::<Node>())?;
    let at_rest = Rig::new(parents, nodes, &RawClip::default()).offsets_to_one_point(0.0);
    let hidden = |translation| Transform { translation, scale: Vec3::ZERO, ..Transform::IDENTITY };

    for (clip, switches) in clips.iter_mut().zip(&visibility.clips) {
        let is_rigid = parents.len() == 1;
        let steps = if is_rigid { 0.0 } else { clip.duration.unwrap_or(0.0) * GATHER_RATE };
        budget
            .reserve((steps as usize).saturating_add(3 * switches.len()), parents.len() * size_of::<(f32, Vec3)>())?;
        let scales = switches.iter().map(|&(time, shown)| (time, if shown { Vec3::ONE } else { Vec3::ZERO }));
        let scales = RawTrack::new(Interpolation::Step, scales);
        if !is_rigid {
            let tracks = gathering_tracks(&Rig::new(parents, nodes, clip), switches, steps as usize);
            clip.channels
                .extend((first_helper..).zip(tracks).map(|(helper, track)| Channel::Translation(helper, track)));
        }
        clip.channels.extend((0..parents.len()).map(|place| Channel::Scale(first_helper + place, scales.clone())));
    }
    for (&parent, offset) in parents.iter().zip(at_rest) {
        let transform = if visibility.at_rest { Transform::IDENTITY } else { hidden(offset) };
        nodes.push(Node { name: format!("{} (visibility)", nodes[parent].name), parent: Some(parent), transform });
    }
    Ok(parents.iter().copied().zip(first_helper..).collect())
}

/// Each helper's translation: zero while the mesh is shown, and to one point while it is hidden.
fn gathering_tracks(rig: &Rig, switches: &Switches, steps: usize) -> Vec<RawTrack<Vec3>> {
    let samples = (1..=steps + 1).map(|step| step as f32 / GATHER_RATE).filter(|&time| !is_shown(switches, time));
    let around_switches = switches.iter().flat_map(|&(time, _)| [time.next_down().max(0.0), time]);
    let mut times: Vec<f32> = samples.chain(around_switches).collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let mut tracks = vec![RawTrack::new(Interpolation::Linear, []); rig.parents.len()];
    for time in times {
        let offsets =
            if is_shown(switches, time) { vec![Vec3::ZERO; tracks.len()] } else { rig.offsets_to_one_point(time) };
        for (track, offset) in tracks.iter_mut().zip(offsets) {
            track.times.push(time);
            track.values.push(offset);
        }
    }
    tracks
}

/// The helpers' parents and their ancestors, as one clip moves them.
struct Rig<'a> {
    parents: &'a BTreeSet<usize>,
    nodes: &'a [Node],
    /// By the node's index, which puts a parent before its children.
    tracks: BTreeMap<usize, NodeTracks>,
}

impl<'a> Rig<'a> {
    fn new(parents: &'a BTreeSet<usize>, nodes: &'a [Node], clip: &RawClip) -> Self {
        fn track<T: Keyable>(raw: &RawTrack<T>) -> Track<T> {
            Track::from_keys(raw.interpolation, raw.times.iter().copied().zip(raw.values.iter().copied()))
        }
        let mut tracks = BTreeMap::new();
        for &parent in parents {
            for node in successors(Some(parent), |&node| nodes[node].parent) {
                if tracks.insert(node, NodeTracks::new(NodeId(node as u32))).is_some() {
                    break;
                }
            }
        }
        for channel in &clip.channels {
            match (channel, tracks.get_mut(&channel.target())) {
                (Channel::Translation(_, raw), Some(tracks)) => tracks.translation = track(raw),
                (Channel::Rotation(_, raw), Some(tracks)) => tracks.rotation = track(raw),
                (Channel::Scale(_, raw), Some(tracks)) => tracks.scale = track(raw),
                _ => {}
            }
        }
        Self { parents, nodes, tracks }
    }

    /// Where the middle of the parents is, in the space of each.
    fn offsets_to_one_point(&self, time: f32) -> Vec<Vec3> {
        let mut world: HashMap<usize, Affine3A> = HashMap::new();
        for (&index, tracks) in &self.tracks {
            let Node { parent, transform: rest, .. } = &self.nodes[index];
            let local = Affine3A::from_scale_rotation_translation(
                tracks.scale.sample(time).unwrap_or(rest.scale),
                tracks.rotation.sample(time).unwrap_or(rest.rotation),
                tracks.translation.sample(time).unwrap_or(rest.translation),
            );
            let world_from_parent = parent.and_then(|parent| world.get(&parent).copied()).unwrap_or_default();
            world.insert(index, world_from_parent * local);
        }
        let parents = || self.parents.iter().map(|parent| world[parent]);
        let middle = parents().map(|parent| Vec3::from(parent.translation)).sum::<Vec3>() / self.parents.len() as f32;
        let offsets = parents().map(|parent| parent.inverse().transform_point3(middle));
        offsets.map(|offset| if offset.is_finite() { offset } else { Vec3::ZERO }).collect()
    }
}
