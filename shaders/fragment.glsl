// The surface at a fragment of a skinned mesh.

#include "color.glsl"
#include "material.glsl"
#include "surface.glsl"

layout(location = 0) in vec4 normal_and_handedness;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec3 from_eye;

// The size of a proxy mesh's grid, and then its voxels. Its `uvs` are its position in the grid.
TABLE(SLOT_INPUT, voxels);

// Tangents come from how position and coordinates change across the screen, so they follow any deformation.
vec3 mapped_normal(vec3 normal) {
    vec2 uv = MAP_UV(2, uvs), uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 along_x = dFdx(from_eye), along_y = dFdy(from_eye);
    float side = uv_x.x * uv_y.y - uv_x.y * uv_y.x < 0.0 ? -1.0 : 1.0;
    vec3 tangent = (along_x * uv_y.y - along_y * uv_x.y) * side;
    vec3 image_up = (along_x * uv_y.x - along_y * uv_x.x) * side;
    tangent = unit_or(tangent - normal * dot(normal, tangent), vec3(0));
    vec3 bitangent = cross(normal, tangent);
    if (dot(bitangent, image_up) < 0.0) bitangent = -bitangent;
    vec3 tangent_normal = texture(normal_map, uv).xyz * 2.0 - 1.0;
    return unit_or(mat3(tangent, bitangent, normal) * vec3(tangent_normal.xy * material.normal_scale, tangent_normal.z), normal);
}

void read_voxel(inout Surface s) {
    uvec3 size = FETCH(voxels, 0).xyz, cell = min(uvec3(max(uvs.xyz, 0.0)), size - 1);
    uvec2 voxel = FETCH(voxels, 1 + (cell.z * size.y + cell.y) * size.x + cell.x).xy;
    vec3 root = unpackUnorm4x8(voxel.x).rgb;
    // Both faces of a thin part have one normal.
    if (dot(s.normal, globals.forward) > 0.15) s.normal = -s.normal;
    s.albedo = root * root;
    s.metallic = unpackUnorm2x16(voxel.y).x;
    s.roughness = unpackUnorm2x16(voxel.y).y;
}

// `alpha` is negative on a side that is not drawn. Nothing here discards, as that would spoil derivatives.
Surface fragment_surface(out float alpha) {
    vec4 base = base_color(color, uvs);
    Surface s = plain_surface(HAS(UNLIT) ? KIND_UNLIT : KIND_LIT, base.rgb, unit_or(normal_and_handedness.xyz, vec3(0, 1, 0)));
    s.metallic = material.metallic;
    s.roughness = material.roughness;
    s.emissive = material.emissive;
    if (HAS(VOXEL_SURFACE)) read_voxel(s);
    if (HAS(METALLIC_ROUGHNESS_MAP)) {
        vec4 metallic_roughness = texture(metallic_roughness_map, MAP_UV(1, uvs));
        s.roughness *= metallic_roughness.g;
        s.metallic *= metallic_roughness.b;
    }
    if (HAS(NORMAL_MAP)) s.normal = mapped_normal(s.normal);
    if (HAS(OCCLUSION_MAP)) s.occlusion = mix(1.0, texture(occlusion_map, MAP_UV(3, uvs)).r, material.occlusion_strength);
    if (HAS(EMISSIVE_MAP)) s.emissive *= texture(emissive_map, MAP_UV(4, uvs)).rgb;
    if (HAS(SHOW_WEIGHTS)) s = plain_surface(KIND_LIT, color.a < -0.5 ? color.rgb : heat(color.a), s.normal);

    bool front = gl_FrontFacing == (normal_and_handedness.w >= 0.0);
    if (!front) s.normal = -s.normal;
    alpha = HAS(ONE_SIDED_MIRROR) && !front ? -1.0 : base.a;
    return s;
}
