//! Turns to Y up and scales to metres the formats that Assimp leaves in their own axes and units.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::three_mf;
use crate::animation::Node;
use crate::import::Source;
use crate::math::Transform;
use crate::model::raw::RawModel;

const MILLIMETRE: f32 = 0.001;

/// Puts the hierarchy under a new root, since a clip may move the root that it has.
pub(super) fn convert(source: &Source, raw: &mut RawModel) {
    let (is_z_up, metres) = match source.extension().as_str() {
        "blend" | "smd" | "vta" => (true, 1.0),
        "csm" => (true, MILLIMETRE),
        "3mf" => (true, three_mf::unit(source.raw_bytes()).unwrap_or(MILLIMETRE)),
        "ogex" => {
            let text = source.text();
            let distance = opengex_metric(&text, "distance").and_then(|number| number.parse().ok());
            (opengex_metric(&text, "up") != Some("\"y\""), distance.unwrap_or(1.0))
        }
        _ => return,
    };
    let root = raw.nodes.len();
    for node in &mut raw.nodes {
        node.parent.get_or_insert(root);
    }
    let rotation = if is_z_up { Quat::from_rotation_x(-FRAC_PI_2) } else { Quat::IDENTITY };
    raw.nodes.push(Node {
        transform: Transform { rotation, scale: Vec3::splat(metres), ..Transform::IDENTITY },
        ..Node::default()
    });
}

/// The value in `Metric (key = "distance") {float {0.01}}`.
fn opengex_metric<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut metrics = text.split("Metric").skip(1).filter_map(|rest| rest.split_once('}'));
    let (metric, _) = metrics.find(|(metric, _)| metric.contains(&format!("\"{key}\"")))?;
    Some(metric.rsplit_once('{')?.1.trim())
}
