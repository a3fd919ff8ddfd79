//! The BVH reader.

use fastrand::Rng;
use rigview::animation::Player;
use rigview::glam::{Affine3A, Mat4, Vec3};
use rigview::import::{self, ImportError, Importer};
use rigview::model::{Code, Model};
use rigview::skinning::Poser;

use crate::support::*;

const ROWS: &str = "0 10 0 0 0 0 0 0 0\n0 10 0 0 0 0 45 0 0\n0 10 0 0 0 0 90 0 0\n";

fn load(changes: &[(&str, &str)]) -> Result<Model, ImportError> {
    Importer::default().load_bytes("arm.bvh", edited("formats/arm.bvh", changes).as_bytes())
}

fn names(model: &Model) -> Vec<&str> {
    model.joints().iter().map(|&joint| model.skeleton().name(joint)).collect()
}

fn joint_positions(model: &Model, time: f32) -> Vec<Vec3> {
    let mut poser = Poser::default();
    poser.play(model, &Player::once_at(0, time.into()), Affine3A::IDENTITY);
    poser.world().iter().map(|world| world.translation.into()).collect()
}

#[test]
fn the_arm_has_its_names_and_bends() {
    let model = import::load(fixture("formats/arm.bvh")).unwrap();
    assert_eq!(names(&model), ["shoulder", "elbow", "EndSite_elbow"]);
    assert_eq!((model.clips()[0].name.as_str(), model.clips()[0].duration, model.findings()), ("Motion", 1.0, &[][..]));
    assert!(joint_positions(&model, 1.0)[2].abs_diff_eq(Vec3::new(-10.0, 20.0, 0.0), 1e-4));
}

#[test]
fn spelling_and_layout_make_no_difference() {
    let clean = load(&[]).unwrap();
    let (one_line, wrapped) = (ROWS.replace('\n', " "), ROWS.replace("0 10 0 ", "0 10 0\n"));
    let variants: [&[(&str, &str)]; 10] = [
        &[("End Site", "end site"), ("HIERARCHY", "Hierarchy"), ("Zrotation", "ZROTATION"), ("JOINT", "joint")],
        &[("Frames: 3", "Frames:3"), ("Frame Time: ", "frametime :"), ("End Site", "EndSite")],
        &[("\n", "\r")],
        &[("\n", " ")],
        &[("shoulder\n{", "shoulder{"), ("elbow\n\t{\n", "elbow { ")],
        &[("HIERARCHY", "# made by hand\nHIERARCHY"), ("elbow", "elbow // left"), ("45 0 0\n", "45 0 0 # half\n;\n\n")],
        &[("0.5", "0,5"), ("45", "+4.5e+001")],
        &[("90 0 0\n", "90 0 0\x1a\0")],
        &[(ROWS, &one_line)],
        &[(ROWS, &wrapped)],
    ];
    let scratch = Scratch::new();
    for changes in variants {
        let model = import::load(scratch.write("arm.bvh", edited("formats/arm.bvh", changes))).unwrap();
        assert_eq!(
            (names(&model), model.clips(), model.findings()),
            (names(&clean), clean.clips(), &[][..]),
            "{changes:?}"
        );
    }
}

#[test]
fn names_keep_their_spaces_and_may_repeat() {
    let model =
        load(&[("shoulder", "Bip01 L Arm #2"), ("elbow", "rig:Bone{1}"), ("End Site", "End Site Tip")]).unwrap();
    assert_eq!(names(&model), ["Bip01 L Arm #2", "rig:Bone{1}", "Tip"]);
    let model = load(&[("elbow", "shoulder")]).unwrap();
    assert_eq!((model.clips(), codes(&model)), (load(&[]).unwrap().clips(), vec![Code::DuplicateJointName]));
}

#[test]
fn every_row_plays_whatever_the_header_says() {
    let clean = load(&[]).unwrap();
    for count in ["0", "2", "4", "2000000000"] {
        let model = load(&[("Frames: 3", &format!("Frames: {count}"))]).unwrap();
        assert_eq!((model.clips(), codes(&model)), (clean.clips(), vec![Code::InvalidTiming]));
        assert!(model.findings()[0].message.contains(&format!("`Frames: {count}` and has 3")));
    }
    for tail in ["0 10\n", "END OF FILE\n"] {
        let model = load(&[(ROWS, &format!("{ROWS}{tail}"))]).unwrap();
        assert_eq!((model.clips(), codes(&model)), (clean.clips(), vec![Code::InvalidTiming]));
    }
}

#[test]
fn an_unusable_frame_time_is_replaced_with_a_warning() {
    for time in ["0", "-0.5", "nan"] {
        let model = load(&[("0.5", time)]).unwrap();
        assert_eq!((model.clips()[0].duration, codes(&model)), (2.0 / 30.0, vec![Code::InvalidTiming]));
    }
}

#[test]
fn a_file_without_frames_is_a_skeleton() {
    let model = load(&[("Frames: 3", "Frames: 0"), (ROWS, "")]).unwrap();
    assert_eq!((model.joints().len(), model.clips(), model.findings()), (3, &[][..], &[][..]));
    assert_refused(load(&[(ROWS, "")]), "truncated: it has none of its 3 frames");
}

#[test]
fn a_value_that_is_not_finite_loses_only_its_key() {
    let model = load(&[("45", "-1.#IND00")]).unwrap();
    assert_eq!(codes(&model), [Code::NotFinite]);
    assert_same_points(&joint_positions(&model, 0.5), &joint_positions(&load(&[]).unwrap(), 0.5), "halfway");
}

#[test]
fn a_fault_is_named_with_its_line() {
    assert_refused(load(&[(ROWS, &ROWS.replace('\n', " 0\n"))]), "line 19 has 10 values, and the joints have 9");
    assert_refused(load(&[("45 0 0", "45 0"), ("90 0 0", "90 0 0 0"), ("\n", "\r\n")]), "line 20 has 8 values");
    assert_refused(load(&[("45", "4x5")]), "line 20: `4x5` is not a number");
    assert_refused(load(&[("CHANNELS 3", "CHANNELS 2")]), "line 9: CHANNELS says 2, and names 3");
    assert_refused(load(&[("3 Zrotation", "3 Wrotation")]), "line 9: expected channel 1 of 3");
}

/// The text of a random forest with random channels, and where each of its nodes is in each frame.
fn random_capture(random: &mut Rng, frames: usize) -> (String, Vec<Vec<Vec3>>) {
    let mut text = String::from("HIERARCHY\n");
    let (mut rows, mut positions) = (vec![String::new(); frames], vec![Vec::new(); frames]);
    // For each open joint, its world matrix in each frame.
    let mut open: Vec<Vec<Mat4>> = Vec::new();
    for joint in 0..random.usize(2..12) {
        while joint > 1 && !open.is_empty() && random.u8(..3) == 0 {
            open.pop();
            text += "}\n";
        }
        let offset = Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
        let mut channels: Vec<usize> = (0..9).collect();
        random.shuffle(&mut channels);
        channels.truncate(random.usize(usize::from(joint == 0)..=9));
        let keyword = if open.is_empty() { "ROOT" } else { "JOINT" };
        text += &format!("{keyword} bone {joint}\n{{\nOFFSET {} {} {}\n", offset.x, offset.y, offset.z);
        text += &format!("CHANNELS {}", channels.len());
        for channel in &channels {
            text += &format!(" {}{}", ["X", "Y", "Z"][channel % 3], ["position", "rotation", "scale"][channel / 3]);
        }
        text += "\n";
        let mut worlds = Vec::new();
        for frame in 0..frames {
            let (mut translation, mut rotation, mut scale) = (offset, Mat4::IDENTITY, Vec3::ONE);
            for channel in &channels {
                let (axis, value) = (channel % 3, (random.f32() + 0.5) * if channel / 3 == 1 { 360.0 } else { 1.0 });
                rows[frame] += &format!("{value} ");
                match channel / 3 {
                    0 => translation[axis] = value,
                    1 => rotation *= Mat4::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
                    _ => scale[axis] = value,
                }
            }
            let parent = open.last().map_or(Mat4::IDENTITY, |parent| parent[frame]);
            worlds.push(parent * Mat4::from_translation(translation) * rotation * Mat4::from_scale(scale));
            positions[frame].push(worlds[frame].w_axis.truncate());
        }
        open.push(worlds);
    }
    text += &format!("{}MOTION\nFrames: {frames}\nFrame Time: 0.25\n{}", "}\n".repeat(open.len()), rows.join("\n"));
    (text, positions)
}

#[test]
fn random_channels_and_roots_pose_as_their_matrices_say() {
    for seed in 0..300 {
        let (text, frames) = random_capture(&mut Rng::with_seed(seed), 3);
        let model = Importer::default().load_bytes("random.bvh", text.as_bytes()).unwrap();
        assert_eq!(model.findings(), [], "seed {seed}");
        for (frame, expected) in frames.iter().enumerate() {
            let actual = joint_positions(&model, frame as f32 * 0.25);
            for (joint, &expected) in expected.iter().enumerate() {
                let node = model.skeleton().find(&format!("bone {joint}")).unwrap();
                assert!(actual[node.index()].abs_diff_eq(expected, 1e-3), "seed {seed}, frame {frame}, joint {joint}");
            }
        }
    }
}

#[test]
fn a_long_file_reads_alike_from_disk_and_from_memory() {
    let text = random_capture(&mut Rng::with_seed(1), 3000).0.replace('\n', "\r\n");
    let from_disk = import::load(Scratch::new().write("long.bvh", &text)).unwrap();
    assert_eq!(from_disk.clips(), Importer::default().load_bytes("long.bvh", text.as_bytes()).unwrap().clips());
    assert_eq!((from_disk.clips()[0].duration, from_disk.findings()), (749.75, &[][..]));
}
