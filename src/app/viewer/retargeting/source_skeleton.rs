//! Paints the skeleton of a clip's source beside the character, at its size and at its time in the clip.

use egui::{Color32, Stroke};
use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::state::Subject;
use crate::animation::{NodeId, Player};
use crate::app::viewer::selection::Selected;
use crate::app::viewer::viewport::Viewport;
use crate::math::Bounds;
use crate::scene::Camera;
use crate::skinning::Poser;

const PAIRED_COLOR: Color32 = Color32::from_rgb(255, 200, 110);
const UNPAIRED_COLOR: Color32 = Color32::from_gray(150);

/// From the character to the skeleton. It is always to the viewer's left, so that both are seen from one side.
pub fn offset(selected: Selected, camera: &Camera) -> Vec3 {
    let size = selected.actor.extent(selected.player().clip).pose_size;
    let distance = 0.6 * size.xz().max_element() + 0.25 * size.y;
    let left = Vec3::Y.cross(camera.target - camera.eye).normalize_or(Vec3::NEG_X);
    left * selected.instance().world_from_model.transform_vector3(Vec3::X * distance).length()
}

/// The room that the skeleton needs in the course of the clip.
pub fn bounds(selected: Selected, camera: &Camera) -> Bounds {
    selected.actor.bounds_of(selected.instance()).transformed(&Affine3A::from_translation(offset(selected, camera)))
}

/// The world position of each of the source's nodes; none while there is no map.
pub fn positions(subject: &Subject, selected: Selected, camera: &Camera) -> Option<Vec<Vec3>> {
    let pairs = subject.pairs?.as_ref().ok()?;
    let world_from_source = Affine3A::from_translation(offset(selected, camera))
        * selected.instance().world_from_model
        * pairs.retargeter.as_ref().ok()?.target_from_source();
    let mut poser = Poser::default();
    poser.play(&pairs.source_model, &Player::once_at(subject.origin?.clip, selected.time().into()), world_from_source);
    Some(poser.world().iter().map(|world| world.translation.into()).collect())
}

/// Joints that drive none of the character's are grey.
pub fn paint(viewport: &Viewport, subject: &Subject, selected: Selected) {
    let (Some(Ok(pairs)), Some(positions)) = (subject.pairs, positions(subject, selected, &viewport.projection.camera))
    else {
        return;
    };
    let Ok(retargeter) = &pairs.retargeter else { return };
    let source = &pairs.source_model;
    let mut is_paired = vec![false; source.skeleton().len()];
    for partner in selected.model().skeleton().nodes().filter_map(|node| retargeter.source_joint(node)) {
        is_paired[partner.index()] = true;
    }
    let is_joint = |node: &NodeId| source.joints().binary_search(node).is_ok();
    let project = |node: NodeId| viewport.projection.project(positions[node.index()]);
    for &joint in source.joints() {
        let Some(point) = project(joint) else { continue };
        let ancestors = || source.skeleton().ancestors(joint).skip(1);
        // A root on the floor would trail a line across the scene.
        let is_in_body = ancestors().any(|node| is_paired[node.index()]);
        if let Some(from) = ancestors().find(is_joint).and_then(project).filter(|_| is_in_body) {
            viewport.painter.line_segment([from, point], Stroke::new(2.0, PAIRED_COLOR.gamma_multiply(0.8)));
        }
        if is_paired[joint.index()] {
            viewport.painter.circle_filled(point, 2.5, PAIRED_COLOR);
        } else if is_in_body {
            viewport.painter.circle_filled(point, 1.5, UNPAIRED_COLOR);
        }
    }
}
