//! Finding the faults of motion, and comparing two models.

use egui::Key;
use glam::Quat;

use super::user::User;

/// Opens the humanoid with one key of its run turned, after `before`. Returns that key's time too.
fn with_pop(before: &[&str]) -> (User, f32) {
    let user = User::new("");
    let mut model = crate::import::load(user.path("hero.glb")).unwrap();
    let (run, head) = (model.find_clip("Run").unwrap(), model.skeleton().find("Head").unwrap());
    let tracks = model.clips_mut()[run].nodes.iter_mut().find(|tracks| tracks.node == head).unwrap();
    let key = tracks.rotation.keys().nth(20).unwrap();
    tracks.rotation.insert((key.time, key.value * Quat::from_rotation_x(40f32.to_radians())));
    model.clips_mut().retain(|clip| clip.name != "Wave");
    model.clips_mut().reverse();
    crate::export::glb(user.path("popped.glb"), &model, Default::default()).unwrap();
    (user.start_another(&[before, &["popped.glb"]].concat()), key.time)
}

/// The clip and the time of each model's first instance.
fn playheads(user: &User) -> Vec<(&str, f64)> {
    let actors = user.viewer.stage.scene.actors.iter();
    let playheads = actors.map(|actor| {
        let player = actor.instances[0].player;
        (player.clip.map_or("", |clip| &actor.deformer().model().clips()[clip].name), player.time)
    });
    playheads.collect()
}

#[test]
fn a_click_on_a_fault_goes_to_its_key_and_deleting_that_clears_the_list() {
    let (mut user, time) = with_pop(&[]);
    user.click("Walk");
    user.click("Review");
    assert!(!user.sees("Overlay models"));
    user.click("Check motion");
    user.until(|user| user.sees("1 fault."));
    user.click("pop, 40 degrees: Head");
    let selected = user.viewer.selected();
    assert_eq!((selected.clip().unwrap().name.as_str(), selected.time()), ("Run", time));
    assert_eq!(selected.joint_name(), Some("Head"));
    assert!(user.viewer.playback.is_paused() && selected.player().fade.is_none());

    user.press(Key::Delete);
    user.until(|user| user.sees("No faults found."));
    user.click("Undo");
    user.until(|user| user.sees("1 fault."));
}

#[test]
fn the_same_clip_on_two_models_plays_in_step() {
    let (mut user, _) = with_pop(&["hero.glb"]);
    user.wait(0.3);
    user.click("Run");
    user.wait(0.2);
    assert_eq!(playheads(&user), [("Run", 0.2); 2]);
    user.click("Walk");
    user.wait(0.1);
    assert_ne!(playheads(&user)[0].1, playheads(&user)[1].1);
}

#[test]
fn overlaid_models_share_a_place_and_a_playhead_and_a_click_goes_to_their_difference() {
    let (mut user, time) = with_pop(&["hero.glb"]);
    let places = |user: &User, actor: usize| -> Vec<_> {
        user.viewer.stage.scene.actors[actor].instances.iter().map(|instance| instance.world_from_model).collect()
    };
    let tints = |user: &User| [0, 1].map(|actor| user.viewer.stage.scene.actors[actor].tint());
    user.click("Review");
    user.click("Overlay models");
    user.wait(0.4);
    assert_eq!(playheads(&user), [("Walk", 0.4); 2]);
    assert_eq!(places(&user, 0), places(&user, 1));
    let [first, second] = tints(&user);
    assert!(first.is_some() && second.is_some() && first != second);

    user.until(|user| user.sees("hero.glb differs from popped.glb."));
    assert!(user.sees("Clips only in hero.glb: Wave") && !user.sees("s in Walk"));
    user.click(&format!("{time:.2} s in Run"));
    assert_eq!(playheads(&user), [("Run", time.into()); 2]);
    assert_eq!(user.viewer.selected().joint_name(), Some("Head"));

    user.viewer.apply(crate::app::viewer::action::Action::SetInstanceCount(1));
    user.send([]);
    assert_eq!(places(&user, 0), places(&user, 1));
    user.click("Overlay models");
    assert_ne!(places(&user, 0), places(&user, 1));
    assert_eq!(tints(&user), [None; 2]);
}
