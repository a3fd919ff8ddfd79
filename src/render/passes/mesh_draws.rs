//! The draws that all mesh passes share: one for each actor, level of detail and material.

use std::ops::Range;

use ash::vk::CullModeFlags;
use glam::Vec4;

use super::context::Context;
use crate::gpu::{Nanoseconds, Resource, Result};
use crate::lod::Submesh;
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::{GpuMesh, MaterialState};
use crate::render::options::{View, Weights};
use crate::render::pipelines::PipelineDesc;
use crate::render::plan::Batch;
use crate::render::shader_interface::{
    DrawConstants, EXTENDED, INDIRECT, MANY_INFLUENCES, MESH_VERTICES, MORPHS, NO_NODE, ONE_SIDED_MIRROR, OUTLINE,
    SHOW_WEIGHTS, SLOT_BONES, SLOT_INPUT, TINT, TRANSMISSION, VOXEL_SURFACE, feature_if,
};

/// One submesh of one batch, which a pass may draw or pass over.
#[derive(Clone, Copy)]
pub struct MeshDraw<'a> {
    context: &'a Context<'a>,
    actor: usize,
    mesh: &'a GpuMesh,
    submesh: &'a Submesh,
    /// Among those of all the actor's batches.
    number: usize,
    depth_pull: f32,
    is_outline: bool,
    pub batch: &'a Batch,
    pub material: &'a MaterialState,
}

/// Actor by actor, and finest level first.
pub fn mesh_draws<'a>(context: &'a Context) -> impl Iterator<Item = MeshDraw<'a>> {
    context.draws.iter().enumerate().flat_map(move |(actor, draw)| {
        draw.submeshes().enumerate().map(move |(number, (batch, mesh, submesh))| MeshDraw {
            context,
            actor,
            mesh,
            submesh,
            number,
            depth_pull: 0.0,
            is_outline: false,
            batch,
            material: draw.model.materials.state(submesh),
        })
    })
}

impl MeshDraw<'_> {
    /// Whether an instance's transform or a joint can turn the triangles inside out.
    fn may_mirror(&self) -> bool {
        let ActorDraw { rig, plan, .. } = self.context.draws[self.actor];
        plan.mirrored || rig.may_mirror
    }

    /// Drawn slightly nearer for each earlier material, so that of two surfaces in one plane the later lies on top,
    /// as a decal is meant to.
    pub fn in_file_order(self) -> Self {
        Self { depth_pull: self.material.rank.min(64) as f32 * 1e-6, ..self }
    }

    /// Itself, and then its toon outline if that shows.
    pub fn with_outline(self) -> impl Iterator<Item = Self> {
        let options = self.context.options;
        let shows_material =
            options.view == View::Shaded && options.weights == Weights::Hidden && self.tint().is_none();
        let outline = (self.material.has_outline && shows_material).then_some(Self { is_outline: true, ..self });
        std::iter::once(self).chain(outline)
    }

    /// Whether the outputs of `shaders/proxy.vert` are enough to draw it.
    pub fn is_proxy(&self) -> bool {
        self.appearance().0 & (VOXEL_SURFACE | SHOW_WEIGHTS) == VOXEL_SURFACE
    }

    pub fn tint(&self) -> Option<Vec4> {
        self.context.draws[self.actor].actor.tint()
    }

    /// The features and culling with which the camera sees it.
    pub fn appearance(&self) -> (u32, CullModeFlags) {
        let (one_sided, may_mirror) = (!self.submesh.double_sided || self.is_outline, self.may_mirror());
        let replacement = feature_if(self.context.options.weights != Weights::Hidden, SHOW_WEIGHTS)
            | feature_if(self.tint().is_some(), TINT);
        let own = self.material.features
            & !feature_if(replacement != 0, EXTENDED)
            & !feature_if(self.tint().is_some(), TRANSMISSION);
        let features = own | replacement | feature_if(one_sided && may_mirror, ONE_SIDED_MIRROR);
        let hidden_side = if self.is_outline { CullModeFlags::FRONT } else { CullModeFlags::BACK };
        (features, if one_sided && !may_mirror { hidden_side } else { CullModeFlags::NONE })
    }

    /// Records it as the camera sees it, with these features added and only those of `kept` left of its own.
    pub fn record_for_camera(&self, desc: PipelineDesc, added: u32, kept: u32) -> Result<()> {
        let (features, cull) = self.appearance();
        let added = added | feature_if(self.is_outline, OUTLINE);
        self.record(PipelineDesc { cull, ..desc }, features & kept | added, self.material.maps, None)
    }

    /// Records one instanced draw with the pipeline `desc`, to which it adds what deforming needs. Without a
    /// cascade it is for the camera.
    pub fn record(&self, desc: PipelineDesc, features: u32, maps: u32, cascade: Option<u32>) -> Result<()> {
        let Context { commands, pipelines, bones, .. } = self.context;
        let (draw, layout) = (&self.context.draws[self.actor], &bones.layouts[self.actor]);
        let mesh = self.mesh;
        let features = features
            | feature_if(layout.has_morphs(), MORPHS)
            | feature_if(mesh.has_many_influences, MANY_INFLUENCES)
            | feature_if(layout.culled_on_device, INDIRECT);
        pipelines.graphics(
            commands,
            PipelineDesc { constants: [layout.technique, features, maps], vertices: MESH_VERTICES, ..desc },
        )?;
        commands.bind_mesh(&mesh.vertices, &mesh.indices);
        draw.bind_skin(commands, &pipelines.layout, mesh);
        self.context.bind([(SLOT_INPUT, Resource::Table(&mesh.voxels))]);
        draw.model.materials.bind(commands, &pipelines.layout, self.material);

        let (selected_node, tint) = (self.selected_node(), self.tint().unwrap_or_default());
        for (index, chunk) in layout.chunks.iter().enumerate() {
            let instances = chunk.local_range(&self.batch.instances);
            if instances.is_empty() {
                continue;
            }
            self.context.bind([(SLOT_BONES, Resource::Table(bones.table(chunk)))]);
            let constants = DrawConstants {
                tint,
                grid_size: mesh.grid_size,
                selected_node,
                cascade: cascade.unwrap_or(0),
                depth_pull: self.depth_pull,
                ..layout.constants(chunk, 0)
            };
            commands.push_constants(&pipelines.layout, &constants);
            match &draw.plan.on_device {
                Some(culling) => {
                    let view = cascade.map_or(0, |cascade| 1 + cascade as usize);
                    let expected = culling.expected_instances(self.batch.level, view, instances.len());
                    let time = expected * layout.submesh_cost(self.submesh);
                    self.context.indirect_draws[self.actor].draw(commands, index, view, self.number, time)?;
                }
                None => self.draw_instances(instances, layout.triangle_cost())?,
            }
        }
        Ok(())
    }

    /// A draw that is too long for one submission is cut between instances, and a single instance between triangles.
    fn draw_instances(&self, instances: Range<u32>, per_triangle: Nanoseconds) -> Result<()> {
        let Context { commands, splitter, .. } = self.context;
        let (first_index, triangle_count) = (self.submesh.indices.start, self.submesh.indices.len() as u32 / 3);
        for instances in commands.ranges_in_budget(instances, per_triangle * u64::from(triangle_count)) {
            let in_all_instances = per_triangle * instances.len() as u64;
            for triangles in commands.ranges_in_budget(0..triangle_count, in_all_instances) {
                commands.spend(in_all_instances * triangles.len() as u64)?;
                let indices = first_index + 3 * triangles.start..first_index + 3 * triangles.end;
                splitter.draw_indexed(commands, indices, instances.clone());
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
