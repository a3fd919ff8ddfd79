//! The draws that all mesh passes share: one for each actor, level of detail and material.

use ash::vk::CullModeFlags;

use super::context::Context;
use crate::gpu::{Resource, Result};
use crate::lod::Submesh;
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::MaterialState;
use crate::render::options::Weights;
use crate::render::pipelines::PipelineDesc;
use crate::render::plan::Batch;
use crate::render::shader_interface::{
    DrawConstants, MANY_INFLUENCES, MESH_VERTICES, MORPHS, NO_NODE, ONE_SIDED_MIRROR, SHOW_WEIGHTS, SLOT_BONES,
    SLOT_INPUT, feature_if,
};

/// One submesh of one batch, which a pass may draw or pass over.
pub struct MeshDraw<'a> {
    context: &'a Context<'a>,
    actor: usize,
    submesh: &'a Submesh,
    pub batch: &'a Batch,
    pub material: &'a MaterialState,
}

/// Actor by actor, and finest level first.
pub fn mesh_draws<'a>(context: &'a Context) -> impl DoubleEndedIterator<Item = MeshDraw<'a>> {
    context.draws.iter().enumerate().flat_map(move |(actor, &ActorDraw { model, plan, .. })| {
        plan.batches.iter().flat_map(move |batch| {
            model.meshes[&batch.level].submeshes.iter().map(move |submesh| MeshDraw {
                context,
                actor,
                submesh,
                batch,
                material: model.materials.state(submesh.material),
            })
        })
    })
}

impl MeshDraw<'_> {
    /// Whether an instance's transform or a joint can turn the triangles inside out.
    fn may_mirror(&self) -> bool {
        let ActorDraw { rig, plan, .. } = self.context.draws[self.actor];
        plan.mirrored || rig.may_mirror
    }

    /// From the camera to the middle of the submesh, on the batch's nearest instance at rest.
    pub fn distance(&self) -> f32 {
        let nearest = &self.context.plan.actors[self.actor].instances[self.batch.instances.start];
        nearest.world_from_model.transform_point3(self.submesh.centre).distance(self.context.camera.eye)
    }

    pub fn is_double_sided(&self) -> bool {
        self.submesh.double_sided
    }

    /// The features and culling with which the camera sees it.
    pub fn appearance(&self) -> (u32, CullModeFlags) {
        let (one_sided, may_mirror) = (!self.is_double_sided(), self.may_mirror());
        let weights = feature_if(self.context.options.weights != Weights::Hidden, SHOW_WEIGHTS);
        let features = self.material.features | weights | feature_if(one_sided && may_mirror, ONE_SIDED_MIRROR);
        (features, if one_sided && !may_mirror { CullModeFlags::BACK } else { CullModeFlags::NONE })
    }

    /// Records it with the pipeline `desc`, to which it adds what deforming needs.
    /// `far_first` draws one instance at a time, against the plan's order.
    pub fn record(&self, desc: PipelineDesc, features: u32, far_first: bool) -> Result<()> {
        let Context { commands, pipelines, bones, .. } = self.context;
        let (draw, layout) = (&self.context.draws[self.actor], &bones.layouts[self.actor]);
        let mesh = &draw.model.meshes[&self.batch.level];
        let features =
            features | feature_if(layout.has_morphs(), MORPHS) | feature_if(mesh.has_many_influences, MANY_INFLUENCES);
        pipelines.graphics(
            commands,
            PipelineDesc { constants: [layout.technique, features], vertices: MESH_VERTICES, ..desc },
        )?;
        commands.bind_mesh(&mesh.vertices, &mesh.indices);
        draw.bind_skin(commands, &pipelines.layout, mesh);
        self.context.bind([(SLOT_INPUT, Resource::Table(&mesh.voxels))]);
        draw.model.materials.bind(commands, &pipelines.layout, self.material);

        let (indices, selected_node) = (&self.submesh.indices, self.selected_node());
        for step in 0..layout.chunks.len() {
            let chunk = &layout.chunks[if far_first { layout.chunks.len() - 1 - step } else { step }];
            let instances = chunk.local_range(&self.batch.instances);
            if instances.is_empty() {
                continue;
            }
            self.context.bind([(SLOT_BONES, Resource::Table(bones.table(chunk)))]);
            commands.push_constants(&pipelines.layout, &DrawConstants { selected_node, ..layout.constants(chunk, 0) });
            if far_first {
                instances.rev().for_each(|instance| commands.draw_indexed(indices.clone(), instance..instance + 1));
            } else {
                commands.draw_indexed(indices.clone(), instances);
            }
        }
        Ok(())
    }

    /// The node whose weights make the heat map. A model that lacks it gets one that moves nothing.
    fn selected_node(&self) -> u32 {
        let actor = self.context.draws[self.actor].actor;
        let node = match (&self.context.options.weights, self.context.options.selection) {
            (Weights::Joint(name), _) => actor.joint_named(name),
            // A cage's joints are not the model's.
            (Weights::Selected, Some(selection)) => {
                let is_caged = actor.deformer().cage().is_some();
                (selection.actor == self.actor && !is_caged).then_some(selection.node)
            }
            _ => return NO_NODE,
        };
        node.map_or(NO_NODE - 1, |node| node.0)
    }
}
