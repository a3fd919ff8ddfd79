//! Playback, shortcuts and the camera.

use egui::{Key, Modifiers, vec2};

use super::user::User;
use crate::animation::{NodeTracks, Track};
use crate::app::viewer::action::Action;
use crate::app::viewer::measuring::has_placeholders;
use crate::app::viewer::playback::PlaybackCommand;
use crate::model::Model;
use crate::render::View;
use crate::skinning::{Deformer, Method};

#[track_caller]
fn assert_time(user: &User, time: f32) {
    assert!((user.viewer.selected().time() - time).abs() < 1e-4, "{} is not {time}", user.viewer.selected().time());
}

#[test]
fn time_runs_pauses_steps_reverses_and_wraps() {
    let mut user = User::new("--clip Walk");
    user.wait(0.41);
    user.press(Key::Space);
    user.wait(0.3);
    assert_time(&user, 0.41);
    user.press(Key::ArrowRight);
    assert_time(&user, 13.0 / 30.0);
    user.press_with(Modifiers::SHIFT, Key::ArrowLeft);
    assert_time(&user, 25.0 / 60.0);

    user.click("Reverse");
    user.press(Key::Space);
    user.wait(0.5);
    assert_time(&user, 1.1 + 25.0 / 60.0 - 0.5);
    user.click("Once");
    user.wait(5.0);
    assert_time(&user, 0.0);
    user.click("Reverse");
    user.click("Ping-pong");
    user.wait(1.3);
    assert_time(&user, 0.9);
}

#[test]
fn a_clicked_instance_fades_to_its_own_clip_and_the_list_can_be_searched() {
    let mut user = User::new("");
    user.drag(&[user.joint_position(1, "Spine")]);
    user.click("Search clips (3)");
    user.enter("AV");
    assert!(!user.sees("Walk"));
    user.click("Wave");
    assert_eq!(user.playing(), [Some(0), Some(2), Some(2)]);
    assert_eq!(user.viewer.selected().player().fade.map(|fade| fade.clip), Some(Some(1)));

    user.drag(&[user.rect_of("viewport").left_top() + vec2(5.0, 5.0)]);
    user.press(Key::ArrowDown);
    assert_eq!(user.playing(), [Some(1), Some(0), Some(0)]);
}

#[test]
fn a_shows_the_rest_pose_then_the_last_frame_then_goes_on() {
    let mut user = User::new("");
    user.wait(0.3);
    user.press(Key::A);
    assert_eq!(&user.viewer.selected().pose(), user.viewer.selected().model().rest_pose());
    user.press(Key::A);
    user.wait(0.2);
    assert_time(&user, 1.1);
    user.press(Key::A);
    assert_time(&user, 0.3);
}

#[test]
fn keys_change_the_crowd_the_method_the_view_and_the_panels() {
    let mut user = User::new("");
    for (key, count) in [(Key::Plus, 4), (Key::Minus, 3), (Key::Minus, 2), (Key::Minus, 1), (Key::Minus, 1)] {
        user.press(key);
        assert_eq!(user.playing().len(), count);
    }
    for method in [Method::DualQuaternion, Method::CentresOfRotation, Method::Auto] {
        user.press(Key::M);
        user.until(|user| user.viewer.files.method() == method);
    }
    user.press(Key::G);
    assert_eq!(user.viewer.stage.options.view, View::Albedo);
    user.press(Key::F1);
    assert!(user.sees("Frame the scene") && user.sees("Drop a file"));
    user.press(Key::Escape);
    user.press(Key::Tab);
    assert!(
        user.texts.is_empty() && !user.viewer.wants_quit && user.viewer.camera.viewport_size() == [1280, 720].into()
    );
}

#[test]
fn escape_closes_an_open_list_before_it_quits() {
    let mut user = User::new("");
    user.click("As the file asks");
    assert!(user.sees("Dual quaternions"));
    user.press(Key::Escape);
    user.wait(1.0);
    assert!(!user.sees("Dual quaternions") && !user.viewer.wants_quit);
    user.press(Key::Escape);
    assert!(user.viewer.wants_quit);
}

#[test]
fn the_mouse_orbits_and_zooms_and_f_frames_again() {
    let mut user = User::new("");
    let (start, corner) = (user.viewer.stage.scene.camera, user.rect_of("viewport").left_top() + vec2(20.0, 80.0));
    user.drag(&[0.0, 30.0, 90.0].map(|x| corner + vec2(x, 0.0)));
    let turned = user.viewer.stage.scene.camera;
    assert!(
        turned.target == start.target
            && turned.eye.x < start.eye.x - 1.0
            && (turned.distance() - start.distance()).abs() < 1e-3
    );
    user.send([egui::Event::Zoom(2.0)]);
    assert!((user.viewer.stage.scene.camera.distance() * 2.0 - start.distance()).abs() < 1e-3);
    user.press(Key::F);
    assert!(user.viewer.stage.scene.camera.distance() > start.distance() * 0.8);
}

#[test]
fn the_camera_follows_a_clip_that_travels() {
    let mut user = User::new("--clip Wave");
    let translation = Track::from_keys(Default::default(), [(0.0, glam::Vec3::ZERO), (2.4, glam::Vec3::X * 24.0)]);
    let root = NodeTracks { translation, ..NodeTracks::new(crate::animation::NodeId(0)) };
    let mut model = Model::clone(user.viewer.selected().model());
    model.clips_mut()[2].nodes = vec![root];
    user.viewer.stage.replace_model(0, Deformer::new(model, Method::Auto));
    user.click("Follow");
    let before = (user.joint_position(0, "Hips"), user.viewer.stage.scene.camera.eye);
    user.wait(1.0);
    assert!(user.joint_position(0, "Hips").distance(before.0) < 1.0);
    assert!((user.viewer.stage.scene.camera.eye - before.1).abs_diff_eq(glam::Vec3::X * 10.0, 1e-3));
}

#[test]
fn clips_measured_in_the_background_give_the_same_layout_and_framing() {
    let [mut waiting, mut deferring] = [(); 2].map(|()| User::new("--instances 1"));
    deferring.viewer.measuring.in_background = true;
    let view = |user: &User| {
        let scene = &user.viewer.stage.scene;
        let places: Vec<_> = scene.actors[0].instances.iter().map(|instance| instance.world_from_model).collect();
        (places, scene.ground, scene.bounds(), scene.camera)
    };
    deferring.send([]);
    for action in [Action::Playback(PlaybackCommand::PlayClip(Some(2))), Action::MoreInstances] {
        waiting.viewer.apply(action.clone());
        deferring.viewer.apply(action);
        assert!(has_placeholders(&deferring.viewer.stage.scene), "the action measured its clip itself");
        deferring.until(|user| !has_placeholders(&user.viewer.stage.scene) && !user.viewer.measuring.is_busy());
        let ((places, ground, bounds, camera), expected) = (view(&deferring), view(&waiting));
        assert_eq!((places, ground, bounds), (expected.0, expected.1, expected.2));
        assert!(camera.eye.abs_diff_eq(expected.3.eye, 1e-3), "{camera:?} is not {:?}", expected.3);
    }
}
