<<<<<<< Updated upstream
//! One frame's bone buffer: gives each actor its room, and fills what the host poses.

use std::sync::Arc;

use super::layout::BoneLayout;
use super::pages::{Chunk, Pages};
use super::writer::BoneWriter;
use crate::gpu::{Device, Memory, Result, Table};
use crate::render::actor_draw::ActorDraw;
use crate::render::options::RenderOptions;

pub struct BoneBuffer {
    /// For each actor. The caller sets them before [`write`](Self::write).
    pub layouts: Vec<BoneLayout>,
    host_pages: Pages,
    /// What the posing pass writes.
    device_pages: Pages,
    writer: BoneWriter,
}

impl BoneBuffer {
    pub fn new() -> Self {
        Self {
            layouts: Vec::new(),
            host_pages: Pages::new(Memory::Upload),
            device_pages: Pages::new(Memory::Device),
            writer: BoneWriter::default(),
=======
//! Fills the bone buffer: each instance's transforms at its own offset, in the form its technique needs.

use std::sync::Arc;

use bytemuck::cast_slice_mut;
use glam::Vec4;
use rayon::prelude::*;

use super::assets::{ActorAssets, MorphRange};
use super::interface::{
    CAGE, CENTRES, DEFORMED, DUAL_QUATERNION, DrawConstants, LINEAR, LINEAR_BONE, MIXED, SPLIT_BONE,
};
use super::pages::{Chunk, Pages};
use super::{Backend, RenderOptions};
use crate::gpu::{Device, Memory, Result, Table, Texel};
use crate::math::affine_from_rows;
use crate::scene::Actor;
use crate::skinning::{DeformedVertex, Instance, SplitBone, Technique};

/// An actor, its assets, and those of its instances that are drawn.
pub type Troupe<'a> = (&'a Actor, &'a ActorAssets, &'a [Instance]);

/// Where one actor's instances are. A chunk holds all its bones, and then all its lists of morph targets.
#[derive(Default)]
pub struct Placement {
    pub technique: u32,
    bone_stride: usize,
    /// Zero where the shader applies no morphs.
    morph_stride: usize,
    cage_corners: usize,
    pub chunks: Vec<Chunk>,
    /// The joints' world transforms, if the overlay shows.
    pub joint_chunks: Vec<Chunk>,
}

impl Placement {
    pub fn has_morphs(&self) -> bool {
        self.morph_stride > 0
    }

    pub fn constants(&self, chunk: &Chunk) -> DrawConstants {
        DrawConstants {
            bone_base: chunk.base as u32,
            bone_stride: self.bone_stride as u32,
            morph_base: (chunk.base + chunk.instances.len() * self.bone_stride) as u32,
            morph_stride: self.morph_stride as u32,
            cage_corners: self.cage_corners as u32,
            ..DrawConstants::default()
        }
    }

    fn choose(&mut self, actor: &Actor, assets: &ActorAssets, backend: Backend) {
        let split = actor.rig().bone_count() * SPLIT_BONE as usize;
        (self.technique, self.bone_stride) = match actor.deformer().technique() {
            _ if backend == Backend::Cpu => (DEFORMED, actor.deformer().model().vertex_count() * 2),
            Technique::Linear => (LINEAR, actor.rig().bone_count() * LINEAR_BONE as usize),
            Technique::DualQuaternion => (DUAL_QUATERNION, split),
            Technique::Mixed => (MIXED, split),
            Technique::Centres(_) => (CENTRES, split),
            Technique::Cage(cage) => (CAGE, cage.corner_count()),
        };
        let morphs = !assets.morphs.is_empty() && !matches!(self.technique, DEFORMED | CAGE);
        self.morph_stride = if morphs { assets.morphs.len() + 1 } else { 0 };
        self.cage_corners = actor.deformer().cage().map_or(0, |cage| cage.corner_count());
        self.chunks.clear();
        self.joint_chunks.clear();
    }

    fn stride(&self) -> usize {
        self.bone_stride + self.morph_stride
    }
}

/// One frame's copy.
pub struct Bones {
    pub placements: Vec<Placement>,
    /// What the host writes, and what the posing pass does.
    pages: Pages,
    posed: Pages,
    scratch: Scratch,
}

impl Bones {
    pub fn new() -> Self {
        Self {
            placements: Vec::new(),
            pages: Pages::new(Memory::Upload),
            posed: Pages::new(Memory::Device),
            scratch: Scratch::default(),
>>>>>>> Stashed changes
        }
    }

    pub fn table(&self, chunk: &Chunk) -> &Table {
<<<<<<< Updated upstream
        let pages = if chunk.memory == Memory::Device { &self.device_pages } else { &self.host_pages };
        pages.table(chunk)
    }

    pub fn write(&mut self, device: &Arc<Device>, draws: &[ActorDraw], options: &RenderOptions) -> Result<()> {
        self.host_pages.clear();
        self.device_pages.clear();
        for (layout, draw) in self.layouts.iter_mut().zip(draws) {
            let count = draw.plan.instances.len();
            if !draw.actor.deformer().model().meshes().is_empty() {
                let pages = if layout.posed_on_device { &mut self.device_pages } else { &mut self.host_pages };
                layout.chunks = pages.reserve(device, count, layout.stride())?;
            }
            if draw.actor.shows_joints(options.joints) {
                layout.joint_chunks = self.host_pages.reserve(device, count, layout.joint_stride)?;
            }
        }
        self.host_pages.allocate(device)?;
        self.device_pages.allocate(device)?;

        for (layout, draw) in self.layouts.iter().zip(draws) {
            for chunk in layout.chunks.iter().filter(|_| !layout.posed_on_device) {
                let texels = self.host_pages.texels_mut(chunk, layout.stride());
                self.writer.write_instances(layout, draw, &chunk.instances, texels);
            }
            for chunk in &layout.joint_chunks {
                let texels = self.host_pages.texels_mut(chunk, layout.joint_stride);
                self.writer.write_joints(draw, &chunk.instances, texels);
=======
        if chunk.memory == Memory::Device { &self.posed } else { &self.pages }.table(chunk)
    }

    pub fn write<'a>(
        &mut self,
        device: &Arc<Device>,
        troupes: impl ExactSizeIterator<Item = Troupe<'a>> + Clone,
        options: &RenderOptions,
    ) -> Result<()> {
        self.placements.resize_with(troupes.len(), Placement::default);
        self.pages.clear();
        self.posed.clear();
        for (placement, (actor, assets, instances)) in self.placements.iter_mut().zip(troupes.clone()) {
            placement.choose(actor, assets, options.backend);
            if !actor.deformer().model().meshes().is_empty() {
                let pages = if assets.rig.is_some() { &mut self.posed } else { &mut self.pages };
                pages.share_out(device, instances.len(), placement.stride(), &mut placement.chunks)?;
            }
            if actor.shows_joints(options.joints) {
                self.pages.share_out(device, instances.len(), joint_stride(actor), &mut placement.joint_chunks)?;
            }
        }
        self.pages.allocate(device)?;
        self.posed.allocate(device)?;

        for (placement, (actor, assets, instances)) in self.placements.iter().zip(troupes) {
            for chunk in placement.chunks.iter().filter(|chunk| chunk.memory == Memory::Upload) {
                let texels = self.pages.texels_mut(chunk, placement.stride());
                self.scratch.fill(placement, (actor, assets, &instances[chunk.instances.clone()]), texels);
            }
            for chunk in &placement.joint_chunks {
                let (rig, instances) = (&actor.overlay().rig, &instances[chunk.instances.clone()]);
                self.scratch.morph_weights.resize(instances.len() * rig.morph_count(), 0.0);
                rig.pose(
                    instances,
                    cast_slice_mut(self.pages.texels_mut(chunk, joint_stride(actor))),
                    &mut self.scratch.morph_weights,
                );
>>>>>>> Stashed changes
            }
        }
        Ok(())
    }
}
<<<<<<< Updated upstream
=======

pub fn joint_stride(actor: &Actor) -> usize {
    actor.overlay().links.len() * LINEAR_BONE as usize
}

/// What must be read again is kept out of mapped memory, which is slow to read.
#[derive(Default)]
struct Scratch {
    rows: Vec<[Vec4; 3]>,
    morph_weights: Vec<f32>,
}

impl Scratch {
    fn fill(&mut self, placement: &Placement, (actor, assets, instances): Troupe, texels: &mut [Texel]) {
        let (rig, deformer) = (actor.rig(), actor.deformer());
        let (bones, lists) = texels.split_at_mut(instances.len() * placement.bone_stride);
        self.morph_weights.resize(instances.len() * rig.morph_count(), 0.0);
        match (placement.technique, deformer.cage()) {
            (DEFORMED, _) => {
                let scratch = || vec![DeformedVertex::default(); placement.bone_stride / 2];
                bones.par_chunks_mut(placement.bone_stride).zip(instances).for_each_init(
                    scratch,
                    |vertices, (out, instance)| {
                        deformer.deform(&rig.palette(instance), vertices);
                        out.copy_from_slice(bytemuck::cast_slice(vertices));
                    },
                );
            }
            (_, Some(cage)) => {
                bones.par_chunks_mut(placement.bone_stride).zip(instances).for_each(|(out, instance)| {
                    for (texel, corner) in out.iter_mut().zip(cage.corners(&rig.palette(instance))) {
                        *texel = bytemuck::cast(corner.extend(0.0));
                    }
                })
            }
            (LINEAR, _) => rig.pose(instances, cast_slice_mut(bones), &mut self.morph_weights),
            _ => {
                self.rows.resize(instances.len() * rig.bone_count(), [Vec4::ZERO; 3]);
                rig.pose(instances, &mut self.rows, &mut self.morph_weights);
                cast_slice_mut(bones)
                    .par_iter_mut()
                    .zip(&self.rows)
                    .with_min_len(256)
                    .for_each(|(out, rows)| *out = split(rows));
            }
        }
        if placement.has_morphs() {
            for (list, weights) in
                lists.chunks_mut(placement.morph_stride).zip(self.morph_weights.chunks(rig.morph_count()))
            {
                list_active(&assets.morphs, weights, list);
            }
        }
    }
}

fn split(rows @ &[x, y, z]: &[Vec4; 3]) -> [Vec4; SPLIT_BONE as usize] {
    let SplitBone { rigid, stretch } = SplitBone::new(&affine_from_rows(rows));
    let [a, b, c] = [stretch.x_axis, stretch.y_axis, stretch.z_axis].map(|axis| axis.extend(0.0));
    [x, y, z, rigid.real.into(), rigid.dual.into(), a, b, c]
}

/// The targets whose weight is not zero, and then an empty one.
fn list_active(targets: &[MorphRange], weights: &[f32], list: &mut [Texel]) {
    let active = targets.iter().filter(|target| weights[target.morph as usize] != 0.0);
    let entries = active.map(|target| {
        [target.first_vertex, target.vertex_count, target.first_delta, weights[target.morph as usize].to_bits()]
    });
    list.iter_mut().zip(entries.chain([[0; 4]])).for_each(|(texel, entry)| *texel = entry);
}
>>>>>>> Stashed changes
