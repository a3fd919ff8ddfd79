//! How long clips take to come back to their start, and the speeds at which they all loop in one film.

use crate::animation::{Player, Wrap};
use crate::model::Model;
use crate::scene::Scene;
use crate::skinning::Instance;

/// In seconds. None if nothing moves.
pub fn longest(scene: &Scene) -> Option<f64> {
    let cycles = scene.actors.iter().flat_map(|actor| {
        actor.instances.iter().filter_map(|instance| cycle_seconds(actor.deformer().posed_model(), &instance.player))
    });
    cycles.reduce(f64::max)
}

/// Makes each clip cycle a whole number of times in `period` seconds. True if that changed any speed.
pub fn fit_to_period(scene: &mut Scene, period: f64) -> bool {
    let mut changed = false;
    for actor in &mut scene.actors {
        let model = actor.deformer().posed_model().clone();
        for Instance { player, .. } in &mut actor.instances {
            let cycles = cycle_seconds(&model, player).map_or(1.0, |seconds| period / seconds);
            let speed_factor = (cycles.round() / cycles) as f32;
            if player.wrap != Wrap::Once && (speed_factor - 1.0).abs() > 1e-6 {
                player.speed *= speed_factor;
                changed = true;
            }
        }
    }
    changed
}

/// The time that a player takes to return to where it began, if it moves.
fn cycle_seconds(model: &Model, player: &Player) -> Option<f64> {
    let duration = f64::from(model.clips().get(player.clip?)?.duration);
    let passes = if player.wrap == Wrap::PingPong { 2.0 } else { 1.0 };
    let seconds = duration * passes / f64::from(player.speed.abs());
    seconds.is_normal().then_some(seconds)
}
