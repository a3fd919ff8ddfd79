#version 450
// Deferred shading. Where the G-buffer is empty it draws the ground, which therefore hides nothing.

#include "common.glsl"
#include "color.glsl"
#include "surface.glsl"
#include "shade.glsl"

layout(binding = SLOT_GBUFFER) uniform usampler2D gbuffer;
layout(binding = SLOT_IMAGE) uniform sampler2D depth_buffer;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

const vec3 GROUND_COLOR = vec3(0.133);

// In the display's encoding. The noise breaks up the bands of so slow a gradient.
vec3 background() {
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.569840))) - 0.5;
    return mix(vec3(0.105, 0.120, 0.155), vec3(0.185, 0.205, 0.245), screen.y * 0.5 + 0.5) + noise / 255.0;
}

// How much ground there is at `offset` from its centre. It is a square, or fades out and has a grid.
float ground(vec2 offset, vec2 pixel, out vec3 albedo) {
    albedo = GROUND_COLOR;
    if (globals.grid_step == 0.0) return max(abs(offset.x), abs(offset.y)) < globals.ground_radius ? 1.0 : 0.0;
    albedo *= vec3(0.68, 0.74, 0.88);
    vec2 to_line = abs(fract((offset + globals.ground_centre.xz) / globals.grid_step + 0.5) - 0.5) * globals.grid_step;
    vec2 lines = clamp(1.0 - to_line / pixel, 0.0, 1.0) * clamp(1.0 - 8.0 * pixel / globals.grid_step, 0.0, 1.0);
    albedo *= 1.0 + 0.45 * max(lines.x, lines.y);
    return 1.0 - smoothstep(0.15, 1.0, length(offset) / globals.ground_radius);
}

vec3 inspect(Surface surface, float depth) {
    if (VARIANT == VIEW_ALBEDO) return to_srgb(surface.albedo);
    if (VARIANT == VIEW_NORMAL) return surface.normal * 0.5 + 0.5;
    return vec3(mix(1.0, 0.1, clamp((depth - globals.depth_range.x) / (globals.depth_range.y - globals.depth_range.x), 0.0, 1.0)));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec4 texel = texelFetch(gbuffer, pixel, 0);
    vec3 ray = globals.forward + screen.x * globals.right + screen.y * globals.down;
    float depth = (globals.ground_centre.y - globals.eye.y) / min(ray.y, -1e-6), cover = 1.0;

    Surface surface;
    if (kind_of(texel) != KIND_NOTHING) {
        surface = unpack_surface(texel);
        depth = globals.near / max(texelFetch(depth_buffer, pixel, 0).r, 1e-20);
    } else {
        surface = plain_surface(KIND_LIT, vec3(0), vec3(0, 1, 0));
        vec2 offset = globals.eye.xz - globals.ground_centre.xz + ray.xz * depth;
        vec2 footprint = depth * globals.pixel_size * sqrt(1.0 + ray.xz * ray.xz / max(ray.y * ray.y, 1e-12));
        bool seen = VARIANT == VIEW_SHADED && depth > 0.0 && globals.ground_radius > 0.0;
        cover = seen ? ground(offset, footprint, surface.albedo) : 0.0;
    }

    result = vec4(VARIANT == VIEW_SHADED ? background() : vec3(0), 1) * globals.background_alpha;
    if (cover == 0.0) return;
    vec3 color = surface.albedo;
    if (surface.kind == KIND_OVERLAY) {
        color *= 0.25 + 0.75 * max(dot(surface.normal, normalize(-ray - 0.5 * normalize(globals.down))), 0.0);
    } else if (VARIANT == VIEW_SHADED && surface.kind == KIND_LIT) {
        color = tone_map(shade(surface, ray * depth));
    }
    color = VARIANT == VIEW_SHADED || surface.kind == KIND_OVERLAY ? to_srgb(color) : inspect(surface, depth);
    result = mix(result, vec4(color, 1), cover);
}
