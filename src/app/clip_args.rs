//! The options that change clips.

use std::ops::Range;

use clap::Args;

use super::value_parsers;

#[derive(Args, Clone, Debug, Default, PartialEq)]
pub struct ClipArgs {
    /// Keep only these seconds; either end may be left out
    #[arg(long, value_name = "START..END", value_parser = value_parsers::seconds, allow_hyphen_values = true)]
    pub trim: Option<Range<f32>>,
    /// Swap left and right, across the character's own middle
    #[arg(long)]
    pub mirror: bool,
    /// Take the travel out, and keep the sway and the bounce
    #[arg(long)]
    pub in_place: bool,
    /// Spread the difference between the last pose and the first over the clip
    #[arg(long)]
    pub close_loop: bool,
    /// Play CLIP over the clip, from JOINT down; may be repeated
    #[arg(long, value_name = "CLIP[:JOINT]")]
    pub layer: Vec<String>,
    /// Add CLIP's motion to the clip, from JOINT down; may be repeated
    #[arg(long, value_name = "CLIP[:JOINT]")]
    pub additive: Vec<String>,
}
