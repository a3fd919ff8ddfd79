//! Recovering unsaved edits after a run has ended without a chance to ask.

use std::fs;
use std::path::PathBuf;

use egui::{Key, Modifiers, vec2};
use glam::Quat;

use super::user::User;
use crate::model::Model;

const OFFER: &str = "Restore unsaved edits?";

fn recovery_files(user: &User) -> Vec<PathBuf> {
    fs::read_dir(user.path("recovery")).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn restore(user: &mut User) {
    user.click("Restore");
    user.until(|user| user.sees("edits restored"));
}

fn rotate_spine(user: &mut User, time: f32, degrees: &str) {
    user.click("Spine");
    user.drag(&[user.on_ruler(time, false)]);
    user.drag(&[user.find("Rotation") + vec2(55.0, 0.0)]);
    user.enter(degrees);
}

/// Leaves the clips Walk, Wave, Bow and "Bow copy". Bow lasts 3 s, and turns the spine by 30 degrees at 1.2 s.
fn edit_in_every_way(user: &mut User) {
    user.click("New");
    rotate_spine(user, 0.5, "30");
    user.press(Key::K);
    user.drag(&[0.5, 0.8, 1.2].map(|time| user.on_ruler(time, true)));
    user.drag(&[user.rect_of("clip name").center()]);
    user.enter("Bow");
    user.drag(&[user.rect_of("clip name").left_center() - vec2(25.0, 0.0)]);
    user.enter("3");
    user.click("Duplicate");
    user.click("Walk");
    user.click("Remove");
    user.click("Undo");
    user.click("Run");
    user.click("Remove");
}

#[test]
fn every_kind_of_edit_comes_back_exactly_also_after_a_second_crash_and_can_be_undone() {
    let mut user = User::new("");
    let original = user.clips();
    user.write_clip_file("sprint.glb", 1);
    user.drop_file(user.path("sprint.glb"));
    assert!(recovery_files(&user).is_empty());
    edit_in_every_way(&mut user);
    user.drop_file(user.path("sprint.glb"));
    user.click("Undo");
    user.click("Redo");
    let edited = user.clips();

    let mut user = user.crash_and_open(&["hero.glb"]);
    assert!(user.sees(OFFER) && !user.sees("has changed") && user.clips() == original);
    restore(&mut user);
    assert!(user.clips() == edited && user.viewer.documents.window_title() == "*hero.glb - rigview");

    user.click("New");
    let edited = user.clips();
    let mut user = user.crash_and_open(&["hero.glb"]);
    restore(&mut user);
    assert_eq!(user.clips(), edited);
    while user.viewer.documents[0].can_undo() {
        user.press_with(Modifiers::COMMAND, Key::Z);
    }
    assert!(user.clips()[..3] == original && recovery_files(&user).is_empty());
}

#[test]
fn morph_keys_come_back() {
    let user = User::new("");
    fs::copy("tests/fixtures/poses/morph-then-skin.gltf", user.path("face.gltf")).unwrap();
    let mut user = user.crash_and_open(&["face.gltf"]);
    let (slider, original) = (user.find("Morphs") + vec2(-10.0, 21.0), user.clips());
    user.drag(&[0.0, 15.0, 30.0].map(|x| slider + vec2(x, 0.0)));
    let edited = user.clips();
    let mut user = user.crash_and_open(&["face.gltf"]);
    restore(&mut user);
    assert!(user.clips() == edited && edited != original);
}

#[test]
fn a_file_of_version_1_is_restored() {
    let user = User::new("");
    fs::create_dir(user.path("recovery")).unwrap();
    fs::copy("tests/fixtures/recovery/version-1.edits", user.path("recovery/old.edits")).unwrap();
    let mut user = user.crash_and_open(&[]);
    restore(&mut user);
    assert_eq!(user.clip_names(), ["Walk", "Wave", "Bow", "Bow copy"]);
    let (clips, spine) = (user.clips(), user.viewer.selected().model().skeleton().find("Spine").unwrap());
    let tracks = &clips[3].nodes[0];
    assert_eq!((clips[3].duration, tracks.node, tracks.rotation.times()), (3.0, spine, &[1.2][..]));
    assert!(tracks.rotation.values()[0].abs_diff_eq(Quat::from_rotation_x(30f32.to_radians()), 1e-5));
    assert!(clips[0].duration == 1.1 && clips[0].key_times().len() == 67);
}

#[test]
fn the_offer_stays_until_it_is_taken_or_deleted_and_is_not_made_of_a_running_viewer_s_edits() {
    let mut user = User::new("");
    user.click("New");
    assert!(!user.start_another(&["hero.glb"]).sees(OFFER));

    let mut user = user.crash_and_open(&["hero.glb"]);
    user.click("Later");
    user.press(Key::Escape);
    assert!(user.viewer.wants_quit);

    let mut user = user.crash_and_open(&[]);
    assert!(!user.sees(OFFER) && user.sees("hero.glb to recover"));
    user.drop_file(user.path("hero.glb"));
    user.click("Delete them");
    assert!(recovery_files(&user).is_empty() && user.clip_names().len() == 3);
}

#[test]
fn saving_undoing_and_discarding_leave_nothing_to_recover() {
    let endings: [fn(&mut User); 4] = [
        |user| user.save_as("copy.glb"),
        |user| user.click("Undo"),
        |user| user.press(Key::Escape),
        |user| user.press(Key::F5),
    ];
    for end in endings {
        let mut user = User::new("");
        user.click("New");
        assert_eq!(recovery_files(&user).len(), 1);
        end(&mut user);
        if user.sees("Discard") {
            user.click("Discard");
        }
        user.until(|_| true);
        assert!(recovery_files(&user).is_empty());
    }
}

#[test]
fn edits_after_a_save_go_on_from_the_saved_file_whichever_of_the_two_is_opened() {
    for name in ["hero.glb", "copy.glb"] {
        let mut user = User::new("--clip Run");
        user.click("Duplicate");
        user.save_as("copy.glb");
        user.click("Duplicate");
        let mut user = user.crash_and_open(&[name]);
        restore(&mut user);
        assert_eq!(user.clip_names(), ["Walk", "Run", "Wave", "Run copy", "Run copy copy"]);
        user.press_with(Modifiers::COMMAND, Key::S);
        user.until(|user| user.viewer.documents.first_unsaved().is_none());
        assert_eq!(crate::import::load(user.path("copy.glb")).unwrap().clips().len(), 5);
    }
}

#[test]
fn in_a_file_that_has_changed_edits_go_by_name_and_those_that_cannot_are_named() {
    let mut user = User::new("--clip Walk");
    let mut changed = Model::clone(user.viewer.selected().model());
    rotate_spine(&mut user, 0.5, "30");
    user.click("Wave");
    user.click("Duplicate");
    changed.clips_mut().remove(0);
    crate::export::glb(user.path("hero.glb"), &changed, Default::default()).unwrap();

    let mut user = user.crash_and_open(&["hero.glb"]);
    assert!(user.sees("The file has changed"));
    restore(&mut user);
    assert!(user.sees("no longer has \"Walk\""));
    assert_eq!(user.clip_names(), ["Run", "Wave", "Wave copy"]);
    assert_eq!(user.clips()[2].nodes, user.clips()[1].nodes);
}

#[test]
fn a_power_cut_in_the_middle_of_a_write_loses_only_that_edit() {
    let damages: [fn(&mut Vec<u8>, usize); 3] = [
        |bytes, start| bytes.truncate(start + 5),
        |bytes, _| bytes.truncate(bytes.len() - 1),
        |bytes, start| bytes[start..].fill(0),
    ];
    for damage in damages {
        let mut user = User::new("");
        user.click("New");
        let file = recovery_files(&user).remove(0);
        let start = fs::metadata(&file).unwrap().len() as usize;
        user.click("Duplicate");
        let damage_file = || {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes, start);
            fs::write(&file, bytes).unwrap();
        };

        let mut user = user.crash_then_open(damage_file, &["hero.glb"]);
        restore(&mut user);
        assert!(user.sees("not written whole") && user.clip_names().len() == 4);
        user.click("New");
        let mut user = user.crash_and_open(&["hero.glb"]);
        restore(&mut user);
        assert!(!user.sees("not written whole") && user.clip_names().len() == 5);
    }
}

#[test]
fn a_file_of_a_later_version_is_left_alone() {
    let user = User::new("");
    fs::create_dir(user.path("recovery")).unwrap();
    let mut bytes = fs::read("tests/fixtures/recovery/version-1.edits").unwrap();
    bytes["rigview recovery ".len()] = b'3';
    fs::write(user.path("recovery/new.edits"), bytes).unwrap();
    let user = user.crash_and_open(&[]);
    assert!(!user.sees(OFFER) && recovery_files(&user).len() == 1);
}

#[test]
fn the_user_is_told_if_no_recovery_copy_can_be_kept() {
    let mut user = User::new("");
    fs::write(user.path("recovery"), "a file in the folder's place").unwrap();
    user.click("New");
    assert!(user.sees("cannot keep a recovery copy") && user.clip_names().len() == 4);
}
