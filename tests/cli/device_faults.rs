//! A device that is lost, runs out of memory or gives no image.

use std::process::Command;

use rigview::model::Image;

use crate::failures::assert_fails;
use crate::pixels::{self, is_joint};
use crate::sandbox::{Sandbox, eventually};
use crate::window::{assert_edit_is_saved, start_and_edit};
use crate::xvfb::XvfbSession;

const FAULTS: [(&str, &str); 2] = [("device", "device was lost"), ("memory", "out of memory")];

/// A sandbox whose programs find `faulty_loader.rs` in place of the Vulkan loader.
fn with_faulty_loader() -> Sandbox {
    let mut sandbox = Sandbox::new();
    // If it were unloaded with a lost device, the real loader of the same name would be found for the next.
    let build = "--edition 2024 --crate-type cdylib -C link-arg=-Wl,-z,nodelete tests/cli/faulty_loader.rs -o";
    assert!(
        Command::new("rustc").args(build.split(' ')).arg(sandbox.path("libvulkan.so.1")).status().unwrap().success()
    );
    let real = Command::new("cc").arg("-print-file-name=libvulkan.so.1").output().unwrap().stdout;
    sandbox.set_variable("REAL_LOADER", String::from_utf8(real).unwrap().trim());
    sandbox.set_variable("LD_LIBRARY_PATH", sandbox.path(""));
    sandbox
}

#[test]
fn a_film_names_the_fault_and_leaves_no_file() {
    let mut sandbox = with_faulty_loader();
    let files = sandbox.files();
    for (fault, cause) in FAULTS {
        sandbox.set_variable("FAULT", fault);
        for good_calls in 0.. {
            sandbox.set_variable("GOOD_CALLS", good_calls.to_string());
            let args = "render arm.glb --resolution 64x36 --frames 0..2 --validate -o a.mp4";
            let output = sandbox.command(args).output().unwrap();
            if good_calls > 0 && output.status.success() {
                break;
            }
            assert_fails(&output, cause);
            assert_eq!(sandbox.files(), files);
        }
        std::fs::remove_file(sandbox.path("a.mp4")).unwrap();
    }
}

#[test]
fn the_window_closes_with_status_1_if_no_device_works() {
    let mut sandbox = with_faulty_loader();
    for (fault, good_calls) in [("device", "0"), ("device", "30"), ("memory", "0")] {
        sandbox.set_variable("FAULT", fault);
        sandbox.set_variable("GOOD_CALLS", good_calls);
        assert_eq!(
            XvfbSession::start(&sandbox, "arm.glb --no-ui --resolution 64x48").exit_status(),
            Some(1),
            "{fault}"
        );
    }
}

#[test]
fn running_out_of_memory_in_the_ui_pass_leaves_no_image_acquired() {
    let mut sandbox = with_faulty_loader();
    sandbox.set_variable("FAULT", "acquired");
    sandbox.set_variable("GOOD_CALLS", "0");
    sandbox.set_variable("STRUCK", sandbox.path("struck"));
    let mut screen = XvfbSession::start(&sandbox, "arm.glb --resolution 640x480");
    screen.focus();
    eventually("the fault", || sandbox.path("struck").exists());
    screen.xdotool("key Escape");
    assert_eq!(screen.exit_status(), Some(0));
}

fn with_faults_on_demand() -> Sandbox {
    let mut sandbox = with_faulty_loader();
    sandbox.set_variable("FAULT", "on-demand");
    sandbox
}

/// How many `swapchains` or `frames` there have been.
fn count(sandbox: &Sandbox, what: &str) -> u64 {
    std::fs::metadata(sandbox.path(what)).map_or(0, |file| file.len())
}

fn reset_device(sandbox: &Sandbox, screen: &XvfbSession) {
    std::fs::write(sandbox.path("reset"), "").unwrap();
    eventually("the end of the lost device", || {
        screen.xdotool("mousemove 100 300 mousemove 101 300");
        !sandbox.path("reset").exists()
    });
}

#[test]
fn after_a_lost_device_the_window_draws_on_a_new_one_and_keeps_its_edits() {
    let sandbox = with_faults_on_demand();
    let screen = start_and_edit(&sandbox);
    let red_text =
        |picture: &_| pixels::count(picture, |[r, g, b, _]| r > 220 && (100..140).contains(&g) && g.abs_diff(b) < 15);
    assert_eq!(red_text(&screen.picture()), 0);
    reset_device(&sandbox, &screen);
    // The message shows only if the new device has the fonts.
    screen.wait_until("the message", |picture| red_text(picture) > 50);
    screen.xdotool("key j");
    screen.wait_until("joints", |picture| pixels::count(picture, is_joint) > 5);
    assert_edit_is_saved(&sandbox, screen);
}

#[test]
fn a_device_that_is_lost_again_and_again_ends_the_program_and_the_edits_are_rescued() {
    let sandbox = with_faults_on_demand();
    let mut screen = start_and_edit(&sandbox);
    for _ in 0..4 {
        let swapchains = count(&sandbox, "swapchains");
        reset_device(&sandbox, &screen);
        eventually("a new device, or none", || count(&sandbox, "swapchains") > swapchains || screen.has_exited());
    }
    assert_eq!(screen.exit_status(), Some(1));
    assert_eq!(rigview::import::load(sandbox.path("arm-rescued-0001.glb")).unwrap().clips().len(), 3);
}

#[test]
fn a_frame_that_is_dropped_while_paused_is_drawn_again() {
    let sandbox = with_faults_on_demand();
    let mut screen = XvfbSession::start(&sandbox, "arm.glb --no-ui --resolution 400x300");
    screen.focus();
    screen.xdotool("key space j");
    screen.wait_until("joints", |picture| pixels::count(picture, is_joint) > 5);
    std::fs::write(sandbox.path("timeout"), "").unwrap();
    let frames = count(&sandbox, "frames");
    screen.xdotool("key j");
    // A key alone asks for far fewer.
    eventually("many frames", || count(&sandbox, "frames") > frames + 12);
    std::fs::remove_file(sandbox.path("timeout")).unwrap();
    screen.wait_until("the joints hidden", |picture| pixels::count(picture, is_joint) == 0);
    screen.xdotool("key Escape");
    assert_eq!(screen.exit_status(), Some(0));
}

#[test]
fn a_suboptimal_swapchain_is_not_made_again_at_the_same_size() {
    let sandbox = with_faults_on_demand();
    std::fs::write(sandbox.path("suboptimal"), "").unwrap();
    assert_eq!(XvfbSession::start(&sandbox, "arm.glb --resolution 200x120 --frames 0..6").exit_status(), Some(0));
    assert_eq!([count(&sandbox, "frames"), count(&sandbox, "swapchains")], [6, 1]);
}

#[test]
fn slow_frames_lower_the_quality_of_a_moving_picture_and_not_of_a_still_one() {
    let sandbox = with_faults_on_demand();
    // Too slow a motion to change a pixel.
    let mut screen = XvfbSession::start_adaptive(&sandbox, "bee.glb --no-ui --resolution 400x300 --speed 1e-12");
    screen.focus();
    // The top of the window, where no message shows.
    let upper = |picture: &Image| Image { height: 240, rgba: picture.rgba[..640 * 240 * 4].into(), ..*picture };
    screen.wait_until("the model", |picture| {
        pixels::count(&upper(picture), |[r, _, b, _]| r > b.saturating_add(60)) > 50
    });
    let frames = count(&sandbox, "frames");
    eventually("the final framing", || count(&sandbox, "frames") > frames + 20);
    let full = upper(&screen.picture());

    std::fs::write(sandbox.path("slow"), "").unwrap();
    screen.wait_until("a coarser picture", |picture| pixels::differing(&upper(picture), &full, 30) > 500);
    screen.xdotool("key space");
    screen.wait_until("the first picture", |picture| pixels::differing(&upper(picture), &full, 2) == 0);
    screen.xdotool("key Escape");
    assert_eq!(screen.exit_status(), Some(0));
}
