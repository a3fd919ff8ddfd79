//! Putting a prop in a hand, and hiding meshes.

use std::fs;

use egui::{Key, Modifiers, vec2};
use glam::Vec3;

use super::user::User;
use crate::app::viewer::action::Action;
use crate::app::viewer::dialog::{CloseReason, Dialog};
use crate::app::viewer::editor::Edit;
use crate::app::viewer::files::FileCommand;
use crate::app::viewer::selection::Selection;
use crate::math::Transform;
use crate::model::raw::{RawMesh, RawModel};
use crate::model::{Model, Vertices};
use crate::motion::{find_joint, find_mesh};
use crate::skinning::{Method, Technique};

const HAND: &str = "RightHand";

/// With a blade of one metre beside the hero, as `sword.glb`.
fn user() -> User {
    let user = User::new("--joints --instances 1");
    let vertices = Vertices { positions: vec![Vec3::X * -0.2, Vec3::X * 0.2, Vec3::Y], ..Vertices::default() };
    let meshes = vec![RawMesh { vertices, triangles: vec![[0, 1, 2]], ..RawMesh::default() }];
    let sword = Model::assemble(RawModel { nodes: vec![Default::default()], meshes, ..RawModel::default() }).unwrap();
    crate::export::glb(user.path("sword.glb"), &sword, Default::default()).unwrap();
    user
}

fn select_joint(user: &mut User, name: &str) {
    let joint = find_joint(user.viewer.selected().model(), name).ok();
    let selection = Selection { joint, ..user.viewer.selection };
    user.viewer.apply(Action::Select(selection));
    user.send([]);
}

fn attach(user: &mut User, file: &str) {
    select_joint(user, HAND);
    user.click("Attach a prop...");
    user.enter(&user.path(file).to_string_lossy());
    user.until(|_| true);
}

fn type_x_offset(user: &mut User, metres: &str) {
    user.drag(&[user.find("Translation") + vec2(55.0, 0.0)]);
    user.enter(metres);
}

fn undo(user: &mut User) {
    user.press_with(Modifiers::COMMAND, Key::Z);
}

/// The label of each mesh that shows.
fn labels(model: &Model) -> Vec<String> {
    (0..model.meshes().len()).map(|mesh| crate::motion::mesh_label(model, mesh).into()).collect()
}

/// The sword's joint and offset.
fn sword(model: &Model) -> (&str, Transform) {
    let (skeleton, node) = (model.skeleton(), find_joint(model, "sword").unwrap());
    assert!(find_mesh(model, "sword").is_ok());
    (skeleton.name(skeleton.parent(node).unwrap()), skeleton.rest()[node.index()])
}

fn key_counts(user: &User) -> Vec<usize> {
    user.clips().iter().map(crate::animation::Clip::key_count).collect()
}

/// Clicks the box of the mesh with this label.
fn toggle(user: &mut User, label: &str) {
    let rows = user.texts.iter().filter(|(text, _)| text == label).map(|(_, rect)| rect.left_center());
    let row = rows.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    user.drag(&[row - vec2(20.0, 0.0)]);
}

#[test]
fn a_prop_is_put_in_a_hand_adjusted_and_saved() {
    let mut user = user();
    let (keys, bare) = (key_counts(&user), labels(user.viewer.selected().model()));
    attach(&mut user, "sword.glb");
    assert!(user.sees("sword on RightHand") && !user.sees("Set key"));
    assert_eq!(sword(user.viewer.selected().model()), (HAND, Transform::IDENTITY));

    let ring = user.gizmo_handle(2);
    user.drag(&ring[3..12]);
    type_x_offset(&mut user, "0.25");
    user.press(Key::K);
    let offset = sword(user.viewer.selected().model()).1;
    assert!(offset.translation == Vec3::X * 0.25 && offset.rotation.to_axis_angle().1 > 0.2, "{offset:?}");
    assert_eq!((key_counts(&user), user.viewer.documents[0].history().undo.len()), (keys, 3));

    user.save_as("armed.glb");
    let saved = crate::import::load(user.path("armed.glb")).unwrap();
    assert!(sword(&saved).0 == HAND && sword(&saved).1.to_affine().abs_diff_eq(offset.to_affine(), 1e-6));

    user.press(Key::Escape);
    let selected = user.viewer.selected();
    let world_from_sword = selected.poser().world()[find_joint(selected.model(), "sword").unwrap().index()];
    user.drag(&[user.projection().project(world_from_sword.transform_point3(Vec3::Y * 0.6)).unwrap()]);
    assert!(user.sees("sword on RightHand"));

    user.press(Key::Delete);
    assert_eq!((labels(user.viewer.selected().model()), user.viewer.selected().joint_name()), (bare.clone(), None));
    undo(&mut user);
    assert_eq!(sword(user.viewer.selected().model()), (HAND, offset));
    (0..3).for_each(|_| undo(&mut user));
    assert_eq!(labels(user.viewer.selected().model()), bare);
}

#[test]
fn a_file_that_is_dropped_while_a_joint_is_selected_can_be_its_prop() {
    let mut user = user();
    select_joint(&mut user, HAND);
    user.drop_file(user.path("sword.glb"));
    user.click("Attach it");
    user.until(|user| user.sees("sword on RightHand"));

    // The fingers and toes come after the sword, and have had other numbers.
    let model = user.viewer.selected().model().clone();
    let last = model.skeleton().name(*model.joints().last().unwrap());
    select_joint(&mut user, last);
    undo(&mut user);
    assert_eq!(user.viewer.selected().joint_name(), Some(last));
}

#[test]
fn a_file_without_a_mesh_is_refused_by_name() {
    let mut user = user();
    user.write_clip_file("walk.glb", 0);
    attach(&mut user, "walk.glb");
    assert!(user.sees("walk.glb: it has no mesh") && !user.viewer.documents[0].can_undo());
}

#[test]
fn props_and_hidden_meshes_are_recovered_also_after_a_save() {
    let mut user = user();
    let first = labels(user.viewer.selected().model()).remove(0);
    user.click("Meshes");
    toggle(&mut user, &first);
    attach(&mut user, "sword.glb");
    type_x_offset(&mut user, "0.25");
    let shown = labels(user.viewer.selected().model());
    assert!(!shown.contains(&first));

    let mut user = user.crash_and_open(&["hero.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("edits restored: 3"));
    let model = user.viewer.selected().model().clone();
    assert_eq!((labels(&model), sword(&model).1.translation.x), (shown.clone(), 0.25));

    user.save_as("armed.glb");
    select_joint(&mut user, "sword");
    type_x_offset(&mut user, "0.5");
    let mut user = user.crash_and_open(&["armed.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("edits restored: 1"));
    let model = user.viewer.selected().model().clone();
    assert_eq!((labels(&model), sword(&model).1.translation.x), (shown, 0.5));

    // In the saved file it is a mesh of the model's own.
    user.click("Meshes");
    let row = user.texts.iter().filter(|(text, _)| text == "sword").map(|(_, rect)| rect.center());
    user.drag(&[row.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap()]);
    user.click("Reset");
    assert_eq!(sword(user.viewer.selected().model()), (HAND, Transform::IDENTITY));
}

#[test]
fn the_props_of_the_command_line_are_recovered_without_it() {
    let user = user();
    let mut armed = user.start_with_options("hero.glb", &format!("--attach FOLDER/sword.glb:{HAND}"));
    assert!(!armed.viewer.documents[0].has_unsaved_edits());
    armed.click("New");
    let mut user = armed.crash_and_open(&["hero.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("edits restored"));
    assert_eq!((sword(user.viewer.selected().model()).0, user.clips().len()), (HAND, 4));
}

#[test]
fn a_recovery_file_of_version_2_is_restored() {
    let user = User::new("");
    fs::create_dir(user.path("recovery")).unwrap();
    fs::copy("tests/fixtures/recovery/version-2.edits", user.path("recovery/old.edits")).unwrap();
    let mut user = user.crash_and_open(&[]);
    user.click("Restore");
    user.until(|user| user.sees("edits restored: 5"));
    let model = user.viewer.selected().model();
    assert_eq!(sword(model), (HAND, Transform::from_translation(Vec3::X * 0.25)));
    assert_eq!((model.attachments().len(), model.hidden_meshes().first()), (1, Some(&0)));
}

#[test]
fn a_saved_prop_that_has_gone_to_the_other_hand_is_recovered_there() {
    let mut user = user();
    attach(&mut user, "sword.glb");
    user.save_as("armed.glb");
    user.press(Key::Delete);
    select_joint(&mut user, "LeftHand");
    user.click("Attach a prop...");
    user.enter(&user.path("sword.glb").to_string_lossy());
    user.until(|user| user.sees("sword on LeftHand"));
    type_x_offset(&mut user, "0.25");

    let mut user = user.crash_and_open(&["armed.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("edits restored: 3"));
    let model = user.viewer.selected().model();
    let [attachment] = model.attachments() else { panic!("one prop is attached") };
    assert_eq!(model.skeleton().name(attachment.joint), "LeftHand");
    assert_eq!(
        (model.skeleton().rest()[attachment.node.index()].translation.x, model.hidden_meshes().len()),
        (0.25, 1)
    );
}

#[test]
fn a_layer_over_a_prop_moves_the_body_leaves_the_prop_adjustable_and_is_not_lost_unsaid() {
    let mut user = user();
    attach(&mut user, "sword.glb");
    user.choose(user.find("Layer"), "Wave");
    assert_eq!(user.viewer.documents[0].mix().layers[0].joint, None);
    type_x_offset(&mut user, "0.25");
    assert_eq!(sword(user.viewer.selected().model()).1.translation.x, 0.25);

    user.save_as("armed.glb");
    assert!(user.sees("until they are baked"));
    user.viewer.apply(Action::Close(CloseReason::Quit));
    assert!(!user.viewer.wants_quit);
    user.viewer.apply(Action::Close(CloseReason::Quit));
    assert!(user.viewer.wants_quit);
}

#[test]
fn saving_over_the_source_asks_about_hidden_meshes_and_a_reload_does_not_repeat_the_options() {
    let user = user();
    let hidden = labels(user.viewer.selected().model()).remove(0);
    let length = user.clips()[0].duration;
    let mut user = user.start_with_options("hero.glb", &format!("--trim 0.25.. --hide {hidden}"));
    user.viewer.apply(Action::File(FileCommand::Overwrite { path: user.path("hero.glb"), then_close: None }));
    user.until(|user| user.sees("hidden meshes are left out"));
    let Some(Dialog::ConfirmWarnings(save)) = user.viewer.files.dialog.take() else { panic!("it asks first") };
    user.viewer.apply(Action::File(FileCommand::SaveDespiteWarnings(save)));
    user.until(|user| user.sees("saved"));
    user.press(Key::F5);
    user.until(|user| user.sees("reloaded"));
    assert!((user.clips()[0].duration - (length - 0.25)).abs() < 1e-4);
}

#[test]
fn centres_of_rotation_are_found_again_in_the_background() {
    let mut user = user();
    let has_centres =
        |user: &User| matches!(user.viewer.selected().actor.deformer().technique(), Technique::Centres(_));
    user.viewer.apply(Action::SetMethod(Method::CentresOfRotation));
    user.until(has_centres);
    attach(&mut user, "sword.glb");
    user.until(has_centres);

    user.viewer.apply(Action::Edit(Edit::Undo));
    assert!(!has_centres(&user));
    user.until(has_centres);
}
