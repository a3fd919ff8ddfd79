//! Counts what a file unpacks to against its memory budget, before that memory is allocated.

use std::cell::Cell;

use glam::Vec3;

use super::raw::{Channel, RawMesh, RawModel, RawMorph, RawTangents, RawTrack};
use super::{Influence, ModelError, MorphTarget, Vertices, limits};
use crate::animation::Node;

/// The [`limits::unpacked_bytes`] of the files read so far, and how much of that is taken.
pub(crate) struct MemoryBudget {
    file_bytes: Cell<usize>,
    reserved: Cell<usize>,
}

impl MemoryBudget {
    pub fn new(file_bytes: usize) -> Self {
        Self { file_bytes: file_bytes.into(), reserved: 0.into() }
    }

    /// For data that the caller made, and not a file.
    pub fn unlimited() -> Self {
        Self::new(usize::MAX)
    }

    /// Raises the budget for one more file.
    pub fn add_file(&self, bytes: usize) {
        self.file_bytes.update(|sum| sum.saturating_add(bytes));
    }

    pub fn remaining(&self) -> usize {
        self.limit().saturating_sub(self.reserved.get())
    }

    /// Takes `count` items of `size` bytes out of the budget.
    pub fn reserve(&self, count: usize, size: usize) -> Result<(), ModelError> {
        self.require(count, size)?;
        self.reserved.update(|bytes| bytes.saturating_add(count.saturating_mul(size)));
        Ok(())
    }

    /// Fails as [`reserve`](Self::reserve) does, and takes nothing. For memory that is soon freed.
    pub fn require(&self, count: usize, size: usize) -> Result<(), ModelError> {
        let bytes = self.reserved.get().saturating_add(count.saturating_mul(size));
        limits::check("MiB or more of data once unpacked", bytes >> 20, self.limit() >> 20)
    }

    fn limit(&self) -> usize {
        limits::unpacked_bytes(self.file_bytes.get())
    }
}

impl RawModel {
    /// The memory of its nodes, meshes, morphs and clips.
    pub(super) fn bytes(&self) -> usize {
        let nodes = self.nodes.iter().map(|node| size_of::<Node>() + node.name.len());
        let meshes = self.meshes.iter().map(RawMesh::bytes);
        let morphs = self.morphs.iter().map(|morph| size_of::<RawMorph>() + morph.name.len());
        let channels = self.clips.iter().flat_map(|clip| &clip.channels).map(Channel::bytes);
        nodes.chain(meshes).chain(morphs).chain(channels).sum()
    }
}

impl RawMesh {
    /// The memory that a copy of it takes.
    pub(crate) fn bytes(&self) -> usize {
        let Vertices { positions, normals, uvs, colors, influences, dual_quaternion_weights } = &self.vertices;
        let influence_bytes = influences.iter().map(|list| size_of::<u32>() + size_of_val(list)).sum();
        let target_bytes = |target: &MorphTarget| {
            size_of::<MorphTarget>() + target.vertices.len() * (size_of::<u32>() + 2 * size_of::<Vec3>())
        };
        let parts = [
            size_of::<Self>() + self.name.len(),
            size_of_val(&positions[..]) + size_of_val(&normals[..]) + size_of_val(&colors[..]),
            size_of_val(&uvs[0][..]) + size_of_val(&uvs[1][..]) + size_of_val(&dual_quaternion_weights[..]),
            influence_bytes,
            size_of_val(&self.triangles[..]) + size_of_val(&self.bindings[..]),
            self.targets.iter().map(target_bytes).sum(),
        ];
        parts.into_iter().sum()
    }

    /// The memory that assembly adds to it: the influences of a rigid mesh, and normals if it has none.
    pub(super) fn bytes_added_by_assembly(&self) -> usize {
        let influence = if self.vertices.influences.is_empty() { size_of::<u32>() + size_of::<Influence>() } else { 0 };
        let normal = if self.vertices.normals.is_empty() { size_of::<Vec3>() } else { 0 };
        self.vertices.len() * (influence + normal)
    }
}

impl RawTangents {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + self.deltas.values().map(|entries| size_of_val(&entries[..])).sum::<usize>()
    }
}

impl Channel {
    pub(crate) fn bytes(&self) -> usize {
        fn key_bytes<T>(track: &RawTrack<T>) -> usize {
            size_of_val(&track.times[..]) + size_of_val(&track.values[..]) + size_of_val(&track.tangents[..])
        }
        let keys = match self {
            Self::Translation(_, track) | Self::Scale(_, track) => key_bytes(track),
            Self::Rotation(_, track) => key_bytes(track),
            Self::Weight(_, track) => key_bytes(track),
        };
        size_of::<Self>() + keys
    }
}
