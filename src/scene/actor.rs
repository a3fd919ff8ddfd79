//! A model in a scene, with all its instances.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3, Vec4};
use rayon::prelude::*;

use super::clip_extents::ClipExtents;
use super::extent::Extent;
use super::joint_spheres::{JointSphere, joint_spheres};
use super::mix_bounds::{ClipRanges, MixBounds};
use super::mixed_instance::MixedInstance;
use super::supplied_pose::{SlotBounds, SuppliedPose};
use crate::animation::{Clip, Mix, NodeId, PerClip, Player, Pose};
use crate::math::Bounds;
use crate::model::Model;
use crate::motion::find_joint;
use crate::skinning::{BakedRig, Deformer, Instance, Palette, Poser};

/// More instances than this are framed by the box round them all.
const MAX_TIGHTLY_FRAMED: usize = 400;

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
    /// By instance, as far as the last that has one.
    poses: Vec<Option<Box<SuppliedPose>>>,
    /// Likewise.
    mixes: Vec<Option<Box<MixedInstance>>>,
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
            poses: Vec::new(),
            tint: None,
            mixes: Vec::new(),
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
        if instance < self.poses.len() {
            self.poses.remove(instance);
        }
        if instance < self.mixes.len() {
            self.mixes.remove(instance);
        }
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
            self.mixes.iter_mut().flatten().for_each(|mixed| mixed.forget_bounds());
            self.slot_bounds = old.slot_bounds;
        }
    }

    /// Has the instance at this index show `pose` in place of what its player plays, until
    /// [`clear_pose`](Self::clear_pose). Its player runs on, and its transform still places it.
    /// Only the first call for an instance allocates. Poses are kept by index, so remove an instance with
    /// [`remove_instance`](Self::remove_instance), and clear the poses of any that you reorder.
    ///
    /// ```
    /// # use rigview::{animation::Player, scene::Actor, skinning::{Deformer, Method}};
    /// let model = rigview::import::load("assets/humanoid.glb")?;
    /// let mut pose = model.rest_pose().clone();
    /// pose.locals[0].translation.y += 10.0;
    ///
    /// let mut actor = Actor::new(Deformer::new(model, Method::Auto));
    /// actor.set_players([Player::new(0); 3]);
    /// actor.set_pose(1, &pose);
    /// assert!(actor.instance_bounds(1).max.y > 10.0 && actor.instance_bounds(0).max.y < 3.0);
    /// # Ok::<(), rigview::import::ImportError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If there is no such instance, or the pose has another number of nodes or morph weights than the
    /// rest pose of the model that drives the actor: the cage, if it has one.
    pub fn set_pose(&mut self, instance: usize, pose: &Pose) {
        let model = self.baked_rig.model();
        let counts = |pose: &Pose| (pose.locals.len(), pose.morph_weights.len());
        assert!(instance < self.instances.len(), "the actor has no instance {instance}");
        assert_eq!(counts(pose), counts(model.rest_pose()), "a pose needs the model's nodes and morph weights");
        if self.poses.len() <= instance {
            self.poses.resize_with(instance + 1, || None);
        }
        let slot_bounds = self.slot_bounds.get_or_init(|| SlotBounds::new(model));
        self.poses[instance].get_or_insert_default().set(model, slot_bounds, pose);
    }

    /// Has the instance at this index follow its player again.
    pub fn clear_pose(&mut self, instance: usize) {
        if let Some(pose) = self.poses.get_mut(instance) {
            *pose = None;
        }
    }

    /// The pose that the instance at this index was given, if any.
    pub fn pose(&self, instance: usize) -> Option<&Pose> {
        self.given_pose(instance).map(|given| given.poser().pose())
    }

    /// Gives the instance at this index layers and a blend, which its player's time drives. An empty mix takes them
    /// away. The baked kernels pose such an instance, always on the host. Like poses, mixes are kept by index.
    ///
    /// ```
    /// # use rigview::{animation::{Layer, LayerMode, Mix, Player}, scene::Actor, skinning::{Deformer, Method, Poser}};
    /// let model = rigview::import::load("assets/humanoid.glb")?;
    /// let [run, wave] = ["Run", "Wave"].map(|name| model.find_clip(name).unwrap());
    /// let shoulder = rigview::motion::find_joint(&model, "RightShoulder")?;
    ///
    /// let mut actor = Actor::new(Deformer::new(model, Method::Auto));
    /// actor.set_players([Player::new(run); 2]);
    /// actor.set_mix(1, Mix::of_layers([Layer::new(wave, LayerMode::Override).masked(shoulder)]));
    /// assert_ne!(actor.sample(0, &mut Poser::default()), actor.sample(1, &mut Poser::default()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If there is no such instance.
    pub fn set_mix(&mut self, instance: usize, mix: Mix) {
        assert!(instance < self.instances.len(), "the actor has no instance {instance}");
        if self.mixes.len() <= instance {
            self.mixes.resize_with(instance + 1, || None);
        }
        self.mixes[instance] = (!mix.is_empty()).then(|| Box::new(MixedInstance::new(mix)));
    }

    /// The layers and the blend of the instance at this index, if it has any.
    pub fn mix(&self, instance: usize) -> Option<&Mix> {
        self.mixed(instance).map(MixedInstance::mix)
    }

    /// The same, to change a weight or a mask without allocating.
    pub fn mix_mut(&mut self, instance: usize) -> Option<&mut Mix> {
        self.instances.get(instance)?;
        self.mixes.get_mut(instance)?.as_deref_mut().map(MixedInstance::mix_mut)
    }

    /// Takes the layers and the blend from every instance.
    pub fn clear_mixes(&mut self) {
        self.mixes.clear();
    }

    /// Moves the blend of the instance at this index, if it has one, to `parameter`. The step under way goes on.
    pub fn set_blend_parameter(&mut self, instance: usize, parameter: f32) {
        let (Some(Some(mixed)), Some(own)) = (self.mixes.get_mut(instance), self.instances.get(instance)) else {
            return;
        };
        if let Some(blend) = &mut mixed.mix_mut().blend {
            blend.set_parameter(parameter, self.baked_rig.model().clips(), own.player.time);
        }
    }

    /// Poses the instance at this index as it is drawn: by its supplied pose, or else by its player and its mix.
    /// Afterwards `poser` also has its pose and its nodes' world transforms.
    ///
    /// # Panics
    ///
    /// If there is no such instance.
    pub fn sample<'a>(&self, instance: usize, poser: &'a mut Poser) -> &'a Palette {
        let Instance { player, world_from_model } = &self.instances[instance];
        let model = self.baked_rig.model();
        match (self.pose(instance), self.mix(instance)) {
            (Some(pose), _) => poser.apply(model, pose, *world_from_model),
            (None, Some(mix)) => poser.play_mixed(model, player, mix, *world_from_model),
            (None, None) => poser.play(model, player, *world_from_model),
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

    /// The joint that this name means, as [`find_joint`] reads it, among those that the model's skins bind. Of several
    /// with this very name, the first.
    pub fn joint_named(&self, name: &str) -> Option<NodeId> {
        let model = self.deformer.model();
        let exact = model.joints().iter().copied().find(|&joint| model.skeleton().name(joint) == name);
        exact.or_else(|| find_joint(model, name).ok().filter(|joint| model.joints().contains(joint)))
    }

    /// Whether the joint overlay shows. A model without meshes shows it whether or not it is `wanted`.
    pub fn shows_joints(&self, wanted: bool) -> bool {
        ((wanted && !self.hides_joints) || self.deformer.model().meshes().is_empty())
            && !self.baked_rig.model().joints().is_empty()
    }

    /// Leaves this actor out of the joint overlay, unless it has no meshes to show instead.
    pub fn set_hides_joints(&mut self, hides_joints: bool) {
        self.hides_joints = hides_joints;
    }

    /// The overlay's sphere for each joint of the model that drives the actor.
    pub fn joint_spheres(&self) -> &[JointSphere] {
        self.joint_spheres
            .get_or_init(|| joint_spheres(self.baked_rig.model(), self.extents.measure(None).pose_size.length()))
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

    /// The space that an instance fills in the course of its clip, as seen at a few moments of it.
    pub fn bounds_of(&self, instance: &Instance) -> Bounds {
        self.extent(instance.player.clip).whole.transformed(&instance.world_from_model)
    }

    /// The space that the instance at this index fills: in its supplied pose, or else as [`bounds_of`](Self::bounds_of)
    /// for its clip and those of its mix. A pose's bounds are those of linear blending, and of the cage if there is one.
    ///
    /// # Panics
    ///
    /// If there is no such instance.
    pub fn instance_bounds(&self, instance: usize) -> Bounds {
        let bounds = match self.given_pose(instance) {
            Some(given) => given.bounds,
            None => self.clip_extents(instance).map(|extent| extent.whole).collect(),
        };
        bounds.transformed(&self.instances[instance].world_from_model)
    }

    pub(super) fn bounds(&self) -> Bounds {
        if self.instances.len() <= INSTANCES_PER_TASK || !self.follows_players() {
            return (0..self.instances.len()).map(|instance| self.instance_bounds(instance)).collect();
        }
        let of_part = |part: &[Instance]| part.iter().map(|instance| self.bounds_of(instance)).collect();
        self.instances.par_chunks(INSTANCES_PER_TASK).map(of_part).reduce(Bounds::default, Bounds::union)
    }

    /// Whether no instance has a supplied pose or a mix.
    pub(crate) fn follows_players(&self) -> bool {
        self.poses.iter().all(Option::is_none) && self.mixes.iter().all(Option::is_none)
    }

    /// Points in world space that a picture must hold to show every instance.
    pub(super) fn framing_points(&self) -> Vec<Vec3> {
        let corners = |bounds: Bounds| if bounds.is_empty() { Vec::new() } else { bounds.corners().to_vec() };
        if self.instances.len() > MAX_TIGHTLY_FRAMED {
            return corners(self.bounds());
        }
        let mut points = Vec::new();
        for (index, instance) in self.instances.iter().enumerate() {
            let hull = match self.given_pose(index) {
                Some(given) => corners(given.bounds),
                None => self.clip_extents(index).flat_map(|extent| extent.hull.iter().copied()).collect(),
            };
            points.extend(hull.iter().map(|&point| instance.world_from_model.transform_point3(point)));
        }
        points
    }

    pub(crate) fn extent(&self, clip: Option<usize>) -> &Extent {
        match &self.extent_placeholder {
            Some(placeholder) => self.extents.get_or_request(clip, placeholder),
            None => self.extents.measure(clip),
        }
    }

    pub(crate) fn extents(&self) -> &Arc<ClipExtents> {
        &self.extents
    }

    /// From now on, the present extent of its first instance stands for any that has not been measured.
    #[cfg(feature = "window")]
    pub(crate) fn defer_measuring(&mut self) {
        let clip = self.instances.first().and_then(|first| first.player.clip);
        self.extent_placeholder = Some(self.extent(clip).clone());
    }

    /// An actor of the same deformer with no instances, which shares the baked clips and the extents.
    #[cfg(feature = "vulkan")]
    pub(crate) fn empty_copy(&self) -> Self {
        Self {
            baked_rig: self.baked_rig.clone(),
            lod_source: self.lod_source.clone(),
            extents: self.extents.clone(),
            extent_placeholder: self.extent_placeholder.clone(),
            ..Self::new(self.deformer.clone())
        }
    }

    /// Of each clip that the instance at this index plays.
    fn clip_extents(&self, instance: usize) -> impl Iterator<Item = &Extent> {
        let mixed = self.mix(instance).into_iter().flat_map(Mix::clips).map(Some);
        mixed.chain([self.instances[instance].player.clip]).map(|clip| self.extent(clip))
    }

    /// What holds the instance at this index at every moment of its mix, if it has one.
    #[cfg_attr(not(feature = "vulkan"), expect(dead_code, reason = "only the renderer culls"))]
    pub(crate) fn mix_bounds(&self, instance: usize) -> Option<MixBounds> {
        let (mixed, model) = (self.mixed(instance)?, self.baked_rig.model());
        let player = &self.instances[instance].player;
        Some(mixed.bounds(player, || {
            let slot_bounds = self.slot_bounds.get_or_init(|| SlotBounds::new(model));
            let ranges = |clip| self.clip_ranges.get_or_init(clip, |clip| ClipRanges::new(model, clip));
            let pose_diagonal = self.clip_extents(instance).map(|extent| extent.pose_size.length()).fold(0.0, f32::max);
            MixBounds::new(model, slot_bounds, ranges, player, mixed.mix(), pose_diagonal)
        }))
    }

    /// The pose that [`set_pose`](Self::set_pose) gave the instance at this index.
    #[inline]
    pub(crate) fn given_pose(&self, instance: usize) -> Option<&SuppliedPose> {
        self.poses.get(instance)?.as_deref().filter(|_| instance < self.instances.len())
    }

    #[inline]
    fn mixed(&self, instance: usize) -> Option<&MixedInstance> {
        self.mixes.get(instance)?.as_deref().filter(|_| instance < self.instances.len())
    }

    /// The model to build this actor's levels of detail from: its own, as it was before any edits of keys.
    pub fn lod_source(&self) -> &Arc<Model> {
        &self.lod_source
    }
}
