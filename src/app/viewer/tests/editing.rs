use egui::{Key, Modifiers, vec2};
use glam::Quat;

use super::User;
use crate::animation::Pose;
use crate::math::Transform;

fn local(user: &User) -> Transform {
    user.viewer.pose().locals[user.viewer.focus.joint.unwrap().index()]
}

#[test]
fn scrub_pick_rotate_key_undo_redo_and_save_leave_that_pose_in_the_file() {
    let mut user = User::new("--clip Walk");
    user.drag(&[user.on_ruler(0.1, false), user.on_ruler(0.3, false), user.on_ruler(0.5, false)]);
    assert!(user.sees("frame 15 / 33") && user.viewer.paused);

    user.press(Key::J);
    user.drag(&[user.place_of(0, "LeftForearm") + vec2(2.0, -2.0)]);
    assert_eq!(user.viewer.focus.joint, user.viewer.rig().skeleton().find("LeftForearm"));
    let (before, camera, hand) = (local(&user), user.viewer.show.scene.camera, user.place_of(0, "LeftHand"));

    // An eighth of the way round the Z ring, which nearly faces the camera.
    let ring = user.viewer.handles(&user.lens()).unwrap().lines[2].clone();
    user.drag(&ring[3..=9]);
    let posed = local(&user);
    let turn = before.rotation.inverse() * posed.rotation;
    assert!(turn.angle_between(Quat::from_rotation_z(45f32.to_radians())) < 0.2, "{turn}");
    assert!(user.place_of(0, "LeftHand").distance(hand) > 20.0 && user.viewer.show.scene.camera == camera);

    user.click("Set key");
    user.click("Undo");
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert!(local(&user) == before && user.viewer.first_unsaved().is_none());
    user.click("Redo");
    user.press_with(Modifiers::COMMAND, Key::Y);
    assert!(local(&user).rotation.abs_diff_eq(posed.rotation, 1e-6) && user.viewer.title().starts_with('*'));

    user.click("Save");
    user.click("OK");
    user.until(|user| user.viewer.first_unsaved().is_none());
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
    user.drag(&[user.find("Turn") + vec2(55.0, 0.0)]);
    user.enter("30");
    assert!(local(&user).rotation.abs_diff_eq(Quat::from_rotation_x(30f32.to_radians()), 1e-5), "{:?}", local(&user));
    assert_eq!(user.viewer.selected_key_times(), Some(vec![0.5]));
    let actor = user.viewer.actor();
    let bones = |index: usize| {
        actor
            .baked_rig()
            .palette(&crate::skinning::Instance { player: actor.instances[index].player, ..Default::default() })
    };
    assert_eq!(bones(0), bones(1));

    user.drag(&[0.5, 0.8, 1.2].map(|time| user.on_ruler(time, true)));
    assert_eq!((user.viewer.selected_key_times(), user.viewer.time()), (Some(vec![1.2]), 1.2));
    user.press(Key::Delete);
    assert_eq!(user.viewer.selected_key_times(), Some(vec![]));
}

#[test]
fn an_arrow_moves_the_joint_with_the_pointer_and_at_rest_makes_a_clip() {
    let mut user = User::new("--rest");
    user.click("Hips");
    user.press(Key::T);
    let (before, arrow) = (user.place_of(0, "Hips"), user.viewer.handles(&user.lens()).unwrap().lines[1][1]);
    user.drag(&[0.0, -10.0, -20.0, -40.0].map(|y| arrow + vec2(0.0, y)));
    assert!(user.place_of(0, "Hips").distance(before - vec2(0.0, 40.0)) < 2.0);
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
    assert_eq!((user.clip_names(), user.viewer.show.options.joints), (vec!["Walk", "Run", "Wave", "Wave 2"], false));
    assert_eq!(user.viewer.rig().clips()[3].nodes, user.viewer.rig().clips()[1].nodes);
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
    assert!(user.viewer.first_unsaved().is_none());
    user.drag(&[user.rect_of("clip name").center()]);
    user.send([egui::Event::Text("ning".into())]);
    user.click("Wave");
    assert_eq!((user.clip_names(), user.playing()), (vec!["Walk", "Running", "Wave"], vec![Some(2); 3]));
}

#[test]
fn one_drag_of_a_morph_slider_is_one_edit() {
    let mut user = User::new("");
    user.drop_file("tests/fixtures/poses/morph-then-skin.gltf");
    let (slider, before) = (user.find("Morphs") + vec2(-10.0, 21.0), user.viewer.pose().morph_weights[0]);
    user.drag(&[0.0, 15.0, 30.0].map(|x| slider + vec2(x, 0.0)));
    assert!(user.viewer.pose().morph_weights[0] > before + 0.3);
    let keys = user.viewer.selected_key_times().unwrap();
    user.press(Key::Delete);
    assert_eq!(user.viewer.selected_key_times().unwrap(), keys[1..]);
    user.click("Undo");
    user.click("Undo");
    assert!(user.viewer.pose().morph_weights[0] == before && user.viewer.first_unsaved().is_none());
}
