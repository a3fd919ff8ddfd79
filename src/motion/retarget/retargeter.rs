//! Puts any number of one skeleton's clips on another.

use std::fmt;

use glam::{Affine3A, Vec3};

use super::body::{BodyRetargeter, ExtraJoints};
use super::copy::TrackCopier;
use super::error::RetargetError;
use super::face::FaceRetargeter;
use super::joint_map::JointMap;
use super::paired::PairedRetargeter;
use super::strategy::{Strategy, choose};
use crate::animation::{Clip, MorphTrack, NodeId};
use crate::model::Model;
use crate::motion::humanoid::Humanoid;
use crate::motion::names::{match_morphs, match_nodes};
use crate::motion::rig::Rig;

/// The choices of a [`Retargeter`]. Start from the default, and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RetargetOptions {
    /// Overrules or completes the automatic pairing of joints.
    pub joint_map: JointMap,
    /// Whether a humanoid's feet are held on the ground by IK while the source's are there.
    pub foot_lock: bool,
}

impl Default for RetargetOptions {
    fn default() -> Self {
        Self { joint_map: JointMap::default(), foot_lock: true }
    }
}

/// How a [`Retargeter`] paired its two skeletons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pairing {
    /// They are one skeleton, by names and bone offsets. Tracks are copied.
    Same,
    /// Both are humanoids.
    Humanoid,
    /// Their joints have the same names, or a joint map pairs them, or a file's own humanoid map that lacks limbs.
    Names,
    /// They have the same shape.
    Structure,
}

/// Turns the clips of a source model into clips of a target model.
///
/// Making one finds the map and studies the source's own clips for its floor and its hinges. It then serves for
/// any clip of that skeleton, and from any thread.
///
/// ```
/// use rigview::motion::{Pairing, RetargetOptions, Retargeter};
///
/// let (source, target) = (rigview::import::load("assets/insect.fbx")?, rigview::import::load("assets/insect.glb")?);
/// let retargeter = Retargeter::new(&source, &target, &RetargetOptions::default())?;
/// assert_eq!(retargeter.pairing(), Pairing::Same);
/// let clips: Vec<_> = source.clips().iter().map(|clip| retargeter.retarget(clip)).collect();
/// assert_eq!(clips.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Retargeter {
    solver: Solver,
    pairing: Pairing,
    /// For each of the target's nodes, the source's.
    partners: Vec<Option<usize>>,
    /// For each of the source's nodes, whether its motion reaches the target.
    pub(super) used: Vec<bool>,
    /// For each of the source's morphs, the target's. Several meshes can have a morph of one name.
    pub(super) morphs: Vec<Vec<usize>>,
    pub(super) face: FaceRetargeter,
    humanoids: Option<[Humanoid; 2]>,
    /// The axis that the source's clips were found to have up.
    pub(super) source_up: Vec3,
    /// For each of the source's nodes, whether a clip moves it, or turns it from its rest pose.
    pub(super) posed: Vec<bool>,
    /// Whether the target has meshes, none of which follows a joint that is driven.
    pub(super) leaves_skin_still: bool,
}

enum Solver {
    Copy(TrackCopier),
    Paired(Box<PairedRetargeter>),
    Body(Box<BodyRetargeter>),
}

impl Retargeter {
    /// Pairs the two skeletons, or says why that cannot be done with any confidence.
    pub fn new(source: &Model, target: &Model, options: &RetargetOptions) -> Result<Self, RetargetError> {
        let (from, to) = (Rig::new(source), Rig::of_target(target));
        let all_named = match_nodes(target, source);
        let as_joints = |(node, partner): (usize, &Option<NodeId>)| {
            partner.map(NodeId::index).filter(|&own| to.is_joint[node] && from.is_joint[own])
        };
        let named: Vec<Option<usize>> = all_named.iter().enumerate().map(as_joints).collect();

        let paired = |partners: &[Option<usize>]| Solver::Paired(Box::new(PairedRetargeter::new(&from, &to, partners)));
        let mut humanoids = None;
        let (pairing, solver, partners) = match choose(&from, &to, &named, &options.joint_map)? {
            Strategy::Copy => {
                let partners = all_named.iter().map(|partner| partner.map(NodeId::index)).collect();
                (Pairing::Same, Solver::Copy(TrackCopier::new(target, source, &all_named)), partners)
            }
            Strategy::Names(partners) => (Pairing::Names, paired(&partners), partners),
            Strategy::Structure(partners) => (Pairing::Structure, paired(&partners), partners),
            Strategy::Humanoids { source, target, mapped } => {
                let extra = ExtraJoints { named: &named, mapped: &mapped };
                let body = BodyRetargeter::new((&from, &source), (&to, &target), &extra, options.foot_lock);
                humanoids = Some([source, target]);
                let partners = body.partners.clone();
                (Pairing::Humanoid, Solver::Body(Box::new(body)), partners)
            }
        };
        let mut used = vec![false; from.tree.len()];
        partners.iter().flatten().for_each(|&node| used[node] = true);
        let (mut used, source_up) = match &solver {
            Solver::Copy(_) => (used, Vec3::Y),
            Solver::Paired(_) => (from.tree.with_ancestors(partners.iter().flatten().copied()), Vec3::Y),
            Solver::Body(body) => (body.used.clone(), body.source_up),
        };
        let face = FaceRetargeter::new(source, &to);
        face.source_nodes().for_each(|node| used[node] = true);
        let holds_skin = to.leads_to_skin();
        let leaves_skin_still =
            to.is_skinned() && !partners.iter().zip(holds_skin).any(|(partner, holds)| holds && partner.is_some());
        let morphs = match_morphs(target.morph_names(), source.morph_names());
        Ok(Self {
            solver,
            pairing,
            partners,
            used,
            morphs,
            face,
            humanoids,
            source_up,
            posed: from.posed,
            leaves_skin_still,
        })
    }

    /// How the skeletons were paired.
    pub fn pairing(&self) -> Pairing {
        self.pairing
    }

    /// The source's joint that drives this joint of the target, or that does so most.
    pub fn source_joint(&self, target_joint: NodeId) -> Option<NodeId> {
        self.partners.get(target_joint.index())?.map(|node| NodeId(node as u32))
    }

    /// The source's humanoid and the target's, with the joint map applied, if they were paired as such.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the viewer asks"))]
    pub(crate) fn humanoids(&self) -> Option<&[Humanoid; 2]> {
        self.humanoids.as_ref()
    }

    /// What stands the source where the target does, at its size and facing its way.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the viewer asks"))]
    pub(crate) fn target_from_source(&self) -> Affine3A {
        match &self.solver {
            Solver::Copy(_) => Affine3A::IDENTITY,
            Solver::Paired(paired) => paired.placement.to_affine(),
            Solver::Body(body) => body.placement.to_affine(),
        }
    }

    /// A clip of the source's skeleton, for the target's. Morph tracks pair by name, as do the expressions of a VRM
    /// animation with those of an avatar, whose eyes also take its gaze.
    pub fn retarget(&self, clip: &Clip) -> Clip {
        let nodes = match &self.solver {
            _ if clip.nodes.is_empty() => Vec::new(),
            Solver::Copy(copier) => copier.copy(clip),
            Solver::Paired(paired) => paired.retarget(clip),
            Solver::Body(body) => body.retarget(clip),
        };
        let mut morphs = Vec::new();
        for track in &clip.morphs {
            let partners = self.morphs.get(track.morph).into_iter().flatten();
            morphs.extend(partners.map(|&morph| MorphTrack { morph, weight: track.weight.clone() }));
        }
        let mut retargeted = Clip { name: clip.name.clone(), duration: clip.duration, nodes, morphs };
        self.face.retarget(clip, &mut retargeted);
        retargeted
    }
}

impl fmt::Debug for Retargeter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retargeter").field("pairing", &self.pairing).finish_non_exhaustive()
    }
}
