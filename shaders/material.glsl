// A material's factors and maps.

layout(binding = SLOT_MATERIAL) uniform MaterialConstants {
    vec4 base_color;
    vec3 emissive;
    float cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    vec3 reflectance;
    float specular;
    vec3 sheen;
    float sheen_roughness;
    float clearcoat;
    float clearcoat_roughness;
    float clearcoat_normal_scale;
    float shadow_cutoff;
    vec3 absorption; // for each metre of the volume
    float thickness;
    // For each kind of map, what gives U and V from both sets of coordinates, and what is then added.
    vec4 uv_rows[3 * MAP_KINDS];
    float transmission;
    float inverse_ior;
    // MToon's.
    float shading_shift;
    float shading_shift_scale;
    float rim_power;
    float rim_lift;
    float outline_metres;
    float outline_screen_share;
    vec3 shade_color;
    float shading_toony;
    vec3 matcap_color;
    float gi_equalization;
    vec3 rim_color;
    float rim_lighting_mix;
    vec3 outline_color;
    float outline_lighting_mix;
} material;

// The maps that a material uses fill these in order.
layout(binding = SLOT_MAPS) uniform sampler2D map_0;
layout(binding = SLOT_MAPS + 1) uniform sampler2D map_1;
layout(binding = SLOT_MAPS + 2) uniform sampler2D map_2;
layout(binding = SLOT_MAPS + 3) uniform sampler2D map_3;
layout(binding = SLOT_MAPS + 4) uniform sampler2D map_4;
layout(binding = SLOT_MAPS + 5) uniform sampler2D map_5;
layout(binding = SLOT_MAPS + 6) uniform sampler2D map_6;
layout(binding = SLOT_MAPS + 7) uniform sampler2D map_7;
layout(binding = SLOT_MAPS + 8) uniform sampler2D map_8;

#define HAS_MAP(kind) ((MAPS & 1u << (kind)) != 0)
// White without that map. Specialisation settles both choices.
#define MAP(kind, uvs) (HAS_MAP(kind) ? sample_map(kind, uvs) : vec4(1))

vec4 sample_map(uint kind, vec4 uvs) {
    vec2 uv = vec2(dot(material.uv_rows[3 * kind], uvs), dot(material.uv_rows[3 * kind + 1], uvs));
    uv += material.uv_rows[3 * kind + 2].xy;
    int slot = bitCount(MAPS & (1u << kind) - 1);
    if (slot == 0) return texture(map_0, uv);
    if (slot == 1) return texture(map_1, uv);
    if (slot == 2) return texture(map_2, uv);
    if (slot == 3) return texture(map_3, uv);
    if (slot == 4) return texture(map_4, uv);
    if (slot == 5) return texture(map_5, uv);
    if (slot == 6) return texture(map_6, uv);
    if (slot == 7) return texture(map_7, uv);
    return texture(map_8, uv);
}

vec4 base_color(vec4 vertex_color, vec4 uvs) {
    vec4 color = material.base_color * (HAS(TOON) ? vec4(1) : vertex_color) * MAP(BASE_COLOR_MAP, uvs);
    return vec4(color.rgb, HAS(CUTOUT) ? color.a : 1.0);
}

float transmission(vec4 uvs) {
    return HAS(TRANSMISSION) ? material.transmission * MAP(TRANSMISSION_MAP, uvs).r : 0.0;
}
