//! The layout of baked tables: which nodes are posed, and which columns hold their values.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec4};

use crate::animation::{Interpolation, Keyable, NodeId, Pose, Track};
use crate::math::{Transform, affine_rows};
use crate::model::{Model, Slot};

/// In place of an index: no parent, or no column.
pub(crate) const NONE: u32 = u32::MAX;

/// Keys this near their rest value, summed over the longest chain, are rounding and not motion.
const REST_TOLERANCE: f32 = 1e-5;

/// A bone's node, or an ancestor of one. Four vec4s.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BakedNode {
    /// Its translation, rotation and scale at rest.
    pub rest: [Vec4; 3],
    /// The column of each of those in a row; [`NONE`] where every clip leaves it at rest.
    pub columns: [u32; 3],
    /// An index of an earlier node; [`NONE`] for a root, whose parent is the instance's transform.
    pub parent: u32,
}

/// One output: a node's world transform times a fixed matrix. Four vec4s.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BakedBone {
    /// By rows.
    pub node_from_mesh: [Vec4; 3],
    /// An index into [`Layout::nodes`].
    pub node: u32,
    padding: [u32; 3],
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColumnKind {
    Translation,
    Rotation,
    Scale,
    MorphWeights,
}

/// What all tables of a rig have in common.
///
/// A row is one pose in [`width`](Self::width) vec4s, called columns. First come the translations
/// (xyz), rotations (xyzw) and scales (xyz) that some clip moves, where [`BakedNode::columns`] says.
/// From [`morph_column`](Self::morph_column) on come all morph weights, four to a column.
#[derive(Debug)]
pub(crate) struct Layout {
    /// Breadth-first.
    pub nodes: Vec<BakedNode>,
    /// Where each level of `nodes` starts, and then their number.
    #[cfg_attr(not(feature = "vulkan"), expect(dead_code, reason = "only posing on the GPU goes by levels"))]
    pub level_starts: Vec<u32>,
    pub bones: Vec<BakedBone>,
    pub morph_column: usize,
    pub width: usize,
    /// One for each column.
    pub(super) kinds: Vec<ColumnKind>,
    /// The skeleton's id of each of `nodes`.
    pub(super) ids: Vec<NodeId>,
}

impl Layout {
    pub fn new(model: &Model, slots: &[Slot]) -> Self {
        let skeleton = model.skeleton();
        let mut needed = vec![false; skeleton.len()];
        slots.iter().for_each(|slot| needed[slot.node.index()] = true);
        for node in skeleton.nodes().rev() {
            if let Some(parent) = skeleton.parent(node) {
                needed[parent.index()] |= needed[node.index()];
            }
        }
        let ids: Vec<NodeId> = skeleton.nodes().filter(|node| needed[node.index()]).collect();
        let index_of = |node: usize| ids.partition_point(|id| id.index() < node) as u32;

        let animated = animated_channels(model);
        let mut kinds = Vec::new();
        let mut next_column = |channel: usize| {
            kinds.push([ColumnKind::Translation, ColumnKind::Rotation, ColumnKind::Scale][channel]);
            kinds.len() as u32 - 1
        };
        let node = |&id: &NodeId| BakedNode {
            rest: channels(&skeleton.rest()[id.index()]),
            columns: [0, 1, 2].map(|channel| if animated[id.index()][channel] { next_column(channel) } else { NONE }),
            parent: skeleton.parent(id).map_or(NONE, |parent| index_of(parent.index())),
        };
        let nodes = ids.iter().map(node).collect();
        let bone = |slot: &Slot| BakedBone {
            node_from_mesh: affine_rows(&slot.node_from_mesh),
            node: index_of(slot.node.index()),
            padding: [0; 3],
        };
        let bones = slots.iter().map(bone).collect();
        let mut level_starts = vec![0];
        level_starts.extend(skeleton.levels().map(|level| index_of(level.end)));
        level_starts.dedup();
        let morph_column = kinds.len();
        let width = morph_column + model.morph_names().len().div_ceil(4);
        kinds.resize(width, ColumnKind::MorphWeights);
        Self { nodes, level_starts, bones, morph_column, width, kinds, ids }
    }

    /// The columns that hold quaternions.
    pub(super) fn rotation_columns(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter(|node| node.columns[1] != NONE).map(|node| node.columns[1] as usize)
    }

    /// Fills the start of `row` with `pose`.
    pub(super) fn write_row(&self, pose: &Pose, row: &mut [Vec4]) {
        for (node, id) in self.nodes.iter().zip(&self.ids) {
            for (column, value) in node.columns.into_iter().zip(channels(&pose.locals[id.index()])) {
                if column != NONE {
                    row[column as usize] = value;
                }
            }
        }
        let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut row[self.morph_column..]);
        weights[..pose.morph_weights.len()].copy_from_slice(&pose.morph_weights);
    }
}

impl BakedNode {
    /// Its transform relative to its parent, in the pose of `row`.
    pub(super) fn local(&self, row: &[Vec4]) -> Transform {
        let channel = |index: usize| row.get(self.columns[index] as usize).copied().unwrap_or(self.rest[index]);
        let rotation = Quat::from_vec4(channel(1)).normalized();
        Transform { translation: channel(0).truncate(), rotation, scale: channel(2).truncate() }
    }
}

fn channels(transform: &Transform) -> [Vec4; 3] {
    [transform.translation.extend(0.0), transform.rotation.into(), transform.scale.extend(0.0)]
}

/// For each node, whether any clip takes its translation, its rotation and its scale from rest.
fn animated_channels(model: &Model) -> Vec<[bool; 3]> {
    let skeleton = model.skeleton();
    let tolerance = REST_TOLERANCE / skeleton.levels().len() as f32;
    let mut animated = vec![[false; 3]; skeleton.len()];
    for tracks in model.clips().iter().flat_map(|clip| &clip.nodes) {
        let Some([translation, rotation, scale]) = animated.get_mut(tracks.node.index()) else { continue };
        let rest = skeleton.rest()[tracks.node.index()];
        *translation |=
            departs_from_rest(&tracks.translation, rest.translation, tolerance, |vector| vector.extend(0.0));
        *rotation |= departs_from_rest(&tracks.rotation, rest.rotation, tolerance, Vec4::from);
        *scale |= departs_from_rest(&tracks.scale, rest.scale, tolerance, |vector| vector.extend(0.0));
    }
    animated
}

/// Whether the track ever departs from `rest` by more than the relative `tolerance`.
fn departs_from_rest<T: Keyable>(track: &Track<T>, rest: T, tolerance: f32, as_vec4: fn(T) -> Vec4) -> bool {
    let tolerance = tolerance * as_vec4(rest).abs().max_element();
    let is_cubic = track.interpolation == Interpolation::Cubic;
    track.keys().any(|key| {
        let has_tangent = is_cubic && key.tangents.into_iter().flatten().any(|tangent| as_vec4(tangent) != Vec4::ZERO);
        has_tangent || !as_vec4(key.value.aligned_with(rest)).abs_diff_eq(as_vec4(rest), tolerance)
    })
}
