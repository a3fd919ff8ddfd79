//! Makes a node for each joint of each skeleton, and finds the animation that each skeleton plays.

use std::collections::HashMap;
use std::iter::successors;

use glam::DAffine3;
use openusd::sdf;

use super::hierarchy::{Hierarchy, Placed, ROOT, add_node};
use super::prim::Prim;
use super::stage::Stage;
use super::transforms::{decompose, has_shear};
use crate::animation::Node;
use crate::math::Transform;
use crate::model::{Code, ModelError};

#[derive(Default)]
pub(super) struct Skeletons<'a> {
    pub all: Vec<Skeleton<'a>>,
    /// By their prim, and the point instance that they are part of.
    indices: HashMap<(sdf::Path, usize), usize>,
}

pub(super) struct Skeleton<'a> {
    /// The index of each joint, by its path.
    pub joints: HashMap<String, usize>,
    /// The joints' nodes follow each other from here.
    pub first_node: usize,
    /// For each joint, where it was when the meshes were bound.
    pub world_from_joint: Vec<DAffine3>,
    pub animation: Option<Prim<'a>>,
    /// Whether it, or a prim above it, is scaled more along one axis than along another.
    pub has_non_uniform_scale: bool,
}

impl<'a> Skeletons<'a> {
    pub fn read(stage: &'a Stage, hierarchy: &Hierarchy<'a>, nodes: &mut Vec<Node>) -> Result<Self, ModelError> {
        let mut skeletons = Self::default();
        for Placed { prim, context } in &hierarchy.skeletons {
            skeletons.indices.insert((prim.path().clone(), context.instance), skeletons.all.len());
            skeletons.all.push(Skeleton::read(prim, context.node, nodes)?);
        }
        if skeletons.all.is_empty() && hierarchy.geometry.is_empty() {
            for animation in &hierarchy.animations {
                stage.reserve(skeletons.all.len(), 1)?;
                if skeletons.best_for(animation).is_none() {
                    skeletons.all.push(Skeleton::implied_by(animation, nodes)?);
                }
            }
        }
        Ok(skeletons)
    }

    /// The index of the skeleton that a mesh is bound to.
    pub fn bound_to(&self, Placed { prim, context }: &Placed) -> Option<usize> {
        let path = prim.inherited(|prim| prim.targets("skel:skeleton"))?.into_iter().next()?;
        let index =
            [context.instance, ROOT].into_iter().find_map(|instance| self.indices.get(&(path.clone(), instance)));
        if index.is_none() {
            prim.warn(Code::MissingJoint, "a mesh is bound to a skeleton that does not exist");
        }
        index.copied()
    }

    /// The index of the first skeleton that has the most of an animation's joints; none if no skeleton has any.
    pub fn best_for(&self, animation: &Prim) -> Option<usize> {
        let joints = animation.texts("joints").unwrap_or_default();
        let shared = |skeleton: &Skeleton| joints.iter().filter(|&joint| skeleton.joints.contains_key(joint)).count();
        let counts = self.all.iter().map(shared).enumerate().filter(|&(_, count)| count > 0);
        counts.rev().max_by_key(|&(_, count)| count).map(|(index, _)| index)
    }
}

impl<'a> Skeleton<'a> {
    fn read(prim: &Prim<'a>, parent: usize, nodes: &mut Vec<Node>) -> Result<Self, ModelError> {
        let paths = prim.texts("joints").unwrap_or_default();
        let (joints, parents) = topology(prim, &paths)?;
        let matrices = |name| {
            let numbers = prim.numbers(name).filter(|numbers| numbers.len() == paths.len())?;
            Some(Vec::from_iter((0..paths.len()).map(|joint| numbers.matrix(joint))))
        };
        let (rest, bind) = (matrices("restTransforms"), matrices("bindTransforms"));
        if !paths.is_empty() && (rest.is_none() || bind.is_none()) {
            prim.warn(
                Code::SkippedData,
                "a skeleton lacks its rest or its bind transforms, so both are taken as one pose",
            );
        }
        let rest = rest.unwrap_or_else(|| {
            let world = |joint: Option<usize>| Some(bind.as_ref()?[joint?]);
            let local =
                |(joint, &parent)| world(parent).unwrap_or_default().inverse() * world(Some(joint)).unwrap_or_default();
            parents.iter().enumerate().map(local).collect()
        });
        let world_from_joint = bind.unwrap_or_else(|| {
            let mut world: Vec<DAffine3> = Vec::new();
            for (parent, &local) in parents.iter().zip(&rest) {
                world.push(parent.and_then(|parent| world.get(parent)).map_or(local, |&parent| parent * local));
            }
            world
        });
        if rest.iter().any(|&local| has_shear(local)) {
            prim.warn(Code::UnsupportedFeature, "the shear of a joint's rest transform is lost");
        }
        let first_node = nodes.len();
        let names = prim.texts("jointNames").filter(|names| names.len() == paths.len()).unwrap_or(paths);
        add_joints(&names, &parents, rest.into_iter().map(decompose), parent, nodes)?;

        let source = prim.inherited(|prim| prim.targets("skel:animationSource")).unwrap_or_default();
        let animation = source.first().and_then(|path| prim.stage.prim(path));
        if animation.is_none() && !source.is_empty() {
            prim.warn(Code::SkippedData, "a skeleton names an animation that does not exist");
        }
        let has_non_uniform_scale = successors(Some(parent), |&node| nodes[node].parent)
            .map(|node| nodes[node].transform.scale.abs())
            .any(|scale| scale.max_element() > scale.min_element() * 1.001);
        Ok(Self { joints, first_node, world_from_joint, animation, has_non_uniform_scale })
    }

    /// For a file that holds an animation alone. Its first pose is the rest pose.
    fn implied_by(animation: &Prim<'a>, nodes: &mut Vec<Node>) -> Result<Self, ModelError> {
        let paths = animation.texts("joints").unwrap_or_default();
        let (joints, parents) = topology(animation, &paths)?;
        let first = |name| animation.samples(name).map(|samples| samples.at(animation.stage.timeline.start));
        let [translations, rotations, scales] =
            ["translations", "rotations", "scales"].map(|name| first(name).unwrap_or_default());
        let rest = (0..paths.len()).map(|joint| Transform {
            translation: translations.vector(joint).as_vec3(),
            rotation: rotations.rotation(joint).as_quat(),
            scale: scales.row(joint, [1.0; 3]).map(|scale| scale as f32).into(),
        });
        let first_node = nodes.len();
        add_joints(&paths, &parents, rest, ROOT, nodes)?;
        Ok(Self {
            joints,
            first_node,
            world_from_joint: Vec::new(),
            animation: Some(animation.clone()),
            has_non_uniform_scale: false,
        })
    }
}

type Parents = Vec<Option<usize>>;

/// The index of each path, and each joint's parent: its nearest ancestor that is listed.
fn topology(prim: &Prim, paths: &[String]) -> Result<(HashMap<String, usize>, Parents), ModelError> {
    prim.stage.reserve(paths.len(), size_of::<Node>() + size_of::<DAffine3>())?;
    let joints: HashMap<String, usize> = paths.iter().cloned().zip(0..paths.len()).rev().collect();
    let parent = |path: &String| {
        let ancestors = successors(Some(path.as_str()), |path| Some(path.rsplit_once('/')?.0));
        ancestors.skip(1).find_map(|ancestor| joints.get(ancestor).copied())
    };
    let parents = paths.iter().map(parent).collect();
    Ok((joints, parents))
}

fn add_joints(
    paths: &[String],
    parents: &Parents,
    rest: impl Iterator<Item = Transform>,
    skeleton_node: usize,
    nodes: &mut Vec<Node>,
) -> Result<(), ModelError> {
    let first_node = nodes.len();
    for ((path, parent), transform) in paths.iter().zip(parents).zip(rest) {
        let name = path.rsplit('/').next().unwrap_or_default();
        add_node(nodes, name.into(), parent.map_or(skeleton_node, |parent| first_node + parent), transform)?;
    }
    Ok(())
}
