// The light of the environment on a surface, less what other surfaces occlude.

#include "environment.glsl"
#include "reflection_occlusion.glsl"

// The unoccluded part of the hemisphere: its share, and its mean direction.
struct BentCone {
    float visibility;
    vec3 bent_normal;
};

// An open hemisphere's directions, weighted by their cosine, sum to two thirds of its normal.
BentCone bent_cone(Surface s, vec4 occlusion) {
    // An occlusion map knows of the same occluders as the depth buffer, and of finer ones.
    return BentCone(clamp(min(s.occlusion, 1.0 - occlusion.w), 0.0, 1.0), unit_or(s.normal * (2.0 / 3.0) - occlusion.xyz, s.normal));
}

// What blocks light also throws some back. It is taken to be of the surface's own colour (Jimenez et al. 2016),
// and a little darker, or white would have no shade at all.
vec3 with_bounces(float visibility, vec3 color) {
    vec3 albedo = 0.8 * color;
    vec3 a = 2.0404 * albedo - 0.3324, b = 0.6417 - 4.7951 * albedo, c = 2.7552 * albedo + 0.6903;
    return clamp(((a * visibility + b) * visibility + c) * visibility, visibility, 1.0);
}

// The share of a lobe that lies within the bent cone, against its share within the whole hemisphere.
// A narrow lobe is traced instead.
float lobe_visibility(BentCone cone, vec3 from_eye, vec3 normal, vec3 direction, float roughness) {
    if (!HAS(AMBIENT_OCCLUSION)) return cone.visibility;
    float width = 0.3 + 1.2 * roughness * roughness, aperture = acos(sqrt(1.0 - cone.visibility));
    float in_cone = smoothstep(-width, width, aperture - acos(clamp(dot(direction, cone.bent_normal), -1.0, 1.0)));
    float in_hemisphere = smoothstep(-width, width, PI / 2.0 - acos(clamp(dot(direction, normal), 0.0, 1.0)));
    float visibility = mix(min(in_cone / in_hemisphere, 1.0) * min(8.0 * cone.visibility, 1.0), cone.visibility, roughness);
    if (roughness >= 0.6) return visibility;
    float traced = traced_visibility(from_eye, normal, direction, 1.5 * roughness * roughness);
    return mix(traced * min(8.0 * cone.visibility, 1.0), visibility, smoothstep(0.35, 0.6, roughness));
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014).
vec3 lobe_direction(vec3 normal, vec3 to_eye, float roughness) {
    float smoothness = 1.0 - roughness * roughness;
    return normalize(mix(normal, reflect(-to_eye, normal), smoothness * (sqrt(smoothness) + 1.0 - smoothness)));
}

// All that a GGX surface reflects: one bounce, and what further bounces between its facets give back (Fdez-Agüera 2019).
vec3 specular_albedo(vec3 f0, vec2 albedos) {
    if (!HAS(ENVIRONMENT)) return f0 * albedos.x + albedos.y;
    vec3 mean_fresnel = f0 + (1.0 - f0) / 21.0;
    return (f0 * albedos.x + albedos.y) / (1.0 - mean_fresnel * (1.0 - albedos.x - albedos.y));
}

// How a surface shares out light that comes evenly from all sides. The parts never sum to more than 1.
struct Albedos {
    vec3 specular;
    // What enters a dielectric, to be scattered or let through.
    vec3 body;
    vec3 sheen;
    float clearcoat;
    // What the sheen and the clearcoat leave for the first two.
    float base;
    // By how much further bounces brighten the specular lobe.
    vec3 multiple_scattering;
};

Albedos albedos_of(Surface s, vec3 to_eye) {
    float nv = clamp(dot(s.normal, to_eye), 0.0, 1.0);
    // An even light needs no more than Schlick's curve, which is cheaper than the table.
    float grazing = schlick(nv) * (1.0 - s.roughness);
    vec2 lobe = HAS(ENVIRONMENT) ? lobe_albedos(nv, s.roughness).xy : vec2(1.0 - grazing, grazing);
    vec3 dielectric = s.specular * specular_albedo(s.reflectance, lobe);
    Albedos a = Albedos(
        mix(dielectric, specular_albedo(s.albedo, lobe), s.metallic), s.albedo * (1.0 - largest(dielectric)) * (1.0 - s.metallic),
        vec3(0), 0.0, 1.0, vec3(1));
    if (HAS(ENVIRONMENT)) a.multiple_scattering += mix(s.reflectance, s.albedo, s.metallic) * (1.0 / (lobe.x + lobe.y) - 1.0);
    if (HAS(CLEARCOAT)) {
        float cosine = clamp(dot(s.clearcoat_normal, to_eye), 0.0, 1.0);
        a.clearcoat = s.clearcoat * specular_albedo(vec3(0.04), lobe_albedos(cosine, s.clearcoat_roughness).xy).r;
    }
    if (HAS(SHEEN)) a.sheen = s.sheen * lobe_albedos(nv, s.sheen_roughness).z * (1.0 - a.clearcoat);
    a.base = 1.0 - a.clearcoat - largest(a.sheen);
    return a;
}

vec3 ambient_light(Surface s, Albedos a, vec3 from_eye, vec4 occlusion) {
    if (!HAS(ENVIRONMENT | AMBIENT_OCCLUSION | SHEEN | CLEARCOAT)) {
        return (a.body * (1.0 - s.transmission) + a.specular) * (globals.ambient * clamp(s.occlusion, 0.0, 1.0));
    }
    vec3 to_eye = to_eye_from(from_eye);
    BentCone cone = bent_cone(s, occlusion);
    vec3 open_irradiance = irradiance(cone.bent_normal), color = a.specular + a.body + a.sheen;
    // The surface's look under the whole environment stands for that of its occluders.
    vec3 diffuse = open_irradiance * (HAS(AMBIENT_OCCLUSION) ? with_bounces(cone.visibility, color) : vec3(cone.visibility));
    vec3 occluder = diffuse * color;

    vec3 direction = lobe_direction(s.normal, to_eye, s.roughness);
    vec3 reflection = mix(occluder, radiance(direction, s.roughness), lobe_visibility(cone, from_eye, s.normal, direction, s.roughness));
    vec3 light = (a.body * (1.0 - s.transmission) * diffuse + a.specular * reflection) * a.base + a.sheen * diffuse;
    if (HAS(CLEARCOAT)) {
        direction = lobe_direction(s.clearcoat_normal, to_eye, s.clearcoat_roughness);
        float visibility = lobe_visibility(cone, from_eye, s.clearcoat_normal, direction, s.clearcoat_roughness);
        light += a.clearcoat * mix(occluder, radiance(direction, s.clearcoat_roughness), visibility);
    }
    return light;
}
