//! The released interface of `rigview::animation`.

use std::ops::{Add, Mul, Range};

use rigview::animation::{
    Clip, Controller, Fade, HierarchyError, Interpolation, JointMask, Key, Keyable, MorphTrack, Node, NodeId,
    NodeTracks, Player, Pose, Skeleton, Track, Wrap,
};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;

macro_rules! number {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct $name(f32);

        impl Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Mul<f32> for $name {
            type Output = Self;

            fn mul(self, factor: f32) -> Self {
                Self(self.0 * factor)
            }
        }
    };
}

number!(Plain);
number!(Whole);

impl Keyable for Plain {}

impl Keyable for Whole {
    fn interpolate(self, other: Self, t: f32) -> Self {
        Self(self.0 + (other.0 - self.0) * t).settled()
    }

    fn settled(self) -> Self {
        Self(self.0.round())
    }

    fn aligned_with(self, _other: Self) -> Self {
        self
    }
}

#[test]
fn keyable_types_of_ones_own() {
    for interpolation in [Interpolation::Linear, Interpolation::Cubic] {
        let plain = Track::from_keys(interpolation, [(0.0, Plain(0.0)), (1.0, Plain(5.0))]);
        assert_eq!(plain.sample(0.25), Some(Plain(1.25)));
        let whole = Track::from_keys(interpolation, [(0.0, Whole(0.0)), (1.0, Whole(5.0))]);
        assert_eq!(whole.sample(0.25), Some(Whole(1.0)));
    }
    let results: [Quat; 3] = [
        Keyable::interpolate(Quat::IDENTITY, Quat::IDENTITY, 0f32),
        Keyable::settled(Quat::IDENTITY * 2.0),
        Keyable::aligned_with(-Quat::IDENTITY, Quat::IDENTITY),
    ];
    assert_eq!(results, [Quat::IDENTITY; 3]);
    assert_eq!((Quat::IDENTITY * 2.0).settled(), Quat::IDENTITY);
}

#[test]
fn tracks() {
    let key = Key { time: 1.0, value: 4f32, tangents: None };
    let Key { time, value, tangents } = key;
    let _: (f32, f32, Option<[f32; 2]>) = (time, value, tangents);
    assert_eq!(Key::from((1f32, 4f32)), key);

    let mut track: Track<f32> = Track::from_keys(Interpolation::Step, [key]);
    track.interpolation = Interpolation::Linear;
    match track.interpolation {
        Interpolation::Linear => {}
        Interpolation::Step | Interpolation::Cubic => panic!("the field was not set"),
    }
    let inserted: [usize; 2] = [track.insert((0f32, 0f32)), track.insert(Key { time: 3.0, value, tangents })];
    assert_eq!(inserted, [0, 2]);
    let removed: Option<Key<f32>> = track.remove(2usize);
    assert_eq!(removed, Some((3.0, 4.0).into()));
    let moved: Option<usize> = track.move_key(1usize, 2f32);
    assert_eq!(moved, Some(1));
    let size: (usize, bool, f32) = (track.len(), track.is_empty(), track.end());
    assert_eq!(size, (2, false, 2.0));
    let arrays: [&[f32]; 2] = [track.times(), track.values()];
    assert_eq!(arrays, [[0.0, 2.0], [0.0, 4.0]]);
    let keys: Vec<Key<f32>> = track.keys().collect();
    assert_eq!(keys.len(), track.keys().len());
    let sampled: Option<f32> = track.sample(1f32);
    assert_eq!(sampled, Some(2.0));

    let Controller { track, wrap } = Controller::new(track, Wrap::Loop);
    let _: (&Track<f32>, Wrap) = (&track, wrap);
    let mut driven = 0f32;
    let () = Controller { track, wrap }.drive(2.5f64, &mut driven);
    assert_eq!(driven, 1.0);
}

fn slide() -> Clip {
    let NodeTracks { node, translation, rotation, scale } = NodeTracks::new(NodeId(0));
    let _: (NodeId, Track<Vec3>, &Track<Quat>, &Track<Vec3>) = (node, translation, &rotation, &scale);
    let translation = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::ZERO), (2.0, Vec3::X * 2.0)]);
    let weight = Track::from_keys(Interpolation::Linear, [(1.0, 0.5)]);
    Clip {
        name: "slide".into(),
        duration: 2.0,
        nodes: vec![NodeTracks { node, translation, rotation, scale }],
        morphs: vec![MorphTrack { morph: 0, weight }],
    }
}

fn rest() -> Pose {
    Pose { locals: vec![Transform::IDENTITY], morph_weights: vec![0.0] }
}

#[test]
fn clips_and_poses() {
    let mut pose = Pose::default();
    let () = slide().sample(1f32, &rest(), &mut pose);
    let times: Vec<f32> = slide().key_times();
    assert_eq!(times, [0.0, 1.0, 2.0]);
    let () = pose.blend(&rest(), 0.5f32, None::<&JointMask>);
    let mut copy = Pose::default();
    let () = copy.copy_from(&pose);
    let Pose { locals, morph_weights } = copy;
    let (locals, morph_weights): (Vec<Transform>, Vec<f32>) = (locals, morph_weights);
    assert_eq!((locals[0].translation.x, morph_weights[0]), (0.5, 0.25));

    let Clip { name, duration, nodes, mut morphs } = slide();
    let _: (String, f32, Vec<NodeTracks>, &Vec<MorphTrack>) = (name, duration, nodes, &morphs);
    let MorphTrack { morph, weight } = morphs.remove(0);
    let _: (usize, Track<f32>) = (morph, weight);
}

#[test]
fn players() {
    const REST: Player = Player::REST;
    assert_eq!(REST, Player { clip: None, time: 0.0, speed: 1.0, wrap: Wrap::Loop, fade: None });
    let once: Player = Player::once_at(0usize, 1f64);
    let Player { clip, time, speed, wrap, fade } = once;
    let _: (Option<usize>, f64, f32, Wrap, Option<Fade>) = (clip, time, speed, wrap, fade);
    match wrap {
        Wrap::Once => {}
        Wrap::Loop | Wrap::PingPong => panic!("it does not play once"),
    }
    let wrapped: f32 = wrap.apply(3f64, 2f32);
    assert_eq!(wrapped, 2.0);

    let mut player: Player = Player::new(0usize);
    let () = player.play(None::<usize>, 2f32);
    let () = player.advance(1f64);
    assert_eq!(player.fade, Some(Fade { clip: Some(0), time: 1.0, elapsed: 1.0, duration: 2.0 }));
    let Fade { clip, time, elapsed, duration } = player.fade.unwrap();
    let _: (Option<usize>, f64, f32, f32) = (clip, time, elapsed, duration);
    let weight: f32 = Fade { clip, time, elapsed, duration }.weight();
    assert_eq!(weight, 0.5);
    let mut pose = Pose::default();
    let () = player.sample(&[slide()][..], &rest(), &mut pose, &mut Pose::default());
    assert_eq!(pose.locals[0].translation.x, 0.5);
}

#[test]
fn skeletons_and_masks() {
    let node = |name: &str, parent| Node { name: name.into(), parent, transform: Transform::from_translation(Vec3::X) };
    let Node { name, parent, transform } = node("arm", None);
    let _: (String, Option<usize>, Transform) = (name, parent, transform);
    let flattened: Result<(Skeleton, Vec<NodeId>), HierarchyError> =
        Skeleton::flatten(&[node("hand", Some(1)), node("arm", None)][..]);
    let (skeleton, ids) = flattened.unwrap();
    let (hand, arm) = (ids[0], ids[1]);
    let NodeId(number) = hand;
    let index: (u32, usize) = (number, hand.index());
    assert_eq!(index, (1, 1));

    let size: (usize, bool) = (skeleton.len(), skeleton.is_empty());
    assert_eq!(size, (2, false));
    // The iterator outlives the skeleton that gave it.
    let nodes = skeleton.clone().nodes();
    assert_eq!(nodes.len(), 2);
    assert_eq!(nodes.rev().collect::<Vec<NodeId>>(), [hand, arm]);
    let name: &str = skeleton.name(hand);
    assert_eq!(name, "hand");
    let found: [Option<NodeId>; 2] = [skeleton.find("arm"), skeleton.parent(hand)];
    assert_eq!(found, [Some(arm); 2]);
    assert_eq!(skeleton.levels().len(), 2);
    assert_eq!(skeleton.levels().collect::<Vec<Range<usize>>>(), [0..1, 1..2]);
    let (rest, mut world): (&[Transform], Vec<Affine3A>) = (skeleton.rest(), Vec::new());
    let () = skeleton.to_world(rest, Affine3A::IDENTITY, &mut world);
    assert_eq!(world[1].translation.x, 2.0);

    let mut mask: JointMask = JointMask::subtree(&skeleton, hand);
    let () = mask.set(arm, 0.25f32);
    let shares: [f32; 2] = [mask.share(hand), mask.share(arm)];
    assert_eq!(shares, [1.0, 0.25]);

    let error = |parent: usize| Skeleton::flatten(&[node("lost", Some(parent))]).unwrap_err();
    assert_eq!([error(7), error(0)], [HierarchyError::MissingParent(0usize), HierarchyError::Cycle(0usize)]);
}
