//! The Collada reader: curves and clips.

use fastrand::Rng;
use rigview::glam::{Mat3A, Vec2, Vec3};
use rigview::model::{Code, Model};

use crate::support::codes;
use crate::support::collada::{animation, last_node, load_scene};

const JOINT: &str = r#"<node id="j" type="JOINT"><translate sid="t">0 0 0</translate><rotate sid="r">0 0 1 0</rotate>
    <matrix sid="m">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix></node>"#;

fn load(animations: &[String], clips: &str) -> Model {
    let animations = animations.concat();
    let libraries = format!(
        "<library_animations>{animations}</library_animations><library_animation_clips>{clips}</library_animation_clips>"
    );
    load_scene(&libraries, JOINT).unwrap()
}

#[track_caller]
fn assert_at(model: &Model, clip: usize, time: f32, expected: [f32; 3]) {
    let actual = Vec3::from(last_node(model, clip, time).translation);
    assert!(actual.abs_diff_eq(expected.into(), 5e-3), "{actual} at {time}, for {expected:?}");
}

fn summary(model: &Model) -> Vec<(&str, f32)> {
    model.clips().iter().map(|clip| (clip.name.as_str(), clip.duration)).collect()
}

#[test]
fn steps_hold_alone_and_beside_other_curves() {
    let steps = animation("x", "j/t.X", "0 1 2", "0 1 3", "STEP");
    for (time, x) in [(0.99, 0.0), (1.0, 1.0), (1.99, 1.0), (2.0, 3.0)] {
        assert_at(&load(std::slice::from_ref(&steps), ""), 0, time, [x, 0.0, 0.0]);
        assert_at(&load(&[steps.clone(), animation("y", "j/t.Y", "0 2", "0 2", "")], ""), 0, time, [x, time, 0.0]);
    }
    let mixed = load(&[animation("x", "j/t", "0 1 2", "0 0 0 1 1 1 3 3 3", "STEP LINEAR LINEAR")], "");
    assert_at(&mixed, 0, 0.9, [0.0; 3]);
    assert_at(&mixed, 0, 1.5, [2.0; 3]);
}

#[test]
fn tangents_are_read_in_each_of_their_forms() {
    // Each is the curve t³, scaled to two seconds.
    for form in
        ["BEZIER; 0 0; 0 0", "BEZIER; -1 0 1.33333 0; 0.66667 0 3 0", "HERMITE; 0 3; 0 0", "HERMITE; 2 0 2 3; 2 0 2 0"]
    {
        let model = load(&[animation("x", "j/t.X", "0 2", "0 1", form)], "");
        assert_at(&model, 0, 1.2, [0.216, 0.0, 0.0]);
        assert_eq!(model.findings(), [], "{form}");
    }
    assert_eq!(codes(&load(&[animation("x", "j/t.X", "0 2", "0 1", "BSPLINE")], "")), [Code::UnsupportedFeature]);
}

#[test]
fn random_bezier_angles_follow_their_curves_through_whole_turns() {
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let mut point = |time: f32| Vec2::new(time, (random.f32() - 0.5) * 900.0);
        let share = 0.5 + seed as f32 / 50.0;
        let [a, b, c, d] = [0.0, share, 4.0 - share, 4.0].map(&mut point);
        let tangents = format!("BEZIER; 0 0 {} {}; {} {} 0 0", c.x, c.y, b.x, b.y);
        let model = load(&[animation("r", "j/r.ANGLE", "0 4", &format!("{} {}", a.y, d.y), &tangents)], "");
        for _ in 0..20 {
            let t = random.f32();
            let s = 1.0 - t;
            let on_curve = a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t;
            let expected = Mat3A::from_rotation_z(on_curve.y.to_radians());
            assert!(last_node(&model, 0, on_curve.x).matrix3.abs_diff_eq(expected, 5e-3), "seed {seed} at {on_curve}");
        }
    }
}

#[test]
fn a_straight_angle_makes_its_whole_turns() {
    let model = load(&[animation("r", "j/r.ANGLE", "0 8", "0 1440", "LINEAR")], "");
    assert!(last_node(&model, 0, 2.5).matrix3.abs_diff_eq(Mat3A::from_rotation_z(90f32.to_radians()), 1e-4));
}

#[test]
fn matrices_turn_between_their_keys_and_may_be_keyed_by_value() {
    let keys = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  0 -1 0 2 1 0 0 0 0 0 1 0 0 0 0 1";
    let model = load(&[animation("m", "j/m", "0 2", keys, "LINEAR")], r#"<animation_clip start="1" end="2"/>"#);
    assert!(last_node(&model, 0, 0.0).matrix3.abs_diff_eq(Mat3A::from_rotation_z(45f32.to_radians()), 1e-5));
    assert_at(&model, 0, 0.5, [1.5, 0.0, 0.0]);
    assert_at(&load(&[animation("m", "j/m(3)(1)", "0 2", "0 4", "")], ""), 0, 1.0, [0.0, 2.0, 0.0]);
}

#[test]
fn a_clip_plays_its_own_animations_over_its_own_range() {
    let animations = [
        animation("x", "j/t.X", "0 4", "0 4", ""),
        animation("y", "j/t.Y", "0 1", "0 1", ""),
        animation("z", "j/t.Z", "0 3", "0 3", ""),
    ];
    let clips = r##"<animation_clip id="a" name="wave" start="1" end="3"><instance_animation url="#x"/></animation_clip>
        <animation_clip id="bow"><instance_animation url="#x"/><instance_animation url="#y"/></animation_clip>"##;
    let model = load(&animations, clips);
    assert_eq!((summary(&model), model.findings()), (vec![("wave", 2.0), ("bow", 4.0), ("animation", 3.0)], &[][..]));
    assert_at(&model, 0, 0.5, [1.5, 0.0, 0.0]);
    assert_at(&model, 1, 0.5, [0.5, 0.5, 0.0]);
    assert_at(&model, 2, 0.5, [0.0, 0.0, 0.5]);
}

#[test]
fn animations_that_move_the_same_thing_are_separate_clips() {
    let take = |name: &str, times| {
        let parts =
            ["X", "Y"].map(|axis| animation(&format!("{name}{axis}"), &format!("j/t.{axis}"), times, "0 1", ""));
        format!(r#"<animation name="{name}">{}</animation>"#, parts.concat())
    };
    let takes = [take("walk", "0 1"), take("run", "0 2")];
    for animations in [takes.concat(), format!("<animation>{}</animation>", takes.concat())] {
        let model = load(&[animations], "");
        assert_eq!(summary(&model), [("walk", 1.0), ("run", 2.0)]);
        assert_at(&model, 1, 1.0, [0.5, 0.5, 0.0]);
    }
}

#[test]
fn keys_out_of_place_are_played_with_a_finding() {
    let early = load(&[animation("x", "j/t.X", "-1 1", "0 2", "")], "");
    let missed = load(&[animation("x", "j/t.X", "0 2", "0 2", "")], r#"<animation_clip start="5" end="7"/>"#);
    let unsorted = load(&[animation("x", "j/t.X", "2 0", "2 0", "")], "");
    for (model, code) in [(early, Code::InvalidTiming), (missed, Code::InvalidTiming), (unsorted, Code::UnsortedKeys)] {
        assert_eq!((model.clips()[0].duration, codes(&model)), (2.0, vec![code]));
        assert_at(&model, 0, 0.5, [0.5, 0.0, 0.0]);
    }
}
