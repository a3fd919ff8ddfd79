//! Drives the real interface with pointer and key events, finding each widget by the text that it shows.

mod editing;
mod files;
mod playback;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use egui::{Context, Event, Id, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};

use super::viewport::Lens;
use super::{Viewer, interface};
use crate::app::cli::Cli;
use crate::app::role::Role;
use crate::skinning::Poser;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

struct User {
    viewer: Viewer,
    context: Context,
    folder: tempfile::TempDir,
    /// Each text that can be seen, and where.
    texts: Vec<(String, Rect)>,
    seconds: f64,
}

impl User {
    /// Opens a copy of the humanoid as `hero.glb`.
    fn new(options: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hero.glb");
        std::fs::copy("assets/humanoid.glb", &path).unwrap();
        let cli = Cli::parse_from(["rigview", path.to_str().unwrap()].into_iter().chain(options.split_whitespace()));
        let roles = Role::load_aloud(&cli.models, &cli.scene.motion).unwrap();
        let viewer = Viewer::new(cli.models, roles, cli.scene).unwrap();
        let mut user = Self { viewer, context: interface::context(), folder, texts: Vec::new(), seconds: 0.0 };
        user.send([]);
        user
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// One frame, in which `seconds` of animation pass.
    fn frame(&mut self, input: RawInput, seconds: f64) {
        self.seconds += 0.2;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        let (mut output, _) =
            self.viewer.interact(&self.context, RawInput { screen_rect, time: Some(self.seconds), ..input }, seconds);
        output.textures_delta.clear();
        self.texts.clear();
        let mut shapes: Vec<_> = output.shapes.iter().map(|shape| (shape.clip_rect, &shape.shape)).collect();
        while let Some((clip, shape)) = shapes.pop() {
            match shape {
                Shape::Vec(inner) => shapes.extend(inner.iter().map(|shape| (clip, shape))),
                Shape::Text(text) if clip.intersects(text.visual_bounding_rect()) => {
                    self.texts.push((text.galley.text().into(), text.visual_bounding_rect()))
                }
                _ => {}
            }
        }
    }

    /// A frame for each event, and two more for the layout to settle.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for events in events.into_iter().map(|event| vec![event]).chain([vec![], vec![]]) {
            self.frame(RawInput { events, ..RawInput::default() }, 0.0);
        }
    }

    fn wait(&mut self, seconds: f64) {
        self.frame(RawInput::default(), seconds);
    }

    /// The limit only keeps a failure from hanging.
    #[track_caller]
    fn until(&mut self, test: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while self.viewer.job.is_some() || !test(self) {
            assert!(
                start.elapsed().as_secs() < 120,
                "still showing {:?}",
                self.texts.iter().map(|(text, _)| text).collect::<Vec<_>>()
            );
            std::thread::sleep(Duration::from_millis(5));
            self.send([]);
        }
        self.send([]);
    }

    fn sees(&self, part: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(part))
    }

    /// Of two that are the same, the one nearer the top left.
    #[track_caller]
    fn find(&self, label: &str) -> Pos2 {
        let places = self.texts.iter().filter(|(text, _)| text == label).map(|(_, rect)| rect.center());
        places
            .min_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y)))
            .unwrap_or_else(|| panic!("{label:?} is not on screen"))
    }

    fn drag(&mut self, path: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = path[1..].iter().map(|&point| Event::PointerMoved(point));
        self.send(
            [Event::PointerMoved(path[0]), button(path[0], true)]
                .into_iter()
                .chain(moves)
                .chain([button(path[path.len() - 1], false)]),
        );
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.drag(&[self.find(label)]);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    /// Types over what the focused field holds, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.press_with(Modifiers::COMMAND, Key::A);
        self.send([Event::Text(text.into())]);
        self.press(Key::Enter);
    }

    fn drop_file(&mut self, path: impl Into<PathBuf>) {
        self.frame(RawInput { dropped_files: vec![Arc::new(Dropped(path.into()))], ..RawInput::default() }, 0.0);
        self.until(|_| true);
    }

    fn rect_of(&self, id: &str) -> Rect {
        self.context.read_response(Id::unique(id)).unwrap().rect
    }

    /// A point of the ruler: among the frame numbers, or in the lane of the joint's keys.
    fn on_ruler(&self, time: f32, on_keys: bool) -> Pos2 {
        let rect = self.rect_of("ruler").shrink2(vec2(10.0, 8.0));
        rect.lerp_inside([time / self.viewer.clip().unwrap().duration, f32::from(u8::from(on_keys))])
    }

    fn lens(&self) -> Lens {
        Lens::new(self.viewer.show.scene.camera, self.rect_of("viewport"))
    }

    fn place_of(&self, instance: usize, joint: &str) -> Pos2 {
        let (rig, instance, mut poser) = (self.viewer.rig(), self.viewer.actor().instances[instance], Poser::default());
        poser.play(rig, &instance.player, instance.world_from_model);
        self.lens().project(poser.world()[rig.skeleton().find(joint).unwrap().index()].translation.into()).unwrap()
    }

    fn clip_names(&self) -> Vec<&str> {
        self.viewer.rig().clips().iter().map(|clip| clip.name.as_str()).collect()
    }

    fn playing(&self) -> Vec<Option<usize>> {
        self.viewer.actor().instances.iter().map(|instance| instance.player.clip).collect()
    }
}
