// What lighting needs to know of a point, and how it is packed into the G-buffer's one texel.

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
};

Surface plain_surface(uint kind, vec3 albedo, vec3 normal) {
    return Surface(kind, albedo, 1.0, normal, 0.0, 0.9, vec3(0));
}

// Folds the lower half of an octahedron over its upper half, and back again.
vec2 fold(vec2 v) {
    return (1.0 - abs(v.yx)) * mix(vec2(-1), vec2(1), greaterThanEqual(v, vec2(0)));
}

// Square roots spend the bits where the eye is keenest. Emission goes up to 64.
uvec4 pack_surface(Surface s) {
    vec3 n = s.normal / (abs(s.normal.x) + abs(s.normal.y) + abs(s.normal.z));
    uvec3 emissive = uvec3(sqrt(clamp(s.emissive / 64.0, 0.0, 1.0)) * 1023.0 + 0.5);
    return uvec4(
        packUnorm4x8(vec4(sqrt(max(s.albedo, 0.0)), s.occlusion)),
        packSnorm2x16(n.z < 0.0 ? fold(n.xy) : n.xy),
        packUnorm2x16(vec2(s.metallic, s.roughness)),
        s.kind << 30 | emissive.b << 20 | emissive.g << 10 | emissive.r);
}

uint kind_of(uvec4 texel) {
    return texel.w >> 30;
}

Surface unpack_surface(uvec4 texel) {
    vec4 color = unpackUnorm4x8(texel.x);
    vec2 n = unpackSnorm2x16(texel.y), metallic_roughness = unpackUnorm2x16(texel.z);
    float z = 1.0 - abs(n.x) - abs(n.y);
    vec3 emissive = vec3(texel.www >> uvec3(0, 10, 20) & 1023u) * (8.0 / 1023.0);
    vec3 normal = normalize(vec3(z < 0.0 ? fold(n) : n, z));
    return Surface(kind_of(texel), color.rgb * color.rgb, color.a, normal, metallic_roughness.x, metallic_roughness.y, emissive * emissive);
}
