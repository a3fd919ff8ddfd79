//! Poses instances on the device, which is sent only each one's clip, time and place.

use std::sync::Arc;

use ash::vk::BufferUsageFlags;

use crate::gpu::{Access, Buffer, Commands, Device, Memory, Resource, Result, Table, Texel};
use crate::math::affine_rows;
use crate::render::assets::RigTable;
use crate::render::bones::{Bones, Troupe};
use crate::render::interface::{CUE_TEXELS, PoseConstants, SLOT_INPUT, SLOT_MODEL, SLOT_OUTPUT, SLOT_SCRATCH};
use crate::render::pipelines::{Pipelines, Shader};
use crate::render::{Backend, Posing, RenderOptions};
use crate::scene::Actor;
use crate::skinning::Instance;

/// From this many bones in a frame, sending them costs more than a compute pass does.
const MANY_BONES: usize = 50_000;
/// Room for the world transforms of the instances that one dispatch poses. The largest rig fits.
const SCRATCH_BYTES: u64 = 48 << 20;
const NODE_BYTES: u64 = 48;

/// Whether this actor is to be posed on the device.
pub fn is_wanted(device: &Device, actor: &Actor, options: &RenderOptions) -> bool {
    let bones = actor.instances.len() * actor.rig().bone_count();
    let possible = options.backend == Backend::Gpu && actor.deformer().cage().is_none() && actor.rig().bone_count() > 0;
    possible
        && match options.posing {
            Posing::Auto => !device.adapter.is_software && bones >= MANY_BONES,
            Posing::Cpu => false,
            Posing::Gpu => true,
        }
}

/// One frame's copy.
#[derive(Default)]
pub struct PosingPass {
    /// For each actor.
    cues: Vec<Option<Table>>,
    scratch: Option<Buffer>,
}

impl PosingPass {
    /// Poses each actor that has a rig on the device, and says whether there was one.
    pub fn record<'a>(
        &mut self,
        device: &Arc<Device>,
        commands: &Commands,
        pipelines: &Pipelines,
        bones: &Bones,
        actors: impl Iterator<Item = Troupe<'a>>,
    ) -> Result<bool> {
        self.cues.resize_with(bones.placements.len(), || None);
        let mut any = false;
        for (((_, assets, instances), placement), cues) in actors.zip(&bones.placements).zip(&mut self.cues) {
            let Some(rig) = &assets.rig else { continue };
            let cues =
                Table::reserve(cues, device, instances.len() * CUE_TEXELS as usize, Memory::Upload, "the instances")?;
            cues.texels_mut()
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(instances)
                .for_each(|(out, instance)| *out = cue(rig, instance));
            let scratch = match &self.scratch {
                Some(scratch) => scratch,
                None => self.scratch.insert(Buffer::new(
                    device,
                    SCRATCH_BYTES,
                    BufferUsageFlags::STORAGE_BUFFER,
                    Memory::Device,
                )?),
            };

            pipelines.compute(commands, Shader::Pose, [placement.technique, 0])?;
            let inputs = [
                (SLOT_INPUT, Resource::Table(cues)),
                (SLOT_MODEL, Resource::Table(&rig.table)),
                (SLOT_SCRATCH, Resource::Output(scratch)),
            ];
            commands.bind(&pipelines.layout, inputs);
            let at_once =
                (SCRATCH_BYTES / NODE_BYTES / u64::from(rig.constants.node_count)).clamp(1, u16::MAX.into()) as usize;
            for chunk in &placement.chunks {
                commands.bind(&pipelines.layout, [(SLOT_OUTPUT, Resource::Output(&bones.table(chunk).buffer))]);
                let places = placement.constants(chunk);
                for first in (0..chunk.instances.len()).step_by(at_once) {
                    let constants = PoseConstants {
                        first_cue: (chunk.instances.start + first) as u32,
                        first_instance: first as u32,
                        bone_base: places.bone_base,
                        bone_stride: places.bone_stride,
                        morph_base: places.morph_base,
                        morph_stride: places.morph_stride,
                        ..rig.constants
                    };
                    commands.push_constants(&pipelines.layout, &constants);
                    // Each dispatch takes over the scratch buffer from the one before.
                    commands.barrier(Access::ComputeWrite, Access::ComputeWrite);
                    commands.dispatch(at_once.min(chunk.instances.len() - first) as u16);
                    any = true;
                }
            }
        }
        if any {
            commands.barrier(Access::ComputeWrite, Access::Read);
        }
        Ok(any)
    }
}

fn cue(rig: &RigTable, Instance { player, world_from_model }: &Instance) -> [Texel; CUE_TEXELS as usize] {
    let moment = |clip, time| rig.moment(clip, |duration| player.wrap.apply(time, duration));
    let playing = moment(player.clip, player.time);
    let leaving = player.fade.map_or(playing, |fade| moment(fade.clip, fade.time));
    let [x, y, z] = affine_rows(world_from_model).map(bytemuck::cast);
    [x, y, z, bytemuck::cast([playing, leaving]), [player.fade.map_or(0.0, |fade| fade.weight()).to_bits(), 0, 0, 0]]
}
