//! The options that several commands share, and their conversion to the library's settings.

use std::ops::Range;
use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use glam::{UVec2, Vec3};

use super::choices::{BackendName, MethodName, PosingName, ViewName, WrapName};
use super::clip_args::ClipArgs;
use super::error::Result;
use super::loading::{self, LoadOptions, LoadedModel};
use super::look_args::LookArgs;
use super::prop_args::PropArgs;
use super::settings::Settings;
use super::value_parsers::{self, MAX_INSTANCES, MAX_LIGHTS};
use crate::gpu::GpuOptions;
use crate::import::Importer;
use crate::render::{Antialiasing, Backend, RenderOptions};
use crate::scene::{ClipChoice, SceneDescription};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ImporterName {
    Auto,
    Assimp,
}

#[derive(Args, Clone, Debug)]
pub struct ImportArgs {
    /// Add this file's clips to every model that can take them, retargeted if need be; may be repeated
    #[arg(long, value_name = "FILE")]
    pub anim: Vec<PathBuf>,
    /// Pairs of joints that overrule or complete the automatic map
    #[arg(long, value_name = "FILE.toml")]
    joint_map: Option<PathBuf>,
    /// Retarget without planting the feet
    #[arg(long)]
    no_foot_lock: bool,
    /// Leave out a VRM's spring bones
    #[arg(long)]
    no_springs: bool,
    #[command(flatten)]
    importer: ImporterArgs,
}

impl ImportArgs {
    pub fn importer(&self) -> Importer {
        let mut settings = Settings::default();
        self.overrule(&mut settings);
        settings.importer(self.importer.importer())
    }

    fn overrule(&self, settings: &mut Settings) {
        settings.springs &= !self.no_springs;
        settings.foot_lock &= !self.no_foot_lock;
        settings.joint_map = self.joint_map.clone().or(settings.joint_map.take());
    }
}

#[derive(Args, Clone, Copy, Debug)]
pub struct ImporterArgs {
    /// `assimp` sends every format through Assimp, glTF and FBX too
    #[arg(long, value_enum, value_name = "auto|assimp", default_value = "auto", hide_possible_values = true)]
    importer: ImporterName,
    /// Refuse a model that names a file outside its own folder
    #[arg(long)]
    confine: bool,
}

impl ImporterArgs {
    pub fn importer(self) -> Importer {
        let importer = Importer::default().assimp_only(self.importer == ImporterName::Assimp).confined(self.confine);
        // A test's executable does not serve as the child.
        match std::env::current_exe() {
            Ok(program) if !cfg!(test) => importer.isolated(program),
            _ => importer,
        }
    }
}

#[derive(Args, Clone, Debug)]
pub struct MotionArgs {
    /// The clip for every model that has it [default: instances take the clips in turn]
    #[arg(long, value_name = "NAME|INDEX")]
    pub clip: Option<String>,
    /// The first instance's time from the clip's start; the others are at fixed offsets from it [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = value_parsers::number, allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Play no clip: use the file's own node transforms and morph weights
    #[arg(long, conflicts_with = "clip")]
    pub rest: bool,
    #[command(flatten)]
    pub import: ImportArgs,
    /// `lbs` (linear blending), `dqs` (dual quaternions), `cor` (centres of rotation), or `auto`: what the file asks
    /// for, else `lbs` [default: auto]
    #[arg(long, value_enum, value_name = "METHOD", hide_possible_values = true)]
    pub skinning: Option<MethodName>,
    /// Where vertices are deformed [default: gpu]
    #[arg(long, value_enum, value_name = "gpu|cpu", hide_possible_values = true)]
    pub backend: Option<BackendName>,
    /// Deform by this animated model, whose closed mesh surrounds the target
    #[arg(long, value_name = "FILE")]
    pub cage: Option<PathBuf>,
    #[command(flatten)]
    props: PropArgs,
    #[command(flatten)]
    clip_tools: ClipArgs,
}

impl MotionArgs {
    pub fn load_options(&self) -> LoadOptions {
        let mut settings = Settings::default();
        self.overrule(&mut settings);
        self.load_options_with(&settings)
    }

    /// Of `settings` that these options have overruled, with the files that only the options name.
    pub fn load_options_with(&self, settings: &Settings) -> LoadOptions {
        let options = settings.load_options(self.import.importer.importer());
        LoadOptions { clip_files: self.import.anim.clone(), props: self.props.clone(), ..options }
    }

    fn overrule(&self, settings: &mut Settings) {
        self.import.overrule(settings);
        settings.description.clip = self.clip_choice();
        if settings.description.clip == ClipChoice::Rest {
            settings.description.models.iter_mut().for_each(|model| model.layers.clear());
        }
        settings.description.time = self.time.unwrap_or(settings.description.time);
        settings.method = self.skinning.map_or(settings.method, Into::into);
        settings.cage = self.cage.clone().or(settings.cage.take());
        settings.render.backend = self.backend.map_or(Backend::Gpu, Into::into);
        // The tools of a scene file keep to their own clips, unless tools are given here.
        if self.clip_tools != ClipArgs::default() || settings.clip_changes.args == ClipArgs::default() {
            settings.clip_changes.args = self.clip_tools.clone();
            settings.clip_changes.clips = Vec::from_iter(self.clip.clone());
        }
    }

    pub fn clip_choice(&self) -> ClipChoice {
        match &self.clip {
            Some(name) => ClipChoice::Named(name.clone()),
            None if self.rest => ClipChoice::Rest,
            None => ClipChoice::InTurn,
        }
    }

    /// Loads `paths` as these options ask, with progress and warnings on the terminal.
    pub fn load(&self, paths: &[PathBuf]) -> Result<Vec<LoadedModel>> {
        loading::load_for_command(paths, &self.load_options(), &self.clip_choice())
    }
}

#[derive(Args, Clone, Debug)]
pub struct DeviceArgs {
    /// Where instances are posed; `auto` takes a real GPU for a large crowd
    #[arg(long, value_enum, value_name = "auto|cpu|gpu", default_value = "auto", hide_possible_values = true)]
    pub posing: PosingName,
    /// Part of the Vulkan device's name [default: a discrete GPU if there is one]
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
    /// Run Vulkan validation with synchronisation checks; any message fails the run
    #[arg(long)]
    pub validate: bool,
}

impl DeviceArgs {
    pub fn gpu_options(&self) -> GpuOptions {
        GpuOptions { device: self.device.clone(), validate: self.validate, ..GpuOptions::default() }
    }
}

#[derive(Args, Clone, Debug)]
pub struct SceneArgs {
    #[command(flatten)]
    pub motion: MotionArgs,
    #[command(flatten)]
    pub stage: StageArgs,
    #[command(flatten)]
    pub picture: PictureArgs,
    #[command(flatten)]
    pub look: LookArgs,
    #[command(flatten)]
    pub device: DeviceArgs,
}

#[derive(Args, Clone, Debug)]
pub struct StageArgs {
    /// How many of each model [default: one for each clip, up to three]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_INSTANCES)))]
    pub instances: Option<u32>,
    /// The distance between neighbours [default: by the model's size]
    #[arg(long, value_name = "METRES", value_parser = value_parsers::distance)]
    pub spacing: Option<f32>,
    /// How fast clips play; a negative speed plays backwards [default: 1]
    #[arg(long, value_name = "X", value_parser = value_parsers::number, allow_negative_numbers = true)]
    pub speed: Option<f64>,
    /// What happens at a clip's end [default: loop]
    #[arg(long, value_enum, value_name = "loop|once|ping-pong", hide_possible_values = true)]
    pub wrap: Option<WrapName>,
    /// The models mingle, and those whose clips walk or run go about, each on a path of its own
    #[arg(long)]
    pub wander: bool,
    /// Stand in rows, though the scene file wanders
    #[arg(long, conflicts_with = "wander")]
    pub no_wander: bool,
    /// Each gives a wandering crowd another layout [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// How many moving point lights [default: none; some in the demo]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=i64::from(MAX_LIGHTS)))]
    pub lights: Option<u32>,
    /// The camera's position [default: where it sees everything]
    #[arg(long, value_name = "X,Y,Z", value_parser = value_parsers::point, allow_hyphen_values = true)]
    pub camera: Option<Vec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = value_parsers::point, allow_hyphen_values = true)]
    pub target: Option<Vec3>,
    /// Circle the camera round the scene; a film makes one turn
    #[arg(long)]
    pub turntable: bool,
    /// The length of a film, and so of one turn of the turntable [default: the longest clip's; 12 in the window]
    #[arg(long, value_name = "SECONDS", value_parser = value_parsers::duration)]
    pub duration: Option<f64>,
    /// Only these frames, without END; frame n shows --time + n / rate. A window then closes
    #[arg(long, value_name = "FIRST..END", value_parser = value_parsers::frames)]
    pub frames: Option<Range<u64>>,
    /// Keep the quality, however long a frame takes
    #[arg(long)]
    pub fixed_quality: bool,
    /// Frames per second, for films and for the timeline
    #[arg(long, value_name = "N", default_value = "30", value_parser = value_parsers::frame_rate)]
    pub frame_rate: f64,
    /// Reload the window's files when they change
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args, Clone, Debug)]
pub struct PictureArgs {
    /// Show joints and bones through the skin
    #[arg(long)]
    pub joints: bool,
    /// Colour the skin by all joints, or show one joint's weight as a heat map
    #[arg(long, value_name = "all|JOINT")]
    pub weights: Option<String>,
    /// `shaded`, or one channel of the G-buffer: `albedo`, `normal` or `depth` [default: shaded]
    #[arg(long, value_enum, hide_possible_values = true)]
    pub view: Option<ViewName>,
    /// The size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = value_parsers::resolution)]
    pub resolution: Option<UVec2>,
    /// Draw no shadows
    #[arg(long)]
    pub no_shadows: bool,
    /// Leave edges as jagged as one sample for each pixel makes them
    #[arg(long)]
    pub no_antialias: bool,
    /// In the window, take four samples for each pixel as `render` does, in place of filtering edges
    #[arg(long, conflicts_with = "no_antialias")]
    pub supersample: bool,
    /// Draw every triangle of distant instances
    #[arg(long)]
    pub no_lod: bool,
    /// Draw no ground, and leave the rest transparent
    #[arg(long)]
    pub no_background: bool,
    /// Start the window without its timeline and panels
    #[arg(long)]
    pub no_ui: bool,
}

impl PictureArgs {
    pub fn size(&self) -> UVec2 {
        self.resolution.unwrap_or(UVec2::new(1280, 720))
    }

    fn overrule(&self, options: &mut RenderOptions) {
        options.view = self.view.map_or(options.view, Into::into);
        options.joints |= self.joints;
        if let Some(name) = &self.weights {
            options.weights = value_parsers::weights(name);
        }
        options.shadows &= !self.no_shadows;
        options.antialias &= !self.no_antialias;
        options.level_of_detail &= !self.no_lod;
        options.background &= !self.no_background;
    }
}

impl SceneArgs {
    /// Sets what was given on the command line, and leaves the rest as it is.
    pub fn overrule(&self, settings: &mut Settings) {
        self.motion.overrule(settings);
        self.look.overrule(settings);
        self.stage.overrule(&mut settings.description);
        self.picture.overrule(&mut settings.render);
        settings.render.posing = self.device.posing.into();
    }

    /// Of these options alone. It reads the environment, if one is named.
    pub fn description(&self) -> Result<SceneDescription> {
        let mut settings = Settings::default();
        self.overrule(&mut settings);
        settings.load_description()
    }

    /// `options`, for a picture that is drawn again in every frame.
    pub fn window_options(&self, options: RenderOptions) -> RenderOptions {
        let antialiasing =
            if self.picture.supersample { Antialiasing::Supersampling } else { Antialiasing::EdgeFilter };
        RenderOptions { antialiasing, ..options }
    }
}

impl StageArgs {
    fn overrule(&self, description: &mut SceneDescription) {
        description.speed = self.speed.map_or(description.speed, |speed| speed as f32);
        description.wrap = self.wrap.map_or(description.wrap, Into::into);
        description.instances = self.instances.map(|count| count as usize);
        description.spacing = self.spacing.or(description.spacing);
        description.wander = (description.wander || self.wander) && !self.no_wander;
        description.seed = self.seed.map_or(description.seed, Into::into);
        description.lights = self.lights.map(|count| count as usize).or(description.lights);
        description.eye = self.camera.or(description.eye);
        description.target = self.target.or(description.target);
        description.turntable |= self.turntable;
        description.duration = self.duration.or(description.duration);
    }
}
