//! Poses instances on the device, which is sent only each one's clip, time and transform, or its supplied pose.

use std::sync::Arc;

use ash::vk::BufferUsageFlags;

use crate::animation::Player;
use crate::gpu::{Access, Buffer, Commands, Device, Memory, Resource, Result, Table, Texel};
use crate::math::affine_rows;
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::ClipTable;
use crate::render::bones::{BoneBuffer, BoneLayout, BoneWriter};
use crate::render::options::{Backend, Posing, RenderOptions};
use crate::render::pipelines::{Pipelines, Shader};
use crate::render::plan::ActorPlan;
use crate::render::shader_interface::{
    POSE_INPUT_TEXELS, PoseConstants, SLOT_INPUT, SLOT_MODEL, SLOT_OUTPUT, SLOT_SCRATCH,
};
use crate::scene::Actor;
use crate::skinning::Instance;

/// From this many bones in a frame, sending them costs more than a compute pass does.
const MANY_BONES: usize = 50_000;
/// Room for the world transforms of the instances that one dispatch poses. The largest rig fits.
const SCRATCH_BYTES: u64 = 48 << 20;
const NODE_BYTES: u64 = 48;

/// Whether this actor is to be posed on the device.
pub fn is_wanted(
    device: &Device,
    actor: &Actor,
    plan: &ActorPlan,
    layout: &BoneLayout,
    options: &RenderOptions,
) -> bool {
    let bone_count = actor.baked_rig().bone_count();
    let input_fits = (input_texels(plan, layout) * size_of::<Texel>()) as u64 <= device.table_bytes;
    if options.backend == Backend::Cpu || actor.deformer().cage().is_some() || bone_count == 0 || !input_fits {
        return false;
    }
    let baked_instances = actor.instances.len().saturating_sub(plan.supplied.len());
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
    scratch: Option<Buffer>,
}

impl PosingPass {
    /// Poses each actor whose layout asks for it, and says whether there was one.
    pub fn record(
        &mut self,
        device: &Arc<Device>,
        commands: &Commands,
        pipelines: &Pipelines,
        bones: &BoneBuffer,
        draws: &[ActorDraw],
    ) -> Result<bool> {
        self.inputs.resize_with(draws.len(), || None);
        let mut any = false;
        for ((draw, layout), input) in draws.iter().zip(&bones.layouts).zip(&mut self.inputs) {
            let Some(clips) = draw.rig.clip_table.as_ref().filter(|_| layout.posed_on_device) else { continue };
            let input =
                Table::reserve(input, device, input_texels(draw.plan, layout), Memory::Upload, "the instances")?;
            write_inputs(draw, layout, clips, input.texels_mut());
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
            dispatch(commands, pipelines, bones, layout, clips);
            any |= !layout.chunks.is_empty();
        }
        if any {
            commands.barrier(Access::ComputeWrite, Access::Read);
        }
        Ok(any)
    }
}

fn dispatch(commands: &Commands, pipelines: &Pipelines, bones: &BoneBuffer, layout: &BoneLayout, clips: &ClipTable) {
    let fit_in_scratch = SCRATCH_BYTES / NODE_BYTES / u64::from(clips.constants.node_count);
    let per_dispatch = fit_in_scratch.clamp(1, u16::MAX.into()) as usize;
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
                ..clips.constants
            };
            commands.push_constants(&pipelines.layout, &constants);
            // Each dispatch takes over the scratch buffer from the one before.
            commands.barrier(Access::ComputeWrite, Access::ComputeWrite);
            commands.dispatch(per_dispatch.min(chunk.instances.len() - first) as u16);
        }
    }
}

fn input_texels(plan: &ActorPlan, layout: &BoneLayout) -> usize {
    plan.instances.len() * POSE_INPUT_TEXELS as usize + plan.supplied.len() * layout.stride()
}

fn write_inputs(draw: &ActorDraw, layout: &BoneLayout, clips: &ClipTable, texels: &mut [Texel]) {
    let mut next_supplied = draw.plan.instances.len() * POSE_INPUT_TEXELS as usize;
    let (inputs, supplied_texels) = texels.split_at_mut(next_supplied);
    let inputs = inputs.as_chunks_mut().0;
    for (input, instance) in inputs.iter_mut().zip(&draw.plan.instances) {
        *input = pose_input(clips, instance, 0);
    }
    for (&supplied, texels) in draw.plan.supplied.iter().zip(supplied_texels.chunks_mut(layout.stride())) {
        let (bones, morph_list) = texels.split_at_mut(layout.bone_stride);
        BoneWriter::write_supplied(layout, draw, supplied, bones, morph_list);
        inputs[supplied.in_plan] = pose_input(clips, &draw.plan.instances[supplied.in_plan], next_supplied);
        next_supplied += layout.stride();
    }
}

/// `supplied` is where the texels of the instance's supplied pose start, or 0 if it has none.
fn pose_input(clips: &ClipTable, instance: &Instance, supplied: usize) -> [Texel; POSE_INPUT_TEXELS as usize] {
    let Instance { player, world_from_model } = instance;
    let locate = |player: Player| clips.locate(player.clip, |duration| player.wrap.apply(player.time, duration));
    let playing = locate(*player);
    let fading = player.fading_out().map_or(playing, locate);
    let [x, y, z] = affine_rows(world_from_model).map(bytemuck::cast);
    [x, y, z, bytemuck::cast([playing, fading]), [player.fade_weight().to_bits(), supplied as u32, 0, 0]]
}
