//! Pictures and films, decoded again.

use std::io::Cursor;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use rigview::export::Film;
use rigview::model::Image;

use crate::{listing, picture};

pub fn has_ffmpeg() -> bool {
    Command::new("ffmpeg").arg("-version").output().is_ok()
}

fn write_film(path: &Path, frame_rate: f64, frames: &[Image]) {
    let mut film = Film::create(path, frame_rate).unwrap();
    (7..).zip(frames).for_each(|(number, frame)| film.push(number, frame).unwrap());
    film.finish().unwrap();
}

/// The file, and the frames that it shows.
fn through_gif(frame_rate: f64, frames: &[Image]) -> (Vec<u8>, Vec<image::Frame>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.GIF");
    write_film(&path, frame_rate, frames);
    let bytes = std::fs::read(path).unwrap();
    let shown = GifDecoder::new(Cursor::new(&bytes)).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(shown.len(), frames.len());
    (bytes, shown)
}

/// A red bar that moves to the right.
fn sweep(count: u32, background: [u8; 4]) -> Vec<Image> {
    (0..count).map(|frame| picture(33, 17, |x, _| if x == frame { [255, 0, 0, 255] } else { background })).collect()
}

#[test]
fn names_say_whether_a_film_takes_many_frames() {
    let many = ["a.gif", "a.MP4", "a_%04d.png", "50%_%d.png"];
    let one = ["a.png", "100%.png", "a%20dog.png", "%04d/a.png", "a_%04d.jpg"];
    assert!(many.iter().all(|name| Film::is_sequence(Path::new(name))));
    assert!(!one.iter().any(|name| Film::is_sequence(Path::new(name))));
}

#[test]
fn pictures_keep_every_pixel_and_carry_their_numbers() {
    let (folder, frames) = (tempfile::tempdir().unwrap(), sweep(2, [1, 2, 3, 40]));
    write_film(&folder.path().join("f_%03d.png"), 30.0, &frames);
    write_film(&folder.path().join("one.png"), 30.0, &frames[..1]);
    assert_eq!(listing(folder.path()), ["f_007.png", "f_008.png", "one.png"]);
    for (name, frame) in [("f_008.png", &frames[1]), ("one.png", &frames[0])] {
        assert_eq!(image::open(folder.path().join(name)).unwrap().into_bytes(), frame.rgba);
    }
}

#[test]
fn a_picture_replaces_an_old_file_or_goes_to_the_null_device() {
    let (folder, frames) = (tempfile::tempdir().unwrap(), sweep(1, [0; 4]));
    let path = folder.path().join("old.png");
    std::fs::write(&path, "old").unwrap();
    write_film(&path, 30.0, &frames);
    assert_eq!(image::open(&path).unwrap().into_bytes(), frames[0].rgba);
    assert_eq!(listing(folder.path()), ["old.png"]);
    rigview::export::png(if cfg!(windows) { "NUL" } else { "/dev/null" }, &frames[0]).unwrap();
}

#[test]
fn misuse_is_refused_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let create = |name: &str, frame_rate| Film::create(folder.path().join(name), frame_rate);
    assert!(create("a.avi", 30.0).is_err() && create("a.gif", 0.0).is_err() && create("no/%d.png", 30.0).is_err());
    assert!(create("a.gif", 30.0).unwrap().finish().is_err());
    let [small, large] = [1, 2].map(|side| picture(side, side, |_, _| [0; 4]));
    let incomplete = Image { rgba: Vec::new(), ..small.clone() };
    for (name, second) in [("a.png", &small), ("a.gif", &large), ("a.gif", &incomplete)] {
        let mut film = create(name, 30.0).unwrap();
        film.push(0, &small).unwrap();
        assert!(film.push(1, second).is_err());
    }
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn a_gif_loops_and_lasts_its_true_length() {
    for frame_rate in [24, 30] {
        let (bytes, shown) = through_gif(frame_rate.into(), &sweep(frame_rate, [0, 0, 9, 255]));
        assert_eq!(shown.iter().map(|frame| Duration::from(frame.delay())).sum::<Duration>(), Duration::from_secs(1));
        assert_eq!(gif::DecodeOptions::new().read_info(&*bytes).unwrap().repeat(), gif::Repeat::Infinite);
    }
}

#[test]
fn a_gif_of_few_colours_is_exact_and_leaves_no_trail() {
    let frames = [sweep(3, [10, 20, 30, 255]), sweep(3, [0; 4]), sweep(1, [0; 4]), sweep(1, [0; 4])].concat();
    for (shown, frame) in through_gif(25.0, &frames).1.iter().zip(&frames) {
        assert_eq!(**shown.buffer(), frame.rgba);
    }
}

#[test]
fn a_gif_keeps_a_rare_colour_and_a_smooth_gradient() {
    let shade = |x, y| if x + y == 0 { [255, 0, 255, 255] } else { [x as u8, y as u8, 60, 255] };
    let frame = picture(128, 128, shade);
    let shown = through_gif(25.0, std::slice::from_ref(&frame)).1;
    assert_eq!(shown[0].buffer().get_pixel(0, 0).0, shade(0, 0));
    // From a distance, the gradient has no steps: each square of 16 pixels has about its true mean.
    for (left, top) in (1..31).flat_map(|left| (1..31).map(move |top| (4 * left, 4 * top))) {
        let error = |(x, y)| f32::from(shown[0].buffer().get_pixel(x, y)[0]) - f32::from(shade(x, y)[0]);
        let mean = (0..16).map(|at| (left + at % 4, top + at / 4)).map(error).sum::<f32>() / 16.0;
        assert!(mean.abs() <= 1.5, "{mean} at {left}, {top}");
    }
}

#[test]
fn an_mp4_of_odd_size_has_every_frame_in_its_colour() {
    let folder = tempfile::tempdir().unwrap();
    // To ffmpeg, a colon would name a protocol. Windows allows none in a name.
    let path = folder.path().join(if cfg!(windows) { "odd size.mp4" } else { "odd: size.mp4" });
    if !has_ffmpeg() {
        return assert!(Film::create(&path, 30.0).is_err());
    }
    let colour = |frame: u8| [200, 20 * frame, 40, 255];
    write_film(&path, 29.97, &(0..11).map(|frame| picture(33, 17, |_, _| colour(frame))).collect::<Vec<_>>());
    let decoded =
        Command::new("ffmpeg").arg("-i").arg(&path).args(["-f", "rawvideo", "-pix_fmt", "rgba", "-"]).output();
    let decoded = decoded.unwrap().stdout;
    assert_eq!(decoded.len(), 11 * 34 * 18 * 4);
    for (frame, pixels) in (0..).zip(decoded.chunks(34 * 18 * 4)) {
        assert!(
            pixels.iter().zip(colour(frame).iter().cycle()).all(|(a, b)| a.abs_diff(*b) <= 6),
            "{:?}",
            &pixels[..4]
        );
    }
}
