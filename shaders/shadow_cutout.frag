#version 450
// Lets the sun through a surface's holes, and through glass.

#include "common.glsl"
#include "draw.glsl"
#include "material.glsl"
#include "voxel.glsl"

layout(location = 0) in vec4 color;
layout(location = 1) in vec4 uvs;

void main() {
    float alpha = base_color(color, uvs).a, metallic = material.metallic * MAP(METALLIC_ROUGHNESS_MAP, uvs).b;
    if (HAS(VOXEL_SURFACE)) alpha = float(voxel_at(uvs).z);
    float clearness = transmission(uvs) * (1.0 - metallic);
    if (alpha < material.shadow_cutoff || clearness > 0.5) discard;
}
