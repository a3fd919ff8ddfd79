//! What the window asks of a slow or failing device.

use egui::Key;

use super::user::User;
use crate::app::viewer::fallback;
use crate::app::viewer::quality::{AdaptiveQuality, Quality};
use crate::gpu::GpuError;

#[test]
fn the_picture_moves_only_while_a_clip_the_lights_or_the_turntable_do() {
    let moves = |user: &User| user.viewer.playback.moves(&user.viewer.stage);
    let mut user = User::new("--clip Walk --wrap once --lights 0");
    assert!(moves(&user));
    user.wait(5.0);
    assert!(!moves(&user), "the clip has ended");
    user.click("Reverse");
    assert!(moves(&user));
    user.press(Key::A);
    assert!(!moves(&user), "frozen");

    assert!(!moves(&User::new("--rest --lights 0")));
    for options in ["--rest --lights 2", "--rest --lights 0 --turntable"] {
        let mut user = User::new(options);
        assert!(moves(&user), "{options}");
        user.press(Key::Space);
        assert!(!moves(&user), "{options}");
    }
}

#[test]
fn a_lack_of_memory_costs_the_crowd_then_the_quality_and_only_then_the_picture() {
    let (mut user, mut quality) = (User::new("--instances 8"), AdaptiveQuality::default());
    let mut steps = Vec::new();
    while !user.viewer.stage.exceeds_device {
        fallback::after_excess(&mut user.viewer, &mut quality, &GpuError::OutOfMemory);
        steps.push((user.viewer.selected().actor.instances.len(), quality.level(false)));
    }
    assert_eq!(steps[..2], [(2, Quality::Full), (1, Quality::Full)]);
    assert!(steps.contains(&(1, Quality::ThreeQuarterResolution)));
    assert_eq!(steps.last(), Some(&(1, Quality::NoShadows)));
}

#[test]
fn one_model_is_still_drawn_after_a_second_lost_device() {
    let (mut user, mut quality) = (User::new("--instances 1"), AdaptiveQuality::default());
    let outcomes = [1, 2, 3].map(|losses| {
        fallback::after_loss(&mut user.viewer, &mut quality, losses);
        (quality.level(false), user.viewer.stage.exceeds_device)
    });
    assert_eq!(outcomes, [(Quality::NoOcclusion, false), (Quality::NoShadows, false), (Quality::NoShadows, true)]);
}
