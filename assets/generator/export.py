"""Build a character in Blender and write it out."""

import hashlib
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from unittest.mock import patch

import bpy
import numpy as np
from mathutils import Matrix

from maths import Floats, rotation
from model import Character, Clip, Material
from skeleton import Skeleton
from weights import strongest

# Blender is Z up; both exporters turn this back.
TO_BLENDER = rotation(x=90)


def build_scene(character: Character) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = character.frame_rate
    rig = _add_rig(character.name, character.skeleton)
    _add_skin(character, rig)
    for clip in character.clips:
        _add_clip(clip, rig, character.frame_rate)


def write_glb(path: Path) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB",
        export_texcoords=False,
        export_animation_mode="NLA_TRACKS",  # keeps the clips in order
        export_optimize_animation_size=False,
    )


def write_fbx(path: Path) -> None:
    # Blender puts its add-ons on the import path only once it is running.
    from io_scene_fbx import export_fbx_bin, fbx_utils

    all_curves = fbx_utils.AnimationCurveNodeWrapper.get_final_data

    def needed_curves(node: fbx_utils.AnimationCurveNodeWrapper, *args: object) -> Iterator[object]:
        """Leave out scales and translations that never change, which would double the file."""
        for curves in all_curves(node, *args):
            _, _, axes, channel, _ = curves
            moves = any(np.ptp(values) > 1e-5 for _, _, (_, values), _ in axes.values())
            if moves or channel == "Lcl Rotation":
                yield curves

    # The exporter stamps the time and takes its ids from hash(), which differs from run to run.
    header = partial(export_fbx_bin.fbx_header_elements, time=datetime(2000, 1, 1))
    with (
        patch.object(export_fbx_bin, "fbx_header_elements", header),
        patch.object(fbx_utils, "hash", _stable_hash, create=True),
        patch.object(fbx_utils.AnimationCurveNodeWrapper, "get_final_data", needed_curves),
    ):
        bpy.ops.export_scene.fbx(
            filepath=str(path),
            apply_scale_options="FBX_SCALE_UNITS",  # metres, with no scale on any node
            add_leaf_bones=False,
            bake_anim_use_all_actions=False,  # takes made from strips keep their plain names
            bake_anim_use_nla_strips=True,
            bake_anim_simplify_factor=0.0,
            path_mode="STRIP",
        )


def _stable_hash(key: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(key).encode()).digest()[:7], "big")


def _add_rig(name: str, skeleton: Skeleton) -> bpy.types.Object:
    rig = bpy.data.objects.new(f"{name}Rig", bpy.data.armatures.new(f"{name}Rig"))
    bpy.context.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for joint_name, joint in skeleton.joints.items():
        bone = rig.data.edit_bones.new(joint_name)
        # Bones that point up have the model's own axes, so a pose's turns are keyed as they are.
        bone.head = TO_BLENDER @ joint.position
        bone.tail = (bone.head.x, bone.head.y, bone.head.z + 0.05)
        if joint.axes is not None:
            bone.tail = TO_BLENDER @ (joint.position + 0.05 * joint.axes[:, 1])
            bone.align_roll(TO_BLENDER @ joint.axes[:, 2])
        if joint.parent is not None:
            bone.parent = rig.data.edit_bones[joint.parent]
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.animation_data_create()
    return rig


def _add_skin(character: Character, rig: bpy.types.Object) -> None:
    source = character.mesh
    mesh = bpy.data.meshes.new(character.name)
    mesh.from_pydata((source.points @ TO_BLENDER.T).tolist(), [], source.triangles.tolist())
    palette = list(dict.fromkeys(source.materials))
    for material in palette:
        mesh.materials.append(_add_material(material))
    mesh.polygons.foreach_set("material_index", [palette.index(m) for m in source.materials])
    mesh.shade_smooth()
    # A plain attribute stays exact. Blender's packed custom normals differ a little from corner
    # to corner, and the exporter would split vertices over it.
    normals = mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "POINT")
    normals.data.foreach_set("vector", (source.normals @ TO_BLENDER.T).ravel())

    skin = bpy.data.objects.new(character.name, mesh)
    bpy.context.collection.objects.link(skin)
    skin.parent = rig
    skin.modifiers.new("Skin", "ARMATURE").object = rig
    for name, weights in zip(character.skeleton.joints, strongest(source.weights).T, strict=True):
        group = skin.vertex_groups.new(name=name)
        for vertex in np.flatnonzero(weights).tolist():
            group.add([vertex], weights[vertex], "REPLACE")


def _add_material(source: Material) -> bpy.types.Material:
    material = bpy.data.materials.new(source.name)
    material.use_nodes = True
    material.use_backface_culling = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*source.linear_colour(), 1.0)
    inputs["Roughness"].default_value = source.roughness
    inputs["Metallic"].default_value = source.metallic
    return material


def _add_clip(clip: Clip, rig: bpy.types.Object, frame_rate: int) -> None:
    frames = round(clip.seconds * frame_rate)
    action = bpy.data.actions.new(clip.name)
    rig.animation_data.action = action
    # The last frame repeats the first, so that the loop has no seam.
    for frame in range(frames + 1):
        pose = clip.pose_at(frame % frames / frames)
        for name, turn in pose.turns.items():
            _key_turn(rig.pose.bones[name], turn, frame)
        root = rig.pose.bones[0]
        root.location = pose.shift
        root.keyframe_insert("location", frame=frame)
    rig.animation_data.action = None

    track = rig.animation_data.nla_tracks.new()
    track.name = clip.name
    # Without this the strip would hold its pose over the rest pose that the exporters read.
    track.strips.new(clip.name, 0, action).extrapolation = "NOTHING"
    for bone in rig.pose.bones:
        bone.matrix_basis = Matrix.Identity(4)
    bpy.context.scene.frame_set(-1)


def _key_turn(bone: bpy.types.PoseBone, turn: Floats, frame: int) -> None:
    bone.rotation_quaternion = Matrix(turn.tolist()).to_quaternion()
    bone.keyframe_insert("rotation_quaternion", frame=frame)
