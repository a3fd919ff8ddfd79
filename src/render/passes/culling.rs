//! Culls a large crowd on the device, chooses its levels of detail, and writes its draws.
//!
//! Each instance keeps its own place in the bone buffer, and a draw names its instances through a list.

use std::sync::Arc;

use ash::vk::BufferUsageFlags;
use bytemuck::cast;

use crate::gpu::{Access, Buffer, Commands, Device, Memory, Nanoseconds, Resource, Result, Table, Texel};
use crate::lod::LEVEL_ERRORS;
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::clip_number;
use crate::render::bones::{BoneBuffer, BoneLayout};
use crate::render::cost;
use crate::render::pipelines::{Pipelines, Shader};
use crate::render::plan::{DeviceCulling, shown_diagonal};
use crate::render::shader_interface::{
    CLIP_BOUNDS_TEXELS, COMMAND_TEXELS, CullConstants, GROUP_SIZE, MAX_LEVELS, SLOT_INPUT, SLOT_MODEL, SLOT_OUTPUT,
    SLOT_SCRATCH,
};

const _: () = assert!(LEVEL_ERRORS.len() <= MAX_LEVELS as usize);

/// Of one draw. That is minutes of work for a slow GPU.
const MAX_SLICES: u64 = 1024;

/// What `shaders/sort_draws.comp` writes for each view, submesh and slice.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct DrawCommand {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    vertex_offset: u32,
    first_instance: u32,
    /// The chunk's instances that show in any view.
    shown: u32,
    padding: [u32; 2],
}

const _: () = assert!(size_of::<DrawCommand>() == COMMAND_TEXELS as usize * size_of::<Texel>());

/// What the device let through.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub instances: usize,
    /// Those that the camera's passes were sent.
    pub triangles: usize,
}

/// The draws of one actor in one frame: for each chunk and view, the commands for each submesh of each level.
#[derive(Default)]
pub struct IndirectDraws {
    table: Option<Table>,
    /// The host reads these too, once the frame has run.
    commands: Option<Buffer>,
    chunks: usize,
    views: usize,
    submeshes: usize,
    /// The commands among which a submesh's instances are shared out, so that each fits one submission.
    slices: usize,
}

impl IndirectDraws {
    /// `input` holds the instances, as the posing pass reads them.
    pub fn record(
        &mut self,
        frame: &ComputeContext,
        draw: &ActorDraw,
        layout: &BoneLayout,
        input: &Table,
    ) -> Result<()> {
        let ComputeContext { device, commands, pipelines, bones } = *frame;
        let Some(culling) = &draw.plan.on_device else { return Ok(()) };
        let mut texels = table_texels(draw, culling);
        let (first_submesh, submeshes) = (texels.len() as u32, draw.submeshes().count());
        texels.extend(
            draw.submeshes().map(|(batch, _, submesh)| {
                [batch.level as u32, submesh.indices.start, submesh.indices.len() as u32, 0]
            }),
        );
        let table = Table::reserve(&mut self.table, device, texels.len(), Memory::Upload, "the clips' bounds")?;
        table.buffer.write(&texels);

        let slices = slice_count(commands, draw, layout, culling);
        let per_chunk = culling.views * submeshes * slices;
        let bytes = (layout.chunks.len() * per_chunk * size_of::<DrawCommand>()) as u64;
        let usage = BufferUsageFlags::STORAGE_BUFFER | BufferUsageFlags::INDIRECT_BUFFER;
        let kept = self.commands.take().filter(|buffer| buffer.size() >= bytes);
        let buffer =
            self.commands.insert(kept.map_or_else(|| Buffer::new(device, bytes, usage, Memory::Download), Ok)?);
        (self.chunks, self.views, self.submeshes, self.slices) =
            (layout.chunks.len(), culling.views, submeshes, slices);

        let resources = [
            (SLOT_INPUT, Resource::Table(input)),
            (SLOT_MODEL, Resource::Table(table)),
            (SLOT_SCRATCH, Resource::Output(buffer)),
        ];
        commands.bind(&pipelines.layout, resources);
        for (index, chunk) in layout.chunks.iter().enumerate() {
            let constants = CullConstants {
                shadow_fall: culling.shadow_reach.fall,
                shadow_floor: culling.shadow_reach.floor,
                shadow_margin: culling.shadow_reach.margin,
                first_input: chunk.instances.start as u32,
                instance_count: chunk.instances.len() as u32,
                key_base: layout.key_base(chunk),
                list_base: layout.constants(chunk, 0).list_base,
                first_command: (index * per_chunk) as u32,
                finest_level: *culling.levels.start() as u32,
                coarsest_level: *culling.levels.end() as u32,
                submeshes: first_submesh,
                submesh_count: submeshes as u32,
                slice_count: slices as u32,
                may_cull: culling.may_cull.into(),
            };
            commands.spend(cost::CULLED_INSTANCE * chunk.instances.len() as u64)?;
            commands.bind(&pipelines.layout, [(SLOT_OUTPUT, Resource::Output(&bones.table(chunk).buffer))]);
            commands.push_constants(&pipelines.layout, &constants);
            let groups = constants.instance_count.div_ceil(GROUP_SIZE) as u16;
            for (shader, groups) in [(Shader::Cull, groups), (Shader::SortDraws, culling.views as u16)] {
                pipelines.compute(commands, shader, [0; 3])?;
                commands.barrier(Access::ComputeWrite, Access::ComputeWrite);
                commands.dispatch(groups);
            }
        }
        commands.barrier(Access::ComputeWrite, Access::HostRead);
        // Without its pipelines, nothing has written the counts.
        if commands.skips_draws() {
            self.forget_counts();
        }
        Ok(())
    }

    /// Draws one of the actor's submeshes, which is expected to take this long. View 0 is the camera's.
    pub fn draw(
        &self,
        commands: &Commands,
        chunk: usize,
        view: usize,
        submesh: usize,
        time: Nanoseconds,
    ) -> Result<()> {
        let Some(buffer) = &self.commands else { return Ok(()) };
        let first = ((chunk * self.views + view) * self.submeshes + submesh) * self.slices;
        for command in first..first + self.slices {
            commands.spend(time / self.slices as u64)?;
            commands.draw_indexed_indirect(buffer, (command * size_of::<DrawCommand>()) as u64);
        }
        Ok(())
    }

    pub fn forget_counts(&mut self) {
        self.chunks = 0;
    }

    /// Adds those of a frame that has run, and forgets the frame.
    pub fn take_counts(&mut self, counts: &mut Counts) {
        let chunks = std::mem::take(&mut self.chunks);
        let Some(buffer) = self.commands.as_ref().filter(|_| self.submeshes > 0) else { return };
        let commands: &[DrawCommand] = bytemuck::cast_slice(buffer.bytes());
        let per_view = self.submeshes * self.slices;
        for chunk in commands.chunks(self.views * per_view).take(chunks) {
            let triangles = |command: &DrawCommand| command.index_count as usize / 3 * command.instance_count as usize;
            counts.instances += chunk[0].shown as usize;
            counts.triangles += chunk[..per_view].iter().map(triangles).sum::<usize>();
        }
    }
}

/// What the compute passes of a frame record with.
#[derive(Clone, Copy)]
pub struct ComputeContext<'a> {
    pub device: &'a Arc<Device>,
    pub commands: &'a Commands,
    pub pipelines: &'a Pipelines,
    pub bones: &'a BoneBuffer,
}

/// Enough that the longest draw that is expected has slices that fit a submission.
fn slice_count(commands: &Commands, draw: &ActorDraw, layout: &BoneLayout, culling: &DeviceCulling) -> usize {
    let largest_chunk = layout.chunks.iter().map(|chunk| chunk.instances.len()).max().unwrap_or(0);
    let mut slices = 1;
    for (batch, _, submesh) in draw.submeshes() {
        let in_one_slice = commands.items_in_budget(layout.submesh_cost(submesh));
        for view in 0..culling.views {
            let expected = culling.expected_instances(batch.level, view, largest_chunk);
            slices = slices.max(expected.div_ceil(in_one_slice.into()));
        }
    }
    slices.min(MAX_SLICES) as usize
}

/// The table of `shaders/culling.glsl`, as far as its submeshes.
fn table_texels(draw: &ActorDraw, culling: &DeviceCulling) -> Vec<Texel> {
    let clips = draw.actor.baked_rig().model().clips();
    let start_of = |number: usize| MAX_LEVELS as usize + number * CLIP_BOUNDS_TEXELS as usize;
    let mut texels = vec![[0; 4]; start_of(clips.len() + 1)];
    texels.iter_mut().zip(LEVEL_ERRORS).for_each(|(texel, error)| texel[0] = error.to_bits());
    for clip in culling.survey.clips() {
        let bounds = draw.rig.bounds.of_clip(clip);
        let diagonal = shown_diagonal(&draw.model.lod_builder, draw.actor.extent(clip).pose_size.length());
        let header = [bounds.duration.to_bits(), diagonal.to_bits(), bounds.is_conservative.into(), 0];
        let corners = bounds.intervals.iter().flat_map(|bounds| [bounds.min, bounds.max]);
        let own = std::iter::once(header).chain(corners.map(|corner| cast(corner.extend(0.0))));
        texels[start_of(clip_number(clip, clips))..].iter_mut().zip(own).for_each(|(texel, own)| *texel = own);
    }
    texels
}
