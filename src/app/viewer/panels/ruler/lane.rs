//! [`Lane`], one row of the timeline, with what the pointer does in it.

use egui::{Align2, Color32, FontId, Id, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, vec2};

use super::axis::TimeAxis;
use crate::app::viewer::editor::EditTools;
use crate::app::viewer::overlays::contacts::Footfall;
use crate::app::viewer::playback::Playback;
use crate::app::viewer::selection::Selected;

pub const PLAYHEAD_COLOR: Color32 = Color32::from_rgb(90, 170, 255);

/// What the lanes show, read-only.
#[derive(Clone, Copy)]
pub struct LaneInputs<'a> {
    pub selected: Selected<'a>,
    pub playback: &'a Playback,
    pub tools: &'a EditTools,
    pub footfalls: &'a [Footfall],
    pub can_edit: bool,
}

/// Lasts for one frame.
pub struct Lane<'a> {
    pub rect: Rect,
    pub response: Response,
    pub painter: Painter,
    pub axis: &'a TimeAxis,
    pub inputs: LaneInputs<'a>,
}

impl<'a> Lane<'a> {
    pub fn new(ui: &Ui, rect: Rect, id: &str, axis: &'a TimeAxis, inputs: LaneInputs<'a>) -> Self {
        let painter = ui.painter_at(rect);
        painter.hline(rect.x_range(), rect.bottom() - 0.5, (1.0, Color32::from_gray(38)));
        Self { rect, response: ui.interact(rect, Id::unique(id), Sense::CLICK | Sense::DRAG), painter, axis, inputs }
    }

    /// Where the pointer is, from a press of the primary button in this lane to its release.
    pub fn pointer(&self) -> Option<Pos2> {
        let is_primary =
            self.response.ctx.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        self.response.interact_pointer_pos().filter(|_| is_primary)
    }

    /// Where the button was pressed, in the frame in which that becomes a drag.
    pub fn drag_origin(&self) -> Option<Pos2> {
        let origin = self.response.ctx.input(|input| input.pointer.press_origin());
        origin.filter(|_| self.response.drag_started_by(PointerButton::Primary))
    }

    /// The time of the frame nearest to `x`.
    pub fn frame_at(&self, x: f32) -> f32 {
        self.inputs.playback.nearest_frame(self.inputs.selected, self.axis.time(x))
    }

    /// Says what an empty lane is for.
    pub fn hint(&self, text: &str) {
        let position = self.rect.left_center() + vec2(16.0, 0.0);
        small_text(&self.painter, position, Align2::LEFT_CENTER, text, Color32::from_gray(120));
    }

    pub fn paint_selection_box(&self, rect: Rect) {
        self.painter.rect(rect, 0.0, Color32::from_white_alpha(20), (1.0, Color32::WHITE), egui::StrokeKind::Inside);
    }
}

pub fn small_text(painter: &Painter, position: Pos2, anchor: Align2, text: impl ToString, color: Color32) {
    painter.text(position, anchor, text, FontId::proportional(11.0), color);
}

/// The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `min_step`.
pub fn round_step(min_step: f32) -> f32 {
    let power_of_ten = 10f32.powf(min_step.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power_of_ten);
    steps.into_iter().find(|&step| step >= min_step).unwrap_or(10.0 * power_of_ten)
}
