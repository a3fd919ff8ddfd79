//! Runs the viewer on an Xvfb display of the test's own, sends it input and reads its pixels.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rigview::model::Image;

use crate::sandbox::{Sandbox, eventually};

/// Is ended when it is dropped, also by a failing test.
struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        // On SIGTERM, an X server removes its socket.
        if let Ok(None) = self.0.try_wait() {
            Command::new("kill").arg(self.0.id().to_string()).status().ok();
            self.0.wait().ok();
        }
    }
}

pub struct XvfbSession {
    viewer: KillOnDrop,
    server: KillOnDrop,
    display: String,
    window: String,
    framebuffer: PathBuf,
}

impl XvfbSession {
    /// Starts Xvfb at 640x480, and on it the program under validation, with the keyboard's focus.
    /// Its quality is fixed, so that a busy machine gives the same pixels.
    pub fn start(sandbox: &Sandbox, args: &str) -> Self {
        Self::start_adaptive(sandbox, &format!("{args} --fixed-quality"))
    }

    pub fn start_adaptive(sandbox: &Sandbox, args: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24", "-fbdir"])
            .arg(sandbox.path(""));
        let mut server =
            KillOnDrop(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display =
            format!(":{}", BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap());
        let mut viewer = sandbox.command(&format!("{args} --validate"));
        let viewer = KillOnDrop(viewer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
        Self { viewer, server, display, window: String::new(), framebuffer: sandbox.path("Xvfb_screen0") }
    }

    pub fn focus(&mut self) {
        let mut window = String::new();
        eventually("a window", || {
            assert_eq!(self.viewer.0.try_wait().unwrap(), None);
            window = self.xdotool("search --onlyvisible --name rigview");
            !window.is_empty()
        });
        self.window = window;
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// `WINDOW` stands for the viewer's.
    pub fn xdotool(&self, args: &str) -> String {
        let args = args.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .args(args.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .expect("xdotool is installed");
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Has another program own the clipboard, with the text of `file`, for as long as the result is kept.
    pub fn copy_to_clipboard(&self, file: &Path) -> impl Drop + use<> {
        let xclip = || {
            let mut command = Command::new("xclip");
            command.args(["-selection", "clipboard"]).env("DISPLAY", &self.display).stderr(Stdio::null());
            command
        };
        let owner =
            KillOnDrop(xclip().arg("-quiet").arg(file).stdout(Stdio::null()).spawn().expect("xclip is installed"));
        eventually("a full clipboard", || xclip().arg("-out").output().unwrap().status.success());
        owner
    }

    /// The whole screen, from the XWD file that the server draws into.
    pub fn picture(&self) -> Image {
        let bytes = std::fs::read(&self.framebuffer).unwrap();
        let pixels = bytes[bytes.len() - 640 * 480 * 4..].as_chunks().0;
        Image { width: 640, height: 480, rgba: pixels.iter().flat_map(|&[b, g, r, _]| [r, g, b, 255]).collect() }
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, test: impl Fn(&Image) -> bool) -> Image {
        let mut picture = self.picture();
        eventually(what, || {
            picture = self.picture();
            test(&picture)
        });
        picture
    }

    /// Sends the viewer a signal, such as "KILL".
    pub fn signal(&self, name: &str) {
        assert!(Command::new("kill").args(["-s", name, &self.viewer.0.id().to_string()]).status().unwrap().success());
    }

    /// Ends the X server, which breaks the viewer's connection.
    pub fn stop_server(&mut self) {
        assert!(Command::new("kill").arg(self.server.0.id().to_string()).status().unwrap().success());
        self.server.0.wait().unwrap();
    }

    pub fn has_exited(&mut self) -> bool {
        self.viewer.0.try_wait().unwrap().is_some()
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        eventually("the end of the program", || self.has_exited());
        self.viewer.0.wait().unwrap().code()
    }
}
