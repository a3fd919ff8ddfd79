//! Chooses how to pair two skeletons: as one and the same, as two humanoids, by name or by structure.

use super::error::{NoMap, RetargetError};
use super::face::FaceRetargeter;
use super::joint_map::JointMap;
use super::likeness::{Likeness, coverage, likeness};
use super::structure::match_structure;
use crate::animation::NodeId;
use crate::motion::humanoid::{Humanoid, NotHumanoid, find_in};
use crate::motion::names::{first_joint, joint_label, match_morphs};
use crate::motion::rig::Rig;

/// The share of joints that names must pair for two skeletons to be one, and to be of one family.
const SAME_COVERAGE: f32 = 0.9;
const FAMILY_COVERAGE: f32 = 0.5;

/// For each of the target's nodes, the source's.
type Partners = Vec<Option<usize>>;
/// A joint of the target, and the source's that it follows if any.
type MappedJoints = Vec<(usize, Option<usize>)>;

pub(super) enum Strategy {
    Copy,
    Names(Partners),
    Structure(Partners),
    Humanoids { source: Humanoid, target: Humanoid, mapped: MappedJoints },
}

/// `named` pairs the joints by name.
pub(super) fn choose(
    source: &Rig,
    target: &Rig,
    named: &[Option<usize>],
    map: &JointMap,
) -> Result<Strategy, RetargetError> {
    let is_rig_joint = |node: usize| target.has_skin(node) || target.is_bound(node);
    let moves_rig = target.tree.with_ancestors((0..named.len()).filter(|&node| is_rig_joint(node)));
    // That two files both have a node called "Armature" does not make them one rig.
    let named_tracks = (0..named.len())
        .filter(|&node| is_rig_joint(node) && named[node].is_some_and(|partner| source.keyed[partner]))
        .count();
    let joints: Partners = named.iter().zip(moves_rig).map(|(partner, moves)| partner.filter(|_| moves)).collect();
    if !map.is_empty() {
        return choose_with_map(source, target, joints, named_tracks, map);
    }

    let likeness_by_name = likeness(source, target, &joints);
    let covered = if named_tracks > 0 { coverage(source, target, &joints) } else { 0.0 };
    let can_copy = likeness_by_name == Likeness::Same && !keys_a_part_from_elsewhere(source, target, &joints);
    let by_name = || if can_copy { Strategy::Copy } else { Strategy::Names(joints.clone()) };
    let morphs = match_morphs(target.model.morph_names(), source.model.morph_names());
    let mut morph_tracks = source.model.clips().iter().flat_map(|clip| &clip.morphs);
    let moves_morphs = morph_tracks.any(|track| morphs.get(track.morph).is_some_and(|own| !own.is_empty()))
        || FaceRetargeter::new(source.model, target).source_nodes().next().is_some();
    if covered >= SAME_COVERAGE && likeness_by_name >= Likeness::SameLengths {
        return Ok(by_name());
    }
    if moves_morphs && !source.keyed.contains(&true) {
        return Ok(Strategy::Copy);
    }
    let structure = match_structure(source, target);
    if let Some(twin) =
        structure.as_ref().filter(|partners| likeness(source, target, partners) >= Likeness::SameLengths)
    {
        return Ok(Strategy::Structure(twin.clone()));
    }

    let humanoids = match (find_in(source), find_in(target)) {
        (Ok(source), Ok(target)) => return Ok(Strategy::Humanoids { source, target, mapped: Vec::new() }),
        (from, to) => match pair_declared_bones([(source, from.as_ref().ok()), (target, to.as_ref().ok())]) {
            Some(partners) => return Ok(Strategy::Names(partners)),
            None => [from.err(), to.err()],
        },
    };
    let has_person = humanoids.contains(&None);
    if !is_person_and_animal(&humanoids) {
        if covered >= FAMILY_COVERAGE {
            return Ok(by_name());
        }
        if let Some(partners) = structure {
            return Ok(Strategy::Structure(partners));
        }
        // A few joints or a face in common: the tracks that find nothing are reported.
        if named_tracks > 0 && (moves_morphs || !has_person && likeness_by_name == Likeness::Same) {
            return Ok(by_name());
        }
        if moves_morphs {
            return Ok(Strategy::Copy);
        }
    }
    Err(no_map(source, target, named_tracks, humanoids))
}

/// Pairs a source and a target bone by bone, where a file declares a humanoid map that is not a whole body. Each comes
/// with the humanoid that was found in it, if any.
fn pair_declared_bones(rigs: [(&Rig, Option<&Humanoid>); 2]) -> Option<Partners> {
    let [from, to] = rigs.map(|(rig, found)| found.map_or(rig.model.human_bones(), |humanoid| &humanoid.joints));
    let mut partners = vec![None; rigs[1].0.tree.len()];
    for (bone, node) in to {
        partners[node.index()] = from.get(bone).map(|partner| partner.index());
    }
    partners.iter().any(Option::is_some).then_some(partners)
}

fn is_person_and_animal(faults: &[Option<NotHumanoid>; 2]) -> bool {
    faults.contains(&None) && faults.contains(&Some(NotHumanoid::FourLegged))
}

/// Whether the source is a hand or a head whose top joint is keyed, but rests elsewhere than on the target's body.
/// A copy of those keys would pull it off.
fn keys_a_part_from_elsewhere(source: &Rig, target: &Rig, joints: &Partners) -> bool {
    let Some((top, partner)) = joints.iter().enumerate().find_map(|(node, partner)| Some((node, (*partner)?))) else {
        return false;
    };
    let is_part = target.is_below_skin(top);
    let (from, to) = (source.model.skeleton().rest()[partner], target.model.skeleton().rest()[top]);
    let is_moved = from.translation.distance(to.translation) > 0.02 * to.translation.length();
    let is_turned = from.rotation.angle_between(to.rotation) > 0.04;
    let mut tracks = source.clips.iter().flat_map(|clip| &clip.nodes).filter(|tracks| tracks.node.index() == partner);
    is_part && tracks.any(|own| is_moved && !own.translation.is_empty() || is_turned && !own.rotation.is_empty())
}

fn choose_with_map(
    source: &Rig,
    target: &Rig,
    mut joints: Partners,
    named_tracks: usize,
    map: &JointMap,
) -> Result<Strategy, RetargetError> {
    let mut pairs: MappedJoints = Vec::new();
    for (own, partner) in &map.joints {
        let unknown = || RetargetError::UnknownJoint { name: own.clone(), in_source: false };
        pairs.push((lookup(target, own, false)?.ok_or_else(unknown)?, lookup(source, partner, true)?));
    }
    let found = [find_in(source), find_in(target)];
    let [mut from, mut to] = found.clone().map(|found| found.unwrap_or(Humanoid::EMPTY));
    for (&bone, name) in &map.source {
        from.set(bone, lookup(source, name, true)?);
    }
    for (&bone, name) in &map.character {
        to.set(bone, lookup(target, name, false)?);
    }

    let bone_of = |humanoid: &Humanoid, node: usize| humanoid.bone(NodeId(node as u32));
    let bones: Vec<_> = pairs
        .iter()
        .map(|&(node, partner)| (bone_of(&to, node), partner.and_then(|own| bone_of(&from, own))))
        .collect();
    let mut mapped = Vec::new();
    for (&(node, partner), bones) in pairs.iter().zip(bones) {
        match bones {
            (Some(bone), _) if partner.is_some() => from.set(bone, partner),
            (None, Some(bone)) => to.set(bone, Some(node)),
            _ => mapped.push((node, partner)),
        }
    }
    let fault = |humanoid: &Humanoid, rig: &Rig, found: &Result<Humanoid, NotHumanoid>| {
        humanoid.check_complete().and_then(|()| humanoid.check_order(&rig.tree, found.as_ref().ok())).err()
    };
    let faults = [fault(&from, source, &found[0]), fault(&to, target, &found[1])];
    if faults == [None, None] {
        return Ok(Strategy::Humanoids { source: from, target: to, mapped });
    }
    // Two humanoids, or bones that were given, say that a humanoid was meant.
    let names_bones = !map.source.is_empty() || !map.character.is_empty();
    if names_bones || found.iter().all(Result::is_ok) {
        return Err(no_map(source, target, named_tracks, faults));
    }

    let faults = found.map(Result::err);
    if is_person_and_animal(&faults) {
        joints.fill(None);
    } else if coverage(source, target, &joints) < FAMILY_COVERAGE {
        joints = match_structure(source, target).unwrap_or(joints);
    }
    pairs.into_iter().for_each(|(node, partner)| joints[node] = partner);
    if joints.iter().all(Option::is_none) {
        return Err(no_map(source, target, 0, faults));
    }
    Ok(Strategy::Names(joints))
}

/// None for an empty name.
fn lookup(rig: &Rig, name: &str, in_source: bool) -> Result<Option<usize>, RetargetError> {
    match first_joint(rig.model, name) {
        _ if name.is_empty() => Ok(None),
        Some(joint) => Ok(Some(joint.index())),
        None => Err(RetargetError::UnknownJoint { name: name.into(), in_source }),
    }
}

fn no_map(
    source: &Rig,
    target: &Rig,
    named_tracks: usize,
    [source_fault, character]: [Option<NotHumanoid>; 2],
) -> RetargetError {
    let tracks = source.keyed.iter().filter(|&&keyed| keyed).count()
        + source.model.clips().iter().map(|clip| clip.morphs.len()).max().unwrap_or(0);
    let label = |rig: &Rig, node: Option<usize>| joint_label(rig.model, NodeId(node.unwrap_or(0) as u32));
    let first_skinned = (0..target.tree.len()).find(|&node| target.has_skin(node));
    let example = [label(target, first_skinned), label(source, source.animated.iter().position(|&animated| animated))];
    RetargetError::NoMap(Box::new(NoMap { tracks, named_tracks, source: source_fault, character, example }))
}
