//! A model in a scene, with all its instances.

mod bounds;
mod clip_extents;
mod extent;
mod joint_spheres;
mod joints;
mod mix_bounds;
mod mixed_instance;
mod per_instance;
mod posing;
mod slot_bounds;
mod supplied_pose;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec4};

use self::clip_extents::ClipExtents;
use self::extent::Extent;
pub(super) use self::extent::extreme_points;
pub(crate) use self::joint_spheres::JointSphere;
use self::mix_bounds::ClipRanges;
use self::mixed_instance::MixedInstance;
use self::per_instance::PerInstance;
use self::slot_bounds::SlotBounds;
pub(crate) use self::supplied_pose::SuppliedPose;
use crate::animation::{Clip, PerClip, Player};
use crate::model::Model;
use crate::skinning::{BakedRig, Deformer, Instance};

/// Work on fewer instances than this is not worth another thread.
pub(crate) const INSTANCES_PER_TASK: usize = 4096;

/// One model, the way it deforms, and its instances.
///
/// An instance shows what its [`Player`] plays, with the layers and the blend of [`set_mix`](Self::set_mix), unless it
/// has been given a pose with [`set_pose`](Self::set_pose).
/// Actors of one model, or of clones of it, share its meshes and textures on the device. Each bakes its own clips.
pub struct Actor {
    /// Each has its own player and transform.
    pub instances: Vec<Instance>,
    poses: PerInstance<SuppliedPose>,
    mixes: PerInstance<MixedInstance>,
    tint: Option<Vec4>,
    hides_joints: bool,
    deformer: Deformer,
    baked_rig: Arc<BakedRig>,
    /// The model that levels of detail are built from. It outlasts an edit of keys.
    lod_source: Arc<Model>,
    extents: Arc<ClipExtents>,
    /// With one, an extent that has not been measured is only requested.
    extent_placeholder: Option<Extent>,
    clip_ranges: PerClip<ClipRanges>,
    slot_bounds: OnceLock<SlotBounds>,
    joint_spheres: OnceLock<Vec<JointSphere>>,
}

impl Actor {
    /// An actor with no instances yet.
    pub fn new(deformer: Deformer) -> Self {
        Self {
            instances: Vec::new(),
            poses: PerInstance::new(),
            mixes: PerInstance::new(),
            tint: None,
            hides_joints: false,
            baked_rig: Arc::new(BakedRig::new(deformer.posed_model().clone())),
            lod_source: deformer.model().clone(),
            extents: Arc::new(ClipExtents::new(deformer.clone())),
            extent_placeholder: None,
            clip_ranges: PerClip::new(deformer.posed_model().clips().len()),
            slot_bounds: OnceLock::new(),
            joint_spheres: OnceLock::new(),
            deformer,
        }
    }

    /// Replaces the instances with one for each player, all at the origin and without supplied poses or mixes.
    pub fn set_players(&mut self, players: impl IntoIterator<Item = Player>) {
        let instance = |player| Instance { player, world_from_model: Affine3A::IDENTITY };
        self.instances = players.into_iter().map(instance).collect();
        self.poses.clear();
        self.mixes.clear();
    }

    /// Removes the instance at this index. Those after it move up, with their supplied poses and mixes.
    ///
    /// # Panics
    ///
    /// If there is no such instance.
    pub fn remove_instance(&mut self, instance: usize) -> Instance {
        self.poses.remove(instance);
        self.mixes.remove(instance);
        self.instances.remove(instance)
    }

    /// The old name of [`set_players`](Self::set_players).
    #[deprecated(note = "renamed to `set_players`")]
    pub fn cast(&mut self, players: impl IntoIterator<Item = Player>) {
        self.set_players(players);
    }

    /// The model, and how it deforms.
    pub fn deformer(&self) -> &Deformer {
        &self.deformer
    }

    /// Changes the skinning method or the clips, or the whole model. The instances stay. So do supplied poses and
    /// mixes, if the model that drives the actor (its cage, if it has one) is a clone of the old with the same nodes.
    pub fn set_deformer(&mut self, deformer: Deformer) {
        let old = std::mem::replace(self, Self::new(deformer));
        self.instances = old.instances;
        self.tint = old.tint;
        self.hides_joints = old.hides_joints;
        self.extent_placeholder = old.extent_placeholder;

        let (old_model, model) = (old.deformer.model(), self.deformer.model());
        let is_known = |clip: &Clip| old.lod_source.clips().iter().any(|old| old.name == clip.name);
        if model.shares_skin_with(old_model) && model.clips().iter().all(is_known) {
            self.lod_source = old.lod_source;
        }
        if self.baked_rig.model().shares_skin_with(old.baked_rig.model()) {
            self.poses = old.poses;
            self.mixes = old.mixes;
            self.mixes.values_mut().for_each(MixedInstance::forget_bounds);
            self.slot_bounds = old.slot_bounds;
        }
    }

    /// Has all instances drawn in one see-through colour, in linear RGBA, and cast no shadow: for a ghost, or for
    /// a model laid over another. None gives them their materials back.
    pub fn set_tint(&mut self, tint: Option<Vec4>) {
        self.tint = tint;
    }

    /// What [`set_tint`](Self::set_tint) was given.
    pub fn tint(&self) -> Option<Vec4> {
        self.tint
    }

    /// What poses the instances that follow their players.
    pub fn baked_rig(&self) -> &Arc<BakedRig> {
        &self.baked_rig
    }

    /// The old name of [`baked_rig`](Self::baked_rig).
    #[deprecated(note = "renamed to `baked_rig`")]
    pub fn rig(&self) -> &Arc<BakedRig> {
        self.baked_rig()
    }

    /// An actor of the same deformer with no instances, which shares the baked clips and the extents.
    pub(crate) fn empty_copy(&self) -> Self {
        Self {
            baked_rig: self.baked_rig.clone(),
            lod_source: self.lod_source.clone(),
            extents: self.extents.clone(),
            extent_placeholder: self.extent_placeholder.clone(),
            ..Self::new(self.deformer.clone())
        }
    }

    /// The model to build this actor's levels of detail from: its own, as it was before any edits of keys.
    pub(crate) fn lod_source(&self) -> &Arc<Model> {
        &self.lod_source
    }

    fn slot_bounds(&self) -> &SlotBounds {
        self.slot_bounds.get_or_init(|| SlotBounds::new(self.baked_rig.model()))
    }
}
