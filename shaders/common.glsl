// What every shader starts with.

#include "constants.glsl"
#include "tables.glsl"

layout(constant_id = 0) const uint VARIANT = 0;
layout(constant_id = 1) const uint FEATURES = 0;
layout(constant_id = 2) const uint MAPS = 0;
#define HAS(features) ((FEATURES & (features)) != 0)

const float PI = 3.14159265;

layout(binding = SLOT_GLOBALS) uniform Globals {
    mat4 clip_from_world;
    // X and Y are in metres, and Z is the shadow map's depth.
    mat4 sun_from_world;
    // Each cascade's centre in the sun's X and Y, one over its half width, and its texel in metres; or zeros.
    vec4 cascades[MAX_CASCADES];
    vec3 eye;
    float near;
    vec3 forward;
    float far; // 0 for perspective, which has no far plane
    vec3 right;
    float pixel_size; // at a spread of 1
    vec3 down;
    float background_alpha;
    vec2 half_size; // of the picture, at a spread of 1
    vec2 spread; // at a depth of 0, and its growth with depth
    vec3 to_sun;
    float ambient;
    vec3 sun_color;
    float grid_step;
    vec3 ground_centre;
    float ground_radius; // 0 for no ground
    vec3 light_grid_corner;
    float cells_per_metre;
    uvec3 cell_counts;
    float exposure;
    vec3 background_color;
    float environment_turns;
    vec2 depth_range;
    vec2 gbuffer_size;
    float model_size; // in metres, by which the reach of occlusion and of blur go
    float shadow_depth; // the metres that the shadow map's depth spans
} globals;

// Never NaN, unlike normalize.
vec3 unit_or(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    return square > 1e-36 ? v * inversesqrt(square) : fallback;
}

float largest(vec3 v) {
    return max(max(v.r, v.g), v.b);
}
