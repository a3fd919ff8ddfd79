// Reads the environment, prefiltered by src/scene/environment, and the albedos of the lobes that reflect it.

layout(binding = SLOT_PANORAMA) uniform sampler2D panorama;
layout(binding = SLOT_LIGHTING_ATLAS) uniform sampler2D lighting_atlas;

vec2 panorama_uv(vec3 direction) {
    float turns = atan(direction.z, direction.x + 1e-12) / (2.0 * PI) + globals.environment_turns;
    return vec2(0.5 + turns, acos(clamp(direction.y, -1.0, 1.0)) / PI);
}

// U wraps round, and V stays within the tile.
vec3 atlas_tile(float tile, vec2 uv) {
    const float HALF_TEXEL = 0.5 / float(TILE_HEIGHT);
    float v = (tile + clamp(uv.y, HALF_TEXEL, 1.0 - HALF_TEXEL)) / float(TILE_COUNT);
    return textureLod(lighting_atlas, vec2(uv.x, v), 0.0).rgb;
}

// What a mirror shows, blurred over this angle.
vec3 sharp_radiance(vec2 uv, float angle) {
    float texels = angle * float(textureSize(panorama, 0).y) / PI;
    return textureLod(panorama, uv, log2(max(texels, 1.0))).rgb;
}

// The light in a GGX lobe round `direction`.
vec3 radiance(vec3 direction, float roughness) {
    if (!HAS(ENVIRONMENT)) return vec3(globals.ambient);
    vec2 uv = panorama_uv(direction);
    float tile = clamp(10.0 * roughness - 2.0, 0.0, float(IRRADIANCE_TILE) - 1.001);
    vec3 light = mix(atlas_tile(floor(tile), uv), atlas_tile(floor(tile) + 1.0, uv), fract(tile));
    if (roughness < 0.2) light = mix(sharp_radiance(uv, 3.0 * roughness * roughness), light, 25.0 * roughness * roughness);
    return light * globals.ambient;
}

// What a white Lambertian surface shows.
vec3 irradiance(vec3 normal) {
    return HAS(ENVIRONMENT) ? atlas_tile(float(IRRADIANCE_TILE), panorama_uv(normal)) * globals.ambient : vec3(globals.ambient);
}

// GGX reflects f0 * x + f90 * y of a uniform light in one bounce, and sheen reflects z.
vec3 lobe_albedos(float nv, float roughness) {
    vec2 texel = 0.5 + vec2(sqrt(nv), roughness) * float(ALBEDO_TABLE_SIDE - 1);
    return atlas_tile(float(ALBEDO_TILE), texel / vec2(2 * TILE_HEIGHT, TILE_HEIGHT));
}
