#version 450
// Lights a blended or transmissive surface, and adds it to its layer.

#include "common.glsl"
#include "tone_map.glsl"
#include "fragment.glsl"
#include "shade.glsl"
#include "layers.glsl"
#include "transmission.glsl"

layout(binding = SLOT_IMAGES) uniform sampler2D first_depth;
layout(binding = SLOT_IMAGES + 1) uniform sampler2D second_depth;
layout(location = 0) out vec4 layers[LAYERS];
// Each layer's optical depth of unlit surfaces.
layout(location = 3) out vec4 unlit;

void main() {
    float coverage = transparent_coverage(), thickness = material.thickness * MAP(THICKNESS_MAP, uvs).g;
    Surface surface = fragment_surface();
    if (coverage < MIN_COVERAGE) discard;

    vec3 from_eye = fragment_from_eye(), color = surface.albedo;
    float opacity = 1.0;
    if (surface.kind == KIND_LIT) {
        Albedos albedos = albedos_of(surface, to_eye_from(from_eye));
        color = exposed(shade(surface, albedos, from_eye));
        if (HAS(TRANSMISSION)) {
            Refraction behind = refraction_at(surface, from_eye, thickness * abs(tangent_and_scale.w));
            vec3 through = albedos.body * albedos.base * surface.transmission * behind.transmittance;
            // What passes straight, in all channels alike, is left to blending. So lashes show behind glasses.
            float clear = min(min(through.r, through.g), min(through.b, 0.98)) * behind.straightness;
            color += (through - clear) * behind.color;
            opacity -= clear;
        }
    }

    int layer = reaches(gl_FragCoord.z, first_depth) ? 0 : reaches(gl_FragCoord.z, second_depth) ? 1 : 2;
    vec4 in_layer = vec4(equal(ivec4(layer), ivec4(0, 1, 2, 3))) * optical_depth(coverage * opacity);
    layers[0] = vec4(color / opacity, 1) * in_layer.x;
    layers[1] = vec4(color / opacity, 1) * in_layer.y;
    layers[2] = vec4(color / opacity, 1) * in_layer.z;
    unlit = in_layer * float(surface.kind == KIND_UNLIT);
}
