//! Reads deformed vertices back from the device, through the function that draws them.

use ash::vk::BufferUsageFlags;

use super::actor_draw::ActorDraw;
use super::assets::{GpuMesh, PackedMesh};
use super::options::RenderOptions;
use super::pipelines::Shader;
use super::plan::ActorPlan;
use super::scene_renderer::SceneRenderer;
use super::shader_interface::{
    DrawConstants, GROUP_SIZE, MANY_INFLUENCES, MORPHS, SLOT_BONES, SLOT_INPUT, SLOT_OUTPUT, feature_if,
};
use crate::gpu::{Access, Buffer, Frame, Memory, Resource, Result};
use crate::scene::Actor;
use crate::skinning::DeformedVertex;

/// Vertices for one dispatch, which any device can bind and run.
const BATCH: usize = 1 << 20;

/// Poses all the instances of `plan` as a frame would, and reads back the one at `index`. Waits for the device.
pub fn read_vertices(
    renderer: &mut SceneRenderer,
    frame: &Frame,
    actor: &Actor,
    plan: ActorPlan,
    index: usize,
    options: &RenderOptions,
) -> Result<Vec<DeformedVertex>> {
    let actors = std::slice::from_ref(actor);
    renderer.update_assets(actors)?;
    renderer.plan.actors = vec![plan];
    renderer.pose(frame, actors, options)?;
    let draws = ActorDraw::all(actors, &renderer.assets, &renderer.plan.actors);
    frame.commands.compute(|| deform(renderer, frame, &draws[0], index))
}

fn deform(renderer: &SceneRenderer, frame: &Frame, draw: &ActorDraw, index: usize) -> Result<Vec<DeformedVertex>> {
    let SceneRenderer { uploader, pipelines, .. } = renderer;
    let (commands, bones) = (&frame.commands, &renderer.bones[frame.index]);
    let layout = &bones.layouts[0];
    let Some(chunk) = layout.chunks.iter().find(|chunk| chunk.instances.contains(&index)) else {
        return Ok(Vec::new());
    };
    let offsets = layout.constants(chunk, index - chunk.instances.start);

    let mesh = PackedMesh::new(&draw.model.lod_builder, 0);
    let on_device = GpuMesh::new(uploader, &mesh)?;
    let features = feature_if(layout.has_morphs(), MORPHS) | feature_if(on_device.has_many_influences, MANY_INFLUENCES);
    pipelines.compute(commands, Shader::Deform, [layout.technique, features, 0])?;
    draw.bind_skin(commands, &pipelines.layout, &on_device);
    commands.bind(&pipelines.layout, [(SLOT_BONES, Resource::Table(bones.table(chunk)))]);

    let mut batches = Vec::new();
    for (first_vertex, vertices) in (0..).step_by(BATCH).zip(mesh.vertices.chunks(BATCH)) {
        let bytes = (vertices.len() * size_of::<DeformedVertex>()) as u64;
        let output = Buffer::new(uploader.device(), bytes, BufferUsageFlags::STORAGE_BUFFER, Memory::Download)?;
        let input = uploader.table(vertices, "the vertices")?;
        let vertex_count = vertices.len() as u32;
        let resources = [(SLOT_INPUT, Resource::Table(&input)), (SLOT_OUTPUT, Resource::Output(&output))];
        commands.bind(&pipelines.layout, resources);
        commands.push_constants(&pipelines.layout, &DrawConstants { first_vertex, vertex_count, ..offsets });
        commands.spend(layout.triangle_cost() * u64::from(vertex_count))?;
        commands.dispatch(vertex_count.div_ceil(GROUP_SIZE) as u16);
        batches.push((input, output));
    }
    commands.barrier(Access::ComputeWrite, Access::HostRead);
    commands.submit()?;
    commands.wait()?;

    // A packed mesh orders its vertices for drawing; the model's order is the one that callers know.
    let mut deformed = vec![DeformedVertex::default(); mesh.vertices.len()];
    let results = batches.iter().flat_map(|(_, output)| bytemuck::cast_slice::<_, DeformedVertex>(output.bytes()));
    mesh.vertices.iter().zip(results).for_each(|(vertex, result)| deformed[vertex.source as usize] = *result);
    Ok(deformed)
}
