// The surface at a fragment of a skinned mesh. Nothing here discards, as that would spoil derivatives.

#include "color.glsl"
#include "draw.glsl"
#include "material.glsl"
#include "surface.glsl"
#include "toon_material.glsl"
#include "view.glsl"
#include "voxel.glsl"

layout(location = 0) in vec4 normal_and_handedness;
layout(location = 2) in vec4 uvs;
#ifdef PROXY
const vec4 color = vec4(1), tangent_and_scale = vec4(0);
#else
layout(location = 1) in vec4 color;
layout(location = 3) in vec4 tangent_and_scale;
#endif

vec3 fragment_from_eye() {
    return from_eye_at(gl_FragCoord.xy / globals.gbuffer_size * 2.0 - 1.0, linear_depth(gl_FragCoord.z));
}

bool is_front() {
    return gl_FrontFacing == (normal_and_handedness.w >= 0.0);
}

// Of the front side.
vec3 vertex_normal() {
    vec3 normal = unit_or(normal_and_handedness.xyz, vec3(0, 1, 0));
    if (!HAS(FACE_NORMALS)) return normal;
    vec3 along_x = unit_or(dFdx(fragment_from_eye()), vec3(0)), along_y = unit_or(dFdy(fragment_from_eye()), vec3(0));
    vec3 of_face = unit_or(cross(along_y, along_x) * (is_front() ? 1.0 : -1.0), normal);
    return abs(normal_and_handedness.w) > 1.5 ? of_face : normal;
}

vec3 mapped_normal(vec3 normal, vec3 texel, float scale) {
    vec3 tangent = unit_or(tangent_and_scale.xyz - normal * dot(normal, tangent_and_scale.xyz), vec3(0));
    vec3 bitangent = cross(normal, tangent) * (tangent_and_scale.w < 0.0 ? -1.0 : 1.0);
    return unit_or(mat3(tangent, bitangent, normal) * ((texel * 2.0 - 1.0) * vec3(scale, scale, 1)), normal);
}

// Where the normal turns within a pixel, a highlight spreads over it rather than sparkles (Tokuyoshi and Kaplanyan 2019).
float antialiased_roughness(float roughness, vec3 normal) {
    vec3 along_x = dFdx(normal), along_y = dFdy(normal);
    float variance = min(0.1 * (dot(along_x, along_x) + dot(along_y, along_y)), 0.18), alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + variance, 1.0)));
}

// Turns a mapped normal back until it reflects the eye to above the surface. Else it would show what lies behind.
vec3 reflecting_outwards(vec3 normal, vec3 unmapped) {
    vec3 to_eye = to_eye_from(fragment_from_eye()) * (is_front() ? 1.0 : -1.0);
    vec3 reflection = reflect(-to_eye, normal);
    float deficit = min(0.9 * dot(to_eye, unmapped), 0.05) - dot(reflection, unmapped);
    return deficit > 0.0 ? unit_or(to_eye + unit_or(reflection + unmapped * deficit, unmapped), unmapped) : normal;
}

void read_voxel(inout Surface s) {
    uvec2 voxel = voxel_at(uvs).xy;
    vec3 root = unpackUnorm4x8(voxel.x).rgb;
    // Both faces of a thin part have one normal.
    if (dot(is_front() ? s.normal : -s.normal, globals.forward) > 0.15) s.normal = -s.normal;
    s.albedo = root * root;
    s.metallic = unpackUnorm2x16(voxel.y).x;
    s.roughness = unpackUnorm2x16(voxel.y).y;
}

void read_extensions(inout Surface s) {
    if (HAS(SPECULAR)) {
        s.reflectance = min(material.reflectance * MAP(SPECULAR_COLOR_MAP, uvs).rgb, 1.0);
        s.specular = material.specular * MAP(SPECULAR_MAP, uvs).a;
    }
    if (HAS(SHEEN)) {
        s.sheen = material.sheen * MAP(SHEEN_COLOR_MAP, uvs).rgb;
        s.sheen_roughness = material.sheen_roughness * MAP(SHEEN_ROUGHNESS_MAP, uvs).a;
    }
    if (HAS(CLEARCOAT)) {
        s.clearcoat = material.clearcoat * MAP(CLEARCOAT_MAP, uvs).r;
        s.clearcoat_roughness = material.clearcoat_roughness * MAP(CLEARCOAT_ROUGHNESS_MAP, uvs).g;
    }
    if (HAS_MAP(CLEARCOAT_NORMAL_MAP)) {
        vec3 texel = sample_map(CLEARCOAT_NORMAL_MAP, uvs).xyz;
        s.clearcoat_normal = mapped_normal(s.clearcoat_normal, texel, material.clearcoat_normal_scale);
    }
    s.transmission = transmission(uvs);
}

// An environment is reflected everywhere, so it shows faults of a normal that a light seldom does.
void prepare_reflections(inout Surface s, vec3 unmapped) {
    if (HAS_MAP(NORMAL_MAP)) {
        // What a mapped normal sees below the surface's own horizon is the surface.
        s.occlusion *= 0.5 + 0.5 * dot(s.normal, unmapped);
        s.normal = reflecting_outwards(s.normal, unmapped);
    }
    if (HAS_MAP(CLEARCOAT_NORMAL_MAP)) s.clearcoat_normal = reflecting_outwards(s.clearcoat_normal, unmapped);
    if (!HAS(VOXEL_SURFACE)) s.roughness = antialiased_roughness(s.roughness, s.normal);
    if (HAS(CLEARCOAT)) s.clearcoat_roughness = antialiased_roughness(s.clearcoat_roughness, s.clearcoat_normal);
}

// Negative on a side that is not drawn.
float fragment_alpha() {
    // The weight view puts a weight where the vertex's alpha was.
    float alpha = base_color(HAS(SHOW_WEIGHTS) ? vec4(1) : color, uvs).a;
    if (HAS(VOXEL_SURFACE) && HAS(CUTOUT)) alpha = unpackUnorm4x8(voxel_at(uvs).x).a;
    return HAS(ONE_SIDED_MIRROR) && !is_front() ? -1.0 : alpha;
}

Surface fragment_surface() {
    vec3 unmapped = vertex_normal();
    Surface s = plain_surface(HAS(UNLIT) ? KIND_UNLIT : KIND_LIT, base_color(color, uvs).rgb, unmapped);
    vec4 metallic_roughness = MAP(METALLIC_ROUGHNESS_MAP, uvs);
    s.metallic = material.metallic * metallic_roughness.b;
    s.roughness = material.roughness * metallic_roughness.g;
    s.emissive = material.emissive * MAP(EMISSIVE_MAP, uvs).rgb;
    if (HAS(VOXEL_SURFACE)) read_voxel(s);
    if (HAS_MAP(NORMAL_MAP)) s.normal = mapped_normal(s.normal, sample_map(NORMAL_MAP, uvs).xyz, material.normal_scale);
    if (HAS_MAP(OCCLUSION_MAP)) s.occlusion = mix(1.0, sample_map(OCCLUSION_MAP, uvs).r, material.occlusion_strength);
    read_extensions(s);
    if (HAS(TOON)) read_toon(s, is_front() ? s.normal : -s.normal, to_eye_from(fragment_from_eye()), uvs);
    else if (HAS(ENVIRONMENT)) prepare_reflections(s, unmapped);
    if (HAS(SHOW_WEIGHTS)) s = plain_surface(KIND_LIT, color.a < -0.5 ? color.rgb : heat(color.a), s.normal);
    if (HAS(TINT)) s = plain_surface(KIND_LIT, draw.tint.rgb, s.normal);
    if (!is_front()) {
        s.normal = -s.normal;
        s.clearcoat_normal = -s.clearcoat_normal;
    }
    return s;
}

// How much of a pixel the transparent passes give to this fragment: nothing, where the G-buffer pass took it.
float transparent_coverage() {
    float alpha = fragment_alpha();
    // The G-buffer pass takes nothing of a proxy mesh's blended faces.
    if (HAS(VOXEL_SURFACE) && !HAS(TINT)) return alpha;
    if (!HAS(TRANSMISSION | TINT)) return alpha < material.cutoff ? alpha : 0.0;
    // A mask is whole from its one cut-off on. A blend has two that differ.
    bool is_blend = material.cutoff != material.shadow_cutoff;
    float coverage = alpha >= material.cutoff ? 1.0 : is_blend ? alpha : 0.0;
    return HAS(TINT) ? coverage * draw.tint.a : coverage;
}
