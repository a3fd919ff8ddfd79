//! Wandering in the window, and opening, saving and watching scene files.

use std::fs;

use egui::Key;
use glam::Vec3;

use super::user::User;
use crate::app::viewer::action::Action;
use crate::app::viewer::playback::PlaybackCommand;
use crate::app::viewer::selection::Selection;

const SCENE: &str = "version = 1\nwander = true\n[[model]]\nfile = 'hero.glb'\ncount = 6\n\
    clips = { Walk = 2, Run = 1 }\n[[model.layer]]\nclip = 'Wave'\njoint = 'RightShoulder'\nshare = 0.5\n";

fn places(user: &User) -> Vec<Vec3> {
    let instances = user.viewer.stage.scene.actors.iter().flat_map(|actor| &actor.instances);
    instances.map(|instance| instance.world_from_model.translation.into()).collect()
}

fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// Every joint, light and point of the camera.
fn all_points(user: &User) -> Vec<Vec3> {
    let scene = &user.viewer.stage.scene;
    let (camera, lighting) = (scene.camera, &scene.lighting);
    let mut points =
        vec![camera.eye, camera.target, lighting.to_sun, Vec3::new(camera.fov_y, lighting.environment_rotation, 0.0)];
    points.extend(lighting.points.iter().map(|light| light.position));
    for (actor, own) in scene.actors.iter().enumerate() {
        for instance in 0..own.instances.len() {
            points.extend(Selection { instance, ..Selection::of_actor(actor) }.resolve(scene).joint_positions());
        }
    }
    points
}

#[track_caller]
fn assert_reopens_alike(user: &mut User, name: &str) -> String {
    if user.sees("Properties") {
        user.click("Properties");
    }
    user.click("Save scene...");
    user.enter(user.path(name).to_str().unwrap());
    assert!(user.sees("saved"), "{:?}", user.texts);
    let (other, text) = (user.start_another(&[name]), fs::read_to_string(user.path(name)).unwrap());
    assert!(farthest(&all_points(user), &all_points(&other)) < 1e-3, "{text}");
    assert_eq!(user.viewer.stage.options, other.viewer.stage.options);
    text
}

#[test]
fn a_wandering_crowd_walks_on_through_steps_and_stands_again_when_asked() {
    let mut user = User::new("--clip Walk --instances 4");
    let in_rows = places(&user);
    user.click("Wander");
    let start = places(&user);
    user.wait(5.45);
    let before = places(&user);
    assert!(farthest(&start, &before) > 2.0);
    // Across the clip's end, which is its start too: three and a half frames, at about a metre a second.
    (0..5).for_each(|_| user.press(Key::ArrowRight));
    assert!((0.11..0.13).contains(&farthest(&before, &places(&user))), "{}", farthest(&before, &places(&user)));
    user.press(Key::ArrowDown);
    assert!(!user.viewer.stage.scene.has_outdated_paths());
    user.press(Key::ArrowUp);
    user.press(Key::V);
    assert_eq!(places(&user), in_rows);
}

#[test]
fn paths_that_are_planned_in_the_background_are_those_that_are_waited_for() {
    let [waited, deferred] = [false, true].map(|in_background| {
        let mut user = User::new("--clip Walk --instances 4");
        user.viewer.apply(Action::Playback(PlaybackCommand::Pause));
        user.viewer.measuring.in_background = in_background;
        user.viewer.poll_paths();
        for action in [Action::ToggleWander, Action::SetInstanceCount(9)] {
            user.viewer.apply(action);
            assert_eq!(user.viewer.stage.lacks_paths(), in_background);
            user.until(|user| !user.viewer.stage.lacks_paths());
        }
        places(&user)
    });
    assert!(farthest(&waited, &deferred) < 1e-4);
}

#[test]
fn what_is_saved_opens_as_the_same_picture() {
    let first = User::new("");
    fs::copy("assets/gnome.glb", first.path("gnome.glb")).unwrap();
    fs::create_dir(first.path("scenes")).unwrap();
    let options = "--anim FOLDER/hero.glb --attach FOLDER/gnome.glb:hand.L --mirror --lights 2 --turntable";
    let mut user = first.start_with_options("gnome.glb", options);
    user.wait(1.3);
    [Key::Plus, Key::ArrowDown, Key::J].into_iter().for_each(|key| user.press(key));
    user.wait(0.7);
    let text = assert_reopens_alike(&mut user, "scenes/rows.toml");
    assert!(text.contains("file = \"../gnome.glb\"\nanim = [\"../hero.glb\"]") && !text.contains("instance"), "{text}");

    user.press(Key::V);
    user.viewer.apply(Action::Select(Selection { instance: 2, is_picked: true, ..Selection::default() }));
    user.viewer.apply(Action::Playback(PlaybackCommand::PlayClip(None)));
    user.viewer.apply(Action::Playback(PlaybackCommand::SetSpeedAndWrap(-0.5, crate::animation::Wrap::Loop)));
    user.wait(2.1);
    assert_reopens_alike(&mut user, "scenes/wandering.toml");
    assert_reopens_alike(&mut first.start_another(&[]), "demo.toml");
}

#[test]
fn a_dropped_scene_keeps_its_layers_and_is_watched() {
    let mut user = User::new("--watch --instances 2");
    fs::write(user.path("scene.toml"), SCENE).unwrap();
    user.drop_file(user.path("scene.toml"));
    user.until(|user| places(user).len() == 6);
    user.press(Key::Space);
    let actor = &user.viewer.stage.scene.actors[0];
    assert!((2..=4).contains(&(0..6).filter(|&instance| actor.mix(instance).is_some()).count()));
    assert!(assert_reopens_alike(&mut user, "copy.toml").contains("clips = { \"Walk\" = 2, \"Run\" = 1 }"));

    fs::write(user.path("scene.toml"), SCENE.replace("count = 6", "count = -6")).unwrap();
    user.until(|user| user.sees("line 5: `count`"));
    fs::write(user.path("scene.toml"), SCENE.replace("count = 6", "count = 4")).unwrap();
    user.until(|user| places(user).len() == 4);

    user.click("Save scene...");
    user.press(Key::Enter);
    user.click("Replace");
    assert!(fs::read_to_string(user.path("scene.toml")).unwrap().contains("[camera]"));
}
