//! The options for light, lens and background.

use crate::pixels::{self, at};
use crate::sandbox::Sandbox;

const ARM: &str = "arm.glb --rest --no-background";

fn brightness(picture: &rigview::model::Image) -> f64 {
    let sum: f64 = pixels::all(picture).iter().map(|pixel| f64::from(pixel[1]) * f64::from(pixel[3]) / 255.0).sum();
    sum / pixels::cover(picture)
}

#[test]
fn an_environment_lights_the_model_and_can_be_the_background() {
    let sandbox = Sandbox::new();
    image::Rgb32FImage::from_pixel(30, 10, image::Rgb([0.0, 0.25, 0.0])).save(sandbox.path("green.hdr")).unwrap();
    let green = "arm.glb --rest --environment green.hdr --no-sun --exposure 1 --background environment";
    let picture = sandbox.picture(green);
    assert_eq!(at(&picture, 0.5, 0.02), [0, 188, 0, 255]);
    assert!(matches!(at(&picture, 0.5, 0.5), [0, 130..180, 0, 255]));
    assert_ne!(at(&sandbox.picture(&format!("{green} --tone-map aces")), 0.5, 0.02), at(&picture, 0.5, 0.02));

    for (file, status, message) in
        [("green.hdr", 0, "30x10 is not twice"), ("gone.hdr", 1, "gone.hdr"), ("arm.glb", 1, "neither")]
    {
        let output = sandbox
            .command(&format!("render arm.glb --environment {file} --resolution 8x8 -o a.png"))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn the_key_light_follows_the_first_view_unless_the_sun_is_placed() {
    let sandbox = Sandbox::new();
    let seen = |options: &str| brightness(&sandbox.picture(&format!("{ARM} --target 1.5,0,0 {options}")));
    let [front, back] = ["--camera 1.5,0,6", "--camera 1.5,0,-6"].map(seen);
    assert!((front - back).abs() < 5.0, "{front}, {back}");
    let [behind, facing, off] =
        ["--sun 180,0", "--sun 0,0", "--no-sun"].map(|sun| seen(&format!("--camera 1.5,0,6 {sun}")));
    assert!(facing > front && front > off + 30.0 && (behind - off).abs() < 3.0, "{facing}, {front}, {behind}, {off}");
}

#[test]
fn the_field_of_view_and_the_background_colour_are_as_given() {
    let sandbox = Sandbox::new();
    for degrees in [10f32, 20.0] {
        let picture = sandbox.picture(&format!("{ARM} --camera 1.5,0,20 --fov {degrees}"));
        // The arm is three metres long, and the picture 90 pixels high.
        let length = pixels::all(&picture)[45 * 160..][..160].iter().filter(|pixel| pixel[3] > 127).count();
        assert!((length as f32 - 3.0 * 45.0 / 20.0 / (degrees / 2.0).to_radians().tan()).abs() < 2.5, "{length}");
    }
    assert_eq!(at(&sandbox.picture("arm.glb --background #204060"), 0.02, 0.02), [0x20, 0x40, 0x60, 255]);
    for wrong in ["--background nope", "--fov 180", "--sun 0,91", "--duration 0", "--exposure nan"] {
        assert_eq!(sandbox.command(&format!("render {wrong} -o a.png")).output().unwrap().status.code(), Some(2));
    }
}

#[test]
fn the_duration_is_that_of_the_film_and_of_one_turn_and_the_clip_keeps_its_speed() {
    let sandbox = Sandbox::new();
    sandbox.run("render arm.glb --clip bend --duration 2.5 --frame-rate 2 --resolution 48x27 -o %d.png");
    assert_eq!(sandbox.files().iter().filter(|name| name.ends_with(".png")).count(), 5);
    let frame = |number: usize| pixels::open(&sandbox.path(&format!("{number}.png")));
    assert!(pixels::differing(&frame(0), &frame(2), 1) == 0 && pixels::differing(&frame(0), &frame(1), 30) > 10);

    let at_frame =
        |number: u32| sandbox.picture(&format!("{ARM} --turntable --duration 7 --frames {number}..{}", number + 1));
    assert!(
        pixels::differing(&at_frame(0), &at_frame(210), 30) < 5
            && pixels::differing(&at_frame(0), &at_frame(120), 30) > 100
    );
}

#[test]
fn the_benchmark_has_no_occlusion_or_anti_aliasing_unless_asked() {
    let sandbox = Sandbox::new();
    let passes = |options: &str| {
        let results =
            sandbox.json(&format!("bench frame arm.glb --instances 2 --frames 0..1 --resolution 32x32 {options}"));
        ["occlusion", "resolve"].map(|pass| results["passes_ms"].get(pass).is_some())
    };
    assert_eq!([passes(""), passes("--occlusion --antialias")], [[false; 2], [true; 2]]);
}
