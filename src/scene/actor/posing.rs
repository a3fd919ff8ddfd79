//! What poses each instance of an actor: its player, a mix over that, or a supplied pose.

use super::Actor;
use super::mixed_instance::MixedInstance;
use super::supplied_pose::SuppliedPose;
use crate::animation::{Mix, Pose};
use crate::skinning::{Instance, Palette, Poser};

impl Actor {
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
        let mut supplied = self.poses.entry(instance).take().unwrap_or_default();
        supplied.set(model, self.slot_bounds(), pose);
        *self.poses.entry(instance) = Some(supplied);
    }

    /// Has the instance at this index follow its player again.
    pub fn clear_pose(&mut self, instance: usize) {
        self.poses.unset(instance);
    }

    /// The pose that the instance at this index was given, if any.
    pub fn pose(&self, instance: usize) -> Option<&Pose> {
        self.supplied_pose(instance).map(|supplied| supplied.poser().pose())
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
        *self.mixes.entry(instance) = (!mix.is_empty()).then(|| Box::new(MixedInstance::new(mix)));
    }

    /// The layers and the blend of the instance at this index, if it has any.
    pub fn mix(&self, instance: usize) -> Option<&Mix> {
        self.mixed(instance).map(MixedInstance::mix)
    }

    /// The same, to change a weight or a mask without allocating.
    pub fn mix_mut(&mut self, instance: usize) -> Option<&mut Mix> {
        self.instances.get(instance)?;
        self.mixes.get_mut(instance).map(MixedInstance::mix_mut)
    }

    /// Takes the layers and the blend from every instance.
    pub(crate) fn clear_mixes(&mut self) {
        self.mixes.clear();
    }

    /// Moves the blend of the instance at this index, if it has one, to `parameter`. The step under way goes on.
    pub fn set_blend_parameter(&mut self, instance: usize, parameter: f32) {
        let (Some(mixed), Some(own)) = (self.mixes.get_mut(instance), self.instances.get(instance)) else {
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

    /// Whether no instance has a supplied pose or a mix.
    pub(crate) fn follows_players(&self) -> bool {
        self.poses.is_empty() && self.mixes.is_empty()
    }

    /// The pose that [`set_pose`](Self::set_pose) gave the instance at this index.
    #[inline]
    pub(crate) fn supplied_pose(&self, instance: usize) -> Option<&SuppliedPose> {
        self.poses.get(instance).filter(|_| instance < self.instances.len())
    }

    #[inline]
    pub(super) fn mixed(&self, instance: usize) -> Option<&MixedInstance> {
        self.mixes.get(instance).filter(|_| instance < self.instances.len())
    }
}
