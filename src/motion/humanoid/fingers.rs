//! Tells the fingers of a hand apart.

use glam::Vec3;

use super::hints::Part;
use super::shape::Shape;
use crate::animation::Finger;

/// The most chains that are looked at. A hand with more holds something else too.
const MAX_CHAINS: usize = 12;

/// Each finger with its first three joints, or as many as it has. `forward` is the way that the body faces.
pub(super) fn find_fingers(shape: &Shape, hand: usize, forward: Vec3) -> Vec<(Finger, Vec<usize>)> {
    let wrist = shape.positions[hand];
    let mut chains = chains(shape, hand);
    let named = |chain: &[usize]| {
        chain.iter().find_map(|&node| if let Some(Part::Finger(finger)) = shape.part(node) { finger } else { None })
    };
    let is_named_finger = |chain: &[usize]| chain.iter().any(|&node| matches!(shape.part(node), Some(Part::Finger(_))));
    // One chain is the rest of the hand, unless it is called a finger.
    if chains.len() == 1 && !is_named_finger(&chains[0]) {
        return Vec::new();
    }
    let tip = |chain: &[usize]| shape.branches[chain[chain.len() - 1]].tip - wrist;

    let thumb = match chains.iter().position(|chain| named(chain) == Some(Finger::Thumb)) {
        None if chains.iter().any(|chain| named(chain).is_none()) => {
            odd_one_out(&chains.iter().map(|chain| tip(chain)).collect::<Vec<_>>())
        }
        found => found,
    };
    let thumb = thumb.map(|index| chains.remove(index));
    chains.iter_mut().for_each(|chain| drop_metacarpal(shape, wrist, chain));

    let along = chains.iter().map(|chain| shape.positions[chain[0]] - wrist).sum::<Vec3>().normalize_or_zero();
    let thumb_side = thumb.as_ref().map_or(forward, |thumb| tip(thumb)).reject_from_normalized(along);
    let from_thumb = |chain: &[usize]| -shape.positions[chain[0]].dot(thumb_side);
    chains.sort_by(|a, b| from_thumb(a).total_cmp(&from_thumb(b)));

    let mut names: Vec<Finger> = chains.iter().filter_map(|chain| named(chain)).collect();
    let is_distinct = |(index, name)| !names[..index].contains(name);
    if names.len() < chains.len() || !names.iter().enumerate().all(is_distinct) {
        names = Finger::ALL[1..].to_vec();
    }
    let mut fingers: Vec<_> =
        thumb.map(|thumb| (Finger::Thumb, thumb)).into_iter().chain(names.into_iter().zip(chains)).collect();
    for (_, chain) in &mut fingers {
        chain.retain(|&node| !shape.is_end_site(node) && shape.part(node) != Some(Part::Auxiliary));
        chain.truncate(3);
    }
    fingers
}

/// Each unbranched run of nodes that ends a branch of the hand.
fn chains(shape: &Shape, hand: usize) -> Vec<Vec<usize>> {
    let has_skin = shape.branches[hand].skin > 0.0;
    let is_digit = |&node: &usize| {
        let is_used = if has_skin { shape.branches[node].skin > 0.0 } else { !shape.is_end_site(node) };
        is_used && shape.part(node) != Some(Part::Auxiliary)
    };
    let digits = |node: usize| shape.tree.children(node).iter().copied().filter(is_digit).collect::<Vec<_>>();
    let mut chains = Vec::new();
    let mut starts = digits(hand);
    while let Some(start) = starts.pop().filter(|_| chains.len() < MAX_CHAINS) {
        let mut chain = vec![start];
        let mut below = digits(start);
        while let [only] = below[..] {
            chain.push(only);
            below = digits(only);
        }
        // A knuckle's helper bones are leaves, and make no fork.
        let mut longer = below.iter().copied().filter(|&node| shape.branches[node].depth >= 2);
        match (longer.next(), longer.next()) {
            (Some(only), None) if below.len() == 2 && chain.len() < 3 => {
                let rest = std::iter::successors(Some(only), |&node| {
                    digits(node).into_iter().max_by_key(|&node| shape.branches[node].depth)
                });
                chains.push(chain.into_iter().chain(rest).collect());
            }
            (None, _) if below.is_empty() || chain.len() >= 2 => chains.push(chain),
            _ => starts.extend(below),
        }
    }
    // Among fingers of several joints, a lone node is a grip or a helper.
    if chains.iter().filter(|chain: &&Vec<usize>| chain.len() >= 3).count() >= 2 {
        chains.retain(|chain| chain.len() >= 2);
    }
    chains
}

/// Of the fingertips as seen from the wrist, the thumb's: it stands apart and is short.
fn odd_one_out(tips: &[Vec3]) -> Option<usize> {
    let oddness = |index: usize| {
        let others = (tips.iter().sum::<Vec3>() - tips[index]) / (tips.len() - 1) as f32;
        tips[index].angle_between(others) + 1.0 - tips[index].length() / others.length()
    };
    let oddest = (0..tips.len()).filter(|_| tips.len() >= 2).max_by(|&a, &b| oddness(a).total_cmp(&oddness(b)))?;
    (tips.len() >= 5 || oddness(oddest) > 0.5).then_some(oddest)
}

/// A first bone that is longer than its distance from the wrist lies within the palm.
fn drop_metacarpal(shape: &Shape, wrist: Vec3, chain: &mut Vec<usize>) {
    let [first, second, ..] = chain[..] else { return };
    let (from_wrist, length) =
        (shape.positions[first].distance(wrist), shape.positions[first].distance(shape.positions[second]));
    // Without skin, a last joint cannot be told from an end site.
    let joints = if shape.branches[first].skin > 0.0 { chain.len() } else { shape.branches[first].depth };
    if from_wrist < length * if joints >= 4 { 1.0 } else { 0.3 } {
        chain.remove(0);
    }
}
