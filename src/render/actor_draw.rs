//! One actor as a frame draws it: its assets and its planned instances.

use super::assets::{Assets, GpuMesh, ModelAssets, RigAssets};
use super::plan::{ActorPlan, Batch};
use super::shader_interface::{SLOT_INFLUENCES, SLOT_MODEL, SLOT_PRECOMPUTED};
use crate::gpu::{Commands, Layout, Resource};
use crate::lod::Submesh;
use crate::scene::Actor;
use crate::skinning::Instance;

#[derive(Clone, Copy)]
pub struct ActorDraw<'a> {
    pub actor: &'a Actor,
    pub model: &'a ModelAssets,
    pub rig: &'a RigAssets,
    pub plan: &'a ActorPlan,
}

impl<'a> ActorDraw<'a> {
    /// One for each actor, of which `assets` and `plans` must have been made.
    pub fn all(actors: &'a [Actor], assets: &'a Assets, plans: &'a [ActorPlan]) -> Vec<Self> {
        let draw = |(index, (actor, plan))| {
            let (model, rig) = assets.of(index);
            Self { actor, model, rig, plan }
        };
        actors.iter().zip(plans).enumerate().map(draw).collect()
    }

    /// Those that have a place in the bone buffer, in its order.
    pub fn instances(&self) -> &'a [Instance] {
        if self.plan.on_device.is_some() { &self.actor.instances } else { &self.plan.instances }
    }

    /// Each submesh of each batch, finest level first.
    pub fn submeshes(self) -> impl Iterator<Item = (&'a Batch, &'a GpuMesh, &'a Submesh)> {
        self.plan.batches.iter().flat_map(move |batch| {
            let mesh = self.model.mesh(batch.level);
            mesh.submeshes.iter().map(move |submesh| (batch, mesh, submesh))
        })
    }

    /// Binds all that `shaders/deform.glsl` reads but the bones.
    pub fn bind_skin(&self, commands: &Commands, layout: &Layout, mesh: &GpuMesh) {
        // A slot that a shader names must hold something, even where it is never read.
        let precomputed = self.rig.precomputed.as_ref().unwrap_or(&self.model.table);
        let tables =
            [(SLOT_INFLUENCES, &mesh.influences), (SLOT_MODEL, &self.model.table), (SLOT_PRECOMPUTED, precomputed)];
        commands.bind(layout, tables.map(|(slot, table)| (slot, Resource::Table(table))));
    }
}
