//! Writes the model's clips into a document. One that has not changed stays the animation that it was.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::morph_links::POINTER;
use crate::animation::Clip;
use crate::export::Cause;
use crate::export::glb::clips;
use crate::export::glb::document::Document;
use crate::export::glb::json::{copy_keys, index, item, items, push, remove};
use crate::export::glb::meshes::MorphNode;
use crate::export::glb::nodes::Nodes;
use crate::model::Model;
use crate::model::carried::Carried;
use crate::model::names::default_clip_name;

/// `emptied` are the nodes that have lost their meshes.
pub(super) fn write(
    document: &mut Document,
    nodes: &mut Nodes,
    model: &Model,
    carried: &Carried,
    emptied: &BTreeSet<usize>,
) -> Result<(), Cause> {
    let animations = remove(&mut document.json, "animations");
    let node_morphs = carried.document.node_morphs.iter();
    let morph_nodes = node_morphs.map(|(&node, morphs)| MorphNode { node, morphs: morphs.clone().collect() });
    let (gone, morph_nodes): (Vec<_>, Vec<_>) = morph_nodes.partition(|morph_node| emptied.contains(&morph_node.node));
    let lost_morphs: HashSet<usize> = gone.into_iter().flat_map(|morph_node| morph_node.morphs).collect();
    let fingerprints: Vec<u64> = model.clips().iter().map(|clip| carried.fingerprint(clip)).collect();
    let sources = find_sources(model.clips(), &fingerprints, carried);

    for (position, clip) in model.clips().iter().enumerate() {
        let Some(number) = sources[position] else {
            let animation = clips::animation(document, nodes, model, &morph_nodes, clip)?;
            document.push("animations", animation);
            continue;
        };
        let (source, source_clip) = (&animations[number], &carried.clips[number]);
        let mut animation = source.clone();
        let loses_tracks = clip.morphs.iter().any(|track| lost_morphs.contains(&track.morph));
        if source_clip.repaired || loses_tracks || source_clip.fingerprint != fingerprints[position] {
            let keyed = clips::animation(document, nodes, model, &morph_nodes, clip)?;
            copy_keys(&keyed, &mut animation, &["channels", "samplers"]);
            let has_others = keep_other_channels(&mut animation, source, document, nodes, carried);
            if has_others && clip.duration != source_clip.duration {
                let name = &clip.name;
                document.warn(format!(
                    "clip {name:?} has a new length, but the channels that do not play keep their times"
                ));
            }
        }
        // A nameless animation goes by its number.
        if source.get("name").is_some_and(|name| name != "") || clip.name != default_clip_name(position) {
            animation["name"] = clip.name.as_str().into();
        }
        document.push("animations", animation);
    }

    let kept: HashSet<usize> = sources.into_iter().flatten().collect();
    for (number, (source, clip)) in items(&animations).iter().zip(&carried.clips).enumerate() {
        let mut channels = items(&source["channels"]).iter();
        let has_more_than_keys = source.get("extras").or(source.get("extensions")).is_some()
            || channels.any(|channel| is_unplayed(channel, document, nodes, carried));
        if has_more_than_keys && !kept.contains(&number) {
            let name = &clip.name;
            document.warn(format!("clip {name:?} is gone, and with it its extras and the channels that do not play"));
        }
    }
    Ok(())
}

/// The animation that each clip was read from: one with its name and keys, or else its keys, or else its name.
fn find_sources(clips: &[Clip], fingerprints: &[u64], carried: &Carried) -> Vec<Option<usize>> {
    let mut unclaimed = HashMap::<&str, Vec<usize>>::new();
    let mut by_keys = HashMap::new();
    for (number, source) in carried.clips.iter().enumerate().rev() {
        unclaimed.entry(&source.name).or_default().push(number);
        by_keys.insert(source.fingerprint, number);
    }
    let mut claim = |clip: &Clip, fingerprint: Option<u64>| {
        let namesakes = unclaimed.get_mut(clip.name.as_str())?;
        let fits = |&number: &usize| fingerprint.is_none_or(|wanted| carried.clips[number].fingerprint == wanted);
        Some(namesakes.remove(namesakes.iter().rposition(fits)?))
    };
    let mut sources: Vec<_> = clips.iter().zip(fingerprints).map(|(clip, &keys)| claim(clip, Some(keys))).collect();
    for ((source, clip), fingerprint) in sources.iter_mut().zip(clips).zip(fingerprints) {
        // All clips without keys look alike.
        let same_keys = by_keys.get(fingerprint).copied().filter(|_| *fingerprint != 0);
        *source = source.or(same_keys).or_else(|| claim(clip, None));
    }
    sources
}

/// Gives new channels the extras of those that they replace, and adds the source's channels that no track stands
/// for. Returns whether there are any.
fn keep_other_channels(
    animation: &mut Value,
    source: &Value,
    document: &Document,
    nodes: &Nodes,
    carried: &Carried,
) -> bool {
    let targets = items(&animation["channels"]).iter().map(node_property);
    let new_channels: HashMap<_, usize> = targets.zip(0..).collect();
    let mut has_others = false;
    for channel in items(&source["channels"]) {
        let sampler = item(&source["samplers"], &channel["sampler"]);
        if is_unplayed(channel, document, nodes, carried) && sampler.is_object() {
            let mut channel = channel.clone();
            channel["sampler"] = push(&mut animation["samplers"], sampler.clone()).into();
            push(&mut animation["channels"], channel);
            has_others = true;
        } else if let Some(&number) = new_channels.get(&node_property(channel)) {
            // Each new channel has the sampler of its own number.
            copy_keys(channel, &mut animation["channels"][number], &["extras"]);
            copy_keys(sampler, &mut animation["samplers"][number], &["extras"]);
        }
    }
    has_others
}

/// Whether a channel is sound and yet no track: it moves a material, say, or the weights of a hidden mesh.
fn is_unplayed(channel: &Value, document: &Document, nodes: &Nodes, carried: &Carried) -> bool {
    let Some((node, property)) = node_property(channel) else { return channel["target"].get("extensions").is_some() };
    match property.as_str() {
        "translation" | "rotation" | "scale" => false,
        "weights" if carried.document.node_morphs.contains_key(&node) => false,
        "weights" => nodes.get(node).is_some_and(|node| {
            !items(&item(&document.json["meshes"], &node["mesh"])["primitives"][0]["targets"]).is_empty()
        }),
        _ => channel["target"].get("extensions").is_some(),
    }
}

/// The node and its property that a channel moves, named plainly or by a pointer.
fn node_property(channel: &Value) -> Option<(usize, String)> {
    if let Some(pointer) = channel.pointer(POINTER).and_then(Value::as_str) {
        let (node, property) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        return Some((node.parse().ok()?, property.into()));
    }
    Some((index(&channel["target"]["node"])?, channel["target"]["path"].as_str()?.into()))
}
