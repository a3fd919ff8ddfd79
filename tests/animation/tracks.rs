//! Keys, their editing and their interpolation.

use rigview::animation::Interpolation::{self, Cubic, Linear, Step};
use rigview::animation::{Controller, Key, Track, Wrap};
use rigview::glam::{Quat, Vec3};

use crate::assert_near;

const KINDS: [Interpolation; 3] = [Step, Linear, Cubic];

fn samples<const N: usize>(track: &Track<f32>, times: [f32; N]) -> [f32; N] {
    times.map(|time| track.sample(time).unwrap())
}

#[test]
fn no_keys_give_no_value_and_one_key_holds() {
    for kind in KINDS {
        assert_eq!(Track::<f32>::from_keys(kind, [] as [(f32, f32); 0]).sample(0.0), None);
        assert_eq!(samples(&Track::from_keys(kind, [(1.0, 7.0)]), [-5.0, 1.0, 9.0]), [7.0; 3]);
    }
}

#[test]
fn two_keys_are_met_and_held_beyond() {
    for (kind, quarter) in [(Step, 10.0), (Linear, 12.0), (Cubic, 12.0)] {
        let track = Track::from_keys(kind, [(3.0, 18.0), (1.0, 10.0)]);
        assert_eq!(samples(&track, [0.0, 1.0, 1.5, 3.0, 4.0]), [10.0, 10.0, quarter, 18.0, 18.0], "{kind:?}");
    }
}

#[test]
fn a_step_comes_exactly_at_its_key() {
    let track = Track::from_keys(Step, [(0.0, 1.0), (0.3, 2.0), (1.0, 3.0)]);
    assert_eq!(samples(&track, [0.3f32.next_down(), 0.3]), [1.0, 2.0]);
}

#[test]
fn two_keys_at_one_time_make_a_jump() {
    let track = Track::from_keys(Linear, [(0.0, 0.0), (1.0, 2.0), (1.0, 10.0), (2.0, 12.0)]);
    assert_eq!(samples(&track, [0.5, 1.0, 1.5]), [1.0, 10.0, 11.0]);
}

#[test]
fn tangents_are_slopes_for_each_second() {
    let on_cube = |time: f32| Key { time, value: time.powi(3), tangents: Some([3.0 * time * time; 2]) };
    assert_eq!(samples(&Track::from_keys(Cubic, [on_cube(1.0), on_cube(5.0)]), [2.0, 3.0, 4.0]), [8.0, 27.0, 64.0]);
}

#[test]
fn without_tangents_a_cubic_takes_its_slopes_from_its_neighbours() {
    let squares = Track::from_keys(Cubic, [0.0, 1.0, 2.0, 3.0].map(|time| (time, time * time)));
    assert_eq!(squares.sample(1.5), Some(2.25));
}

#[test]
fn rotations_slerp_along_the_shortest_path() {
    let track = Track::from_keys(Linear, [(0.0, Quat::IDENTITY), (1.0, -Quat::from_rotation_z(3.0))]);
    assert_near(track.sample(0.25).unwrap() * Vec3::X, [0.75f32.cos(), 0.75f32.sin(), 0.0], 1e-5);
}

#[test]
fn a_cubic_rotation_without_tangents_ignores_the_signs_of_its_keys() {
    let track = |sign: f32| {
        let middle = Quat::from_rotation_y(1.0) * sign;
        Track::from_keys(Cubic, [(0.0, Quat::IDENTITY), (1.0, middle), (2.0, Quat::from_rotation_x(1.0))])
    };
    for time in [0.4, 1.3] {
        assert_near(track(-1.0).sample(time).unwrap() * Vec3::ONE, track(1.0).sample(time).unwrap() * Vec3::ONE, 1e-6);
    }
}

#[test]
fn inserting_keeps_order_and_replaces() {
    let mut track = Track::<f32>::default();
    assert_eq!([(2.0, 1.0), (0.0, 2.0), (1.0, 3.0), (2.0, 4.0)].map(|key| track.insert(key)), [0, 0, 1, 2]);
    assert_eq!((track.times(), track.values()), (&[0.0, 1.0, 2.0][..], &[2.0, 3.0, 4.0][..]));
}

#[test]
fn tangents_stay_with_their_key_through_edits() {
    let sloped = Key { time: 1.0, value: 5.0, tangents: Some([1.0, 2.0]) };
    let mut track = Track::<f32>::from_keys(Cubic, [(0.0, 0.0), (2.0, 2.0), (3.0, 3.0)]);
    assert_eq!(track.insert(sloped), 1);
    assert_eq!(track.move_key(1, 3.0), Some(2));
    assert_eq!(track.remove(0), Some((0.0, 0.0).into()));
    assert_eq!(track.keys().collect::<Vec<_>>(), [(2.0, 2.0).into(), Key { time: 3.0, ..sloped }]);
}

#[test]
fn impossible_edits_change_nothing() {
    let mut track = Track::<f32>::from_keys(Linear, [(0.0, 1.0), (f32::NAN, 2.0)]);
    assert_eq!((track.remove(1), track.move_key(1, 0.5), track.move_key(0, f32::INFINITY)), (None, None, None));
    assert_eq!(track, Track::from_keys(Linear, [(0.0, 1.0)]));
}

#[test]
fn a_controller_wraps_its_track() {
    let driven = |track, wrap| {
        let mut value = -1.0;
        Controller::new(track, wrap).drive(2.5, &mut value);
        value
    };
    let track = Track::from_keys(Linear, [(0.0, 0.0), (2.0, 8.0)]);
    assert_eq!([Wrap::Loop, Wrap::Once, Wrap::PingPong].map(|wrap| driven(track.clone(), wrap)), [2.0, 8.0, 6.0]);
    assert_eq!(driven(Track::default(), Wrap::Loop), -1.0);
}
