//! Reads deformed vertices back from the device, through the function that draws them.

use ash::vk::BufferUsageFlags;

use super::RenderOptions;
use super::assets::{ActorAssets, GpuShape};
use super::interface::{DrawConstants, GROUP_SIZE, MANY_INFLUENCES, MORPHS, SLOT_BONES, SLOT_INPUT, SLOT_OUTPUT};
use super::painter::Painter;
use super::passes::feature_if;
use super::pipelines::Shader;
use crate::gpu::{Access, Buffer, Frame, Memory, Resource, Result};
use crate::scene::Actor;
use crate::skinning::{DeformedVertex, Instance};

/// Vertices for one dispatch, which any device can bind and run.
const BATCH: usize = 1 << 20;

impl Painter {
    /// Submits `frame`, and waits for it.
    pub fn deform(
        &mut self,
        frame: &Frame,
        actor: &Actor,
        instance: &Instance,
        options: &RenderOptions,
    ) -> Result<Vec<DeformedVertex>> {
        let (uploader, commands, layout) = (&self.uploader, &frame.commands, &self.pipelines.layout);
        ActorAssets::follow(&mut self.assets, uploader, std::slice::from_ref(actor))?;
        let (assets, bones, instances) =
            (&mut self.assets[0], &mut self.bones[frame.index], std::slice::from_ref(instance));
        assets.load_rig(uploader, actor, instances, options)?;
        let troupes = std::iter::once((actor, &*assets, instances));
        bones.write(uploader.device(), troupes.clone(), options)?;
        self.posing[frame.index].record(uploader.device(), commands, &self.pipelines, bones, troupes)?;
        let placement = &bones.placements[0];
        let Some(chunk) = placement.chunks.first() else { return Ok(Vec::new()) };

        let shape = actor.detail().shape(0);
        let on_device = GpuShape::new(uploader, &shape)?;
        let features =
            feature_if(placement.has_morphs(), MORPHS) | feature_if(on_device.has_many_influences, MANY_INFLUENCES);
        self.pipelines.compute(commands, Shader::Deform, [placement.technique, features])?;
        assets.bind(commands, layout, &on_device);
        commands.bind(layout, [(SLOT_BONES, Resource::Table(bones.table(chunk)))]);

        let mut batches = Vec::new();
        for (first_vertex, vertices) in (0..).step_by(BATCH).zip(shape.vertices.chunks(BATCH)) {
            let bytes = (vertices.len() * size_of::<DeformedVertex>()) as u64;
            let output = Buffer::new(uploader.device(), bytes, BufferUsageFlags::STORAGE_BUFFER, Memory::Download)?;
            let input = uploader.table(vertices, "the vertices")?;
            let vertex_count = vertices.len() as u32;
            commands.bind(layout, [(SLOT_INPUT, Resource::Table(&input)), (SLOT_OUTPUT, Resource::Output(&output))]);
            commands
                .push_constants(layout, &DrawConstants { first_vertex, vertex_count, ..placement.constants(chunk) });
            commands.dispatch(vertex_count.div_ceil(GROUP_SIZE) as u16);
            batches.push((input, output));
        }
        commands.barrier(Access::ComputeWrite, Access::HostRead);
        commands.submit()?;
        commands.wait()?;

        // A shape orders its vertices for drawing; the model's order is the one that callers know.
        let mut deformed = vec![DeformedVertex::default(); shape.vertices.len()];
        let results = batches.iter().flat_map(|(_, output)| bytemuck::cast_slice::<_, DeformedVertex>(output.bytes()));
        shape.vertices.iter().zip(results).for_each(|(vertex, result)| deformed[vertex.source as usize] = *result);
        Ok(deformed)
    }
}
