//! The reader for rig folders, as graphics courses hand them out: an OBJ mesh, and its rig in three text files.

mod obj;
mod tokens;

use std::path::Path;

use glam::{Affine3A, Quat, Vec3};

use super::file_finder::FileFinder;
use super::{ReadError, Source};
use crate::animation::{Interpolation, Node, Skeleton};
use crate::math::Transform;
use crate::model::raw::{Binding, Channel, RawClip, RawModel, RawTrack};
use crate::model::{Influence, Influences, limits};
use tokens::Tokens;

const MESH: &str = "mesh.obj";
const SKELETON: &str = "skeleton.bf";
const WEIGHTS: &str = "weights.dmat";
const POSES: &str = "pose.dmat";

/// Whether the folder holds a rig, or part of one.
pub(super) fn is_rig_folder(folder: &Path) -> bool {
    let finder = FileFinder::in_folder(folder);
    [SKELETON, WEIGHTS].into_iter().any(|name| finder.find(name).is_some())
}

/// The folder that a path stands for: itself, or the one that it is a rig file of.
pub(super) fn folder_of(path: &Path) -> Option<&Path> {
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
    obj.points.vertices.influences = parse(folder, WEIGHTS, |tokens| weights(tokens, nodes.len(), vertex_count))?;
    obj.points.bindings = bindings(&nodes)?;
    let clip = folder.find_neighbour(POSES).map(|_| parse(folder, POSES, |tokens| poses(tokens, nodes.len())));
    Ok(RawModel {
        nodes,
        meshes: vec![obj.into_mesh()],
        clips: Vec::from_iter(clip.transpose()?),
        ..RawModel::default()
    })
}

fn parse<T>(
    folder: &Source,
    name: &str,
    parser: impl FnOnce(&mut Tokens) -> Result<T, String>,
) -> Result<T, ReadError> {
    let bytes = folder.read_neighbour(name)?;
    // A byte-order mark overrides UTF-8.
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    let mut tokens = Tokens::new(&text);
    if tokens.peek().is_none() {
        return Err(format!("{name} is empty").into());
    }
    parser(&mut tokens).map_err(|why| format!("{name}, line {}: {why}", tokens.line()).into())
}

/// For each joint, in any order: its index, its parent's or -1, and its offset from the parent.
fn joints(tokens: &mut Tokens) -> Result<Vec<Node>, String> {
    let mut joints = Vec::new();
    while tokens.peek().is_some() {
        let index = tokens.count("a joint's index")?;
        let parent = usize::try_from(tokens.integer("a parent's index")?).ok();
        let transform = Transform::from_translation(Vec3::from(tokens.numbers("an offset")?));
        joints.push((index, Node { name: format!("joint {index}"), parent, transform }));
        limits::check("joints", joints.len(), limits::NODES).map_err(|error| error.to_string())?;
    }
    joints.sort_by_key(|&(index, _)| index);
    match (0..).zip(&joints).find(|(expected, (index, _))| expected != index) {
        Some((expected, &(index, _))) if index < expected => Err(format!("joint {index} is listed twice")),
        Some((expected, _)) => Err(format!("joint {expected} is not listed")),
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
fn weights(tokens: &mut Tokens, joints: usize, vertices: usize) -> Result<Influences, String> {
    let header = (tokens.count("the number of joints")?, tokens.count("the number of vertices")?);
    if header != (joints, vertices) {
        let (for_joints, for_vertices) = header;
        return Err(format!(
            "it is for {for_joints} joints and {for_vertices} vertices, and the rig has {joints} and {vertices}"
        ));
    }
    let mut lists = vec![Vec::new(); vertices];
    for joint in 0..joints as u32 {
        for list in &mut lists {
            let [weight] = tokens.numbers("a weight")?;
            list.extend((weight != 0.0).then_some(Influence { joint, weight }));
        }
    }
    tokens.end()?;
    Ok(lists.into_iter().collect())
}

/// Headed "poses 4*joints", and then pose by pose: a quaternion w x y z for each joint.
fn poses(tokens: &mut Tokens, joints: usize) -> Result<RawClip, String> {
    let (poses, numbers) = (tokens.count("the number of poses")?, tokens.count("the length of a pose")?);
    if numbers != 4 * joints {
        return Err(format!("a pose has {numbers} numbers, and {joints} joints need {}", 4 * joints));
    }
    let mut tracks = vec![Vec::new(); joints];
    for pose in 0..poses {
        for keys in &mut tracks {
            let [w, x, y, z] = tokens.numbers("a quaternion")?;
            keys.push((pose as f32, Quat::from_xyzw(x, y, z, w)));
        }
    }
    tokens.end()?;
    let channel = |(joint, keys)| Channel::Rotation(joint, RawTrack::new(Interpolation::Linear, keys));
    Ok(RawClip {
        name: "poses".into(),
        duration: None,
        channels: tracks.into_iter().enumerate().map(channel).collect(),
    })
}
