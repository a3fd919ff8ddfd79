//! A device that is lost or runs out of memory, at each moment of a run in turn.

use std::process::Command;

use crate::failures::assert_fails;
use crate::sandbox::{Sandbox, eventually};
use crate::xvfb::XvfbSession;

const FAULTS: [(&str, &str); 2] = [("device", "device was lost"), ("memory", "out of memory")];

/// A sandbox whose programs find `faulty_loader.rs` in place of the Vulkan loader.
fn with_faulty_loader() -> Sandbox {
    let mut sandbox = Sandbox::new();
    let build = "--edition 2024 --crate-type cdylib tests/cli/faulty_loader.rs -o";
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
fn the_window_closes_with_status_1() {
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
