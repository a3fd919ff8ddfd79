//! The instances of one actor that a frame draws, sorted into batches.

use std::ops::{Range, RangeInclusive};

use glam::Affine3A;
use rayon::prelude::*;

use super::culler::{Culler, FEW_INSTANCES, SortKey};
use super::shadows::ShadowReach;
use super::survey::Survey;
use crate::animation::{Mix, Player};
use crate::lod::LEVEL_ERRORS;
use crate::math::golden_ratio_sequence;
use crate::render::assets::{ModelAssets, RigAssets};
use crate::render::shader_interface::VIEW_COUNT;
use crate::scene::{Actor, SuppliedPose};
use crate::skinning::{Instance, Palette};

/// Of a crowd that the device culls, the host culls this many, to know how long the draws will take.
const MAX_SAMPLE_SIZE: usize = 256;

/// Instances that are drawn together.
pub struct Batch {
    pub level: usize,
    /// False for those of which only the shadow shows.
    pub in_view: bool,
    /// A bit for each cascade that they cast a shadow in.
    pub cascades: u8,
    pub instances: Range<usize>,
}

/// A drawn instance that only the host can pose: it has a supplied pose, or a mix.
#[derive(Clone, Copy)]
pub struct SuppliedInstance {
    /// Its index in [`ActorPlan::instances`].
    pub in_plan: usize,
    pub in_actor: usize,
}

/// What the host knows of a crowd that the device culls.
pub struct DeviceCulling {
    pub survey: Survey,
    pub levels: RangeInclusive<usize>,
    /// The camera, and each cascade.
    pub views: usize,
    pub may_cull: bool,
    pub shadow_reach: ShadowReach,
    /// For each level and view, how many of a sample of the instances the host would draw there.
    sampled: [[u32; VIEW_COUNT as usize]; LEVEL_ERRORS.len()],
    sample_size: usize,
}

impl DeviceCulling {
    /// About how many of `count` instances the device will draw at this level. View 0 is the camera's.
    pub fn expected_instances(&self, level: usize, view: usize, count: usize) -> u64 {
        u64::from(self.sampled[level][view]) * count as u64 / self.sample_size as u64
    }
}

#[derive(Default)]
pub struct ActorPlan {
    /// If the device culls, `instances` is empty, and each level that it may choose has a batch of all the actor's.
    pub on_device: Option<DeviceCulling>,
    /// Those that are drawn, batch after batch. An instance's index here is its index in the bone buffer.
    /// One with a supplied pose plays the rest pose here, so that no clip is baked for it.
    pub instances: Vec<Instance>,
    /// In the order of `instances`.
    pub supplied: Vec<SuppliedInstance>,
    /// The clips whose bounds the frame went without.
    pub unmeasured: Vec<Option<usize>>,
    /// Finest first.
    pub batches: Vec<Batch>,
    /// Whether some instance's transform or supplied pose turns triangles inside out.
    pub mirrored: bool,
    /// For each of `instances`, its key and its index in the actor.
    order: Vec<(SortKey, u32)>,
}

impl ActorPlan {
    /// These instances as their players pose them, in no batch.
    pub fn of_instances(instances: &[Instance]) -> Self {
        Self { instances: instances.into(), ..Self::default() }
    }

    /// Every instance of the actor in its own order, in no batch.
    pub fn unculled(actor: &Actor) -> Self {
        let mut plan = Self::default();
        (0..actor.instances.len()).for_each(|index| plan.push(actor, index));
        plan
    }

    pub(super) fn update(&mut self, actor: &Actor, model: &ModelAssets, rig: &RigAssets, culler: &Culler) {
        let (model, bounds) = (&model.lod_builder, &rig.bounds);
        self.on_device = None;
        self.unmeasured.clear();
        if actor.instances.len() <= FEW_INSTANCES {
            let indices = 0..actor.instances.len();
            self.unmeasured.extend(indices.filter_map(|index| culler.unmeasured_clip(actor, bounds, index)));
        }
        if actor.instances.len() > FEW_INSTANCES {
            // Each clip is measured here, once, rather than by all cores at a time below.
            for (index, instance) in actor.instances.iter().enumerate() {
                if actor.supplied_pose(index).is_none() {
                    bounds.of_clip(instance.player.clip);
                }
            }
        }
        let mut order = std::mem::take(&mut self.order);
        let indices = (0..actor.instances.len()).into_par_iter().with_min_len(1024);
        indices.map(|index| (culler.sort_key(actor, model, bounds, index), index as u32)).collect_into_vec(&mut order);
        order.retain(|(key, _)| !key.culled);
        order.par_sort_unstable();

        self.instances.clear();
        self.supplied.clear();
        self.mirrored = false;
        order.iter().for_each(|&(_, index)| self.push(actor, index as usize));

        self.batches.clear();
        let mut start = 0;
        let batch_of = |key: &SortKey| (key.level, key.shadow_only, key.cascades);
        for batch in order.chunk_by(|(a, _), (b, _)| batch_of(a) == batch_of(b)) {
            let (SortKey { level, shadow_only, cascades, .. }, _) = batch[0];
            self.batches.push(Batch {
                level: level.into(),
                in_view: !shadow_only,
                cascades,
                instances: start..start + batch.len(),
            });
            start += batch.len();
        }
        self.order = order;
    }

    pub(super) fn leave_to_device(
        &mut self,
        actor: &Actor,
        model: &ModelAssets,
        rig: &RigAssets,
        survey: Survey,
        culler: &Culler,
    ) {
        let levels = culler.levels(actor, &model.lod_builder, &survey);
        let sample_size = actor.instances.len().min(MAX_SAMPLE_SIZE);
        let mut sampled = [[0; VIEW_COUNT as usize]; LEVEL_ERRORS.len()];
        for index in sample_indices(actor.instances.len(), sample_size) {
            let key = culler.sort_key(actor, &model.lod_builder, &rig.bounds, index);
            let level = usize::from(key.level).clamp(*levels.start(), *levels.end());
            let views = u32::from(!key.shadow_only) | u32::from(key.cascades) << 1;
            (0..).zip(&mut sampled[level]).for_each(|(view, count)| *count += views >> view & 1);
        }
        let batch = |level| Batch { level, in_view: true, cascades: u8::MAX, instances: 0..actor.instances.len() };
        let views = 1 + culler.shadows.cascades.len();
        *self = Self {
            batches: levels.clone().map(batch).collect(),
            mirrored: survey.mirrored,
            on_device: Some(DeviceCulling {
                survey,
                levels,
                views,
                may_cull: culler.cull,
                shadow_reach: culler.shadows.reach,
                sampled,
                sample_size,
            }),
            ..Self::default()
        };
    }

    /// Where the actor's instance of this index is in `instances`, unless it is culled.
    pub fn position_of(&self, instance: usize) -> Option<usize> {
        self.order.iter().position(|&(_, index)| index as usize == instance)
    }

    /// Those of `supplied` that lie in this range of `instances`.
    pub fn supplied_in(&self, instances: &Range<usize>) -> &[SuppliedInstance] {
        let first_from = |index: usize| self.supplied.partition_point(|supplied| supplied.in_plan < index);
        &self.supplied[first_from(instances.start)..first_from(instances.end)]
    }

    /// A supplied pose, in model space, and the transform that places it. None for an instance that has only a mix.
    pub fn supplied_pose<'a>(
        &self,
        actor: &'a Actor,
        instance: SuppliedInstance,
    ) -> Option<(&'a SuppliedPose, Affine3A)> {
        Some((actor.supplied_pose(instance.in_actor)?, self.instances[instance.in_plan].world_from_model))
    }

    /// The mix of each instance in this range of `instances`; empty if none has one.
    pub fn mixes_in<'a>(&self, actor: &'a Actor, instances: &Range<usize>) -> Vec<Option<&'a Mix>> {
        let mut mixes = Vec::new();
        for own in self.supplied_in(instances).iter().filter(|own| actor.supplied_pose(own.in_actor).is_none()) {
            mixes.resize(instances.len(), None);
            mixes[own.in_plan - instances.start] = actor.mix(own.in_actor);
        }
        mixes
    }

    /// The world-space palette of one of `instances`.
    pub fn palette(&self, actor: &Actor, index: usize) -> Palette {
        let supplied = self.supplied_in(&(index..index + 1)).first();
        let Some((pose, world_from_model)) = supplied.and_then(|&own| self.supplied_pose(actor, own)) else {
            let mix = supplied.and_then(|own| actor.mix(own.in_actor));
            return actor.baked_rig().mixed_palette(&self.instances[index], mix);
        };
        let mut palette = pose.poser().palette().clone();
        palette.bones.iter_mut().for_each(|bone| *bone = world_from_model * *bone);
        palette
    }

    #[inline]
    fn push(&mut self, actor: &Actor, index: usize) {
        let mut instance = actor.instances[index];
        self.mirrored |= instance.world_from_model.matrix3.determinant() < 0.0;
        if actor.supplied_pose(index).is_some() || actor.mix(index).is_some() {
            self.supplied.push(SuppliedInstance { in_plan: self.instances.len(), in_actor: index });
        }
        if let Some(pose) = actor.supplied_pose(index) {
            self.mirrored |= pose.poser().palette().bones.iter().any(|bone| bone.matrix3.determinant() < 0.0);
            instance.player = Player::REST;
        }
        self.instances.push(instance);
    }
}

/// One from each of `size` equal runs, at an offset that falls in step with no row of a grid.
fn sample_indices(count: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..size).map(move |run| {
        let (start, end) = (run * count / size, (run + 1) * count / size);
        (start + (golden_ratio_sequence(run) * (end - start) as f32) as usize).min(end - 1)
    })
}
