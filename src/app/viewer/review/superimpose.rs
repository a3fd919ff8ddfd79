//! Puts all models in one place, each in its own see-through colour.

use glam::Vec4;

use crate::app::stage::Stage;

/// Linear, with alpha. The first two are far apart for every kind of colour vision.
const TINTS: [Vec4; 4] = [
    Vec4::new(0.05, 0.4, 1.0, 0.5),
    Vec4::new(1.0, 0.35, 0.02, 0.5),
    Vec4::new(0.1, 0.8, 0.25, 0.5),
    Vec4::new(0.9, 0.15, 0.7, 0.5),
];

pub fn tint(actor: usize) -> Vec4 {
    TINTS[actor % TINTS.len()]
}

/// Lays the first model out as if it were alone, and puts each instance of the others on its instance of that number.
/// True if anything had to move.
pub(super) fn superimpose(stage: &mut Stage) -> bool {
    let scene = &mut stage.scene;
    scene.actors.iter_mut().enumerate().for_each(|(index, actor)| actor.set_tint(Some(tint(index))));
    let is_in_place = scene.actors[1..].iter().all(|actor| {
        let mut pairs = actor.instances.iter().zip(&scene.actors[0].instances);
        pairs.all(|(own, first)| own.world_from_model == first.world_from_model)
    });
    if is_in_place {
        return false;
    }
    let mut others = scene.actors.split_off(1);
    scene.arrange(stage.description.spacing);
    for actor in &mut others {
        for (own, first) in actor.instances.iter_mut().zip(&scene.actors[0].instances) {
            own.world_from_model = first.world_from_model;
        }
    }
    scene.actors.append(&mut others);
    stage.set_light_count(stage.light_count());
    true
}

/// Puts the models side by side again, in their own colours.
pub(super) fn separate(stage: &mut Stage) {
    stage.scene.actors.iter_mut().for_each(|actor| actor.set_tint(None));
    stage.lay_out();
}
