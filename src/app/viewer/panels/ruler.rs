//! The clip laid out in time: frame numbers and key marks to scrub along, and under them the
//! selected joint's keys, which can be dragged.

use egui::{Align2, Color32, FontId, Id, Painter, Rangef, Rect, Sense, Shape, Ui, pos2, vec2};

use crate::app::viewer::Viewer;

const HEIGHT: f32 = 46.0;
/// Of the lane for the selected joint's keys.
const LANE: f32 = 17.0;
const MARGIN: f32 = 10.0;
const KEY_COLOR: Color32 = Color32::from_rgb(255, 190, 60);
const PLAYHEAD_COLOR: Color32 = Color32::from_rgb(90, 170, 255);

struct Scale {
    across: Rangef,
    duration: f32,
}

impl Scale {
    fn x(&self, time: f32) -> f32 {
        self.across.min + self.across.span() * if self.duration > 0.0 { time / self.duration } else { 0.0 }
    }

    fn time(&self, x: f32) -> f32 {
        ((x - self.across.min) / self.across.span()).clamp(0.0, 1.0) * self.duration
    }

    /// The places of those `times` that are in the clip, no nearer to each other than `gap`.
    fn spread(&self, times: &[f32], gap: f32) -> Vec<f32> {
        let mut places: Vec<f32> =
            times.iter().filter(|time| (0.0..=self.duration).contains(*time)).map(|&time| self.x(time)).collect();
        places.dedup_by(|next, kept| *next - *kept < gap);
        places
    }
}

pub fn show(viewer: &mut Viewer, ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let response = ui.interact(rect, Id::unique("ruler"), Sense::CLICK | Sense::DRAG);
    let scale =
        Scale { across: rect.x_range().shrink(MARGIN), duration: viewer.clip().map_or(0.0, |clip| clip.duration) };
    let (upper, lane) = rect.split_top_bottom_at_y(rect.bottom() - LANE);
    let keys = viewer.selected_key_times();

    let pressed_at = ui.input(|input| input.pointer.press_origin()).or(response.interact_pointer_pos());
    let under = pressed_at.filter(|point| lane.contains(*point)).and_then(|point| {
        let off = |time: &f32| (scale.x(*time) - point.x).abs();
        keys.iter().flatten().copied().filter(|time| off(time) < 7.0).min_by(|a, b| off(a).total_cmp(&off(b)))
    });
    if response.drag_started() {
        viewer.panels.dragged_key = under.filter(|_| viewer.can_edit());
    }
    let pointed = response.interact_pointer_pos().map(|point| viewer.on_frame(scale.time(point.x)));
    match (viewer.panels.dragged_key, pointed) {
        (Some(from), Some(to)) if response.drag_stopped() && from != to => viewer.move_keys(from, Some(to)),
        (None, Some(time)) => viewer.scrub_to(under.filter(|_| !response.dragged()).unwrap_or(time)),
        _ => {}
    }
    viewer.panels.dragged_key.take_if(|_| !response.dragged());

    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    frame_numbers(&painter, upper, &scale, viewer.args.stage.frame_rate as f32);
    for x in scale.spread(&viewer.key_times(), 3.0) {
        painter.vline(x, upper.bottom() - 7.0..=upper.bottom() - 1.0, (1.0, KEY_COLOR.gamma_multiply(0.65)));
    }
    painter.hline(rect.x_range(), lane.top(), (1.0, Color32::from_gray(45)));
    match &keys {
        Some(keys) => scale.spread(keys, 5.0).into_iter().for_each(|x| diamond(&painter, lane, x, KEY_COLOR)),
        None => drop(painter.text(
            lane.left_center() + vec2(MARGIN + 6.0, 0.0),
            Align2::LEFT_CENTER,
            "Select a joint to edit its keys",
            FontId::proportional(11.0),
            Color32::from_gray(120),
        )),
    }
    if let Some(time) = pointed.filter(|_| viewer.panels.dragged_key.is_some()) {
        diamond(&painter, lane, scale.x(time), Color32::WHITE);
    }
    painter.vline(scale.x(viewer.time()), rect.y_range(), (2.0, PLAYHEAD_COLOR));
}

fn frame_numbers(painter: &Painter, rect: Rect, scale: &Scale, rate: f32) {
    let frames = scale.duration * rate;
    let least = (frames * 55.0 / scale.across.span().max(1.0)).max(1.0);
    let decade = 10f32.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|factor| factor * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    for frame in (0..=((frames + 1e-3) / step).min(200.0) as u32).map(|index| index as f32 * step) {
        let x = scale.x(frame / rate);
        painter.vline(x, rect.top()..=rect.top() + 16.0, (1.0, Color32::from_gray(70)));
        let (side, offset) = if x > rect.right() - 40.0 { (Align2::RIGHT_TOP, -4.0) } else { (Align2::LEFT_TOP, 4.0) };
        painter.text(
            pos2(x + offset, rect.top() + 2.0),
            side,
            frame.to_string(),
            FontId::proportional(11.0),
            Color32::from_gray(160),
        );
    }
}

fn diamond(painter: &Painter, lane: Rect, x: f32, color: Color32) {
    let corners = [vec2(0.0, -5.5), vec2(4.5, 0.0), vec2(0.0, 5.5), vec2(-4.5, 0.0)]
        .map(|corner| pos2(x, lane.center().y) + corner);
    painter.add(Shape::convex_polygon(corners.into(), color, (1.0, Color32::BLACK)));
}
