//! Lays out the help: `--help` has every option under a heading, and `-h` only those for the common jobs.

use clap::{Arg, Command};

/// Each heading with the names of its options, in the order in which they show. A command's other options come first.
const GROUPS: [(&str, &str); 16] = [
    ("Clips", "clip time rest speed wrap rename simplify"),
    ("Clips from other files", "anim joint-map no-foot-lock"),
    (
        "Clip tools (in this order, on the clips of --clip or else on all)",
        "trim mirror in-place close-loop layer additive",
    ),
    ("Props", "attach hide"),
    ("Crowd", "instances spacing wander no-wander seed"),
    ("Camera", "camera target fov turntable"),
    ("Light", "environment sun no-sun lights exposure tone-map"),
    ("Picture", "resolution background no-background"),
    ("Inspection", "joints weights view"),
    ("Quality", "no-shadows no-occlusion no-antialias supersample no-lod"),
    ("Frames", "duration frames frame-rate"),
    ("Window", "watch no-ui fixed-quality"),
    ("Skinning", "skinning cage no-springs"),
    ("Limits", "max-joints max-influences"),
    ("Loading", "importer confine"),
    ("Device", "device backend posing validate"),
];

/// Those of [`GROUPS`] that `-h` shows too.
const COMMON: &str = "clip time anim instances wander turntable resolution joints watch";
/// Other commands accept these, so that one list of options serves for all, and ignore them.
const WINDOW_ONLY: &str = "watch no-ui fixed-quality";
/// In characters, beside the column of names.
const TEXT_WIDTH: usize = 70;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Summary,
    Full,
}

/// The same grammar, with the help of the window and of each subcommand laid out.
pub fn lay_out(program: Command, detail: Detail) -> Command {
    let subcommand = |command| lay_out_command(command, detail).mut_args(|arg| hide_if_in(arg, WINDOW_ONLY));
    lay_out_command(program, detail).mut_subcommands(subcommand)
}

fn lay_out_command(mut command: Command, detail: Detail) -> Command {
    let mut is_shortened = false;
    for (heading, names) in GROUPS {
        for (order, name) in names.split(' ').enumerate() {
            let Some(arg) = command.get_arguments().find(|arg| arg.get_long() == Some(name)) else { continue };
            let id = arg.get_id().clone();
            // This also makes it the last, which puts the headings in order.
            command = command.mut_arg(id, |arg| match detail {
                Detail::Full => arg.help_heading(heading).display_order(order),
                Detail::Summary => arg.hide(!lists(COMMON, name)),
            });
            is_shortened |= detail == Detail::Summary && !lists(COMMON, name);
        }
    }
    if is_shortened {
        let examples = command.get_after_help().cloned().unwrap_or_default();
        command = command.after_help(format!("--help lists all the options.\n\n{examples}"));
    }
    command.mut_args(|arg| {
        let text = wrapped(&arg.get_help().cloned().unwrap_or_default().to_string());
        arg.help(text)
    })
}

fn hide_if_in(arg: Arg, names: &str) -> Arg {
    if arg.get_long().is_some_and(|name| lists(names, name)) { arg.hide(true) } else { arg }
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

/// Breaks each line between words. clap indents the lines that follow the first.
fn wrapped(text: &str) -> String {
    let mut lines = Vec::new();
    for mut line in text.lines() {
        while let Some(space) = line.get(..=TEXT_WIDTH).and_then(|start| start.rfind(' ')) {
            lines.push(&line[..space]);
            line = &line[space + 1..];
        }
        lines.push(line);
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::app::cli::Cli;

    #[test]
    fn every_option_of_the_window_has_a_heading_and_every_listed_name_is_an_option() {
        let program = lay_out(Cli::command(), Detail::Full);
        program.clone().debug_assert();
        assert_eq!(program.get_arguments().find(|arg| !arg.is_positional() && arg.get_help_heading().is_none()), None);
        let all: Vec<&Arg> = program.get_subcommands().chain([&program]).flat_map(Command::get_arguments).collect();
        let listed = GROUPS.map(|(_, names)| names).into_iter().chain([COMMON, WINDOW_ONLY]);
        for name in listed.flat_map(|names| names.split(' ')) {
            assert!(all.iter().any(|arg| arg.get_long() == Some(name)), "{name}");
        }
    }
}
