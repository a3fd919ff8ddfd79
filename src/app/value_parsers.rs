//! Parses the values of options, and checks them against the program's limits.

use std::ops::{Range, RangeInclusive};

use clap::builder::RangedU64ValueParser;
use egui::{Color32, Rgba};
use glam::{UVec2, Vec2, Vec3};

use crate::render::Weights;
use crate::scene::Background;

pub const MAX_INSTANCES: u32 = 1_000_000;
pub const MAX_LIGHTS: u32 = 65_536;
pub const STOPS: RangeInclusive<f64> = -30.0..=30.0;
/// In degrees.
pub const FIELDS_OF_VIEW: RangeInclusive<f64> = 0.1..=170.0;
/// In seconds.
pub const DURATIONS: RangeInclusive<f64> = 0.001..=1e6;
const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 8192 * 8192;
/// Seconds, metres and speeds past this are mistakes, and would leave no precision.
const MAX_MAGNITUDE: f64 = 1e12;

const COLORS: &str = "white, grey, black, red, green, blue, or a colour as in '#204060'";

pub type Parsed<T> = Result<T, String>;

pub fn number(text: &str) -> Parsed<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() <= MAX_MAGNITUDE)
        .ok_or_else(|| "expected a number, up to 1e12".into())
}

pub fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

pub fn distance(text: &str) -> Parsed<f32> {
    number(text)
        .ok()
        .map(|metres| metres as f32)
        .filter(|&metres| metres >= 0.0)
        .ok_or_else(|| "expected a distance, from 0 to 1e12".into())
}

pub fn within(text: &str, range: RangeInclusive<f64>, what: &str) -> Parsed<f64> {
    let expected = || format!("expected {what} from {} to {}", range.start(), range.end());
    number(text).ok().filter(|number| range.contains(number)).ok_or_else(expected)
}

pub fn frame_rate(text: &str) -> Parsed<f64> {
    within(text, 0.01..=1000.0, "a rate")
}

pub fn duration(text: &str) -> Parsed<f64> {
    within(text, DURATIONS, "seconds")
}

pub fn stops(text: &str) -> Parsed<f32> {
    Ok(within(text, STOPS, "stops")? as f32)
}

pub fn field_of_view(text: &str) -> Parsed<f32> {
    Ok(within(text, FIELDS_OF_VIEW, "degrees")? as f32)
}

pub fn sun_angles(text: &str) -> Parsed<Vec2> {
    let (azimuth, elevation) = text.split_once(',').ok_or("expected two angles in degrees, as in -30,45")?;
    Ok(Vec2::new((number(azimuth)? % 360.0) as f32, within(elevation, -90.0..=90.0, "an elevation")? as f32))
}

/// A shell takes `#` for a comment, so it may be left out.
pub fn background(text: &str) -> Parsed<Background> {
    if text.trim().eq_ignore_ascii_case("environment") {
        return Ok(Background::Environment);
    }
    color(text).map(Background::Color).map_err(|_| format!("expected environment, {COLORS}"))
}

/// In linear RGB.
pub fn color(text: &str) -> Parsed<Vec3> {
    let text = text.trim().to_ascii_lowercase();
    let digits = match text.as_str() {
        "white" => "fff",
        "grey" | "gray" => "808080",
        "black" => "000",
        "red" => "f00",
        "green" => "0f0",
        "blue" => "00f",
        digits => digits.trim_start_matches('#'),
    };
    let color = Color32::from_hex(&format!("#{digits}")).ok().filter(Color32::is_opaque).map(Rgba::from);
    let color = color.ok_or_else(|| format!("expected {COLORS}"))?;
    Ok(Vec3::new(color.r(), color.g(), color.b()))
}

pub fn weights(name: &str) -> Weights {
    if name == "all" { Weights::All } else { Weights::Joint(name.into()) }
}

pub fn point(text: &str) -> Parsed<Vec3> {
    match text.split(',').map(number).collect::<Parsed<Vec<_>>>().as_deref() {
        Ok(&[x, y, z]) => Ok(glam::DVec3::new(x, y, z).as_vec3()),
        _ => Err("expected three numbers, as in 0,1.5,-4".into()),
    }
}

pub fn resolution(text: &str) -> Parsed<UVec2> {
    let [width, height] =
        integer_pair(text.split_once(['x', 'X'])).ok_or("expected a width and a height, as in 1920x1080")?;
    if [width, height].iter().any(|side| !(1..=MAX_SIDE.into()).contains(side)) || width * height > MAX_PIXELS {
        return Err(format!("each side must be from 1 to {MAX_SIDE}, and the area at most that of 8192x8192"));
    }
    Ok(UVec2::new(width as u32, height as u32))
}

pub fn frames(text: &str) -> Parsed<Range<u64>> {
    let [first, end] = integer_pair(text.split_once("..")).ok_or("expected FIRST..END, as in 0..48")?;
    if first < end { Ok(first..end) } else { Err("END is left out, so it must be greater than FIRST".into()) }
}

pub fn seconds(text: &str) -> Parsed<Range<f32>> {
    let expected = "expected START..END in seconds, as in 0.5..2";
    let time = |text: &str, default: f32| match text.trim() {
        "" => Some(default),
        text => number(text).ok().map(|seconds| seconds as f32),
    };
    let (start, end) = text.split_once("..").filter(|(_, end)| !end.starts_with("..")).ok_or(expected)?;
    match time(start, 0.0).zip(time(end, f32::INFINITY)).ok_or(expected)? {
        (start, _) if start < 0.0 => Err("a clip starts at 0, so START cannot be negative".into()),
        (start, end) if start >= end => Err("END must be greater than START".into()),
        (start, end) => Ok(start..end),
    }
}

/// Only the model can tell at which equals sign the old name ends.
pub fn renaming(text: &str) -> Parsed<String> {
    let has_both = text.match_indices('=').any(|(sign, _)| sign > 0 && sign + 1 < text.len());
    if has_both { Ok(text.into()) } else { Err("expected OLD=NEW, as in Take1=Walk".into()) }
}

fn integer_pair(halves: Option<(&str, &str)>) -> Option<[u64; 2]> {
    let (a, b) = halves?;
    Some([a.trim().parse().ok()?, b.trim().parse().ok()?])
}
