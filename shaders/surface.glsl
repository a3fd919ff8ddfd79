// What lighting needs to know of a point, and how it is packed into the G-buffer.
// A plain surface takes one texel, and one with an EXTENDED feature takes a second.

#include "octahedral.glsl"
#include "toon.glsl"

const uint KIND_NOTHING = 0;
const uint KIND_LIT = 1;
const uint KIND_UNLIT = 2;
const uint KIND_OVERLAY = 3;

struct Surface {
    uint kind;
    vec3 albedo;
    float occlusion;
    vec3 normal;
    float metallic;
    float roughness;
    vec3 emissive;
    // What a dielectric reflects head on, and the weight of all that it reflects.
    vec3 reflectance;
    float specular;
    vec3 sheen;
    float sheen_roughness;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    float transmission;
    bool is_toon;
    Toon toon;
};

Surface plain_surface(uint kind, vec3 albedo, vec3 normal) {
    return Surface(kind, albedo, 1.0, normal, 0.0, 0.9, vec3(0), vec3(0.04), 1.0, vec3(0), 0.0, 0.0, 0.0, normal, 0.0, false, NO_TOON);
}

// Square roots spend the bits where the eye is keenest. Emission goes up to 64.
// The lowest bit of the metalness says whether there is a second texel.
uvec4 pack_surface(Surface s) {
    uvec3 emissive = uvec3(sqrt(clamp(s.emissive / 64.0, 0.0, 1.0)) * 1023.0 + 0.5);
    return uvec4(
        packUnorm4x8(vec4(sqrt(max(s.albedo, 0.0)), s.occlusion)),
        pack_direction(s.normal),
        packUnorm2x16(vec2(s.metallic, s.roughness)) & ~1u | uint(HAS(EXTENDED)),
        s.kind << 30 | emissive.b << 20 | emissive.g << 10 | emissive.r);
}

uvec4 pack_extension(Surface s) {
    if (HAS(TOON)) return pack_toon(s.toon);
    return uvec4(
        packUnorm4x8(vec4(sqrt(s.reflectance), s.specular)),
        packUnorm4x8(vec4(sqrt(s.sheen), s.sheen_roughness)),
        packUnorm2x16(vec2(s.clearcoat, s.clearcoat_roughness)),
        pack_direction(s.clearcoat_normal));
}

uint kind_of(uvec4 texel) {
    return texel.w >> 30;
}

// Only an overlay writes where the depth buffer is empty, and without one the G-buffer is not cleared.
bool has_texel(float stored_depth) {
    return HAS(OVERLAY) || stored_depth > 0.0;
}

bool is_extended(uvec4 texel) {
    return (texel.z & 1) != 0;
}

// Whether what a pixel shows is a colour of the display's, which is never tone mapped.
bool is_display_color(uint kind) {
    return kind == KIND_NOTHING ? !HAS(ENVIRONMENT_BACKGROUND) : kind != KIND_LIT;
}

Surface unpack_surface(uvec4 texel) {
    vec4 color = unpackUnorm4x8(texel.x);
    vec2 metallic_roughness = unpackUnorm2x16(texel.z);
    vec3 emissive = vec3(texel.www >> uvec3(0, 10, 20) & 1023u) * (8.0 / 1023.0);
    Surface s = plain_surface(kind_of(texel), color.rgb * color.rgb, unpack_direction(texel.y));
    s.occlusion = color.a;
    s.metallic = metallic_roughness.x;
    s.roughness = metallic_roughness.y;
    s.emissive = emissive * emissive;
    return s;
}

void unpack_extension(inout Surface s, uvec4 texel) {
    if (HAS(TOON) && texel.w == TOON_MARK) {
        s.is_toon = true;
        s.toon = unpack_toon(texel);
        return;
    }
    vec4 specular = unpackUnorm4x8(texel.x), sheen = unpackUnorm4x8(texel.y);
    s.reflectance = specular.rgb * specular.rgb;
    s.specular = specular.a;
    s.sheen = sheen.rgb * sheen.rgb;
    s.sheen_roughness = sheen.a;
    s.clearcoat = unpackUnorm2x16(texel.z).x;
    s.clearcoat_roughness = unpackUnorm2x16(texel.z).y;
    s.clearcoat_normal = unpack_direction(texel.w);
}
