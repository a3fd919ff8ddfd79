//! Reaches any frame of a film in one step from the start, so that none depends on those before it.

use super::Stage;
use crate::animation::Player;
use crate::scene::Camera;

/// A stage's state at its start.
pub struct InitialState {
    players: Vec<Player>,
    camera: Camera,
}

impl InitialState {
    pub fn of(Stage { scene, .. }: &Stage) -> Self {
        let instances = scene.actors.iter().flat_map(|actor| &actor.instances);
        Self { players: instances.map(|instance| instance.player).collect(), camera: scene.camera }
    }

    /// Sets `stage` to `seconds` after its start.
    pub fn seek(&self, stage: &mut Stage, seconds: f64) {
        let instances = stage.scene.actors.iter_mut().flat_map(|actor| &mut actor.instances);
        for (instance, player) in instances.zip(&self.players) {
            instance.player = *player;
        }
        stage.scene.advance(seconds);
        stage.scene.camera = self.camera;
        stage.animate_lights_and_camera(0.0, stage.description.time + seconds);
    }
}
