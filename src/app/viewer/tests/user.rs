//! A simulated user, who sends events to the real interface and finds each widget by the text that it shows.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use egui::{Context, Event, Id, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};

use crate::animation::Node;
use crate::app::cli::Cli;
use crate::app::viewer::files::LAYING_OUT;
use crate::app::viewer::recovery::RecoveryFolder;
use crate::app::viewer::selection::Selection;
use crate::app::viewer::state::Viewer;
use crate::app::viewer::viewport::{Handles, Projection};
use crate::app::viewer::{theme, ui_frame};
use crate::model::Model;
use crate::model::raw::RawModel;
use crate::render::FrameStats;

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

pub struct User {
    pub viewer: Viewer,
    context: Context,
    folder: Rc<tempfile::TempDir>,
    /// Each text that can be seen, and where.
    pub texts: Vec<(String, Rect)>,
    /// All else that is painted.
    pub shapes: Vec<Shape>,
    /// How many of the texts, from the first, are in whatever was painted last, such as an open list.
    topmost_texts: usize,
    seconds: f64,
}

impl User {
    /// Opens a copy of the humanoid as `hero.glb`.
    pub fn new(options: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy("assets/humanoid.glb", folder.path().join("hero.glb")).unwrap();
        Self::open(Rc::new(folder), &["hero.glb"], options)
    }

    /// Another run of the viewer, on files of the same folder; with none, on the demo.
    pub fn start_another(&self, files: &[&str]) -> Self {
        Self::open(self.folder.clone(), files, "")
    }

    /// Ends the run as a crash would, and starts another.
    pub fn crash_and_open(self, files: &[&str]) -> Self {
        self.crash_then_open(|| {}, files)
    }

    /// The same, with `between` done while no run holds any file.
    pub fn crash_then_open(self, between: impl FnOnce(), files: &[&str]) -> Self {
        drop(self.viewer);
        between();
        Self::open(self.folder, files, "")
    }

    /// Another run of the viewer, on a file of the same folder. In `options`, `FOLDER` stands for that folder.
    pub fn start_with_options(&self, file: &str, options: &str) -> Self {
        Self::open(self.folder.clone(), &[file], options)
    }

    fn open(folder: Rc<tempfile::TempDir>, files: &[&str], options: &str) -> Self {
        let options = options.split_whitespace().map(|word| word.replace("FOLDER", &folder.path().to_string_lossy()));
        let cli = Cli::parse_from(["rigview".into()].into_iter().chain(options));
        let paths = files.iter().map(|name| folder.path().join(name)).collect();
        let viewer = Viewer::open(paths, &cli.scene, RecoveryFolder(Some(folder.path().join("recovery")))).unwrap();
        let mut user = Self {
            viewer,
            context: theme::context(),
            folder,
            texts: Vec::new(),
            shapes: Vec::new(),
            topmost_texts: 0,
            seconds: 0.0,
        };
        user.send([]);
        user
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// One frame, in which `seconds` of animation pass.
    fn frame(&mut self, input: RawInput, seconds: f64) {
        self.seconds += 0.2;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        let input = RawInput { screen_rect, time: Some(self.seconds), ..input };
        let (mut output, _) = ui_frame::run(&mut self.viewer, &self.context, input, seconds, &FrameStats::default());
        output.textures_delta.clear();
        self.texts.clear();
        self.shapes.clear();
        let mut clips = Vec::new();
        let mut shapes: Vec<_> = output.shapes.iter().map(|shape| (shape.clip_rect, &shape.shape)).collect();
        while let Some((clip, shape)) = shapes.pop() {
            match shape {
                Shape::Vec(inner) => shapes.extend(inner.iter().map(|shape| (clip, shape))),
                Shape::Text(text) if clip.contains(text.visual_bounding_rect().center()) => {
                    clips.push(clip);
                    self.texts.push((text.galley.text().into(), text.visual_bounding_rect()))
                }
                other => self.shapes.push(other.clone()),
            }
        }
        self.topmost_texts = clips.iter().take_while(|&clip| *clip == clips[0]).count();
    }

    /// A frame for each event, and two more for the layout to settle.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for events in events.into_iter().map(|event| vec![event]).chain([vec![], vec![]]) {
            self.frame(RawInput { events, ..RawInput::default() }, 0.0);
        }
    }

    pub fn wait(&mut self, seconds: f64) {
        self.frame(RawInput::default(), seconds);
    }

    /// The limit only keeps a failure from hanging.
    #[track_caller]
    pub fn until(&mut self, test: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while self.viewer.files.is_busy() || !test(self) {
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

    pub fn sees(&self, part: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(part))
    }

    /// Of two that are the same, the one nearer the top left.
    #[track_caller]
    pub fn find(&self, label: &str) -> Pos2 {
        let places = self.texts.iter().filter(|(text, _)| text == label).map(|(_, rect)| rect.center());
        places
            .min_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y)))
            .unwrap_or_else(|| panic!("{label:?} is not on screen"))
    }

    /// Presses the button at the first point, and moves through the others.
    pub fn start_drag(&mut self, path: &[Pos2]) {
        let moves = path[1..].iter().map(|&point| Event::PointerMoved(point));
        let events = [Event::PointerMoved(path[0]), primary_button(path[0], true)].into_iter().chain(moves);
        for event in events {
            self.frame(RawInput { events: vec![event], ..RawInput::default() }, 0.0);
        }
    }

    pub fn release_at(&mut self, point: Pos2) {
        self.send([primary_button(point, false)]);
    }

    pub fn drag(&mut self, path: &[Pos2]) {
        self.start_drag(path);
        self.release_at(path[path.len() - 1]);
    }

    /// Drags with the middle button.
    pub fn pan(&mut self, path: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Middle,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = path[1..].iter().map(|&point| Event::PointerMoved(point));
        let press = [Event::PointerMoved(path[0]), button(path[0], true)];
        self.send(press.into_iter().chain(moves).chain([button(path[path.len() - 1], false)]));
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.drag(&[self.find(label)]);
        if self.viewer.files.progress().is_some_and(|progress| progress.task == LAYING_OUT) {
            self.until(|_| true);
        }
    }

    /// Opens the drop-down list at `point`, scrolls to `item` and clicks it.
    #[track_caller]
    pub fn choose(&mut self, point: Pos2, item: &str) {
        self.drag(&[point]);
        for _ in 0..20 {
            let listed = &self.texts[..self.topmost_texts];
            if let Some((_, rect)) = listed.iter().find(|(text, _)| text == item) {
                self.drag(&[rect.center()]);
                return self.until(|_| true);
            }
            self.scroll(listed[listed.len() / 2].1.center(), -150.0);
        }
        panic!("{item:?} is not in the list");
    }

    pub fn scroll(&mut self, over: Pos2, points: f32) {
        let (unit, delta, phase) = (egui::MouseWheelUnit::Point, vec2(0.0, points), egui::TouchPhase::Move);
        let source = egui::MouseWheelSource::Unknown;
        self.send([
            Event::PointerMoved(over),
            Event::MouseWheel { unit, delta, phase, source, modifiers: Modifiers::NONE },
        ]);
        (0..5).for_each(|_| self.send([]));
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.send([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    /// Types over what the focused field holds, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.press_with(Modifiers::COMMAND, Key::A);
        self.send([Event::Text(text.into())]);
        self.press(Key::Enter);
    }

    pub fn drop_file(&mut self, path: impl Into<PathBuf>) {
        self.frame(RawInput { dropped_files: vec![Arc::new(Dropped(path.into()))], ..RawInput::default() }, 0.0);
        self.until(|_| true);
    }

    /// Drops a file with a mesh and clips, and has it replace the model.
    pub fn drop_model(&mut self, path: impl Into<PathBuf>) {
        self.drop_file(path);
        self.click("Open the model");
    }

    pub fn rect_of(&self, id: &str) -> Rect {
        self.context.read_response(Id::unique(id)).unwrap().rect
    }

    /// A point of the ruler: among the frame numbers, or in the lane of the joint's keys.
    pub fn on_ruler(&self, time: f32, on_keys: bool) -> Pos2 {
        let rect = self.rect_of("ruler").shrink2(vec2(10.0, 8.0));
        rect.lerp_inside([time / self.viewer.selected().clip().unwrap().duration, f32::from(u8::from(on_keys))])
    }

    pub fn projection(&self) -> Projection {
        Projection::new(&self.viewer.stage.scene, self.rect_of("viewport"))
    }

    /// The points of the gizmo's ring or arrow for this axis.
    pub fn gizmo_handle(&self, axis: usize) -> Vec<Pos2> {
        let handles = Handles::new(self.viewer.selected(), self.viewer.gizmo.mode, &self.projection());
        handles.unwrap().polylines[axis].clone()
    }

    /// Where a joint of an instance of the selected model is on screen.
    pub fn joint_position(&self, instance: usize, joint: &str) -> Pos2 {
        let selected = Selection { instance, ..self.viewer.selection }.resolve(&self.viewer.stage.scene);
        let joint = selected.model().skeleton().find(joint).unwrap();
        self.projection().project(selected.poser().world()[joint.index()].translation.into()).unwrap()
    }

    pub fn clip_names(&self) -> Vec<&str> {
        self.viewer.selected().model().clips().iter().map(|clip| clip.name.as_str()).collect()
    }

    pub fn clips(&self) -> Vec<crate::animation::Clip> {
        self.viewer.selected().model().clips().to_vec()
    }

    /// Writes a file with the selected model's skeleton and one of its clips, and no mesh.
    pub fn write_clip_file(&self, name: &str, clip: usize) {
        let model = self.viewer.selected().model();
        let skeleton = model.skeleton();
        let node = |id| Node {
            name: skeleton.name(id).into(),
            parent: skeleton.parent(id).map(|parent| parent.index()),
            transform: skeleton.rest()[id.index()],
        };
        let nodes = skeleton.nodes().map(node).collect();
        let mut bare = Model::assemble(RawModel { nodes, ..RawModel::default() }).unwrap();
        bare.clips_mut().push(model.clips()[clip].clone());
        crate::export::glb(self.path(name), &bare, Default::default()).unwrap();
    }

    /// Saves the selected model under a name that is free.
    pub fn save_as(&mut self, name: &str) {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.enter(&self.path(name).to_string_lossy());
        self.until(|_| true);
    }

    pub fn playing(&self) -> Vec<Option<usize>> {
        self.viewer.selected().actor.instances.iter().map(|instance| instance.player.clip).collect()
    }
}

fn primary_button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}
