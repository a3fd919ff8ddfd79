// What every shader starts with.

#include "constants.glsl"
#include "tables.glsl"

layout(constant_id = 0) const uint VARIANT = 0;
layout(constant_id = 1) const uint FEATURES = 0;
#define HAS(features) ((FEATURES & (features)) != 0)

layout(binding = SLOT_GLOBALS) uniform Globals {
    mat4 clip_from_world;
    mat4 shadow_from_world;
    vec3 eye;
    float near;
    // The ray through a pixel is forward + x * right + y * down, for x and y from -1 to 1.
    vec3 forward;
    float pixel_size; // at a depth of 1
    vec3 right;
    float shadow_texel; // in metres
    vec3 down;
    float background_alpha;
    vec3 to_sun;
    float ambient;
    vec3 sun_color;
    float grid_step; // 0 for a plain square of ground
    vec3 ground_centre;
    float ground_radius; // 0 for no ground
    vec3 light_grid_corner;
    float cells_per_metre;
    uvec3 cell_counts;
    uint first_cell;
    vec2 depth_range;
} globals;

// Never NaN, unlike normalize.
vec3 unit_or(vec3 v, vec3 fallback) {
    float square = dot(v, v);
    return square > 1e-36 ? v * inversesqrt(square) : fallback;
}
