//! Poses instances on the host, and writes their texels of the bone buffer.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use glam::{Affine3A, Vec4};
use rayon::prelude::*;

use super::layout::BoneLayout;
use crate::gpu::Texel;
use crate::math::{affine_from_rows, affine_rows};
use crate::render::actor_draw::ActorDraw;
use crate::render::assets::MorphRange;
use crate::render::shader_interface::{
    CAGE, DECOMPOSED_BONE, DEFORMED, LINEAR, TANGENTS, TRANSMISSION, pack_direction,
};
use crate::scene::SuppliedPose;
use crate::skinning::{DecomposedBone, DeformedVertex};

/// Few enough instances that their bones stay in the cache from being posed until they are written.
const MIXED_AT_ONCE: usize = 256;

/// What must be read again is kept here and out of mapped memory, which is slow to read.
#[derive(Default)]
pub struct BoneWriter {
    rows: Vec<[Vec4; 3]>,
    morph_weights: Vec<f32>,
}

impl BoneWriter {
    /// Fills the chunk that holds this range of the plan's instances.
    pub fn write_instances(
        &mut self,
        layout: &BoneLayout,
        draw: &ActorDraw,
        range: &Range<usize>,
        chunk: &mut [Texel],
    ) {
        let (bones, morph_lists) = chunk.split_at_mut(range.len() * layout.bone_stride);
        if matches!(layout.technique, DEFORMED | CAGE) {
            return write_deformed(layout, draw, range, bones);
        }
        self.write_baked(layout, draw, range, bones, morph_lists);
        for &supplied in draw.plan.supplied_in(range) {
            let Some((pose, world_from_model)) = draw.plan.supplied_pose(draw.actor, supplied) else { continue };
            let index = supplied.in_plan - range.start;
            let bones = &mut bones[index * layout.bone_stride..][..layout.bone_stride];
            let morph_list = &mut morph_lists[index * layout.morph_stride..][..layout.morph_stride];
            write_pose(layout, &draw.model.morphs, pose, world_from_model, bones, morph_list);
        }
    }

    /// For an actor that the device poses: writes the bones and then the list of morph targets of each of the plan's
    /// supplied instances in turn.
    pub fn write_supplied(layout: &BoneLayout, draw: &ActorDraw, texels: &mut [Texel]) {
        let ActorDraw { actor, plan, .. } = *draw;
        let (baked_rig, morphs) = (actor.baked_rig(), &draw.model.morphs[..]);
        let (bone_count, morph_count) = (baked_rig.bone_count(), baked_rig.morph_count());
        let groups =
            plan.supplied.par_chunks(MIXED_AT_ONCE).zip(texels.par_chunks_mut(MIXED_AT_ONCE * layout.stride()));
        groups.for_each_init(Self::default, |Self { rows, morph_weights }, (supplied, texels)| {
            let mixed = supplied.iter().filter(|own| actor.supplied_pose(own.in_actor).is_none());
            let (instances, mixes): (Vec<_>, Vec<_>) =
                mixed.map(|own| (plan.instances[own.in_plan], actor.mix(own.in_actor))).unzip();
            rows.resize(instances.len() * bone_count, [Vec4::ZERO; 3]);
            morph_weights.resize(instances.len() * morph_count, 0.0);
            baked_rig.pose_mixed(&instances, &mixes, rows, morph_weights);

            let mut next_mixed = 0;
            for (&own, texels) in supplied.iter().zip(texels.chunks_mut(layout.stride())) {
                let (bones, morph_list) = texels.split_at_mut(layout.bone_stride);
                if let Some((pose, world_from_model)) = plan.supplied_pose(actor, own) {
                    write_pose(layout, morphs, pose, world_from_model, bones, morph_list);
                } else {
                    let rows = rows[next_mixed * bone_count..].iter().copied();
                    write_palette(layout, morphs, rows, &morph_weights[next_mixed * morph_count..], bones, morph_list);
                    next_mixed += 1;
                }
            }
        });
    }

    /// Fills the overlay's chunk with the world transform of each joint of each instance.
    pub fn write_joints(&mut self, draw: &ActorDraw, range: &Range<usize>, chunk: &mut [Texel]) {
        let Some(overlay) = &draw.rig.overlay else { return };
        let (baked_rig, rows) = (&overlay.baked_rig, cast_slice_mut(chunk));
        self.morph_weights.resize(range.len() * baked_rig.morph_count(), 0.0);
        let mixes = draw.plan.mixes_in(draw.actor, range);
        baked_rig.pose_mixed(&draw.plan.instances[range.clone()], &mixes, rows, &mut self.morph_weights);

        let joints = baked_rig.model().joints();
        for &supplied in draw.plan.supplied_in(range) {
            let Some((pose, world_from_model)) = draw.plan.supplied_pose(draw.actor, supplied) else { continue };
            let own_rows = &mut rows[(supplied.in_plan - range.start) * joints.len()..];
            for (out, joint) in own_rows.iter_mut().zip(joints) {
                *out = affine_rows(&(world_from_model * pose.poser().world()[joint.index()]));
            }
        }
    }

    fn write_baked(
        &mut self,
        layout: &BoneLayout,
        draw: &ActorDraw,
        range: &Range<usize>,
        bones: &mut [Texel],
        morph_lists: &mut [Texel],
    ) {
        let (baked_rig, instances) = (draw.actor.baked_rig(), &draw.plan.instances[range.clone()]);
        let mixes = draw.plan.mixes_in(draw.actor, range);
        self.morph_weights.resize(instances.len() * baked_rig.morph_count(), 0.0);
        if layout.technique == LINEAR {
            baked_rig.pose_mixed(instances, &mixes, cast_slice_mut(bones), &mut self.morph_weights);
        } else {
            self.rows.resize(instances.len() * baked_rig.bone_count(), [Vec4::ZERO; 3]);
            baked_rig.pose_mixed(instances, &mixes, &mut self.rows, &mut self.morph_weights);
            let outputs = cast_slice_mut(bones).par_iter_mut().with_min_len(256);
            outputs.zip(&self.rows).for_each(|(out, rows)| *out = decomposed_bone(rows));
        }
        if layout.has_morphs() {
            let weights = self.morph_weights.chunks(baked_rig.morph_count());
            for (list, weights) in morph_lists.chunks_mut(layout.morph_stride).zip(weights) {
                list_active_morphs(&draw.model.morphs, weights, list);
            }
        }
    }
}

fn write_pose(
    layout: &BoneLayout,
    morphs: &[MorphRange],
    pose: &SuppliedPose,
    world_from_model: Affine3A,
    bones: &mut [Texel],
    morph_list: &mut [Texel],
) {
    let palette = pose.poser().palette();
    let rows = palette.bones.iter().map(|&bone| affine_rows(&(world_from_model * bone)));
    write_palette(layout, morphs, rows, &palette.morph_weights, bones, morph_list);
}

/// Writes the bones and the list of morph targets of one instance.
fn write_palette(
    layout: &BoneLayout,
    morphs: &[MorphRange],
    rows: impl Iterator<Item = [Vec4; 3]>,
    morph_weights: &[f32],
    bones: &mut [Texel],
    morph_list: &mut [Texel],
) {
    if layout.technique == LINEAR {
        cast_slice_mut(bones).iter_mut().zip(rows).for_each(|(out, rows)| *out = rows);
    } else {
        cast_slice_mut(bones).iter_mut().zip(rows).for_each(|(out, rows)| *out = decomposed_bone(&rows));
    }
    if layout.has_morphs() {
        list_active_morphs(morphs, morph_weights, morph_list);
    }
}

/// For the techniques whose texels are vertices: all of the model's, or the corners of its cage.
fn write_deformed(layout: &BoneLayout, draw: &ActorDraw, range: &Range<usize>, texels: &mut [Texel]) {
    let ActorDraw { actor, plan, .. } = *draw;
    let deformer = actor.deformer();
    let outputs = texels.par_chunks_mut(layout.bone_stride).zip(range.clone());
    match deformer.cage() {
        Some(cage) if layout.technique == CAGE => outputs.for_each(|(out, index)| {
            for (texel, corner) in out.iter_mut().zip(cage.corners(&plan.palette(actor, index))) {
                *texel = bytemuck::cast(corner.extend(0.0));
            }
        }),
        _ => {
            let scratch = || vec![DeformedVertex::default(); deformer.model().vertex_count()];
            let needs_tangents =
                draw.model.materials.states().any(|state| state.features & (TANGENTS | TRANSMISSION) != 0);
            outputs.for_each_init(scratch, |vertices, (out, index)| {
                let palette = plan.palette(actor, index);
                deformer.deform(&palette, vertices);
                out.copy_from_slice(cast_slice(vertices));
                if needs_tangents {
                    let frames = deformer.tangents_and_scales(&palette).zip(vertices);
                    for ([position, normal], ((tangent, scale), vertex)) in out.as_chunks_mut().0.iter_mut().zip(frames)
                    {
                        position[3] = (vertex.handedness * scale.max(f32::MIN_POSITIVE)).to_bits();
                        normal[3] = pack_direction(tangent);
                    }
                }
            });
        }
    }
}

fn decomposed_bone(rows @ &[x, y, z]: &[Vec4; 3]) -> [Vec4; DECOMPOSED_BONE as usize] {
    let DecomposedBone { rigid, stretch } = DecomposedBone::new(&affine_from_rows(rows));
    let [a, b, c] = [stretch.x_axis, stretch.y_axis, stretch.z_axis].map(|axis| axis.extend(0.0));
    [x, y, z, rigid.real.into(), rigid.dual.into(), a, b, c]
}

/// The targets whose weight is not zero, and then an empty one.
fn list_active_morphs(targets: &[MorphRange], weights: &[f32], list: &mut [Texel]) {
    let active = targets.iter().filter(|target| weights[target.morph as usize] != 0.0);
    let entries = active.map(|target| {
        [target.first_vertex, target.vertex_count, target.first_delta, weights[target.morph as usize].to_bits()]
    });
    list.iter_mut().zip(entries.chain([[0; 4]])).for_each(|(texel, entry)| *texel = entry);
}
