//! Rig folders, as graphics courses hand them out: an OBJ mesh, and its rig in three files of numbers.

mod obj;
mod words;

use std::path::Path;

use glam::{Affine3A, Quat, Vec3};

use super::nearby::Nearby;
use super::{ReadError, Source, text};
use crate::animation::{Interpolation, Node, Skeleton};
use crate::math::Transform;
use crate::model::raw::{Binding, Channel, RawClip, RawModel, RawTrack};
use crate::model::{Influence, Influences, limits};
use words::Words;

const MESH: &str = "mesh.obj";
const SKELETON: &str = "skeleton.bf";
const WEIGHTS: &str = "weights.dmat";
const POSES: &str = "pose.dmat";

/// Whether the folder holds a rig, or part of one.
pub(super) fn is_one(folder: &Path) -> bool {
    let nearby = Nearby::folder(folder);
    [SKELETON, WEIGHTS].into_iter().any(|name| nearby.find(name).is_some())
}

/// The folder that a path stands for: itself, or the one that it is a rig file of.
pub(super) fn named_by(path: &Path) -> Option<&Path> {
    let is_rig_file =
        |name: &std::ffi::OsStr| [SKELETON, WEIGHTS, POSES].iter().any(|own| name.eq_ignore_ascii_case(own));
    if path.is_dir() {
        Some(path)
    } else {
        path.parent().filter(|_| path.is_file() && path.file_name().is_some_and(is_rig_file))
    }
}

pub(super) fn read(folder: &Source) -> Result<RawModel, ReadError> {
    if [MESH, SKELETON, WEIGHTS].into_iter().all(|name| folder.find_neighbour(name).is_none()) {
        return Err(format!("it is a folder, and not a rig folder with {MESH}, {SKELETON} and {WEIGHTS}").into());
    }
    let nodes = parse(folder, SKELETON, joints)?;
    let mut obj = parse(folder, MESH, obj::read)?;
    let vertex_count = obj.points.vertices.len();
    obj.points.vertices.influences = parse(folder, WEIGHTS, |words| weights(words, nodes.len(), vertex_count))?;
    obj.points.bindings = bindings(&nodes)?;
    let clip = folder.find_neighbour(POSES).map(|_| parse(folder, POSES, |words| poses(words, nodes.len())));
    Ok(RawModel {
        nodes,
        meshes: vec![obj.into_mesh()],
        clips: Vec::from_iter(clip.transpose()?),
        ..RawModel::default()
    })
}

fn parse<T>(folder: &Source, name: &str, parser: impl FnOnce(&mut Words) -> Result<T, String>) -> Result<T, ReadError> {
    let bytes = text::without_mark(folder.read_neighbour(name)?.into());
    let text = String::from_utf8_lossy(&bytes);
    let mut words = Words::new(&text);
    if words.peek().is_none() {
        return Err(format!("{name} is empty").into());
    }
    parser(&mut words).map_err(|why| format!("{name}, line {}: {why}", words.line()).into())
}

/// For each joint, in any order: its index, its parent's or -1, and its offset from the parent.
fn joints(words: &mut Words) -> Result<Vec<Node>, String> {
    let mut joints = Vec::new();
    while words.peek().is_some() {
        let index = words.count("a joint's index")?;
        let parent = usize::try_from(words.integer("a parent's index")?).ok();
        let transform = Transform::from_translation(Vec3::from(words.numbers("an offset")?));
        joints.push((index, Node { name: format!("joint {index}"), parent, transform }));
        limits::check("joints", joints.len(), limits::NODES).map_err(|error| error.to_string())?;
    }
    joints.sort_by_key(|&(index, _)| index);
    match (0..).zip(&joints).find(|(place, (index, _))| place != index) {
        Some((place, &(index, _))) if index < place => Err(format!("joint {index} is listed twice")),
        Some((place, _)) => Err(format!("joint {place} is not listed")),
        None => Ok(joints.into_iter().map(|(_, node)| node).collect()),
    }
}

/// The mesh is bound in the rest pose, where no joint is turned.
fn bindings(nodes: &[Node]) -> Result<Vec<Binding>, ReadError> {
    let (skeleton, ids) = Skeleton::flatten(nodes).map_err(|error| format!("{SKELETON}: {error}"))?;
    let mut world = Vec::new();
    skeleton.to_world(skeleton.rest(), Affine3A::IDENTITY, &mut world);
    Ok(ids.iter().enumerate().map(|(node, id)| Binding { node, node_from_mesh: world[id.index()].inverse() }).collect())
}

/// Headed "joints vertices", and then joint by joint.
fn weights(words: &mut Words, joints: usize, vertices: usize) -> Result<Influences, String> {
    let header = (words.count("the number of joints")?, words.count("the number of vertices")?);
    if header != (joints, vertices) {
        let (for_joints, for_vertices) = header;
        return Err(format!(
            "it is for {for_joints} joints and {for_vertices} vertices, and the rig has {joints} and {vertices}"
        ));
    }
    let mut lists = vec![Vec::new(); vertices];
    for joint in 0..joints as u32 {
        for list in &mut lists {
            let [weight] = words.numbers("a weight")?;
            list.extend((weight != 0.0).then_some(Influence { joint, weight }));
        }
    }
    words.end()?;
    Ok(lists.into_iter().collect())
}

/// Headed "poses 4*joints", and then pose by pose: a quaternion w x y z for each joint.
fn poses(words: &mut Words, joints: usize) -> Result<RawClip, String> {
    let (poses, numbers) = (words.count("the number of poses")?, words.count("the length of a pose")?);
    if numbers != 4 * joints {
        return Err(format!("a pose has {numbers} numbers, and {joints} joints need {}", 4 * joints));
    }
    let mut tracks = vec![Vec::new(); joints];
    for pose in 0..poses {
        for keys in &mut tracks {
            let [w, x, y, z] = words.numbers("a quaternion")?;
            keys.push((pose as f32, Quat::from_xyzw(x, y, z, w)));
        }
    }
    words.end()?;
    let channel = |(joint, keys)| Channel::Rotation(joint, RawTrack::new(Interpolation::Linear, keys));
    Ok(RawClip {
        name: "poses".into(),
        duration: None,
        channels: tracks.into_iter().enumerate().map(channel).collect(),
    })
}
