//! Groups the channels of `<animation>` elements into clips.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::arrays;
use super::bake::{self, Driver};
use super::curves::Curve;
use super::document::Document;
use super::morphs::MorphWeights;
use super::nodes::Hierarchy;
use super::targets::{self, Target};
use super::transforms;
use super::xml::Element;
use crate::import::{ReadError, text};
use crate::model::Code;
use crate::model::raw::{Channel, RawClip};

/// The `<channel>` elements of one clip.
#[derive(Default)]
struct Group<'a> {
    name: &'a str,
    channels: Vec<Element<'a>>,
    start: Option<f32>,
    end: Option<f32>,
}

/// A channel that can be played.
struct BoundCurve<'a> {
    curve: Curve<'a>,
    target: Target<'a>,
    /// Whether the file has it go on moving outside its keys.
    is_extrapolated: bool,
}

pub(super) fn read<'a>(
    document: &Document<'a>,
    hierarchy: &Hierarchy,
    morphs: &MorphWeights,
) -> Result<Vec<RawClip>, ReadError> {
    let animations = || document.library("library_animations", "animation");
    let mut curves = HashMap::new();
    for channel in animations().flat_map(channels) {
        if let Some(curve) = bind(document, morphs, channel)? {
            curves.insert(channel.index(), curve);
        }
    }

    let mut groups = Vec::new();
    for clip in document.library("library_animation_clips", "animation_clip") {
        let instances = clip.children("instance_animation");
        let mut members: Vec<_> =
            instances.filter_map(|instance| document.follow(instance, "url", &["animation"])).collect();
        if clip.child("instance_animation").is_none() {
            members.extend(animations());
        }
        document.reserve(members.iter().map(|member| member.subtree().size_hint().0).sum(), size_of::<Element>())?;
        let time = |name| text::number(clip.attribute(name)?.trim()).filter(|time| time.is_finite());
        let channels = members.into_iter().flat_map(channels).collect();
        groups.push(Group { name: clip.label(&["name", "id"]), channels, start: time("start"), end: time("end") });
    }
    let in_clips: HashSet<usize> =
        groups.iter().flat_map(|group| &group.channels).map(|channel| channel.index()).collect();
    let is_loose = |channel: &Element| curves.contains_key(&channel.index()) && !in_clips.contains(&channel.index());
    groups.extend(actions(document, animations().collect(), is_loose)?);

    let mut clips = Vec::new();
    for group in groups {
        let members: Vec<_> = group.channels.iter().filter_map(|channel| curves.get(&channel.index())).collect();
        if !members.is_empty() {
            clips.push(clip(document, hierarchy, &group, &members)?);
        }
    }
    clips.retain(|clip| !clip.channels.is_empty());
    Ok(clips)
}

fn channels(animation: Element) -> impl Iterator<Item = Element> {
    animation.subtree().filter(|element| element.tag() == "channel")
}

fn bind<'a>(
    document: &Document<'a>,
    morphs: &MorphWeights,
    channel: Element<'a>,
) -> Result<Option<BoundCurve<'a>>, ReadError> {
    let (address, url) = (channel.label(&["target"]), channel.label(&["source"]));
    // Some exporters repeat ids from one animation to the next.
    let own = channel
        .parent()
        .and_then(|parent| parent.children("sampler").find(|sampler| sampler.attribute("id") == url.strip_prefix('#')));
    let Some(sampler) = own.or_else(|| document.follow(channel, "source", &["sampler"])) else { return Ok(None) };
    let Some(curve) = Curve::read(document, sampler, address)? else { return Ok(None) };
    let Some(target) = targets::find(document, morphs, address, curve.width) else { return Ok(None) };

    let times = arrays::input(sampler, "INPUT").and_then(|input| document.get(input.attribute("source")?, &["source"]));
    let maya_modes = ["pre_infinity", "post_infinity"].map(|tag| Some(times?.find(tag)?.text()));
    let modes = ["pre_behavior", "post_behavior"].map(|name| sampler.attribute(name));
    let is_extrapolated =
        modes.into_iter().chain(maya_modes).flatten().any(|mode| !["CONSTANT", "UNDEFINED"].contains(&mode));
    Ok(Some(BoundCurve { curve, target, is_extrapolated }))
}

/// Guesses the clips of animations that no `<animation_clip>` lists.
///
/// If no two channels move the same thing, all are one clip. Otherwise animations of one name share a clip
/// for as long as they move different things.
fn actions<'a>(
    document: &Document,
    mut pending: Vec<Element<'a>>,
    is_loose: impl Fn(&Element) -> bool,
) -> Result<Vec<Group<'a>>, ReadError> {
    let address = |channel: &Element<'a>| channel.label(&["target"]);
    let are_disjoint =
        |channels: &[Element<'a>]| channels.iter().map(address).collect::<HashSet<_>>().len() == channels.len();
    let name_of = |animation: Element<'a>| animation.attribute("name").unwrap_or("animation");
    let all: Vec<_> = pending.iter().copied().flat_map(channels).filter(&is_loose).collect();
    if are_disjoint(&all) {
        let first = pending.into_iter().find(|&animation| channels(animation).any(|channel| is_loose(&channel)));
        return Ok(first
            .map(|first| Group { name: name_of(first), channels: all, ..Group::default() })
            .into_iter()
            .collect());
    }

    let mut groups: Vec<Group> = Vec::new();
    let mut groups_by_name = HashMap::<&str, Vec<usize>>::new();
    // For a name and an address, how many of that name's groups are past taking it.
    let mut taken = HashMap::<(&str, &str), usize>::new();
    pending.reverse();
    while let Some(animation) = pending.pop() {
        document.reserve(animation.subtree().size_hint().0, size_of::<Element>())?;
        let mut members: Vec<_> = channels(animation).filter(&is_loose).collect();
        if !are_disjoint(&members) {
            let first_child = pending.len();
            pending.extend(animation.children("animation"));
            pending[first_child..].reverse();
            members = animation.children("channel").filter(&is_loose).collect();
        }
        let name = name_of(animation);
        let places = members.iter().map(|channel| taken.get(&(name, address(channel))).copied().unwrap_or(0));
        let Some(place) = places.max() else { continue };
        taken.extend(members.iter().map(|channel| ((name, address(channel)), place + 1)));
        let namesakes = groups_by_name.entry(name).or_default();
        if place == namesakes.len() {
            namesakes.push(groups.len());
            groups.push(Group { name, ..Group::default() });
        }
        groups[namesakes[place]].channels.extend(members);
    }
    Ok(groups)
}

/// The part of the file's time that a clip plays.
fn span(document: &Document, group: &Group, members: &[&BoundCurve]) -> Range<f32> {
    let first_key = members.iter().map(|member| member.curve.times[0]).fold(f32::INFINITY, f32::min);
    let last_key = members.iter().flat_map(|member| member.curve.times.last()).copied().fold(first_key, f32::max);
    if group.start.is_none() && first_key < 0.0 {
        document.warn(Code::InvalidTiming, "a clip has keys before time 0, and is shifted to begin there", group.name);
    }
    let start = group.start.unwrap_or(first_key.min(0.0));
    let end = group.end.filter(|&end| end > start).unwrap_or(last_key.max(start));
    if last_key < start || end < first_key {
        document.warn(
            Code::InvalidTiming,
            "a clip's start and end miss all its keys, which are played instead",
            group.name,
        );
        return first_key..last_key;
    }
    start..end
}

fn clip(
    document: &Document,
    hierarchy: &Hierarchy,
    group: &Group,
    members: &[&BoundCurve],
) -> Result<RawClip, ReadError> {
    let span = span(document, group, members);
    let mut channels = Vec::new();
    let mut nodes = BTreeMap::new();
    for &BoundCurve { curve, target, is_extrapolated } in members {
        let is_shorter = curve.times[0] > span.start || curve.times[curve.times.len() - 1] < span.end;
        if *is_extrapolated && is_shorter && curve.times.len() > 1 {
            document.warn(
                Code::UnsupportedFeature,
                "a curve is held outside its keys, and not repeated or extended",
                group.name,
            );
        }
        match target {
            Target::Transform { node, element, values } => {
                let (_, drivers) = nodes.entry(node.index()).or_insert((*node, Vec::new()));
                drivers.push(Driver { curve, element: *element, values: values.clone() });
            }
            Target::Morphs(morphs) => {
                for (column, morph) in morphs.clone().enumerate() {
                    channels.push(Channel::Weight(morph, bake::weight_track(document, curve, column, &span)?));
                }
            }
        }
    }
    for (element, drivers) in nodes.into_values() {
        for &node in hierarchy.instances(element) {
            channels.extend(bake::node_channels(document, node, transforms::read(element)?, &drivers, &span)?);
        }
    }
    Ok(RawClip { name: group.name.into(), duration: Some(span.end - span.start), channels })
}
