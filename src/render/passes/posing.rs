//! Poses instances on the device, which is sent only each one's clip, time and transform, or its supplied pose.

use ash::vk::BufferUsageFlags;
use rayon::prelude::*;

use super::culling::{ComputeContext, Counts, IndirectDraws};
use crate::gpu::{Access, Buffer, Device, Memory, Resource, Result, Table, Texel};
use crate::math::affine_rows;
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::ClipTable;
use crate::render::bones::{BoneLayout, BoneWriter};
use crate::render::cost;
use crate::render::options::{Backend, Posing, RenderOptions};
use crate::render::pipelines::Shader;
use crate::render::shader_interface::{
    NO_NODE, POSE_INPUT_TEXELS, PoseConstants, SLOT_INPUT, SLOT_MODEL, SLOT_OUTPUT, SLOT_SCRATCH,
};
use crate::scene::{Actor, INSTANCES_PER_TASK};
use crate::skinning::Instance;

/// From this many bones in a frame, sending them costs more than a compute pass does.
const MANY_BONES: usize = 50_000;
/// Room for the world transforms of the instances that one dispatch poses. The largest rig fits.
const SCRATCH_BYTES: u64 = 48 << 20;
const NODE_BYTES: u64 = 48;

/// Whether this many of the actor's instances, of which some have supplied poses, are to be posed on the device.
pub fn is_wanted(
    device: &Device,
    actor: &Actor,
    [count, supplied]: [usize; 2],
    layout: &BoneLayout,
    options: &RenderOptions,
) -> bool {
    let bone_count = actor.baked_rig().bone_count();
    let input_fits = (input_texels(count, supplied, layout) * size_of::<Texel>()) as u64 <= device.table_bytes;
    if options.backend == Backend::Cpu || actor.deformer().cage().is_some() || bone_count == 0 || !input_fits {
        return false;
    }
    let baked_instances = actor.instances.len().saturating_sub(supplied);
    match options.posing {
        Posing::Auto => !device.adapter.is_software && baked_instances * bone_count >= MANY_BONES,
        Posing::Cpu => false,
        Posing::Gpu => true,
    }
}

/// One frame's copy.
#[derive(Default)]
pub struct PosingPass {
    /// For each actor: each instance's input, and then the texels of each supplied pose.
    inputs: Vec<Option<Table>>,
    /// For each actor.
    pub indirect_draws: Vec<IndirectDraws>,
    scratch: Option<Buffer>,
}

impl PosingPass {
    /// Culls and poses each actor whose layout asks for it, and says whether there was one.
    pub fn record(&mut self, context: &ComputeContext, draws: &[ActorDraw]) -> Result<bool> {
        let ComputeContext { device, commands, pipelines, bones } = *context;
        self.inputs.resize_with(draws.len(), || None);
        self.indirect_draws.resize_with(draws.len(), IndirectDraws::default);
        let mut any = false;
        for (index, (draw, layout)) in draws.iter().zip(&bones.layouts).enumerate() {
            let Some(clips) = draw.rig.clip_table.as_ref().filter(|_| layout.posed_on_device) else { continue };
            let texels = input_texels(draw.instances().len(), draw.plan.supplied.len(), layout);
            let input = Table::reserve(&mut self.inputs[index], device, texels, Memory::Upload, "the instances")?;
            write_inputs(draw, layout, clips, input.texels_mut());
            self.indirect_draws[index].record(context, draw, layout, input)?;
            let scratch = match &self.scratch {
                Some(scratch) => scratch,
                None => {
                    let scratch = Buffer::new(device, SCRATCH_BYTES, BufferUsageFlags::STORAGE_BUFFER, Memory::Device)?;
                    self.scratch.insert(scratch)
                }
            };
            pipelines.compute(commands, Shader::Pose, [layout.technique, 0, 0])?;
            let resources = [
                (SLOT_INPUT, Resource::Table(input)),
                (SLOT_MODEL, Resource::Table(&clips.table)),
                (SLOT_SCRATCH, Resource::Output(scratch)),
            ];
            commands.bind(&pipelines.layout, resources);
            dispatch(context, layout, clips)?;
            any |= !layout.chunks.is_empty();
        }
        if any {
            commands.barrier(Access::ComputeWrite, Access::Read);
        }
        Ok(any)
    }

    /// What the device let through, once the frame has run.
    pub fn take_counts(&mut self) -> Counts {
        let mut counts = Counts::default();
        self.indirect_draws.iter_mut().for_each(|draws| draws.take_counts(&mut counts));
        counts
    }

    #[cfg(feature = "window")]
    pub fn forget_counts(&mut self) {
        self.indirect_draws.iter_mut().for_each(IndirectDraws::forget_counts);
    }
}

fn dispatch(context: &ComputeContext, layout: &BoneLayout, clips: &ClipTable) -> Result<()> {
    let ComputeContext { commands, pipelines, bones, .. } = *context;
    let fit_in_scratch = SCRATCH_BYTES / NODE_BYTES / u64::from(clips.constants.node_count);
    let each = cost::posed_instance(clips.constants.node_count, clips.constants.level_count, layout.stride());
    let per_dispatch = fit_in_scratch.min(commands.items_in_budget(each).into()).clamp(1, u16::MAX.into()) as usize;
    for chunk in &layout.chunks {
        commands.bind(&pipelines.layout, [(SLOT_OUTPUT, Resource::Output(&bones.table(chunk).buffer))]);
        for first in (0..chunk.instances.len()).step_by(per_dispatch) {
            let offsets = layout.constants(chunk, first);
            let constants = PoseConstants {
                first_input: (chunk.instances.start + first) as u32,
                bone_base: offsets.bone_base,
                bone_stride: offsets.bone_stride,
                morph_base: offsets.morph_base,
                morph_stride: offsets.morph_stride,
                key_base: if layout.culled_on_device { layout.key_base(chunk) + first as u32 } else { NO_NODE },
                ..clips.constants
            };
            let count = per_dispatch.min(chunk.instances.len() - first);
            commands.spend(each * count as u64)?;
            commands.push_constants(&pipelines.layout, &constants);
            // Each dispatch takes over the scratch buffer from the one before.
            commands.barrier(Access::ComputeWrite, Access::ComputeWrite);
            commands.dispatch(count as u16);
        }
    }
    Ok(())
}

fn input_texels(count: usize, supplied: usize, layout: &BoneLayout) -> usize {
    count * POSE_INPUT_TEXELS as usize + supplied * layout.stride()
}

fn write_inputs(draw: &ActorDraw, layout: &BoneLayout, clips: &ClipTable, texels: &mut [Texel]) {
    let mut next_supplied = draw.instances().len() * POSE_INPUT_TEXELS as usize;
    let (inputs, supplied_texels) = texels.split_at_mut(next_supplied);
    let inputs = inputs.as_chunks_mut().0;
    let pairs = inputs.par_iter_mut().zip(draw.instances()).with_min_len(INSTANCES_PER_TASK);
    pairs.for_each(|(input, instance)| *input = pose_input(clips, instance, 0));
    BoneWriter::write_supplied(layout, draw, supplied_texels);
    for supplied in &draw.plan.supplied {
        inputs[supplied.in_plan] = pose_input(clips, &draw.plan.instances[supplied.in_plan], next_supplied);
        next_supplied += layout.stride();
    }
}

/// `supplied` is where the texels of the instance's supplied pose start, or 0 if it has none.
#[inline]
fn pose_input(clips: &ClipTable, instance: &Instance, supplied: usize) -> [Texel; POSE_INPUT_TEXELS as usize] {
    let Instance { player, world_from_model } = instance;
    let playing @ [start, time, number] = clips.locate(player);
    let [old_start, old_time, old_number] = player.fading_out().map_or(playing, |old| clips.locate(&old));
    let [x, y, z] = affine_rows(world_from_model).map(bytemuck::cast);
    [x, y, z, [start, time, old_start, old_time], [player.fade_weight().to_bits(), supplied as u32, number, old_number]]
}
