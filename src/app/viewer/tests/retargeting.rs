//! Clips of other skeletons: dropping them, and correcting, making and saving their joint maps.

use std::fs;

use egui::{Key, Modifiers, pos2, vec2};
use glam::Vec3;

use super::user::User;
use crate::animation::Clip;
use crate::app::viewer::retargeting::source_skeleton;
use crate::import::Importer;
use crate::math::Transform;
use crate::model::{Material, ModelBuilder, Vertices};

/// The project's character of this name, beside `hero.glb` and its walk alone, `stroll.glb`.
fn open(name: &str) -> User {
    let user = User::new("");
    user.write_clip_file("stroll.glb", 0);
    fs::copy(format!("assets/{name}"), user.path(name)).unwrap();
    user.crash_and_open(&[name])
}

fn gnome_with_walk() -> User {
    let mut user = open("gnome.glb");
    user.drop_file(user.path("stroll.glb"));
    user.until(|user| user.sees("Retargeted as a humanoid"));
    user
}

/// The centre of a cell of the map's table.
fn cell(user: &User, row: &str, column: &str) -> egui::Pos2 {
    let header = user.find(column);
    let is_in_table = |rect: &egui::Rect| rect.left() > user.rect_of("viewport").right();
    let labels = user.texts.iter().filter(|(text, rect)| text == row && is_in_table(rect));
    let label = labels.map(|(_, rect)| rect).min_by(|a, b| a.left().total_cmp(&b.left())).expect(row);
    pos2(header.x, label.center().y)
}

fn shown<'a>(user: &'a User, row: &str, column: &str) -> &'a str {
    let point = cell(user, row, column);
    &user.texts.iter().find(|(_, rect)| rect.expand2(vec2(8.0, 2.0)).contains(point)).unwrap().0
}

fn pair(user: &mut User, row: &str, column: &str, joint: &str) {
    user.choose(cell(user, row, column), joint);
}

/// The clip that `--anim` gives with the map that the panel saves.
fn clip_by_saved_map(user: &mut User, character: &str, clips: &str) -> Clip {
    user.click("Save map");
    user.enter(&user.path("map").to_string_lossy());
    user.until(|user| user.path("map.toml").exists());
    let importer = Importer::default().with_joint_map_file(user.path("map.toml"));
    let model = importer.add_clips(&importer.load(user.path(character)).unwrap(), user.path(clips)).unwrap();
    model.clips()[user.playing()[0].unwrap()].clone()
}

#[test]
fn a_dropped_clip_of_another_skeleton_plays_and_its_map_shows_only_while_it_does() {
    let mut user = gnome_with_walk();
    assert_eq!((user.clip_names(), user.playing()), (vec!["stroll"], vec![Some(0)]));
    let foot = user.joint_position(0, "foot.L");
    user.wait(0.5);
    assert!(user.joint_position(0, "foot.L").distance(foot) > 10.0);
    assert_eq!(shown(&user, "left lower arm", "Character"), "forearm.L");
    assert_eq!(shown(&user, "left lower arm", "Source"), "LeftForearm");

    user.click("Rest pose");
    assert!(!user.sees("Retargeting") && user.sees("Skinning"));
    user.click("stroll");
    user.click("belly");
    assert!(user.sees("Translation") && !user.sees("left lower arm"));
    user.click("Retargeting");
    assert!(user.sees("left lower arm"));
}

#[test]
fn clips_that_the_command_line_added_have_the_panel_too() {
    let mut user = open("gnome.glb").crash_and_open(&["gnome.glb", "stroll.glb"]);
    user.until(|user| user.sees("Retargeted as a humanoid") && user.sees("stroll.glb"));
}

#[test]
fn a_file_with_a_mesh_offers_its_clips_and_a_correction_spares_those_that_were_edited() {
    let mut user = open("gnome.glb");
    user.drop_file(user.path("hero.glb"));
    user.click("Add the clips");
    user.until(|user| user.sees("Retargeted as a humanoid"));
    assert_eq!(user.clip_names(), ["hero/Walk", "hero/Run", "hero/Wave"]);

    user.click("belly");
    user.press(Key::K);
    user.click("Retargeting");
    assert!(user.sees("replaces the keys"));
    user.click("hero/Run");
    let before = user.clips();
    pair(&mut user, "head", "Source", "none");
    let changed: Vec<_> = user.clips().iter().zip(&before).map(|(new, old)| new != old).collect();
    assert_eq!(changed, [false, true, true]);

    user.press_with(Modifiers::COMMAND, Key::O);
    user.send([egui::Event::Text(user.path("hero.glb").to_string_lossy().into())]);
    user.click("Add only its clips");
    user.until(|user| user.clip_names().len() == 6);
}

#[test]
fn a_correction_retargets_again_and_is_undone_redone_recovered_and_saved() {
    let mut user = gnome_with_walk();
    let original = user.clips();
    pair(&mut user, "left hand", "Source", "LeftFingers");
    let corrected = user.clips();
    assert!(corrected != original && shown(&user, "left hand", "Source") == "LeftFingers");

    user.click("Undo");
    user.until(|user| shown(user, "left hand", "Source") == "LeftHand");
    assert!(user.clips() == original && user.viewer.documents.first_unsaved().is_none());
    user.click("Redo");

    let mut user = user.crash_and_open(&["gnome.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("left hand"));
    assert!(user.clips() == corrected && shown(&user, "left hand", "Source") == "LeftFingers");
    assert_eq!(clip_by_saved_map(&mut user, "gnome.glb", "stroll.glb"), corrected[0]);
    let text = fs::read_to_string(user.path("map.toml")).unwrap();
    assert!(text.contains("left_hand = \"LeftFingers\"") && text.contains("hips = \"pelvis\""), "{text}");

    user.click("Save map");
    user.enter(&user.path("map.toml").to_string_lossy());
    assert!(user.sees("already exists"));
}

#[test]
fn a_joint_that_is_taken_changes_places_and_a_needed_bone_cannot_be_left_out() {
    let mut user = gnome_with_walk();
    pair(&mut user, "left hand", "Character", "hand.R");
    assert_eq!(shown(&user, "right hand", "Character"), "hand.L");

    let before = user.clips();
    pair(&mut user, "hips", "Source", "none");
    assert!(user.sees("no joint is its hips") && shown(&user, "hips", "Source") == "Hips" && user.clips() == before);
}

/// A chain of three joints, which no map pairs with a person.
fn open_flag() -> User {
    let mut builder = ModelBuilder::new();
    let pole = builder.joint("pole", None, Transform::IDENTITY);
    let cloth = builder.joint("cloth", Some(pole), Transform::from_translation(Vec3::Y));
    let tip = builder.joint("tip", Some(cloth), Transform::from_translation(Vec3::X));
    let vertices = Vertices {
        positions: vec![Vec3::ZERO, Vec3::Y, Vec3::X + Vec3::Y],
        influences: [pole, cloth, tip].map(|joint| [joint.influence(1.0)]).into_iter().collect(),
        ..Vertices::default()
    };
    builder.mesh("flag", vertices, vec![[0, 1, 2]], Material::default());
    let user = open("gnome.glb");
    crate::export::glb(user.path("flag.glb"), &builder.build().unwrap(), Default::default()).unwrap();
    user.crash_and_open(&["flag.glb"])
}

#[test]
fn where_no_map_is_found_the_panel_says_why_and_one_is_made_of_joints() {
    let mut user = open_flag();
    user.drop_file(user.path("stroll.glb"));
    user.until(|user| user.sees("the character is no humanoid"));
    user.click("Cancel");
    assert!(!user.sees("Retargeting") && user.clip_names().is_empty());

    user.drop_file(user.path("stroll.glb"));
    user.until(|user| user.sees("any joints"));
    user.click("any joints");
    pair(&mut user, "pole", "Source", "Hips");
    assert_eq!(user.playing(), [Some(0)]);
    pair(&mut user, "cloth", "Source", "LeftThigh");
    let made = user.clips();
    assert_eq!(clip_by_saved_map(&mut user, "flag.glb", "stroll.glb"), made[0]);

    let mut user = user.crash_and_open(&["flag.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("joint by joint"));
    assert!(user.clips() == made && shown(&user, "cloth", "Source") == "LeftThigh");
}

#[test]
fn a_map_of_human_bones_plays_once_it_is_complete() {
    let user = gnome_with_walk();
    let automatic = user.clips();
    fs::write(user.path("gaps.toml"), "version = 1\n[character]\nhips = ''\nleft_upper_arm = ''").unwrap();
    let mut user = user.start_with_options("gnome.glb", "--joint-map FOLDER/gaps.toml");
    user.drop_file(user.path("stroll.glb"));
    user.until(|user| user.sees("no joint is its hips"));
    assert_eq!([shown(&user, "hips", "Character"), shown(&user, "hips", "Source")], ["none", "Hips"]);
    pair(&mut user, "hips", "Character", "pelvis");
    assert!(user.sees("no joint is its left_upper_arm") && user.clip_names().is_empty());
    pair(&mut user, "left upper arm", "Character", "upper_arm.L");
    assert!(user.sees("Retargeted as a humanoid") && user.playing() == [Some(0)] && user.clips() == automatic);
}

#[test]
fn the_source_s_skeleton_is_beside_the_character_in_step_at_its_size_and_in_view() {
    let mut user = gnome_with_walk();
    assert!(user.viewer.shown_source().is_none());
    user.click("Show the source's skeleton");
    let source = crate::import::load(user.path("stroll.glb")).unwrap();
    for _ in 0..4 {
        user.wait(0.3);
        let (selected, camera) = (user.viewer.selected(), user.viewer.stage.scene.camera);
        let positions = source_skeleton::positions(&user.viewer.shown_source().unwrap(), selected, &camera).unwrap();
        let offset = source_skeleton::offset(selected, &camera);
        assert!(offset.length() > 0.5);
        for (own, other) in [("foot.L", "LeftFoot"), ("foot.R", "RightFoot"), ("thigh.L", "LeftThigh")] {
            let own = selected.poser().world()[selected.model().skeleton().find(own).unwrap().index()].translation;
            let other = positions[source.skeleton().find(other).unwrap().index()];
            let apart = other - offset - Vec3::from(own);
            // The gnome stands wider.
            assert!(apart.y.abs() < 0.06 && apart.z.abs() < 0.06, "{apart}");
            assert!(user.rect_of("viewport").contains(user.projection().project(other).unwrap()));
        }
    }
}
