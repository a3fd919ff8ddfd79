//! Cutting, mirroring, layering and blending clips from the panel.

use egui::{Key, Modifiers, vec2};
use glam::{Quat, Vec3};

use super::user::User;
use crate::animation::{Clip, Interpolation, LayerMode, NodeTracks, Pose, Track};
use crate::app::viewer::action::Action;
use crate::model::Model;
use crate::motion::MotionExtractor;

fn tool(user: &mut User, name: &str) {
    user.choose(user.find("Clip tools"), name);
}

fn pose(model: &Model, clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    clip.sample(time, model.rest_pose(), &mut pose);
    pose
}

fn position(user: &User, joint: &str) -> Vec3 {
    let selected = user.viewer.selected();
    selected.poser().world()[selected.model().skeleton().find(joint).unwrap().index()].translation.into()
}

/// Writes a capture of four seconds, whose walk travels and leans a little further with each step.
fn write_capture(user: &User, name: &str) {
    let mut model = Model::clone(user.viewer.selected().model());
    let (walk, hips) = (model.clips()[0].clone(), model.skeleton().find("Hips").unwrap());
    let times = (0..=240).map(|frame| frame as f32 / 60.0);
    let poses: Vec<_> = times.map(|time| (time, pose(&model, &walk, time % walk.duration))).collect();
    let capture = |own: &NodeTracks| {
        let locals = || poses.iter().map(|(time, pose)| (*time, pose.locals[own.node.index()]));
        let speed = if own.node == hips { 1.2 } else { 0.0 };
        let rotations = locals().map(|(time, own)| (time, own.rotation * Quat::from_rotation_x(0.01 * time)));
        let translations = locals().map(|(time, own)| (time, own.translation + Vec3::Z * speed * time));
        NodeTracks {
            translation: Track::from_keys(Interpolation::Linear, translations),
            rotation: Track::from_keys(Interpolation::Linear, rotations),
            ..NodeTracks::new(own.node)
        }
    };
    let nodes = walk.nodes.iter().map(capture).collect();
    *model.clips_mut() = vec![Clip { name: "capture".into(), duration: 4.0, nodes, morphs: Vec::new() }];
    crate::export::glb(user.path(name), &model, Default::default()).unwrap();
}

#[test]
fn a_cycle_is_cut_from_a_capture_put_in_place_closed_and_saved() {
    let first = User::new("");
    write_capture(&first, "capture.glb");
    let mut user = first.start_another(&["capture.glb"]);
    user.drag(&[user.on_ruler(2.0, false)]);
    let far = user.viewer.stage.scene.camera.distance();
    tool(&mut user, "Trim to one cycle");
    assert!((user.viewer.selected().duration() - 1.1).abs() < 1e-4 && position(&user, "Hips").z > 2.0);
    tool(&mut user, "Put in place");
    assert!(position(&user, "Hips").z.abs() < 0.1);
    assert!(user.viewer.stage.scene.camera.distance() < far, "the camera comes in");
    tool(&mut user, "Close the loop");
    user.save_as("cycle.glb");

    let saved = crate::import::load(user.path("cycle.glb")).unwrap();
    let cycle = &saved.clips()[0];
    assert!((cycle.duration - 1.1).abs() < 1e-4 && !MotionExtractor::new(&saved).root_motion(cycle).travels());
    let [start, end] = [0.0, cycle.duration].map(|time| pose(&saved, cycle, time).locals);
    assert!(start.iter().zip(end).all(|(start, end)| start.to_affine().abs_diff_eq(end.to_affine(), 1e-4)));
    (0..3).for_each(|_| user.click("Undo"));
    assert_eq!(user.clips(), crate::import::load(user.path("capture.glb")).unwrap().clips());
}

#[test]
fn a_clip_is_trimmed_split_retimed_and_mirrored_and_all_of_it_is_recovered() {
    let mut user = User::new("--clip Wave");
    user.viewer.apply(Action::SelectRange(Some(0.4..2.0)));
    tool(&mut user, "Trim to the range");
    assert!(user.viewer.selection.range().is_none() && (user.viewer.selected().duration() - 1.6).abs() < 1e-6);

    user.drag(&[user.on_ruler(1.0, false)]);
    tool(&mut user, "Split at the playhead");
    assert_eq!(user.clip_names(), ["Walk", "Run", "Wave", "Wave 2"]);
    user.click("Clip tools");
    user.drag(&[user.find("Retime to") + vec2(55.0, 0.0)]);
    user.enter("2");
    assert_eq!(user.viewer.selected().duration(), 2.0);

    user.drag(&[user.on_ruler(1.0, false)]);
    let right = position(&user, "RightHand");
    tool(&mut user, "Mirror");
    assert!(right.y > 1.4 && position(&user, "LeftHand").distance(right * Vec3::new(-1.0, 1.0, 1.0)) < 1e-3);
    tool(&mut user, "Put in place");
    let clips = user.clips();

    let mut user = user.crash_and_open(&["hero.glb"]);
    user.click("Restore");
    user.until(|_| true);
    assert_eq!(user.clips(), clips);
}

#[test]
fn clips_that_options_changed_are_recovered_without_those_options() {
    let mut user = User::new("--clip Wave --trim 0.5..1.5 --mirror");
    assert!(user.viewer.selected().duration() == 1.0 && user.viewer.documents.first_unsaved().is_none());
    user.click("Duplicate");
    let clips = user.clips();
    let mut user = user.crash_and_open(&["hero.glb"]);
    user.click("Restore");
    user.until(|_| true);
    assert_eq!(user.clips(), clips);
}

#[test]
fn a_wave_is_layered_over_a_run_weighted_baked_and_undone() {
    let mut user = User::new("--clip Run");
    user.drag(&[user.on_ruler(0.6, false)]);
    let (hand, foot) = (position(&user, "RightHand"), position(&user, "LeftFoot"));
    user.choose(user.find("Layer"), "Wave");
    user.choose(user.find("Whole body"), "RightShoulder");
    let waving = position(&user, "RightHand");
    assert!(waving.y > hand.y + 0.2 && position(&user, "LeftFoot").distance(foot) < 1e-5);
    assert!(user.viewer.documents.first_unsaved().is_none() && user.sees("Not saved until baked"));

    // However many frames a drag takes, it is one step.
    let slider = user.find("Weight") + vec2(100.0, 0.0);
    user.drag(&[slider, slider - vec2(20.0, 0.0), slider - vec2(50.0, 0.0)]);
    assert!(position(&user, "RightHand").y < waving.y - 0.1);
    user.click("Additive");
    assert_eq!(user.viewer.documents[0].mix().layers[0].mode, LayerMode::Additive);
    (0..2).for_each(|_| user.press_with(Modifiers::COMMAND, Key::Z));
    assert!(position(&user, "RightHand").distance(waving) < 1e-5);

    user.click("Spine");
    user.press(Key::K);
    assert!(user.sees("bake the layers") && user.viewer.documents.first_unsaved().is_none());
    user.click("Bake");
    assert!(user.viewer.selected().clip().unwrap().name == "Run + Wave" && !user.sees("Not saved until baked"));
    user.drag(&[user.on_ruler(0.6, false)]);
    assert!(position(&user, "RightHand").distance(waving) < 1e-3);

    user.click("Undo");
    assert!(user.clip_names().len() == 3 && position(&user, "RightHand").distance(waving) < 1e-5);
    user.press(Key::A);
    assert_eq!(&user.viewer.selected().pose(), user.viewer.selected().model().rest_pose());
}

#[test]
fn a_walk_is_blended_to_a_run_and_layers_follow_their_clips() {
    let mut user = User::new("--clip Walk");
    user.choose(user.find("Blend"), "Run");
    assert!(user.sees("Walk to Run"));
    user.click("Bake");
    assert!(user.clip_names()[3] == "Walk to Run 50%" && (user.viewer.selected().duration() - 0.9).abs() < 1e-5);

    user.choose(user.find("Layer"), "Wave");
    user.click("Walk");
    user.click("Remove");
    assert!(user.sees("+ Wave") && user.viewer.selected().actor.mix(0).unwrap().layers[0].clip == 1);
    user.click("×");
    assert!(user.viewer.selected().actor.mix(0).is_none());
}
