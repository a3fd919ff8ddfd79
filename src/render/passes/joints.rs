//! Draws bones and joint spheres into the G-buffer with no depth test, so that they show through the body.

use super::Context;
use crate::gpu::{Attachment, Resource, Result};
use crate::render::bones::joint_stride;
use crate::render::interface::{JointConstants, NO_NODE, SLOT_BONES, SLOT_MODEL};
use crate::render::pipelines::{Desc, Shader};

pub fn record(context: &Context) -> Result<()> {
    let gbuffer = &context.targets.gbuffer;
    context.commands.pass(Some(Attachment::Keep(gbuffer)), None, || {
        context.pipelines.graphics(context.commands, Desc::new(Shader::JointQuads, Shader::Joints, gbuffer.format))?;
        // Bones first, so that spheres cover their ends.
        for draws_bones in [true, false] {
            (0..context.scene.actors.len()).for_each(|actor| draw(context, actor, draws_bones));
        }
        Ok(())
    })
}

fn draw(context: &Context, index: usize, draws_bones: bool) {
    let (actor, plan) = (&context.scene.actors[index], &context.plan.actors[index]);
    let Some(links) = context.assets[index].links() else { return };
    let joints = actor.deformer().rig().joints();
    let selection = context.options.selection.filter(|selection| selection.actor == index);
    let selected_joint = selection.and_then(|selection| joints.binary_search(&selection.node).ok());
    let selected =
        selection.and_then(|selection| plan.order.iter().position(|&(_, own)| own as usize == selection.instance));

    for chunk in &context.bones.placements[index].joint_chunks {
        context.bind([(SLOT_BONES, Resource::Table(context.bones.table(chunk))), (SLOT_MODEL, Resource::Table(links))]);
        let constants = JointConstants {
            base: chunk.base as u32,
            stride: joint_stride(actor) as u32,
            draws_bones: draws_bones.into(),
            selected_joint: selected_joint.map_or(NO_NODE, |joint| joint as u32),
            selected_instance: selected
                .and_then(|place| place.checked_sub(chunk.instances.start))
                .map_or(NO_NODE, |place| place as u32),
            scale: plan.instances[chunk.instances.start].world_from_model.matrix3.y_axis.length(),
        };
        context.commands.push_constants(&context.pipelines.layout, &constants);
        context.commands.draw(0..6 * joints.len() as u32, 0..chunk.instances.len() as u32);
    }
}
