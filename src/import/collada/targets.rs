//! Finds the values that a `<channel>` moves.

use std::ops::Range;

use super::document::Document;
use super::morphs::MorphWeights;
use super::transforms::Kind;
use super::xml::Element;
use crate::model::Code;

const MOVABLE: [&str; 4] = ["node", "source", "float_array", "controller"];
/// Nothing is loaded of these, so their motion is no loss.
const NOT_LOADED: [&str; 2] = ["camera", "light"];

pub(super) enum Target<'a> {
    /// Some values of one of a node's transform elements.
    Transform { node: Element<'a>, element: usize, values: Range<usize> },
    /// The weights of some of the model's morphs.
    Morphs(Range<usize>),
}

/// The target at an address such as `hip/rotateX.ANGLE` or `weights(2)`, for a curve of `width` values.
/// None if it is nothing that can be played, with a finding if that is a loss.
pub(super) fn find<'a>(
    document: &Document<'a>,
    morphs: &MorphWeights,
    address: &str,
    width: usize,
) -> Option<Target<'a>> {
    let missing = || {
        document.warn(Code::TrackWithoutTarget, "a track moves something that does not exist", address);
        None
    };
    let (path, selector) = split_selector(address);
    // An id or a sid may itself hold a dot or brackets.
    let found =
        (element_at(document, address).zip(Some(""))).or_else(|| element_at(document, path).zip(Some(selector)));
    let Some(((owner, element), selector)) = found else {
        let id = path.split('/').next().unwrap_or(path);
        if document.get(id, &["effect", "material"]).is_some() {
            document.warn(Code::UnsupportedFeature, "animated materials are not played", address);
        } else if path.ends_with("visibility") {
            document.warn(Code::UnsupportedFeature, "animated visibility is not played", address);
        } else if document.get(id, &NOT_LOADED).is_none() {
            return missing();
        }
        return None;
    };
    let select = |count: usize| {
        let first = first_value(selector)?;
        (first + width <= count && (width == count || !selector.is_empty())).then_some(first..first + width)
    };
    if let Some(weights) = morphs.get(&owner.index()) {
        let Some(values) = select(weights.len()) else { return missing() };
        return Some(Target::Morphs(weights.start + values.start..weights.start + values.end));
    }
    match (Kind::of(element), element.parent()) {
        (Some(kind), Some(node)) => {
            // A lone value for a whole rotation can only be its angle.
            let angle = (kind == Kind::Rotate && width == 1 && selector.is_empty()).then_some(3..4);
            let Some(values) = select(kind.value_count()).or(angle) else { return missing() };
            Some(Target::Transform { node, element: element.index(), values })
        }
        _ if element.tag() == "visibility" => {
            document.warn(Code::UnsupportedFeature, "animated visibility is not played", address);
            None
        }
        // The authoring tool's own attributes, in an <extra>, change nothing here.
        _ if owner.tag() == "node" && !["node", "instance_geometry"].contains(&element.tag()) => None,
        _ => missing(),
    }
}

/// The path, and the `.MEMBER` or `(INDEX)` that ends it.
fn split_selector(address: &str) -> (&str, &str) {
    let last_part = address.rfind('/').unwrap_or(0);
    let tail = &address[last_part..];
    let start = if tail.ends_with(')') { tail.find('(') } else { tail.rfind('.') };
    address.split_at(start.map_or(address.len(), |start| last_part + start))
}

/// The element whose id starts the path, and the one that the sids after it lead to.
fn element_at<'a>(document: &Document<'a>, path: &str) -> Option<(Element<'a>, Element<'a>)> {
    let mut parts = path.split('/');
    let owner = document.get(parts.next()?, &MOVABLE)?;
    let element = parts.try_fold(owner, |scope, sid| {
        let is_named = |element: &Element| element.attribute("sid") == Some(sid);
        // A missing sid must not be taken from a child node, which has the same ones.
        let own =
            || scope.all_children().filter(|child| child.tag() != "node").flat_map(Element::subtree).find(is_named);
        let node = || scope.subtree().skip(1).filter(|element| element.tag() == "node").find(is_named);
        scope.all_children().find(is_named).or_else(own).or_else(node)
    })?;
    Some((owner, element))
}

fn first_value(selector: &str) -> Option<usize> {
    match selector.to_ascii_uppercase().as_str() {
        "" | ".X" => return Some(0),
        ".Y" => return Some(1),
        ".Z" => return Some(2),
        ".ANGLE" => return Some(3),
        _ => {}
    }
    let indices = selector.strip_prefix('(')?.strip_suffix(')')?;
    let number = |text: &str| text.parse::<u16>().ok().map(usize::from);
    match indices.split_once(")(") {
        // Exporters give a matrix's column first.
        Some((column, row)) => Some(number(row)? * 4 + number(column)?),
        None => number(indices),
    }
}
