"""Write the project's characters."""

import argparse
from collections.abc import Callable
from pathlib import Path

import alien
import export
import gnome
import humanoid_body
import humanoid_clips
import humanoid_rig
import insect_body
import insect_clips
import insect_rig
import robot
from model import Character

CHARACTERS: dict[str, Callable[[], Character]] = {
    "humanoid": lambda: Character(
        "Humanoid", humanoid_rig.RIG, humanoid_body.build(), humanoid_clips.CLIPS, 60
    ),
    # Half the frame rate, to keep the FBX file small.
    "insect": lambda: Character(
        "Insect", insect_rig.RIG, insect_body.build(), insect_clips.CLIPS, 30
    ),
    "gnome": gnome.build,
    "alien": alien.build,
    "robot": robot.build,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(__file__).resolve().parent.parent,
        help="the folder to write to (default: assets/)",
    )
    parser.add_argument("--only", choices=CHARACTERS, help="write just this character")
    arguments = parser.parse_args()
    output: Path = arguments.output
    output.mkdir(parents=True, exist_ok=True)

    for name in [arguments.only] if arguments.only else CHARACTERS:
        export.build_scene(CHARACTERS[name]())
        export.write_glb(output / f"{name}.glb")
        if name == "insect":
            export.write_fbx(output / "insect.fbx")


if __name__ == "__main__":
    main()
