//! Turns to Y up and scales to metres the formats that Assimp leaves in their own axes and units.

use super::three_mf;
use crate::import::Source;
use crate::import::axes::{UpAxis, add_root, to_metres_y_up};
use crate::model::raw::RawModel;

const MILLIMETRE: f32 = 0.001;

pub(super) fn convert(source: &Source, raw: &mut RawModel) {
    let (up, metres) = match source.extension().as_str() {
        "blend" | "smd" | "vta" => (UpAxis::Z, 1.0),
        "csm" => (UpAxis::Z, MILLIMETRE),
        "3mf" => (UpAxis::Z, three_mf::unit(source.raw_bytes()).unwrap_or(MILLIMETRE)),
        "ogex" => {
            let text = source.text();
            let distance = opengex_metric(&text, "distance").and_then(|number| number.parse().ok());
            let up = if opengex_metric(&text, "up") == Some("\"y\"") { UpAxis::Y } else { UpAxis::Z };
            (up, distance.unwrap_or(1.0))
        }
        _ => return,
    };
    add_root(&mut raw.nodes, to_metres_y_up(up, metres));
}

/// The value in `Metric (key = "distance") {float {0.01}}`.
fn opengex_metric<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut metrics = text.split("Metric").skip(1).filter_map(|rest| rest.split_once('}'));
    let (metric, _) = metrics.find(|(metric, _)| metric.contains(&format!("\"{key}\"")))?;
    Some(metric.rsplit_once('{')?.1.trim())
}
