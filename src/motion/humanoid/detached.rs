//! Finds where the skinned joints belong that a file leaves loose: feet under an IK root, or Rigify's `DEF-` chains.

use crate::motion::rig::{Rig, Tree};

/// A rig with more loose parts than this is a scene.
const MAX_PARTS: usize = 256;
/// A part further than this share of the body's size from all its skin is something else.
const MAX_GAP: f32 = 0.15;

/// The hierarchy of the skinned joints with each loose part under the joint whose skin is nearest, and those
/// attachments. None if no part is loose.
pub(super) fn attach_loose_parts(rig: &Rig) -> Option<(Tree, Vec<(usize, usize)>)> {
    let skinned = rig.joint_tree.restricted(|node| rig.has_skin(node));
    let roots =
        (0..skinned.len()).filter(|&node| rig.has_skin(node) && rig.is_bound(node) && skinned.parent(node).is_none());
    let mut loose: Vec<Vec<usize>> = roots.map(|root| skinned.subtree(root)).collect();
    if !(2..=MAX_PARTS).contains(&loose.len()) {
        return None;
    }
    let share = |part: &[usize]| part.iter().map(|&node| rig.skin[node].share).sum::<f32>();
    loose.sort_by(|a, b| share(a).total_cmp(&share(b)));
    let size = loose.iter().flatten().map(|&node| rig.skin[node].bounds).collect::<crate::math::Bounds>().diagonal();

    // Prim's algorithm, from the largest part: an upper arm finds the clavicle that has just been attached.
    let mut newest = loose.pop()?;
    let mut nearest: Vec<(f32, usize)> = vec![(f32::INFINITY, 0); loose.len()];
    let mut attachments = Vec::new();
    loop {
        for (part, best) in loose.iter().zip(&mut nearest) {
            let point = rig.reference[part[0]].translation;
            for &node in newest.iter().filter(|&&node| !rig.skin[node].bounds.is_empty()) {
                let gap = rig.skin[node].bounds.distance_to(point) + 0.25 * rig.skin[node].centroid.distance(point);
                *best = if gap < best.0 { (gap, node) } else { *best };
            }
        }
        let next = (0..loose.len()).min_by(|&a, &b| nearest[a].0.total_cmp(&nearest[b].0));
        let Some(next) = next.filter(|&next| nearest[next].0 < MAX_GAP * size) else { break };
        newest = loose.swap_remove(next);
        attachments.push((newest[0], nearest.swap_remove(next).1));
    }

    let attached = rig.joint_tree.reparented(attachments.iter().copied());
    let carries_skin = attached.with_ancestors((0..attached.len()).filter(|&node| rig.has_skin(node)));
    (!attachments.is_empty()).then(|| (attached.restricted(|node| carries_skin[node]), attachments))
}
