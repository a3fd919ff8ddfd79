//! Trimming, splitting, retiming and closing loops, on linear, stepped and cubic tracks.

use rigview::animation::{Clip, Interpolation, MorphTrack, Track};
use rigview::motion::{ClipError, MotionExtractor, close_loop, find_cycle, retime, split, trim};

use super::{assert_same_motion, clip_named, difference, humanoid, pose};
use crate::generator::motions::Motion;
use crate::generator::seeded;
use crate::rigs::random_rig;

#[test]
fn a_trimmed_clip_moves_as_that_part_did() {
    for seed in 0..6 {
        let model = random_rig(seed, 12, 30, 7);
        for clip in model.clips() {
            for seconds in [0.31..1.27, 0.0..0.05, 1.5..9.0] {
                let part = trim(clip, seconds.clone()).unwrap();
                assert_eq!(part.duration, seconds.end.min(2.0) - seconds.start);
                assert!(part.key_times().iter().all(|time| (0.0..=part.duration).contains(time)));
                assert_same_motion(&model, [&part, clip], |time| time + seconds.start, 3e-4);
            }
        }
    }
}

#[test]
fn a_curve_whose_slopes_come_from_its_neighbours_keeps_its_shape() {
    let weight = Track::from_keys(Interpolation::Cubic, [(0.5, 0.0), (1.0, 1.0), (1.2, 0.2), (1.7, 0.9)]);
    let clip = Clip { duration: 2.0, morphs: vec![MorphTrack { morph: 0, weight }], ..Clip::default() };
    let model = random_rig(0, 2, 6, 2);
    for start in [0.1, 0.7, 1.0] {
        assert_same_motion(&model, [&trim(&clip, start..1.9).unwrap(), &clip], |time| time + start, 1e-5);
    }
}

#[test]
fn the_parts_of_a_split_and_a_retimed_clip_are_the_same_motion() {
    let model = random_rig(3, 12, 30, 7);
    for clip in model.clips() {
        let [before, after] = split(clip, 0.75).unwrap();
        assert_eq!([before.duration, after.duration], [0.75, 1.25]);
        assert_same_motion(&model, [&before, clip], |time| time, 3e-4);
        assert_same_motion(&model, [&after, clip], |time| time + 0.75, 3e-4);
        assert_same_motion(&model, [&retime(clip, 0.5).unwrap(), clip], |time| time * 4.0, 1e-5);
    }
}

#[test]
fn times_that_leave_nothing_are_refused() {
    let clip = Clip { duration: 1.0, ..Clip::default() };
    for seconds in [1.0..2.0, 0.5..0.5, -2.0..0.0, f32::NAN..1.0, 0.0..f32::NAN] {
        assert!(matches!(trim(&clip, seconds), Err(ClipError::EmptyRange { .. })));
    }
    assert_eq!(split(&clip, 1.0), Err(ClipError::NotInside(1.0)));
    assert_eq!(retime(&clip, 0.0), Err(ClipError::InvalidDuration(0.0)));
    assert_eq!(retime(&Clip::default(), 1.0), Err(ClipError::NoDuration));
}

#[test]
fn a_closed_loop_ends_as_it_starts_and_has_no_jump_on_the_way() {
    let model = humanoid();
    let open = trim(clip_named(&model, "Walk"), 0.1..1.05).unwrap();
    let gap = difference(&pose(&model, &open, 0.0), &pose(&model, &open, open.duration));
    let closed = close_loop(&MotionExtractor::new(&model), &open);
    assert!(gap > 0.05);
    assert!(difference(&pose(&model, &closed, 0.0), &pose(&model, &open, 0.0)) < 1e-6);
    assert!(difference(&pose(&model, &closed, 0.0), &pose(&model, &closed, closed.duration)) < 1e-5);
    for share in [0.1, 0.5, 0.9] {
        let change =
            difference(&pose(&model, &closed, share * open.duration), &pose(&model, &open, share * open.duration));
        assert!((change / gap - share).abs() < 0.02, "{change} of {gap} at {share}");
    }
}

#[test]
fn every_kind_of_track_is_closed() {
    let model = random_rig(5, 12, 30, 7);
    let mut clip = model.clips()[1].clone();
    // So that it does not travel.
    clip.nodes.iter_mut().for_each(|tracks| tracks.translation = Track::default());
    clip.nodes.retain(|tracks| tracks.node.index() > 3);
    let closed = close_loop(&MotionExtractor::new(&model), &clip);
    assert!(difference(&pose(&model, &clip, 0.0), &pose(&model, &clip, 2.0)) > 0.1);
    assert!(difference(&pose(&model, &closed, 0.0), &pose(&model, &closed, 2.0)) < 1e-5);
    assert!(difference(&pose(&model, &closed, 0.01), &pose(&model, &clip, 0.01)) < 0.01);
}

#[test]
fn a_cycle_is_two_steps_even_round_a_corner() {
    for motion in [Motion::WalkWithTurn, Motion::WalkInPlace] {
        let rig = seeded::source(1, motion);
        let cycle = find_cycle(&rig.model.clips()[0], 0.5).unwrap();
        assert!(cycle.start == 0.5 && (cycle.end - 1.7).abs() < 1e-3, "{cycle:?}");
        assert_eq!(find_cycle(&rig.model.clips()[0], 2.4), None);
    }
}
