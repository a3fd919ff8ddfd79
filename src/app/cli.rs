//! The command line's grammar: the subcommands and their help.

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use super::args::SceneArgs;
use super::bench::BenchArgs;
use super::commands::{
    check::CheckArgs, diff::DiffArgs, export::ExportArgs, info::InfoArgs, pose::PoseArgs, render::RenderArgs,
};

const EXAMPLES: &str = "\
Examples:
  rigview                                    the built-in demo; F1 lists the keys
  rigview hero.glb --instances 100 --joints  a crowd, with its skeletons showing
  rigview hero.glb --instances 500 --wander  a crowd that walks about
  rigview plaza.toml                         a scene file
  rigview hero.fbx walk.fbx run.fbx          a character with clips from other files
  rigview render hero.glb --clip Walk --output walk.gif
  rigview check models/ --strict             find broken rigs, as in CI

Exit status: 0 on success, 1 on a failure, 2 on a usage error.";

/// View, check and convert skeletal animation. With no command, opens a window.
#[derive(Parser, Debug)]
#[command(name = "rigview", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Model files or rig folders, or one scene file; a file with only clips adds them to the model before it [default: the demo]
    #[arg(value_name = "MODEL")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub scene: SceneArgs,
}

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Draw a picture or a film, with no display
    #[command(after_help = "Examples:\n  rigview render hero.glb --joints --output hero.png\n  \
        rigview render hero.glb --clip Run --turntable --output run.mp4\n  \
        rigview render hero.glb --frames 0..48 --output shot_%04d.png")]
    Render(RenderArgs),
    /// Write the deformed mesh, in world space, as OBJ
    #[command(after_help = "Example:\n  rigview pose hero.glb --clip Walk --time 0.5 --output step.obj")]
    Pose(PoseArgs),
    /// Say what a file holds
    #[command(after_help = "Example:\n  rigview info hero.glb --json")]
    Info(InfoArgs),
    /// Find faults in files or whole folders
    #[command(after_help = "Example:\n  rigview check models/ --strict --max-joints 64 --max-influences 4")]
    Check(CheckArgs),
    /// Say how two exports of a rig differ
    #[command(after_help = "Example:\n  rigview diff hero.fbx hero.glb --clip Walk --tolerance 0.002\n\n\
        Exit status: 0 if they move alike, 1 if they move differently, 2 on any error.")]
    Diff(DiffArgs),
    /// Convert a model and its clips to one GLB
    #[command(after_help = "Example:\n  rigview export hero.fbx --anim walk.fbx --anim run.fbx --output hero.glb")]
    Export(ExportArgs),
    /// Time drawing, posing or skinning
    #[command(after_help = "Example:\n  rigview bench frame hero.glb --instances 1000 --no-shadows --json")]
    Bench(BenchArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  rigview completions bash > ~/.local/share/bash-completion/completions/rigview")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rigview", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_and_option_is_consistent_and_has_help() {
        let cli = Cli::command();
        cli.clone().debug_assert();
        for command in cli.get_subcommands().chain([&cli]) {
            assert!(command.get_about().is_some() && command.get_after_help().is_some(), "{}", command.get_name());
            assert_eq!(command.get_arguments().find(|arg| arg.get_help().is_none()), None);
        }
    }
}
