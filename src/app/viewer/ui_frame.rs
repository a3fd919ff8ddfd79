//! One frame of the interface: gives the input to the shortcuts, panels and viewport, and applies their actions.

use std::time::Duration;

use egui::{Context, FullOutput, Pos2, RawInput, Rect, Ui};
use glam::{UVec2, Vec2};

use super::action::Action;
use super::dialog::CloseReason;
use super::files::{FileCommand, OpenAs};
use super::job::Progress;
use super::panels::{self, PanelInputs};
use super::retargeting::source_skeleton;
use super::shortcuts;
use super::state::Viewer;
use super::viewport::{LimbHandle, Viewport};
use crate::gpu::Area;
use crate::render::FrameStats;

/// Work that ends sooner than this is not worth a message.
const MESSAGE_DELAY: Duration = Duration::from_millis(300);

/// Lets `seconds` pass and handles `input`. Returns egui's output, and the viewport in pixels.
pub fn run(
    viewer: &mut Viewer,
    context: &Context,
    mut input: RawInput,
    seconds: f64,
    stats: &FrameStats,
) -> (FullOutput, Area) {
    for file in input.dropped_files.drain(..) {
        viewer.apply(Action::File(FileCommand::Open(vec![file.path().into()], OpenAs::Ask)));
    }
    viewer.poll_files();
    viewer.poll_measuring();
    viewer.poll_paths();
    if shortcuts::take_quit(&mut input.events) {
        viewer.apply(Action::Close(CloseReason::Quit));
    }
    // An open list takes the keys too, so that Esc closes the list and not the window.
    if !context.text_edit_focused() && !egui::Popup::is_any_open(context) && viewer.files.dialog.is_none() {
        for action in shortcuts::take_actions(&mut input.events) {
            if viewer.files.dialog.is_none() {
                viewer.apply(action);
            }
        }
    }
    viewer.edit_tools.follow(viewer.selection.resolve(&viewer.stage.scene));
    viewer.playback.advance(&mut viewer.stage, seconds);
    viewer.review.poll(&viewer.stage, viewer.selection);

    let mut rect = Rect::NOTHING;
    let output = context.run_ui(input, |ui| {
        if let Some(text) = viewer.edit_tools.clipboard_text.take() {
            ui.ctx().copy_text(text);
        }
        show_panels(viewer, ui, stats);
        rect = ui.available_rect_before_wrap();
        show_viewport(viewer, ui, rect);
        show_overlays(viewer, ui.ctx(), rect);
        if !ui.input(|input| input.pointer.any_down()) {
            viewer.commit_pose();
        }
    });
    if viewer.review.keep_overlaid(&mut viewer.stage, viewer.selection) {
        viewer.camera.frame(&mut viewer.stage);
    }
    viewer.stage.options.selection = viewer.selection.highlight();
    viewer.overlays.update_ghosts(viewer.selection.resolve(&viewer.stage.scene), viewer.playback.frame_rate);

    let to_pixels = |point: Pos2| (Vec2::new(point.x, point.y) * output.pixels_per_point).round().as_uvec2();
    let corner = to_pixels(rect.min);
    let size = to_pixels(rect.max).saturating_sub(corner).max(UVec2::ONE);
    viewer.camera.resize(&mut viewer.stage, size);
    (output, Area { corner, size })
}

fn show_panels(viewer: &mut Viewer, ui: &mut Ui, stats: &FrameStats) {
    let selected = viewer.selection.resolve(&viewer.stage.scene);
    viewer.overlays.update(selected);
    let inputs = PanelInputs {
        stage: &viewer.stage,
        documents: &viewer.documents,
        selected,
        playback: &viewer.playback,
        overlays: &viewer.overlays,
        review: &viewer.review,
        edit_tools: &viewer.edit_tools,
        stats,
        method: viewer.files.method(),
        gizmo_mode: viewer.gizmo.mode,
        is_following: viewer.camera.is_following(),
        can_edit: viewer.can_edit(),
        retargeted: viewer.retargeting.subject(selected, &viewer.documents[viewer.selection.actor]),
        shows_source_skeleton: viewer.retargeting.shows_source_skeleton,
    };
    let actions = viewer.panels.show(ui, &inputs);
    apply_from_widgets(viewer, ui.ctx(), actions);
}

fn show_viewport(viewer: &mut Viewer, ui: &Ui, rect: Rect) {
    // A camera that followed a dragged pose would pull the joint from under the pointer.
    if !viewer.gizmo.is_dragged() && !viewer.limb_handle.is_dragged() {
        viewer.camera.follow(&mut viewer.stage.scene, viewer.selection);
    }
    let source = viewer.shown_source().map(|_| source_skeleton::bounds(viewer.selected(), &viewer.stage.scene.camera));
    viewer.camera.set_overlay_bounds(&mut viewer.stage, source);
    let (scene, can_edit) = (&viewer.stage.scene, viewer.can_edit());
    let selected = viewer.selection.resolve(scene);
    let viewport = Viewport::new(ui, rect, scene);
    viewport.mark_floor(scene);
    if viewer.panels.visible {
        viewport.mark_picked(scene, selected);
    }
    if let Some(subject) = viewer.shown_source() {
        source_skeleton::paint(&viewport, &subject, selected);
    }
    viewer.overlays.update(selected);
    viewer.overlays.paint(&viewport, scene.ground, selected, viewer.playback.frame_rate);
    let bends_limb = can_edit && viewer.edit_tools.ik_limb().is_some();
    let limb_step = viewer.limb_handle.drag(&viewport, selected, bends_limb);
    let change = viewer.gizmo.show(&viewport, selected, can_edit && !viewer.limb_handle.is_dragged());
    viewer.limb_handle.paint(&viewport);
    let change = change.map(|change| if bends_limb { LimbHandle::through_ik(change, selected) } else { change });
    let change = limb_step.or(change);
    let clicked = viewport.click(scene, viewer.selection, &viewer.stage.options).map(|pick| {
        viewer.overlays.vertex = pick.vertex;
        pick.selection
    });
    if !viewer.gizmo.is_dragged() && !viewer.limb_handle.is_dragged() {
        viewer.camera.navigate(&mut viewer.stage.scene.camera, &viewport.response);
    }
    viewer.camera.leave_axis_if_turned(&mut viewer.stage.scene);
    let actions = change.map(Action::Pose).into_iter().chain(clicked.map(Action::Select));
    apply_from_widgets(viewer, ui.ctx(), actions.collect());
}

fn show_overlays(viewer: &mut Viewer, context: &Context, viewport: Rect) {
    if viewer.panels.visible {
        let (axis_view, wireframe) = (viewer.camera.axis_view(), viewer.stage.options.wireframe);
        let actions = panels::viewport_menus::show(context, viewport, axis_view, wireframe, &viewer.overlays);
        apply_from_widgets(viewer, context, actions);
    }
    // Without the panels, only errors and progress cover the picture.
    let progress = viewer.files.progress().or_else(|| picture_progress(viewer, context));
    panels::messages::show(context, viewport, &mut viewer.notices, progress, viewer.panels.visible);
    panels::help::show(context, &mut viewer.panels.help_open);
    let (dialog, actor) = (&mut viewer.files.dialog, viewer.selection.actor);
    let answer = viewer.panels.dialogs.show(context, dialog, &viewer.documents, actor);
    apply_from_widgets(viewer, context, Vec::from_iter(answer));
}

fn picture_progress(viewer: &Viewer, context: &Context) -> Option<Progress> {
    if let Some(delay) = MESSAGE_DELAY.checked_sub(viewer.behind_since?.elapsed()) {
        context.request_repaint_after(delay);
        return None;
    }
    Some(Progress { task: "preparing the picture".into(), fraction: None })
}

fn apply_from_widgets(viewer: &mut Viewer, context: &Context, mut actions: Vec<Action>) {
    // Edits are meant for what the widgets showed, so they come before a change of selection, clip or time.
    actions.sort_by_key(|action| !action.is_edit());
    for action in actions {
        viewer.apply(action);
        context.request_repaint();
    }
}
