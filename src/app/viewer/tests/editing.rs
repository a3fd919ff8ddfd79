//! Editing keys and clips with the gizmo, the inspector and the timeline.

use std::sync::Arc;

use egui::{Key, Modifiers, Pos2, vec2};
use glam::Quat;

use super::user::User;
use crate::animation::Pose;
use crate::math::Transform;

fn local(user: &User) -> Transform {
    user.viewer.selected().pose().locals[user.viewer.selection.joint.unwrap().index()]
}

#[test]
fn scrub_pick_rotate_key_undo_redo_and_save_leave_that_pose_in_the_file() {
    let mut user = User::new("--clip Walk");
    user.drag(&[user.on_ruler(0.1, false), user.on_ruler(0.3, false), user.on_ruler(0.5, false)]);
    assert!(user.sees("frame 15 / 33") && user.viewer.playback.is_paused());

    user.press(Key::J);
    user.drag(&[user.joint_position(0, "LeftForearm") + vec2(2.0, -2.0)]);
    assert_eq!(user.viewer.selection.joint, user.viewer.selected().model().skeleton().find("LeftForearm"));
    let (before, camera, hand) = (local(&user), user.viewer.stage.scene.camera, user.joint_position(0, "LeftHand"));

    // An eighth of the way round the Z ring, which nearly faces the camera.
    let ring = user.gizmo_handle(2);
    user.drag(&ring[3..=9]);
    let posed = local(&user);
    let rotation = before.rotation.inverse() * posed.rotation;
    assert!(rotation.angle_between(Quat::from_rotation_z(45f32.to_radians())) < 0.2, "{rotation}");
    assert!(user.joint_position(0, "LeftHand").distance(hand) > 20.0 && user.viewer.stage.scene.camera == camera);

    user.click("Set key");
    user.click("Undo");
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert!(local(&user) == before && user.viewer.documents.first_unsaved().is_none());
    user.click("Redo");
    user.press_with(Modifiers::COMMAND, Key::Y);
    assert!(
        local(&user).rotation.abs_diff_eq(posed.rotation, 1e-6)
            && user.viewer.documents.window_title().starts_with('*')
    );

    user.click("Save");
    user.click("OK");
    user.until(|user| user.viewer.documents.first_unsaved().is_none());
    let (saved, mut pose) = (crate::import::load(user.path("hero-edited.glb")).unwrap(), Pose::default());
    saved.clips()[saved.find_clip("Walk").unwrap()].sample(0.5, saved.rest_pose(), &mut pose);
    assert!(
        pose.locals[saved.skeleton().find("LeftForearm").unwrap().index()].rotation.angle_between(posed.rotation)
            < 2e-3
    );
    assert_eq!(std::fs::read(user.path("hero.glb")).unwrap(), std::fs::read("assets/humanoid.glb").unwrap());
}

#[test]
fn keys_are_typed_moved_and_deleted_and_show_on_every_instance() {
    let mut user = User::new("--instances 2");
    user.click("New");
    user.click("Spine");
    user.drag(&[user.on_ruler(0.5, false)]);
    user.drag(&[user.find("Rotation") + vec2(55.0, 0.0)]);
    user.enter("30");
    assert!(local(&user).rotation.abs_diff_eq(Quat::from_rotation_x(30f32.to_radians()), 1e-5), "{:?}", local(&user));
    assert_eq!(user.viewer.selected().editable_key_times(), Some(vec![0.5]));
    let actor = user.viewer.selected().actor;
    let bones = |index: usize| {
        actor
            .baked_rig()
            .palette(&crate::skinning::Instance { player: actor.instances[index].player, ..Default::default() })
    };
    assert_eq!(bones(0), bones(1));

    user.drag(&[0.5, 0.8, 1.2].map(|time| user.on_ruler(time, true)));
    assert_eq!((user.viewer.selected().editable_key_times(), user.viewer.selected().time()), (Some(vec![1.2]), 1.2));
    user.press(Key::Delete);
    assert_eq!(user.viewer.selected().editable_key_times(), Some(vec![]));
}

#[test]
fn an_arrow_moves_the_joint_with_the_pointer_and_at_rest_makes_a_clip() {
    let mut user = User::new("--rest");
    user.click("Hips");
    user.press(Key::T);
    let (before, arrow) = (user.joint_position(0, "Hips"), user.gizmo_handle(1)[1]);
    user.drag(&[0.0, -10.0, -20.0, -40.0].map(|y| arrow + vec2(0.0, y)));
    assert!(user.joint_position(0, "Hips").distance(before - vec2(0.0, 40.0)) < 2.0);
    assert_eq!(user.clip_names(), ["Walk", "Run", "Wave", "New clip"]);
    user.click("Undo");
    assert_eq!((user.clip_names().len(), user.playing()), (3, vec![None]));
}

#[test]
fn clips_are_duplicated_renamed_and_removed() {
    let mut user = User::new("");
    user.click("Run");
    user.click("Duplicate");
    user.drag(&[user.rect_of("clip name").center()]);
    // Typed keys must not act as commands.
    user.press(Key::J);
    user.enter("Wave");
    assert_eq!((user.clip_names(), user.viewer.stage.options.joints), (vec!["Walk", "Run", "Wave", "Wave 2"], false));
    assert_eq!(user.viewer.selected().model().clips()[3].nodes, user.viewer.selected().model().clips()[1].nodes);
    user.click("Walk");
    user.click("Remove");
    assert_eq!((user.clip_names(), user.playing()), (vec!["Run", "Wave", "Wave 2"], vec![Some(0); 3]));
    (0..3).for_each(|_| user.click("Undo"));
    assert_eq!(user.clip_names(), ["Walk", "Run", "Wave"]);
}

#[test]
fn a_name_goes_to_the_clip_that_it_was_typed_for() {
    let mut user = User::new("");
    user.drag(&[user.rect_of("clip name").center()]);
    user.click("Run");
    assert!(user.viewer.documents.first_unsaved().is_none());
    user.drag(&[user.rect_of("clip name").center()]);
    user.send([egui::Event::Text("ning".into())]);
    user.click("Wave");
    assert_eq!((user.clip_names(), user.playing()), (vec!["Walk", "Running", "Wave"], vec![Some(2); 3]));
}

#[test]
fn one_drag_of_a_morph_slider_is_one_edit() {
    let mut user = User::new("");
    user.drop_model("tests/fixtures/poses/morph-then-skin.gltf");
    let (slider, before) = (user.find("Morphs") + vec2(-10.0, 21.0), user.viewer.selected().pose().morph_weights[0]);
    user.drag(&[0.0, 15.0, 30.0].map(|x| slider + vec2(x, 0.0)));
    assert!(user.viewer.selected().pose().morph_weights[0] > before + 0.3);
    let keys = user.viewer.selected().editable_key_times().unwrap();
    user.press(Key::Delete);
    assert_eq!(user.viewer.selected().editable_key_times().unwrap(), keys[1..]);
    user.click("Undo");
    user.click("Undo");
    assert!(
        user.viewer.selected().pose().morph_weights[0] == before && user.viewer.documents.first_unsaved().is_none()
    );
}

/// Drags along `path`. Until the button is released, the model and its baked rig must stay the very same.
#[track_caller]
fn assert_previews_and_then_edits_once(user: &mut User, path: &[Pos2]) {
    let model = user.viewer.selected().model().clone();
    let baked = user.viewer.selected().actor.baked_rig().clone();
    let original = user.viewer.selected().pose();
    user.start_drag(path);
    let actor = user.viewer.selected().actor;
    let preview = actor.pose(0).expect("the instance has a pose of its own").clone();
    assert_ne!(preview, original);
    assert!(Arc::ptr_eq(&model, actor.deformer().model()) && Arc::ptr_eq(&baked, actor.baked_rig()));
    assert!(!user.viewer.documents[0].can_undo());

    user.release_at(path[path.len() - 1]);
    assert!(user.viewer.selected().actor.pose(0).is_none());
    let keyed = user.viewer.selected().pose();
    assert_eq!(keyed.morph_weights, preview.morph_weights);
    for (keyed, preview) in keyed.locals.iter().zip(&preview.locals) {
        assert!(keyed.translation.abs_diff_eq(preview.translation, 1e-6), "{keyed:?} is not {preview:?}");
        assert!(keyed.rotation.dot(preview.rotation).abs() > 1.0 - 1e-6, "{keyed:?} is not {preview:?}");
    }

    user.click("Undo");
    assert!(model.clips() == user.viewer.selected().model().clips() && !user.viewer.documents[0].can_undo());
}

#[test]
fn a_drag_of_the_gizmo_a_number_or_a_slider_is_a_pose_until_it_ends() {
    // With a clip, in the rest pose, and frozen at rest and on the last frame.
    for (options, freezes) in [("--clip Walk", 0), ("--rest", 0), ("--clip Walk", 1), ("--clip Walk", 2)] {
        let mut user = User::new(options);
        user.click("Spine");
        (0..freezes).for_each(|_| user.press(Key::A));
        let ring = user.gizmo_handle(2);
        assert_previews_and_then_edits_once(&mut user, &ring[3..=9]);
        let field = user.find("Translation") + vec2(60.0, 0.0);
        assert_previews_and_then_edits_once(&mut user, &[0.0, 15.0, 30.0].map(|x| field + vec2(x, 0.0)));
    }
    let mut user = User::new("");
    user.drop_model("tests/fixtures/poses/morph-then-skin.gltf");
    let slider = user.find("Morphs") + vec2(-10.0, 21.0);
    assert_previews_and_then_edits_once(&mut user, &[0.0, 15.0, 30.0].map(|x| slider + vec2(x, 0.0)));
}

#[test]
fn a_drag_during_playback_keys_only_its_own_channel_on_the_nearest_frame() {
    let mut user = User::new("--clip Walk");
    user.click("Hips");
    user.wait(0.41);
    let (hips, before) = (user.viewer.selection.joint.unwrap(), user.viewer.selected().clip().unwrap().clone());
    user.drag(&user.gizmo_handle(2)[3..=9]);
    assert_eq!(user.viewer.selected().time(), 0.4);
    for (old, new) in before.nodes.iter().zip(&user.viewer.selected().clip().unwrap().nodes) {
        assert_eq!((&old.translation, &old.scale), (&new.translation, &new.scale));
        assert_eq!(old.rotation != new.rotation, old.node == hips);
    }
}

#[test]
fn reloading_in_the_middle_of_a_drag_asks_about_that_edit() {
    let mut user = User::new("--clip Walk");
    user.click("Spine");
    user.start_drag(&user.gizmo_handle(2)[3..=9]);
    user.press(Key::F5);
    assert!(user.sees("has unsaved edits") && user.viewer.selected().actor.pose(0).is_none());
}

#[test]
fn a_drag_of_the_duration_edits_the_clip_when_it_ends() {
    let mut user = User::new("--clip Walk");
    let path = [0.0, 20.0, 50.0].map(|x| user.rect_of("clip name").left_center() + vec2(x - 25.0, 0.0));
    user.start_drag(&path);
    assert!(!user.viewer.documents[0].can_undo());
    user.release_at(path[2]);
    assert!(user.viewer.selected().duration() > 1.3);
    user.click("Undo");
    assert!(user.viewer.documents.first_unsaved().is_none());
}

#[test]
fn moving_a_key_onto_another_says_so_and_undo_brings_both_back() {
    let mut user = User::new("");
    user.click("New");
    user.click("Spine");
    for time in [0.5, 1.0] {
        user.drag(&[user.on_ruler(time, false)]);
        user.press(Key::K);
    }
    user.drag(&[0.5, 0.6, 0.7].map(|time| user.on_ruler(time, true)));
    assert!(!user.sees("replaced"));
    let before = user.clips();
    user.drag(&[0.7, 0.8, 1.0].map(|time| user.on_ruler(time, true)));
    assert!(user.sees("replaced the one on frame 30"));
    assert_eq!(user.viewer.selected().editable_key_times(), Some(vec![1.0]));
    user.click("Undo");
    assert_eq!(user.clips(), before);
}

#[test]
fn the_history_holds_only_the_keys_that_edits_took_away_and_no_old_model() {
    let mut user = User::new("--clip Walk");
    let original = user.clips();
    user.write_clip_file("sprint.glb", 1);
    user.click("Spine");
    user.press(Key::K);
    user.click("Duplicate");
    user.press(Key::K);
    user.press(Key::Delete);
    user.drop_file(user.path("sprint.glb"));
    let held = user.viewer.documents[0].history().key_count();
    assert!((6..=9).contains(&held), "{held}");

    let edited = user.clips();
    user.click("Undo");
    user.click("Undo");
    let passing_version = Arc::downgrade(user.viewer.selected().model());
    (0..3).for_each(|_| user.click("Undo"));
    assert!(user.clips() == original && user.viewer.documents.first_unsaved().is_none());
    (0..5).for_each(|_| user.click("Redo"));
    assert!(user.clips() == edited && passing_version.upgrade().is_none());
}
