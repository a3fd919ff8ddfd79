//! A VRM avatar in the window: its credits, its expressions, and its springs after an edit.

use egui::vec2;
use glam::Quat;

use super::user::User;
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::PoseChange;
use crate::motion::bake_vrm;

fn with_doll() -> User {
    let user = User::new("");
    std::fs::copy("tests/fixtures/vrm/doll.vrm", user.path("doll.vrm")).unwrap();
    user.start_another(&["doll.vrm"])
}

#[test]
fn an_expressions_slider_shows_its_morphs_and_keys_only_itself() {
    let mut user = with_doll();
    assert!(user.sees("Ann, Bo") && user.sees("vrm.dev/licenses"));
    let slider = user.find("Expressions") + vec2(-25.0, 21.0);
    let path = [0.0, 15.0, 30.0].map(|x| slider + vec2(x, 0.0));
    user.start_drag(&path);
    let preview = user.viewer.selected().pose().morph_weights;
    assert!(preview[2] > 0.3 && (preview[0] - 0.8 * preview[2]).abs() < 1e-5, "{preview:?}");
    user.release_at(path[2]);

    let keyed: Vec<usize> = user.clips()[0].morphs.iter().map(|track| track.morph).collect();
    assert_eq!(keyed, [2]);
    let shown = user.viewer.selected().pose().morph_weights;
    assert!(shown.iter().zip(&preview).all(|(a, b)| (a - b).abs() < 1e-5), "{shown:?}");
    user.click("Undo");
    assert_eq!(user.viewer.selected().pose().morph_weights, [0.0; 4]);
}

#[test]
fn a_rescued_avatar_is_the_file_that_a_save_gives_with_its_expressions_as_morph_keys() {
    let mut user = with_doll();
    user.viewer.apply(Action::Pose(PoseChange::MorphWeight(2, 0.5)));
    user.until(|user| user.viewer.documents[0].can_undo());
    user.viewer.documents[0].rescue(&user.path("rescued.vrm")).unwrap();
    let rescued = crate::import::load(user.path("rescued.vrm")).unwrap();
    assert!(rescued.clips()[0].morphs.iter().any(|track| track.morph == 0));
    user.save_as("saved.vrm");
    assert_eq!(crate::import::load(user.path("saved.vrm")).unwrap().clips(), rescued.clips());
}

#[test]
fn an_edit_runs_the_springs_again_and_their_keys_are_never_edited() {
    let mut user = with_doll();
    let played = |user: &User| user.viewer.selected().actor.deformer().model().clips()[0].clone();
    let (before, model) = (played(&user), user.viewer.selected().model().clone());
    let [head, hair] = ["head", "hair"].map(|name| model.skeleton().find(name).unwrap());
    assert_eq!((before.nodes.len(), user.clips()[0].nodes.len()), (4, 1));

    user.viewer.apply(Action::Pose(PoseChange::Rotation(hair, Quat::from_rotation_x(0.5))));
    user.send([]);
    assert!(user.sees("a spring turns this joint") && played(&user) == before);

    user.viewer.apply(Action::Pose(PoseChange::Rotation(head, Quat::from_rotation_x(0.5))));
    user.until(|user| user.viewer.documents[0].can_undo());
    assert_ne!(played(&user), before);
    assert_eq!((played(&user), user.clips()[0].nodes.len()), (bake_vrm(&model, &user.clips()[0]), 1));
    user.click("Undo");
    assert_eq!(played(&user), before);
}
