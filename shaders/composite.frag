#version 450
// Lays the transparent layers over the lit opaque scene, and tone maps.

#include "common.glsl"
#include "tone_map.glsl"
#include "pixel_mean.glsl"
#include "surface.glsl"

layout(binding = SLOT_IMAGES) uniform usampler2D gbuffer;
layout(binding = SLOT_IMAGES + 1) uniform sampler2D opaque_scene;
layout(binding = SLOT_IMAGES + 2) uniform sampler2D first_layer;
layout(binding = SLOT_IMAGES + 3) uniform sampler2D second_layer;
layout(binding = SLOT_IMAGES + 4) uniform sampler2D last_layer;
layout(binding = SLOT_IMAGES + 5) uniform sampler2D unlit_layers;
layout(binding = SLOT_IMAGES + 6) uniform sampler2D depth_buffer;
layout(location = 0) out vec4 result;

// Both are premultiplied.
struct Picture {
    vec4 color;
    // The share of it that is a colour of the display's, such as an unlit one.
    float display_share;
};

Picture over(Picture behind, vec4 layer, float unlit) {
    float alpha = 1.0 - exp(-layer.a), weight = alpha / max(layer.a, 1e-6);
    // A sum past the range of half floats is infinite.
    vec4 color = vec4(min(layer.rgb, 6e4) * weight, alpha);
    return Picture(color + behind.color * (1.0 - alpha), unlit * weight + behind.display_share * (1.0 - alpha));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uint kind = has_texel(texelFetch(depth_buffer, pixel, 0).r) ? kind_of(texelFetch(gbuffer, pixel, 0)) : KIND_NOTHING;
    vec4 opaque = texelFetch(opaque_scene, pixel, 0), unlit = VARIANT == ALL_LAYERS ? texelFetch(unlit_layers, pixel, 0) : vec4(0);
    Picture picture = Picture(opaque, is_display_color(kind) ? opaque.a : 0.0);
    if (kind != KIND_OVERLAY) picture = over(picture, texelFetch(last_layer, pixel, 0), unlit.z);
    if (kind != KIND_OVERLAY && VARIANT == ALL_LAYERS) {
        picture = over(picture, texelFetch(second_layer, pixel, 0), unlit.y);
        picture = over(picture, texelFetch(first_layer, pixel, 0), unlit.x);
    }
    float alpha = max(picture.color.a, 1e-6);
    bool is_lit = picture.display_share < 0.01 && alpha > 0.99 && (kind != KIND_NOTHING || picture.color != opaque);
    vec3 color = pixel_mean(max(picture.color.rgb / alpha, 0.0), is_lit);
    result = vec4(mix(displayed(color, true), displayed(color, false), min(picture.display_share / alpha, 1.0)), 1) * picture.color.a;
}
