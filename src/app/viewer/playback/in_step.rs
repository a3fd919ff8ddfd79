//! Keeps the instances of other models in step with those of the selected one.

use crate::animation::{Fade, Player};
use crate::diff::{pair_clips, pair_clips_by_name};
use crate::scene::Scene;

/// Where an instance of another model plays the same clip as the selected model's instance of that number, it goes
/// to the same time.
pub fn join_selected_model(scene: &mut Scene, selected: usize) {
    let (model, players) = (scene.actors[selected].deformer().posed_model().clone(), players(scene, selected));
    for actor in scene.actors.iter_mut().enumerate().filter(|&(index, _)| index != selected).map(|(_, actor)| actor) {
        let partners = pair_clips_by_name(&model, actor.deformer().posed_model());
        for (instance, leader) in actor.instances.iter_mut().zip(&players) {
            let partner = leader.clip.and_then(|clip| *partners.get(clip)?);
            if partner.is_some() && partner == instance.player.clip {
                instance.player.time = leader.time;
            }
        }
    }
}

/// Has every other model play what the selected one plays, at its time. One that lacks the clip shows its rest pose.
pub fn follow_selected_model(scene: &mut Scene, selected: usize) {
    let (model, players) = (scene.actors[selected].deformer().posed_model().clone(), players(scene, selected));
    for actor in scene.actors.iter_mut().enumerate().filter(|&(index, _)| index != selected).map(|(_, actor)| actor) {
        let own_model = actor.deformer().posed_model().clone();
        let partners = pair_clips(&model, &own_model);
        let partner = |clip: Option<usize>| *partners.get(clip?)?;
        for (instance, leader) in actor.instances.iter_mut().zip(&players) {
            let (clip, mut time) = (partner(leader.clip), leader.time);
            let durations =
                leader.clip.zip(clip).map(|(a, b)| (model.clips()[a].duration, own_model.clips()[b].duration));
            // Clips of two lengths would drift apart with each loop, so the shorter holds its last pose.
            if let Some((duration, own_duration)) = durations.filter(|(a, b)| a != b) {
                time = f64::from(leader.wrap.apply(time, duration)).min(f64::from(own_duration) * (1.0 - 1e-12));
            }
            let fade = leader.fade.map(|fade| Fade { clip: partner(fade.clip), ..fade });
            instance.player = Player { clip, time, fade, ..*leader };
        }
    }
}

fn players(scene: &Scene, actor: usize) -> Vec<Player> {
    scene.actors[actor].instances.iter().map(|instance| instance.player).collect()
}
