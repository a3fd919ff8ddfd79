//! The Look section, and environments that are dropped on the window.

use super::user::User;
use crate::render::ToneMap;
use crate::scene::{Background, Environment};

#[test]
fn a_dropped_environment_lights_the_scene_and_outlasts_its_model() {
    let mut user = User::new("");
    image::Rgb32FImage::from_pixel(8, 4, image::Rgb([1.0; 3])).save(user.path("sky.EXR")).unwrap();
    let is_studio = |user: &User| user.viewer.stage.scene.lighting.environment == Some(Environment::studio());
    assert!(is_studio(&user));
    user.drop_file(user.path("sky.EXR"));
    assert!(user.sees("lit by sky.EXR") && !is_studio(&user) && user.viewer.stage.scene.lighting.ambient == 1.0);

    user.drop_file(user.path("gone.hdr"));
    assert!(user.sees("cannot read the environment"));
    user.drop_model("assets/insect.glb");
    assert!(!is_studio(&user));
}

#[test]
fn the_look_section_changes_the_light_the_background_and_the_lens() {
    let mut user = User::new("--sun 10,20 --fov 40 --duration 5");
    ["Scene", "View", "Look", "ACES"].into_iter().for_each(|label| user.click(label));
    assert_eq!(user.viewer.stage.options.tone_map, ToneMap::Aces);
    user.choose(user.find("Gradient"), "Colour");
    assert!(matches!(user.viewer.stage.scene.background, Background::Color(_)));

    let size_at_target =
        |user: &User| user.viewer.stage.scene.camera.distance() * user.viewer.stage.scene.camera.tan_half_fov();
    let size = size_at_target(&user);
    let fields = user.texts.iter().find(|(text, _)| text == "Studio").unwrap().1.left() + 8.0;
    for (row, offset, value) in [("Field of view", 0.0, "60"), ("Sun", 100.0, "80"), ("Duration", 0.0, "9")] {
        user.drag(&[egui::pos2(fields + offset, user.find(row).y)]);
        user.enter(value);
    }
    let stage = &user.viewer.stage;
    assert!(
        (stage.scene.camera.fov_y.to_degrees() - 60.0).abs() < 1e-3
            && (size_at_target(&user) / size - 1.0).abs() < 1e-3
    );
    assert!(stage.scene.lighting.sun_angles().abs_diff_eq([10.0, 80.0].into(), 1e-2) && stage.period == 9.0);
    user.click("On");
    assert_eq!(user.viewer.stage.scene.lighting.sun_color.max_element(), 0.0);
}
