//! The Findings and Timings sections: the model's faults, and what a frame costs.

use egui::{Grid, Ui};

use crate::message::printable;
use crate::model::{Finding, Severity};
use crate::render::FrameStats;

/// `rigview check` prints them all.
const MAX_FINDINGS: usize = 100;

pub fn findings(ui: &mut Ui, findings: &[Finding]) {
    if findings.is_empty() {
        ui.weak("Nothing is wrong with this model.");
    }
    for finding in findings.iter().take(MAX_FINDINGS) {
        let color = if finding.code.severity() == Severity::Error {
            ui.visuals().error_fg_color
        } else {
            ui.visuals().warn_fg_color
        };
        ui.colored_label(color, printable(&finding.to_string()));
    }
    if findings.len() > MAX_FINDINGS {
        ui.weak("`rigview check` lists the rest.");
    }
}

pub fn timings(ui: &mut Ui, stats: &FrameStats) {
    let milliseconds = |seconds: f32| format!("{:.2} ms", seconds * 1e3);
    let mut rows = vec![("frame", milliseconds(ui.input(|input| input.stable_dt)))];
    rows.extend(stats.passes.iter().map(|(pass, time)| (*pass, milliseconds(time.as_secs_f32()))));
    rows.extend([
        ("instances posed", stats.instances.to_string()),
        ("triangles", stats.triangles.to_string()),
        ("draws", stats.draws.to_string()),
    ]);
    Grid::new("timings").striped(true).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.monospace(value);
            ui.end_row();
        }
    });
}
