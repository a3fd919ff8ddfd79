//! Asks less of a device that could not hold the scene, or was lost in drawing it.

use super::action::Action;
use super::quality::{AdaptiveQuality, Quality};
use super::state::Viewer;
use crate::gpu::GpuError;

/// After a frame that needed more than the device has. Smaller images help only with memory.
pub fn after_excess(viewer: &mut Viewer, quality: &mut AdaptiveQuality, error: &GpuError) {
    let outcome = if reduce_crowd(viewer) {
        "now with fewer instances".into()
    } else if *error == GpuError::OutOfMemory && quality.restrict_further(&viewer.stage.options) {
        format!("now with {}", quality.level(false).describe(&viewer.stage.options))
    } else {
        stop_drawing(viewer)
    };
    viewer.notices.error(format_args!("{error}; {outcome}"));
}

/// After the device has been lost this many times in a short while.
pub fn after_loss(viewer: &mut Viewer, quality: &mut AdaptiveQuality, losses: usize) {
    quality.restrict_to(if losses == 1 { Quality::NoOcclusion } else { Quality::NoShadows });
    let given_up = quality.level(false).describe(&viewer.stage.options);
    let outcome = if losses > 1 && reduce_crowd(viewer) {
        format!("now with fewer instances, {given_up}")
    } else if losses > 2 {
        stop_drawing(viewer)
    } else {
        format!("now with {given_up}")
    };
    viewer.notices.error(format_args!("{}; {outcome}", GpuError::DeviceLost));
}

/// False if each model is down to one instance.
fn reduce_crowd(viewer: &mut Viewer) -> bool {
    let is_crowd = viewer.stage.scene.actors.iter().any(|actor| actor.instances.len() > 1);
    if is_crowd {
        viewer.apply(Action::QuarterInstances);
    }
    is_crowd
}

fn stop_drawing(viewer: &mut Viewer) -> String {
    viewer.stage.exceeds_device = true;
    "nothing can be drawn".into()
}
