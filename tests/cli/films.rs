//! `rigview render` to image sequences, GIF and MP4.

use std::process::Command;

use image::AnimationDecoder;

use crate::pixels;
use crate::sandbox::Sandbox;

const ANIMATED_SCENE: &str =
    "bee.glb --turntable --lights 5 --instances 10 --time 0.2 --resolution 96x54 --frame-rate 4 --validate";

#[test]
fn two_halves_make_the_same_sequence_as_one_whole() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("render {ANIMATED_SCENE} -o whole_%04d.png"));
    sandbox.run(&format!("render {ANIMATED_SCENE} --frames 5..12 -o half_%04d.png"));
    sandbox.run(&format!("render {ANIMATED_SCENE} --frames 0..5 -o half_%04d.png"));
    // The bee's longest clip lasts three seconds.
    assert_eq!(sandbox.files().iter().filter(|name| name.starts_with("whole")).count(), 12);
    let read = |name: &str, number: usize| std::fs::read(sandbox.path(&format!("{name}_{number:04}.png"))).unwrap();
    assert!((0..12).all(|number| read("whole", number) == read("half", number)));
    assert!((1..12).all(|number| read("whole", number) != read("whole", number - 1)));
}

#[test]
fn a_film_of_one_clip_ends_where_it_began_and_a_frame_is_the_still_of_its_time() {
    let sandbox = Sandbox::new();
    let scene = "bee.glb --clip Crawl --turntable --lights 5 --instances 4";
    let start = sandbox.picture(scene);
    assert!(pixels::differing(&start, &sandbox.picture(&format!("{scene} --frames 30..31")), 30) < 5);
    let frame = sandbox.picture(&format!("{scene} --frames 12..13"));
    assert!(pixels::differing(&frame, &sandbox.picture(&format!("{scene} --time 0.4")), 30) < 5);
    assert!(pixels::differing(&frame, &start, 30) > 300);
}

#[test]
fn a_film_with_a_clip_loops_even_when_another_model_plays_a_shorter_one() {
    let sandbox = Sandbox::new();
    let mut short = crate::rigs::arm();
    short.clips_mut().iter_mut().for_each(|clip| clip.duration = 0.8);
    rigview::export::glb(sandbox.path("short.glb"), &short, Default::default()).unwrap();
    sandbox.run(
        "render bee.glb short.glb --clip Idle --time 0.3 --frame-rate 1 --frames 0..4 --resolution 320x180 --validate -o %d.png",
    );
    let frame = |number: usize| pixels::open(&sandbox.path(&format!("{number}.png")));
    assert!(pixels::differing(&frame(0), &frame(3), 30) < 5);
    assert!(pixels::differing(&frame(0), &frame(2), 30) > 100);
}

#[test]
fn a_gif_and_an_mp4_decode_to_the_length_of_the_clip() {
    let sandbox = Sandbox::new();
    sandbox.run("render arm.glb --validate --frame-rate 10 --resolution 65x37 --no-background -o a.gif");
    let gif = std::io::Cursor::new(std::fs::read(sandbox.path("a.gif")).unwrap());
    assert_eq!(image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames().count(), 10);

    sandbox.run("render arm.glb --validate --frame-rate 10 --speed 0.5 --resolution 65x37 -o a.mp4");
    let count = "-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0";
    let probe = Command::new("ffprobe").args(count.split(' ')).arg(sandbox.path("a.mp4")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&probe.stdout).trim(), "20");

    let tags = "-v error -show_entries stream=codec_name,color_space,color_transfer,color_primaries -of csv=p=0";
    let probe = Command::new("ffprobe").args(tags.split(' ')).arg(sandbox.path("a.mp4")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&probe.stdout).trim(), "h264,bt709,iec61966-2-1,bt709");
}
