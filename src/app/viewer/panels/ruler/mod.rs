//! The timeline's lanes: frames to scrub along, the range, keys and curves, on one axis that zooms and pans.

mod axis;
mod curves;
mod frame_lane;
mod key_lanes;
mod lane;
mod range_lane;

use egui::{Align2, Button, Color32, Id, Rect, Sense, Ui, UiBuilder, vec2};

use self::axis::TimeView;
use self::curves::CurveView;
use self::key_lanes::KeyLanes;
pub use self::lane::LaneInputs;
use self::lane::{Lane, PLAYHEAD_COLOR, small_text};
use self::range_lane::RangeLane;
use crate::app::viewer::action::Action;
use crate::app::viewer::overlays::contacts;

/// Of the frames, the range, the clip's keys and the joint's keys.
const LANE_HEIGHTS: [f32; 4] = [20.0, 16.0, 15.0, 17.0];
const LABEL_WIDTH: f32 = 76.0;
/// The curves take this share of the window's height.
const CURVES_SHARE: f32 = 0.22;

#[derive(Default)]
pub struct Ruler {
    view: TimeView,
    range_lane: RangeLane,
    key_lanes: KeyLanes,
    curves: CurveView,
    shows_curves: bool,
}

impl Ruler {
    /// Offers to show the whole clip again, while zoomed in.
    pub fn fit_button(&mut self, ui: &mut Ui) {
        if self.view.is_zoomed() && ui.button("Fit").on_hover_text("Show the whole clip").clicked() {
            self.view.fit();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, inputs: LaneInputs, actions: &mut Vec<Action>) {
        let lanes_height: f32 = LANE_HEIGHTS.iter().sum();
        let curves_height =
            if self.shows_curves { (ui.ctx().content_rect().height() * CURVES_SHARE).round() } else { 0.0 };
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), lanes_height + curves_height));
        let (labels, area) = whole.split_left_right_at_x(whole.left() + LABEL_WIDTH);
        let (ruler, curves) = area.split_top_bottom_at_y(area.top() + lanes_height);
        ui.interact(ruler, Id::unique("ruler"), Sense::hover());
        let axis = self.view.update(ui, area, inputs.selected);

        let painter = ui.painter_at(area);
        painter.rect_filled(area, 3.0, ui.visuals().extreme_bg_color);
        let mut rest = ruler;
        let [frames, range, clip_keys, joint_keys] = LANE_HEIGHTS.map(|height| {
            let lane;
            (lane, rest) = rest.split_top_bottom_at_y(rest.top() + height);
            lane
        });
        let lane = |ui: &Ui, rect: Rect, id: &str| Lane::new(ui, rect, id, &axis, inputs);

        let frames = lane(ui, frames, "frame lane");
        if ui.input(|input| input.modifiers.shift) || self.range_lane.is_dragged() {
            self.range_lane.drag(&frames, false, actions);
        } else {
            frame_lane::scrub(&frames, actions);
        }
        frame_lane::paint(&frames);
        contacts::paint_on_timeline(&painter, frames.rect, inputs.footfalls, |time| axis.x(time));
        self.range_lane.show(&lane(ui, range, "range lane"), &painter, actions);
        self.key_lanes.show(&lane(ui, clip_keys, "clip keys"), &lane(ui, joint_keys, "joint keys"), actions);

        let beside = |lane: Rect| Rect::from_x_y_ranges(labels.x_range().shrink(3.0), lane.y_range());
        let owner = if inputs.selected.edits_morphs() { "Morph keys" } else { "Joint keys" };
        for (lane, label) in [(range, "Range"), (clip_keys, "All keys"), (joint_keys, owner)] {
            small_text(ui.painter(), beside(lane).left_center(), Align2::LEFT_CENTER, label, Color32::from_gray(150));
        }
        let toggle = Button::new("Curves").small().selected(self.shows_curves);
        let toggle = ui.new_child(UiBuilder::new().max_rect(beside(frames.rect))).add(toggle);
        if self.shows_curves {
            self.curves.choose_channel(&mut ui.new_child(UiBuilder::new().max_rect(beside(curves))));
            self.curves.show(&lane(ui, curves, "curves"), actions);
        } else {
            self.curves.forget();
        }
        self.shows_curves ^= toggle.on_hover_text("Plot the selected joint's channels").clicked();

        painter.vline(axis.x(inputs.selected.time()), area.y_range(), (2.0, PLAYHEAD_COLOR));
        axis.paint_scroll_position(&painter, area);
    }
}
