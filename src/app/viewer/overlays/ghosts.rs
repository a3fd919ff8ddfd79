//! See-through copies of the selected instance, a few frames before and after the playhead.
//!
//! They are in the scene only while it is drawn, so that nothing picks, counts, frames or saves them.

use std::sync::Arc;

use glam::Vec4;

use crate::animation::{Player, Wrap};
use crate::app::viewer::selection::Selected;
use crate::app::viewer::theme::{AFTER_COLOR, BEFORE_COLOR};
use crate::scene::{Actor, Scene};
use crate::skinning::{BakedRig, Instance};

/// For each ghost, its number of steps from the playhead and its opacity.
const GHOSTS: [(f64, f32); 4] = [(-2.0, 0.08), (-1.0, 0.17), (1.0, 0.17), (2.0, 0.08)];

pub struct Ghosts {
    pub frames_apart: u32,
    /// One for each ghost, since a tint belongs to an actor.
    actors: Vec<Actor>,
    /// Of the actor that they copy, which makes a new one whenever its model changes.
    original: Option<Arc<BakedRig>>,
}

impl Default for Ghosts {
    fn default() -> Self {
        Self { frames_apart: 4, actors: Vec::new(), original: None }
    }
}

impl Ghosts {
    pub fn clear(&mut self) {
        self.actors.clear();
        self.original = None;
    }

    pub fn update(&mut self, selected: Selected, frame_rate: f64) {
        if !self.original.as_ref().is_some_and(|original| Arc::ptr_eq(original, selected.actor.baked_rig())) {
            self.original = Some(selected.actor.baked_rig().clone());
            self.actors = GHOSTS.map(|(steps, opacity)| tinted_copy(selected.actor, steps, opacity)).into();
        }
        let step = f64::from(self.frames_apart) / frame_rate;
        for (actor, (steps, _)) in self.actors.iter_mut().zip(GHOSTS) {
            actor.set_players([]);
            let Some(player) = shifted_player(selected, steps * step) else { continue };
            actor.instances.push(Instance { player, ..*selected.instance() });
            if let Some(mix) = selected.actor.mix(selected.selection.instance) {
                actor.set_mix(0, mix.clone());
            }
        }
    }

    /// Has `draw` see the scene with the ghosts as its last actors.
    pub fn draw_with<T>(&mut self, scene: &mut Scene, draw: impl FnOnce(&Scene) -> T) -> T {
        let count = scene.actors.len();
        scene.actors.append(&mut self.actors);
        let result = draw(scene);
        self.actors.extend(scene.actors.drain(count..));
        result
    }
}

fn tinted_copy(actor: &Actor, steps: f64, opacity: f32) -> Actor {
    let color = egui::Rgba::from(if steps < 0.0 { BEFORE_COLOR } else { AFTER_COLOR });
    let mut copy = actor.empty_copy();
    copy.set_tint(Some(Vec4::from(color.to_array()).with_w(opacity)));
    copy.set_hides_joints(true);
    copy
}

/// None where nothing moves, and past the ends of a clip that plays once.
fn shifted_player(selected: Selected, seconds: f64) -> Option<Player> {
    let (player, duration) = (selected.player(), f64::from(selected.duration()));
    let plays_once = player.wrap == Wrap::Once;
    let time = if plays_once { selected.time().into() } else { player.time } + seconds;
    let exists = duration > 0.0 && (!plays_once || (0.0..=duration).contains(&time));
    exists.then_some(Player { time, fade: None, ..player })
}
