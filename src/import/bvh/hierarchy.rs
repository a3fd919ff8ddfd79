//! Reads the `HIERARCHY` section: the joints, their offsets and their channels.

use glam::Vec3;

use super::tracks::{ChannelKind, JointTracks};
use super::words::Words;
use crate::animation::Node;
use crate::import::ReadError;
use crate::model::limits;

/// The nodes, and empty tracks for the joints in the order of their columns.
pub(super) fn read(words: &mut Words) -> Result<(Vec<Node>, Vec<JointTracks>), ReadError> {
    words.expect("HIERARCHY")?;
    let mut nodes: Vec<Node> = Vec::new();
    let mut channel_lists = Vec::new();
    // The nodes whose blocks are open, outermost first.
    let mut open: Vec<usize> = Vec::new();
    loop {
        let keyword = words.peek()?;
        match (keyword.as_str(), open.last().copied()) {
            ("root" | "joint", parent) | ("end" | "endsite" | "end_site", parent @ Some(_)) => {
                words.advance();
                let name = match parent {
                    Some(parent) if keyword.starts_with("end") => end_site_name(words, &nodes[parent].name)?,
                    _ => words.name()?,
                };
                words.expect("{")?;
                open.push(nodes.len());
                nodes.push(Node { name, parent, ..Node::default() });
                limits::check("nodes", nodes.len(), limits::NODES)?;
            }
            ("offset", Some(node)) => {
                words.advance();
                nodes[node].transform.translation = Vec3::new(words.number()?, words.number()?, words.number()?);
            }
            ("channels", Some(node)) => {
                words.advance();
                if channel_lists.last().is_some_and(|&(last, _)| last == node) {
                    return Err(format!("line {}: the joint has CHANNELS already", words.line_number()).into());
                }
                channel_lists.push((node, channels(words)?));
            }
            ("}", Some(_)) => {
                words.advance();
                open.pop();
            }
            ("motion" | "", None) if !nodes.is_empty() => break,
            (_, None) => return Err(words.unexpected(if nodes.is_empty() { "`ROOT`" } else { "`MOTION`" })),
            (_, Some(_)) => return Err(words.unexpected("`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`")),
        }
    }
    let tracks = |(node, kinds): (usize, _)| JointTracks::new(node, nodes[node].transform.translation, kinds);
    let joints = channel_lists.into_iter().map(tracks).collect();
    Ok((nodes, joints))
}

/// `End Site`, `End Site NAME` and `End NAME` all occur.
fn end_site_name(words: &mut Words, parent: &str) -> Result<String, ReadError> {
    words.accept("site")?;
    let name = if words.peek()? == "{" { String::new() } else { words.name()? };
    Ok(if name.is_empty() { format!("EndSite_{parent:.1000}") } else { name })
}

fn channels(words: &mut Words) -> Result<Vec<ChannelKind>, ReadError> {
    let (count, line) = (words.number()?, words.line_number());
    let mut kinds = Vec::new();
    while let Some(kind) = ChannelKind::named(&words.peek()?) {
        words.advance();
        kinds.push(kind);
    }
    if (kinds.len() as f32) < count {
        let wanted = format!("channel {} of {count}, such as `Xposition`, `Yrotation` or `Zscale`", kinds.len() + 1);
        return Err(words.unexpected(wanted));
    }
    if kinds.len() as f32 != count {
        return Err(format!("line {line}: CHANNELS says {count}, and names {}", kinds.len()).into());
    }
    Ok(kinds)
}
