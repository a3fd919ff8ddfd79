//! The real window, under Xvfb.

use rigview::model::Image;

use crate::pixels::{self, is_bone, is_joint};
use crate::sandbox::{Sandbox, eventually};
use crate::xvfb::XvfbSession;

/// The screen is black outside the window, and nothing in the window is.
fn drawn(picture: &Image) -> usize {
    pixels::count(picture, |[r, g, b, _]| [r, g, b] != [0; 3])
}

#[test]
fn the_picture_moves_j_shows_and_hides_the_joints_and_the_window_resizes_and_quits() {
    let sandbox = Sandbox::new();
    let mut screen = XvfbSession::start(&sandbox, "arm.glb --no-ui --resolution 400x300");
    screen.focus();
    let first = screen.wait_until("a picture", |picture| drawn(picture) == 400 * 300);
    screen.wait_until("movement", |picture| pixels::differing(picture, &first, 30) > 200);

    let overlay = |picture: &Image| pixels::count(picture, is_joint) + pixels::count(picture, is_bone);
    assert_eq!(overlay(&first), 0);
    screen.xdotool("key j");
    screen.wait_until("joints", |picture| overlay(picture) > 20);
    screen.xdotool("key j");
    screen.wait_until("the joints hidden", |picture| overlay(picture) == 0);

    for [width, height] in [[600, 420], [150, 330]] {
        screen.xdotool(&format!("windowsize WINDOW {width} {height}"));
        screen.wait_until("a new size", |picture| drawn(picture) == width * height);
    }
    screen.xdotool("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW key F12");
    eventually("a screenshot", || sandbox.path("rigview-0001.png").exists());
    assert_eq!(pixels::open(&sandbox.path("rigview-0001.png")).height, 330);
    screen.xdotool("key Escape");
    assert_eq!(screen.exit_status(), Some(0));
}

#[test]
fn the_timeline_shows_until_tab_hides_it_and_every_key_passes_validation() {
    let sandbox = Sandbox::new();
    let mut screen = XvfbSession::start(&sandbox, "arm.glb --resolution 640x480 --no-antialias");
    screen.focus();
    let has_timeline = |picture: &Image| pixels::at(picture, 0.003, 0.995)[..3] == [24, 27, 34];
    screen.wait_until("the timeline", has_timeline);
    screen.xdotool("key Tab");
    screen.wait_until("the timeline hidden", |picture| !has_timeline(picture));
    screen.xdotool("key --delay 120 Tab F1 space Right Left Up Down shift+Right a a a w s l b n z 1 3 7 5 m m g g g g plus minus c f t r k ctrl+z F1 F5 Escape");
    assert_eq!(screen.exit_status(), Some(0));
}

#[test]
fn with_frames_the_window_shows_them_and_closes() {
    let sandbox = Sandbox::new();
    assert_eq!(XvfbSession::start(&sandbox, "--resolution 200x120 --frames 0..4").exit_status(), Some(0));
}

#[test]
fn a_crowd_too_large_for_the_device_is_no_fatal_error_in_the_window() {
    let sandbox = Sandbox::new();
    let mut screen = XvfbSession::start(
        &sandbox,
        "bee.glb --instances 20000 --backend cpu --camera 0,9e5,1 --no-shadows --resolution 64x48 --frames 0..1",
    );
    assert_eq!(screen.exit_status(), Some(0));
}

fn start_with_panels(sandbox: &Sandbox) -> XvfbSession {
    let mut screen = XvfbSession::start(sandbox, "arm.glb --resolution 640x480 --no-antialias");
    screen.focus();
    screen.wait_until("the panels", |picture| drawn(picture) > 600 * 480);
    screen
}

#[test]
fn a_path_that_another_program_copied_is_pasted() {
    let sandbox = Sandbox::new();
    let screen = start_with_panels(&sandbox);
    std::fs::write(sandbox.path("copied.txt"), "bee.glb\n").unwrap();
    let _owner = screen.copy_to_clipboard(&sandbox.path("copied.txt"));
    screen.xdotool("key space ctrl+o");
    screen.wait_until("the dialog", |picture| pixels::at(picture, 0.003, 0.995)[..3] != [24, 27, 34]);
    screen.xdotool("key ctrl+v Return");
    eventually("the other model", || screen.xdotool("getwindowname WINDOW").contains("bee.glb"));
}

fn wait_for_unsaved_edits(screen: &XvfbSession) {
    eventually("an edit", || screen.xdotool("getwindowname WINDOW").starts_with('*'));
}

/// A window in which a third clip has been made.
pub fn start_and_edit(sandbox: &Sandbox) -> XvfbSession {
    let screen = start_with_panels(sandbox);
    // The "Duplicate" button, under the list of clips.
    screen.xdotool("key space mousemove 473 215 sleep 0.5 click 1");
    wait_for_unsaved_edits(&screen);
    screen
}

/// Takes the offer of a new window, and saves.
fn assert_edit_is_recovered(sandbox: &Sandbox) {
    let screen = start_with_panels(sandbox);
    screen.xdotool("key Return");
    wait_for_unsaved_edits(&screen);
    assert_edit_is_saved(sandbox, screen);
}

/// Saves, quits, and looks for the clip of `start_and_edit` in the file.
pub fn assert_edit_is_saved(sandbox: &Sandbox, mut screen: XvfbSession) {
    screen.xdotool("key ctrl+s");
    eventually("a saved file", || {
        screen.xdotool("key Return sleep 0.3");
        sandbox.path("arm-edited.glb").exists()
    });
    let saved = rigview::import::load(sandbox.path("arm-edited.glb")).unwrap();
    assert_eq!(saved.clips().iter().map(|clip| &clip.name).collect::<Vec<_>>(), ["twist", "bend", "twist copy"]);
    eventually("the end of the save", || !screen.xdotool("getwindowname WINDOW").starts_with('*'));
    screen.xdotool("key Escape");
    assert_eq!(screen.exit_status(), Some(0));
}

#[test]
fn ctrl_q_quits_but_first_asks_about_unsaved_edits() {
    let sandbox = Sandbox::new();
    let mut screen = start_with_panels(&sandbox);
    // Also from a dialog, which takes the other keys.
    screen.xdotool("key ctrl+o sleep 1 key ctrl+q");
    assert_eq!(screen.exit_status(), Some(0));
    drop(screen);

    let mut screen = start_and_edit(&sandbox);
    screen.xdotool("key ctrl+q");
    screen.wait_until("the question", |picture| pixels::at(picture, 0.003, 0.995)[..3] != [24, 27, 34]);
    assert!(!screen.has_exited());
}

#[test]
fn edits_are_rescued_when_the_window_is_destroyed() {
    let sandbox = Sandbox::new();
    let mut screen = start_and_edit(&sandbox);
    screen.xdotool("windowclose WINDOW");
    assert_eq!(screen.exit_status(), Some(1));
    assert_eq!(rigview::import::load(sandbox.path("arm-rescued-0001.glb")).unwrap().clips().len(), 3);
}

#[test]
fn an_edit_survives_sigkill_and_the_signals_that_end_the_program() {
    for (signal, status) in [("KILL", None), ("TERM", Some(130)), ("HUP", Some(130)), ("INT", Some(130))] {
        let sandbox = Sandbox::new();
        let mut screen = start_and_edit(&sandbox);
        screen.signal(signal);
        assert_eq!(screen.exit_status(), status, "{signal}");
        drop(screen);
        assert_edit_is_recovered(&sandbox);
    }
}

#[test]
fn an_edit_survives_a_broken_connection_to_the_display() {
    let sandbox = Sandbox::new();
    let mut screen = start_and_edit(&sandbox);
    screen.stop_server();
    assert_ne!(screen.exit_status(), Some(0));
    assert_edit_is_recovered(&sandbox);
}
