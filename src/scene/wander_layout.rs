//! Lays a scene out as a wandering crowd, and keeps its instances on their paths.

use super::Scene;
use super::actor::Actor;
use super::footprint::{Footprints, Placement};
use super::wander::Crowd;

impl Scene {
    /// As [`arrange`](Self::arrange), but the models mingle, and from now on [`advance`](Self::advance) moves each
    /// instance whose clip loops and walks or runs. It follows a closed path at the speed of its planted feet, and
    /// never meets another. The rest stand among them. `arrange` ends this.
    ///
    /// `spacing` is the side of the floor that each instance gets, unless the crowd needs more. Each `seed` gives
    /// another layout. Call it again after changing models, clips, layers, speeds or the number of instances.
    ///
    /// ```
    /// # use rigview::{animation::Player, scene::{Actor, Scene}, skinning::{Deformer, Method}};
    /// let model = rigview::import::load("assets/humanoid.glb")?;
    /// let walk = model.find_clip("Walk").unwrap();
    /// let mut scene = Scene::default();
    /// scene.actors.push(Actor::new(Deformer::new(model, Method::Auto)));
    /// scene.actors[0].set_players([Player::new(walk); 10]);
    /// scene.wander(None, 0);
    ///
    /// let before = scene.actors[0].instances[0].world_from_model.translation;
    /// scene.advance(1.0);
    /// assert!(scene.actors[0].instances[0].world_from_model.translation.distance(before) > 0.8);
    /// # Ok::<(), rigview::import::ImportError>(())
    /// ```
    pub fn wander(&mut self, spacing: Option<f32>, seed: u64) -> bool {
        self.wander_around(&vec![Placement::default(); self.actors.len()], spacing, seed)
    }

    /// With a placement for each actor.
    pub(super) fn wander_around(&mut self, placements: &[Placement], spacing: Option<f32>, seed: u64) -> bool {
        // Paths cannot be planned by placeholders.
        self.actors.iter().for_each(Actor::measure_extents);
        let footprints = Footprints::new(&self.actors, placements);
        self.fix_places(placements);
        self.crowd = Some(Crowd::new(&self.actors, (placements, &footprints.each), footprints.anchor.y, spacing, seed));
        self.place_walkers();
        self.lay_ground(&footprints);
        footprints.resized
    }

    /// Puts each instance of a [wandering](Self::wander) scene where its player's time says, for after setting times
    /// by hand. They keep clear of each other as long as all have moved on by as many seconds.
    pub fn place_walkers(&mut self) {
        if let Some(crowd) = &self.crowd {
            crowd.place(&mut self.actors);
        }
    }

    /// Whether it wanders on paths that were planned for other models, clips, times or instances than it has now.
    pub fn has_outdated_paths(&self) -> bool {
        self.crowd.as_ref().is_some_and(|crowd| !crowd.is_as_planned(&self.actors))
    }

    /// Its actors with their instances and mixes, to be laid out on another thread.
    pub(crate) fn copy_for_layout(&self) -> Self {
        let copy = |actor: &Actor| {
            let mut copy = actor.empty_copy();
            copy.instances.clone_from(&actor.instances);
            for instance in 0..actor.instances.len() {
                if let Some(mix) = actor.mix(instance) {
                    copy.set_mix(instance, mix.clone());
                }
            }
            copy
        };
        Self { actors: self.actors.iter().map(copy).collect(), ..Self::default() }
    }

    /// Takes the paths, the places and the ground of such a copy. False if they no longer suit the actors.
    pub(crate) fn adopt_paths(&mut self, planned: Self) -> bool {
        let suits = |crowd: &Crowd| planned.actors.len() == self.actors.len() && crowd.is_as_planned(&self.actors);
        if !planned.crowd.as_ref().is_some_and(suits) {
            return false;
        }
        for (actor, copy) in self.actors.iter_mut().zip(&planned.actors) {
            let pairs = actor.instances.iter_mut().zip(&copy.instances);
            pairs.for_each(|(own, placed)| own.world_from_model = placed.world_from_model);
        }
        (self.crowd, self.ground) = (planned.crowd, planned.ground);
        self.place_walkers();
        true
    }
}
