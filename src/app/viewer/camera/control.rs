//! Moves the camera: by the pointer, to frame the scene or a joint, to look along an axis, or to follow the selected instance.

use egui::{PointerButton, Response};
use glam::{UVec2, Vec2, Vec3};

use super::axis_view::{Axis, AxisView};
use crate::animation::NodeId;
use crate::app::stage::Stage;
use crate::app::viewer::measuring::has_placeholders;
use crate::app::viewer::selection::{Selected, Selection};
use crate::math::Bounds;
use crate::scene::{Camera, Projection, Scene};
use crate::skinning::Poser;

/// Radians for each point that the pointer moves.
const ORBIT_RATE: f32 = 0.008;
const ZOOM_RATE: f32 = 0.003;
/// The least that is framed round a joint, as a share of the size of its model.
const MIN_FRAMED_RADIUS: f32 = 0.05;

pub struct CameraControl {
    /// In pixels.
    viewport_size: UVec2,
    /// Until the user moves the camera, it keeps the scene in frame.
    auto_frame: bool,
    /// The scene's bounds when it was last framed.
    framed_bounds: Bounds,
    /// Whether those came from placeholders, and whether placeholders were since held against them.
    framed_placeholders: bool,
    may_be_outgrown: bool,
    /// Of what is painted over the scene, and is to be framed with it.
    overlay_bounds: Option<Bounds>,
    /// While the camera follows the selected instance: where that last was.
    followed_position: Option<Vec3>,
    /// With the direction from the target to the eye that the perspective view had.
    axis_view: Option<(AxisView, Vec3)>,
}

impl CameraControl {
    pub fn new(stage: &Stage, viewport_size: UVec2) -> Self {
        let auto_frame = stage.description.eye.is_none() && stage.description.target.is_none();
        Self {
            viewport_size,
            auto_frame,
            framed_bounds: stage.scene.bounds(),
            framed_placeholders: false,
            may_be_outgrown: false,
            overlay_bounds: None,
            followed_position: None,
            axis_view: None,
        }
    }

    pub fn viewport_size(&self) -> UVec2 {
        self.viewport_size
    }

    fn aspect(&self) -> f32 {
        self.viewport_size.x as f32 / self.viewport_size.y as f32
    }

    pub fn is_following(&self) -> bool {
        self.followed_position.is_some()
    }

    pub fn resize(&mut self, stage: &mut Stage, viewport_size: UVec2) {
        let changed = self.viewport_size != viewport_size;
        self.viewport_size = viewport_size;
        if changed && self.auto_frame {
            self.frame(stage);
        }
    }

    /// Moves the camera to see everything, and keeps it so until the user moves it.
    pub fn frame(&mut self, stage: &mut Stage) {
        match self.overlay_bounds {
            Some(overlay) => {
                let corners = [stage.scene.bounds().corners(), overlay.corners()].concat();
                stage.scene.frame_points(&corners, self.aspect());
            }
            None => stage.frame(self.viewport_size),
        }
        self.auto_frame = true;
        self.framed_bounds = stage.scene.bounds();
        self.framed_placeholders = has_placeholders(&stage.scene);
        self.followed_position = None;
    }

    /// Makes the selected joint the centre of the picture and of the orbit. With none selected, frames everything.
    pub fn frame_selection(&mut self, stage: &mut Stage, selection: Selection) {
        let Some(joint) = selection.joint else { return self.frame(stage) };
        let (centre, radius) = joint_bounding_sphere(selection.resolve(&stage.scene), joint);
        if !centre.is_finite() || !radius.is_normal() {
            return self.frame(stage);
        }
        let camera = &mut stage.scene.camera;
        let half_angle = (camera.tan_half_fov() * self.aspect().min(1.0)).atan();
        camera.shift(centre - camera.target);
        camera.zoom(1.1 * radius / half_angle.sin() / camera.distance());
        self.auto_frame = false;
    }

    pub fn axis_view(&self) -> Option<AxisView> {
        self.axis_view.map(|(view, _)| view)
    }

    /// With no axis, goes back to the perspective view that was left.
    pub fn look_along(&mut self, stage: &mut Stage, selection: Selection, axis: Option<Axis>) {
        let previous = self.axis_view.take();
        let scene = &mut stage.scene;
        let free_direction = previous.map_or(scene.camera.axes().z_axis, |(_, direction)| direction);
        let view = axis.map(|axis| {
            let is_opposite = previous.is_some_and(|(view, _)| view.axis == axis && !view.is_opposite);
            AxisView::new(axis, is_opposite, selection.resolve(scene).model())
        });
        self.axis_view = view.map(|view| (view, free_direction));
        let direction = view.map_or(free_direction, |view| view.direction);
        scene.camera.eye = scene.camera.target + direction * scene.camera.distance();
        scene.projection = if view.is_some() { Projection::Orthographic } else { Projection::Perspective };
        stage.description.turntable &= view.is_none();
        if self.auto_frame {
            self.frame(stage);
        }
    }

    /// Brings the perspective back once an orbit, the turntable or a new scene has taken the camera off its axis.
    pub fn leave_axis_if_turned(&mut self, scene: &mut Scene) {
        let is_turned = |view: &AxisView| !scene.camera.axes().z_axis.abs_diff_eq(view.direction, 1e-3);
        if self.axis_view.take_if(|(view, _)| is_turned(view)).is_some() {
            scene.projection = Projection::Perspective;
        }
    }

    /// Frames anew when an overlay comes or goes, unless the user has moved the camera.
    pub fn set_overlay_bounds(&mut self, stage: &mut Stage, bounds: Option<Bounds>) {
        let previous = std::mem::replace(&mut self.overlay_bounds, bounds);
        if self.auto_frame && previous.is_some() != bounds.is_some() {
            self.frame(stage);
        }
    }

    pub fn frame_unless_moved(&mut self, stage: &mut Stage) {
        if self.auto_frame {
            self.frame(stage);
        }
    }

    /// For after a change of clip: the camera holds still unless the scene has outgrown its frame.
    pub fn frame_if_outgrown(&mut self, stage: &mut Stage) {
        let allowed = self.framed_bounds.grown(self.framed_bounds.diagonal() * 0.04);
        if self.auto_frame && allowed.union(stage.scene.bounds()) != allowed {
            self.frame(stage);
        }
        self.may_be_outgrown = has_placeholders(&stage.scene);
    }

    /// Repeats the framing that went by placeholders, now that the clips are measured.
    pub fn frame_measured_clips(&mut self, stage: &mut Stage) {
        if std::mem::take(&mut self.framed_placeholders) {
            self.frame_unless_moved(stage);
        }
        if self.may_be_outgrown {
            self.frame_if_outgrown(stage);
        }
    }

    /// Following starts by framing the selected instance.
    pub fn toggle_follow(&mut self, scene: &mut Scene, selection: Selection) {
        if self.followed_position.take().is_some() {
            return;
        }
        let selected = selection.resolve(scene);
        let actor = selected.actor;
        let vertices = actor.deformer().deformed(actor.sample(selection.instance, &mut Poser::default()));
        let bounds: Bounds = vertices.iter().map(|vertex| vertex.position).chain(selected.joint_positions()).collect();
        self.followed_position = Some(selected.floor_centre());
        self.auto_frame = false;
        scene.frame_points(&bounds.grown(bounds.diagonal() * 0.1).corners(), self.aspect());
    }

    /// While following, moves the camera as far as the selected instance has moved.
    pub fn follow(&mut self, scene: &mut Scene, selection: Selection) {
        if let Some(previous) = self.followed_position {
            let position = selection.resolve(scene).floor_centre();
            scene.camera.shift(position - previous);
            self.followed_position = Some(position);
        }
    }

    /// Orbits, pans and zooms by the pointer's input to the viewport.
    pub fn navigate(&mut self, camera: &mut Camera, viewport: &Response) {
        let before = *camera;
        let (shift, scroll, pinch) =
            viewport.ctx.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
        let drag = Vec2::new(-viewport.drag_delta().x, viewport.drag_delta().y);
        if drag != Vec2::ZERO {
            if viewport.dragged_by(PointerButton::Primary) && !shift {
                camera.orbit(drag * ORBIT_RATE);
            } else {
                camera.pan(drag / viewport.rect.height());
            }
        }
        if let Some(pointer) = viewport.hover_pos().filter(|_| scroll != 0.0 || pinch != 1.0) {
            let offset = (pointer - viewport.rect.center()) / viewport.rect.height();
            zoom_towards(camera, Vec2::new(offset.x, -offset.y), (-scroll * ZOOM_RATE).exp() / pinch);
        }
        if *camera != before {
            self.auto_frame = false;
        }
    }
}

/// Keeps in its place whatever is `offset` to the right of and above the picture's middle, in heights of the picture.
fn zoom_towards(camera: &mut Camera, offset: Vec2, factor: f32) {
    camera.pan(offset);
    camera.zoom(factor);
    camera.pan(-offset);
}

/// A sphere about a joint that holds the joints below it, and the skin that it has the most weight in.
fn joint_bounding_sphere(selected: Selected, joint: NodeId) -> (Vec3, f32) {
    let (model, deformer, poser) = (selected.model(), selected.actor.deformer(), selected.poser());
    let position = |node: NodeId| Vec3::from(poser.world()[node.index()].translation);
    let skeleton = model.skeleton();
    let mut is_below = vec![false; skeleton.len()];
    for node in skeleton.nodes() {
        is_below[node.index()] = node == joint || skeleton.parent(node).is_some_and(|parent| is_below[parent.index()]);
    }
    let mut points: Vec<Vec3> =
        model.joints().iter().copied().filter(|node| is_below[node.index()]).map(position).collect();
    if deformer.cage().is_none() {
        let influences = model.meshes().iter().flat_map(|mesh| mesh.vertices.influences.iter());
        for (vertex, influences) in deformer.deformed(poser.palette()).iter().zip(influences) {
            if model.slots()[influences[0].joint as usize].node == joint {
                points.push(vertex.position);
            }
        }
    }
    let pose_size = selected.actor.extent(selected.player().clip).pose_size;
    let size = selected.instance().world_from_model.transform_vector3(pose_size).length();
    let centre = position(joint);
    (centre, points.iter().map(|point| point.distance(centre)).fold(size * MIN_FRAMED_RADIUS, f32::max))
}
