// A material's factors and maps.

layout(binding = SLOT_MATERIAL) uniform MaterialConstants {
    vec4 base_color;
    vec3 emissive;
    float cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    // For each map, what gives U and V from both sets of coordinates, and what is then added.
    vec4 uv_rows[15];
    float shadow_cutoff;
} material;

layout(binding = SLOT_MAPS) uniform sampler2D base_color_map;
layout(binding = SLOT_MAPS + 1) uniform sampler2D metallic_roughness_map;
layout(binding = SLOT_MAPS + 2) uniform sampler2D normal_map;
layout(binding = SLOT_MAPS + 3) uniform sampler2D occlusion_map;
layout(binding = SLOT_MAPS + 4) uniform sampler2D emissive_map;

#define MAP_UV(map, uvs) (vec2(dot(material.uv_rows[3 * map], uvs), dot(material.uv_rows[3 * map + 1], uvs)) + material.uv_rows[3 * map + 2].xy)

vec4 base_color(vec4 vertex_color, vec4 uvs) {
    vec4 color = material.base_color * vertex_color;
    return HAS(BASE_COLOR_MAP) ? color * texture(base_color_map, MAP_UV(0, uvs)) : color;
}
