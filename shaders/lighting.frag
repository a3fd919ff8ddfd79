#version 450
// Deferred shading. The result is in the display's encoding, or with HIGH_RANGE linear and not yet tone mapped.

#include "common.glsl"
#include "view.glsl"
#include "tone_map.glsl"
#include "pixel_mean.glsl"
#include "surface.glsl"
#include "shade.glsl"
#include "background.glsl"

layout(binding = SLOT_IMAGES) uniform usampler2D gbuffer;
layout(binding = SLOT_IMAGES + 1) uniform sampler2D depth_buffer;
layout(binding = SLOT_IMAGES + 2) uniform usampler2D gbuffer_extension;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

const bool HAS_CHOSEN_BACKGROUND = HAS(COLOR_BACKGROUND | ENVIRONMENT_BACKGROUND);

vec3 overlay_color(Surface surface) {
    return surface.albedo * (0.25 + 0.75 * max(dot(surface.normal, normalize(-ray_at(screen) - 0.5 * globals.down)), 0.0));
}

vec3 inspect(Surface surface, float depth) {
    if (surface.kind == KIND_OVERLAY) return to_srgb(overlay_color(surface));
    if (VARIANT == VIEW_ALBEDO) return to_srgb(surface.albedo);
    if (VARIANT == VIEW_NORMAL) return surface.normal * 0.5 + 0.5;
    return vec3(mix(1.0, 0.1, clamp((depth - globals.depth_range.x) / (globals.depth_range.y - globals.depth_range.x), 0.0, 1.0)));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float stored_depth = VARIANT == VIEW_BACKGROUND ? 0.0 : texelFetch(depth_buffer, pixel, 0).r;
    uvec4 texel = uvec4(0);
    if (has_texel(stored_depth)) texel = texelFetch(gbuffer, pixel, 0);
    bool is_empty = kind_of(texel) == KIND_NOTHING;
    Surface surface = plain_surface(KIND_LIT, vec3(0), vec3(0, 1, 0));
    float depth, cover = 0.0;
    if (!is_empty) {
        surface = unpack_surface(texel);
        if (HAS(EXTENDED) && is_extended(texel)) unpack_extension(surface, texelFetch(gbuffer_extension, pixel, 0));
        depth = linear_depth(stored_depth);
        cover = 1.0;
    } else {
        depth = ground_depth(screen);
        if (depth > 0.0) cover = ground(screen, depth, surface.albedo);
    }
    float alpha = is_empty ? globals.background_alpha : 1.0;
    if (VARIANT != VIEW_SHADED && VARIANT != VIEW_BACKGROUND) {
        result = vec4(is_empty ? vec3(0) : inspect(surface, depth), alpha);
        return;
    }

    vec3 from_eye = from_eye_at(screen, depth), color = surface.albedo;
    if (HAS_CHOSEN_BACKGROUND && is_empty) {
        color = chosen_background(screen) * (cover > 0.0 ? mix(1.0, ground_shade(from_eye), cover) : 1.0);
    } else if (HAS(OVERLAY) && surface.kind == KIND_OVERLAY) {
        color = overlay_color(surface);
    } else if (surface.kind == KIND_LIT && cover > 0.0) {
        color = exposed(shade(surface, albedos_of(surface, to_eye_from(from_eye)), from_eye));
    }

    if (!HAS(HIGH_RANGE)) color = pixel_mean(color, kind_of(texel) == KIND_LIT);
    bool is_over_gradient = is_empty && !HAS_CHOSEN_BACKGROUND;
    vec3 encoded = vec3(0);
    if (cover > 0.0 || !is_over_gradient) encoded = displayed(color, is_over_gradient || !is_display_color(kind_of(texel)));
    if (is_over_gradient) {
        encoded = mix(gradient(screen), encoded, cover);
        color = from_srgb(encoded);
    }
    result = vec4(HAS(HIGH_RANGE) ? color : encoded, 1) * alpha;
}
