"""Write the demo's characters: humanoid.glb, insect.glb and insect.fbx."""

import argparse
from pathlib import Path

import export
import humanoid_body
import humanoid_clips
import humanoid_rig
import insect_body
import insect_clips
import insect_rig
from model import Character


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(__file__).resolve().parent.parent,
        help="the folder to write to (default: assets/)",
    )
    output: Path = parser.parse_args().output
    output.mkdir(parents=True, exist_ok=True)

    export.build_scene(
        Character("Humanoid", humanoid_rig.RIG, humanoid_body.build(), humanoid_clips.CLIPS, 60)
    )
    export.write_glb(output / "humanoid.glb")

    # Half the frame rate, to keep the FBX file small.
    export.build_scene(
        Character("Insect", insect_rig.RIG, insect_body.build(), insect_clips.CLIPS, 30)
    )
    export.write_glb(output / "insect.glb")
    export.write_fbx(output / "insect.fbx")


if __name__ == "__main__":
    main()
