//! The options for the lens, the light and the background.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use glam::Vec2;

use super::error::Result;
use super::{terminal, value_parsers};
use crate::render::ToneMap;
use crate::scene::{Background, Environment, Look, Sun};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum ToneMapName {
    Neutral,
    Aces,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    /// Light the scene by this equirectangular .hdr or .exr [default: a studio]
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Each stop doubles the light
    #[arg(long, value_name = "STOPS", default_value = "0", value_parser = value_parsers::stops, allow_negative_numbers = true)]
    pub exposure: f32,
    /// Khronos PBR Neutral, or ACES
    #[arg(long, value_enum, default_value = "neutral")]
    tone_map: ToneMapName,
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
    /// Reads the environment, with its notes on the terminal.
    pub fn load(&self) -> Result<Look> {
        let mut environment = None;
        if let Some(path) = &self.environment {
            for note in environment.insert(Environment::open(path)?).notes() {
                terminal::note(format_args!("{}: {note}", path.display()));
            }
        }
        Ok(Look {
            fov_y: self.fov.map(f32::to_radians),
            environment,
            sun: if self.no_sun { Sun::Off } else { self.sun.map_or(Sun::KeyLight, Sun::At) },
            background: self.background.unwrap_or_default(),
        })
    }

    pub fn tone_map(&self) -> ToneMap {
        match self.tone_map {
            ToneMapName::Neutral => ToneMap::Neutral,
            ToneMapName::Aces => ToneMap::Aces,
        }
    }
}
