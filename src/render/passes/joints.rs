//! Draws bones and joint spheres into the G-buffer with no depth test, so that they show through the body.

use super::context::Context;
use crate::gpu::{Attachment, Resource, Result};
use crate::render::actor_draw::ActorDraw;
use crate::render::cost;
use crate::render::pipelines::{PipelineDesc, Shader};
use crate::render::shader_interface::{JointConstants, NO_NODE, SLOT_BONES, SLOT_MODEL};

pub fn record(context: &Context) -> Result<()> {
    let gbuffer = &context.targets.gbuffer;
    context.commands.pass(&[Attachment::Keep(gbuffer)], None, || {
        context.pipelines.graphics(
            context.commands,
            PipelineDesc::new(Shader::JointsVertex, Shader::JointsFragment, gbuffer.format),
        )?;
        // Bones first, so that spheres cover their ends.
        for draws_bones in [true, false] {
            (0..context.draws.len()).try_for_each(|actor| draw(context, actor, draws_bones))?;
        }
        Ok(())
    })
}

fn draw(context: &Context, index: usize, draws_bones: bool) -> Result<()> {
    let (ActorDraw { actor, rig, plan, .. }, layout) = (context.draws[index], &context.bones.layouts[index]);
    let Some(overlay) = &rig.overlay else { return Ok(()) };
    let joints = actor.deformer().posed_model().joints();
    let selection = context.options.selection.filter(|selection| selection.actor == index);
    let selected_joint = selection.and_then(|selection| joints.binary_search(&selection.node).ok());
    let selected = selection.and_then(|selection| plan.position_of(selection.instance));

    for chunk in &layout.joint_chunks {
        context.bind([
            (SLOT_BONES, Resource::Table(context.bones.table(chunk))),
            (SLOT_MODEL, Resource::Table(&overlay.spheres)),
        ]);
        let constants = JointConstants {
            base: chunk.base as u32,
            stride: layout.joint_stride as u32,
            draws_bones: draws_bones.into(),
            selected_joint: selected_joint.map_or(NO_NODE, |joint| joint as u32),
            selected_instance: selected
                .and_then(|position| position.checked_sub(chunk.instances.start))
                .map_or(NO_NODE, |position| position as u32),
            scale: plan.instances[chunk.instances.start].world_from_model.matrix3.y_axis.length(),
        };
        context.commands.push_constants(&context.pipelines.layout, &constants);
        let each = cost::JOINT * joints.len() as u64;
        for instances in context.commands.ranges_in_budget(0..chunk.instances.len() as u32, each) {
            context.commands.spend(each * instances.len() as u64)?;
            context.commands.draw(0..6 * joints.len() as u32, instances);
        }
    }
    Ok(())
}
