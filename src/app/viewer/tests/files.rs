//! Opening, watching, reloading and saving.

use egui::{Key, Modifiers};

use super::user::User;
use crate::animation::Player;
use crate::model::Model;
use crate::motion::ClipEdit;

#[test]
fn watching_goes_through_a_good_a_broken_and_a_good_write_and_keeps_camera_and_time() {
    let mut user = User::new("--watch");
    user.drag(&[0.0, 20.0, 60.0].map(|x| user.rect_of("viewport").left_top() + egui::vec2(20.0 + x, 80.0)));
    user.wait(0.4);
    let (camera, time, path) = (user.viewer.stage.scene.camera, user.viewer.selected().time(), user.path("hero.glb"));

    let mut renamed = Model::clone(user.viewer.selected().model());
    renamed.clips_mut()[0].name = "Stroll".into();
    crate::export::glb(&path, &renamed, Default::default()).unwrap();
    user.until(|user| user.sees("Stroll"));

    let good = std::fs::read("assets/humanoid.glb").unwrap();
    std::fs::write(&path, &good[..good.len() / 2]).unwrap();
    user.until(|user| user.sees("cannot read"));
    assert_eq!(user.clip_names()[0], "Stroll");

    std::fs::write(&path, good).unwrap();
    user.until(|user| user.clip_names()[0] == "Walk");
    assert!(!user.sees("cannot read"));
    assert_eq!((user.viewer.stage.scene.camera, user.viewer.selected().time()), (camera, time));
}

#[test]
fn a_dropped_clip_joins_the_model_and_a_dropped_model_replaces_it() {
    let mut user = User::new("--joints");
    user.write_clip_file("sprint.glb", 1);
    user.drop_file(user.path("sprint.glb"));
    assert_eq!((user.clip_names(), user.playing()), (vec!["Walk", "Run", "Wave", "sprint"], vec![Some(3); 3]));
    user.press(Key::F5);
    user.until(|user| user.sees("reloaded"));
    assert_eq!(user.clip_names().len(), 4);

    user.drop_file(user.path("gone.glb"));
    assert!(user.sees("no such file") && user.clip_names().len() == 4);
    user.drop_model("assets/insect.glb");
    assert!(
        user.sees("Crawl")
            && user.viewer.stage.options.joints
            && user.viewer.documents.window_title().starts_with("insect.glb")
    );

    user.press_with(Modifiers::COMMAND, Key::O);
    user.enter("'assets/humanoid.glb' ");
    user.until(|user| user.sees("Wave"));
}

#[test]
fn unsaved_edits_raise_a_question_on_quit_reload_and_drop() {
    let mut user = User::new("");
    user.click("New");
    let ways_to_close: [fn(&mut User); 3] =
        [|user| user.press(Key::Escape), |user| user.press(Key::F5), |user| user.drop_model("assets/insect.glb")];
    for close in ways_to_close {
        close(&mut user);
        assert!(user.sees("has unsaved edits"));
        user.click("Cancel");
        assert!(!user.sees("has unsaved edits") && !user.viewer.wants_quit && user.clip_names().len() == 4);
    }
    user.press(Key::F5);
    user.click("Discard");
    user.until(|user| user.clip_names().len() == 3);
    user.press(Key::Escape);
    assert!(user.viewer.wants_quit);
}

#[test]
fn saving_over_the_source_asks_and_a_failed_save_does_not_quit() {
    let mut user = User::new("");
    user.click("New");
    user.click("Spine");
    user.press(Key::K);
    user.press(Key::Escape);
    let save_and_quit = |user: &mut User, name: &str| {
        user.press(Key::Escape);
        user.click("Save edits");
        user.enter(&user.path(name).to_string_lossy());
    };
    save_and_quit(&mut user, "nowhere/hero.glb");
    user.until(|user| user.sees("cannot write"));
    assert!(!user.viewer.wants_quit && user.viewer.documents.first_unsaved().is_some());

    save_and_quit(&mut user, "hero.glb");
    assert!(user.sees("was read from"));
    assert_eq!(crate::import::load(user.path("hero.glb")).unwrap().clips().len(), 3);
    user.click("Replace");
    user.until(|user| user.viewer.wants_quit);
    assert_eq!(crate::import::load(user.path("hero.glb")).unwrap().clips().len(), 4);
}

#[test]
fn saving_asks_only_if_another_program_has_changed_the_file() {
    let mut user = User::new("");
    user.save_as("copy.glb");
    let edit_and_save = |user: &mut User| {
        user.click("New");
        user.press_with(Modifiers::COMMAND, Key::S);
        user.until(|_| true);
    };
    edit_and_save(&mut user);
    assert!(user.viewer.documents.first_unsaved().is_none());

    std::fs::write(user.path("copy.glb"), "theirs").unwrap();
    edit_and_save(&mut user);
    assert!(user.sees("changed by another program"));
    user.click("Cancel");
    user.save_as("copy.glb");
    assert!(user.sees("changed by another program"));
    assert_eq!(std::fs::read(user.path("copy.glb")).unwrap(), b"theirs");
    user.click("Replace");
    user.until(|user| user.viewer.documents.first_unsaved().is_none());

    std::fs::write(user.path("hero.glb"), "theirs").unwrap();
    user.save_as("hero.glb");
    assert!(user.sees("changed by another program"));
}

#[test]
fn a_glb_is_not_saved_under_another_format_s_name() {
    for name in ["out.fbx", "out.gltf", "out.vrm"] {
        let mut user = User::new("");
        user.save_as(name);
        assert!(user.sees(&format!("cannot end in {}", &name[3..])) && !user.path(name).exists());
        user.click("OK");
        user.until(|user| user.path("out.glb").exists());
    }
}

#[test]
fn a_vrm_stays_one_and_warnings_come_before_its_file_is_replaced() {
    let user = User::new("");
    let original = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "children": [1] }, {}],
        "images": [{ "uri": "gone.png" }],
        "animations": [{ "name": "Nod", "channels": [], "samplers": [], "extras": "kept" }],
        "extensions": { "VRMC_vrm": { "meta": { "name": "hero" } } },
    });
    let path = user.path("avatar.vrm");
    std::fs::write(&path, original.to_string()).unwrap();
    let mut user = user.start_another(&["avatar.vrm"]);
    let edits = vec![ClipEdit::Rename(0, "Bow".into()), ClipEdit::SetDuration(0, 1.0)];
    user.viewer.documents[0].edit(edits, Player::REST);

    user.save_as("avatar.vrm");
    user.click("Replace");
    user.until(|user| user.sees("gone.png"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), original.to_string());
    user.click("Replace anyway");
    user.until(|user| user.viewer.documents.first_unsaved().is_none());
    let bytes = std::fs::read(&path).unwrap();
    let saved: serde_json::Value = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
    assert_eq!(saved["extensions"], original["extensions"]);
    assert_eq!([&saved["animations"][0]["name"], &saved["animations"][0]["extras"]], ["Bow", "kept"]);

    // The same warnings are not asked about twice.
    user.click("New");
    user.press_with(Modifiers::COMMAND, Key::S);
    user.until(|_| true);
    assert!(user.viewer.documents.first_unsaved().is_none());
}

#[test]
fn a_chooser_that_gives_no_file_is_reported_in_the_dialog_also_without_the_panels() {
    let mut user = User::new("--no-ui");
    user.viewer.panels.dialogs.file_chooser.run = |_| None;
    user.press_with(Modifiers::COMMAND, Key::S);
    user.send([egui::Event::Paste(user.path("missing/folder/copy.glb").to_string_lossy().into())]);
    user.click("Browse...");
    user.until(|user| user.sees("No file was chosen"));

    user.viewer.panels.dialogs.file_chooser.run = |request| Some(request.folder.join(request.save_as?));
    user.click("Browse...");
    user.until(|user| user.path("copy.glb").exists());
    user.press_with(Modifiers::COMMAND, Key::O);
    assert!(user.sees("Browse...") && !user.sees("No file was chosen"));
}

#[test]
fn a_file_that_was_copied_in_a_file_manager_can_be_pasted() {
    let mut user = User::new("");
    std::fs::copy("assets/insect.glb", user.path("a bee.glb")).unwrap();
    user.press_with(Modifiers::COMMAND, Key::O);
    user.send([egui::Event::Paste(format!("file://{}\r\n", user.path("a%20bee.glb").display()))]);
    user.press(Key::Enter);
    user.until(|user| user.sees("a bee.glb") && user.sees("Fly"));
}
