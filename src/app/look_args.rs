//! The options for the lens, the light and the background.

use std::path::PathBuf;

use clap::Args;
use glam::Vec2;

use super::choices::ToneMapName;
use super::settings::Settings;
use super::value_parsers;
use crate::scene::{Background, Sun};

#[derive(Args, Clone, Debug)]
pub struct LookArgs {
    /// Light the scene by this equirectangular .hdr or .exr [default: a studio]
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Each stop doubles the light [default: 0]
    #[arg(long, value_name = "STOPS", value_parser = value_parsers::stops, allow_negative_numbers = true)]
    exposure: Option<f32>,
    /// Khronos PBR Neutral, or ACES [default: neutral]
    #[arg(long, value_enum, value_name = "neutral|aces", hide_possible_values = true)]
    tone_map: Option<ToneMapName>,
    /// The vertical field of view [default: 26]
    #[arg(long, value_name = "DEGREES", value_parser = value_parsers::field_of_view)]
    fov: Option<f32>,
    /// In degrees, from +Z towards +X and above the horizon [default: above and left of the first view]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = value_parsers::sun_angles, allow_hyphen_values = true)]
    sun: Option<Vec2>,
    /// Light the scene by the environment and the point lights alone
    #[arg(long, conflicts_with = "sun")]
    no_sun: bool,
    /// Draw no ambient occlusion
    #[arg(long)]
    pub no_occlusion: bool,
    /// A colour such as white or '#204060', or the environment [default: a gradient and a grid]
    #[arg(long, value_name = "COLOR|environment", value_parser = value_parsers::background, conflicts_with = "no_background")]
    background: Option<Background>,
}

impl LookArgs {
    pub fn overrule(&self, Settings { description, render, environment, .. }: &mut Settings) {
        let look = &mut description.look;
        *environment = self.environment.clone().or(environment.take());
        look.fov_y = self.fov.map(f32::to_radians).or(look.fov_y);
        look.sun = if self.no_sun { Sun::Off } else { self.sun.map_or(look.sun, Sun::At) };
        look.background = self.background.unwrap_or(look.background);
        render.background |= self.background.is_some();
        render.exposure = self.exposure.unwrap_or(render.exposure);
        render.tone_map = self.tone_map.map_or(render.tone_map, Into::into);
        render.occlusion &= !self.no_occlusion;
    }
}
