// Shades glTF's metallic-roughness material under a fixed studio light, or shows one of the debug looks. The light's
// numbers are chosen for the look, and to make a wrong normal easy to see.

in Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uvs;
    vec4 colour;
    float error;
} vertex;

// The values of Look in renderer.hpp.
const int shaded = 0, normals = 1, tangents = 2, handedness = 3, heat = 4;
uniform int look;
uniform vec3 heatColours[5];
uniform float heatScale;

// The values of MapUnit in materials.cpp.
const int baseUnit = 0, metalRoughUnit = 1, normalUnit = 2, occlusionUnit = 3, emissiveUnit = 4;

// A map that the material lacks has a negative UV set.
uniform sampler2D baseMap, metalRoughMap, normalMap, occlusionMap, emissiveMap;
uniform int uvSets[5];
uniform mat3 uvTransforms[5];
uniform vec4 baseFactor;
uniform vec3 emissiveFactor;
uniform float metallicFactor, roughnessFactor, normalScale, occlusionStrength;
uniform float alphaCutoff;
uniform bool blended, unlit;

out vec4 fragment;

// The lights are fixed to the camera, so that orbiting sweeps the highlight over the surface.
const vec3 keyLight = normalize(vec3(-0.45, 0.65, 0.6));
const vec3 fillLight = normalize(vec3(0.85, 0.1, 0.35));

vec2 uvOf(int map) {
    return (uvTransforms[map] * vec3(uvSets[map] == 1 ? vertex.uvs.zw : vertex.uvs.xy, 1.0)).xy;
}

vec4 lookUp(sampler2D image, int map) {
    return uvSets[map] < 0 ? vec4(1.0) : texture(image, uvOf(map));
}

// A studio with a horizon and two lamps. Their edges bend in a glossy surface wherever its normals are off.
vec3 surroundings(vec3 direction, float roughness) {
    float blur = 0.03 + roughness * roughness;
    vec3 light = mix(vec3(0.13, 0.12, 0.11), vec3(0.38, 0.43, 0.52), smoothstep(-blur, blur, direction.y + 0.15));
    float lamps = 2.5 * smoothstep(0.93 - blur, 0.93 + 0.3 * blur, dot(direction, keyLight)) +
                  1.2 * smoothstep(0.95 - blur, 0.95 + 0.3 * blur, dot(direction, fillLight));
    return light + lamps / (1.0 + 9.0 * blur);
}

vec3 lit(vec3 base, vec3 n, vec3 toEye) {
    vec4 sampled = lookUp(metalRoughMap, metalRoughUnit);
    float metallic = metallicFactor * sampled.b;
    float roughness = clamp(roughnessFactor * sampled.g, 0.12, 1.0);
    vec3 diffuse = base * (1.0 - metallic);
    vec3 f0 = mix(vec3(0.04), base, metallic);
    float facing = clamp(dot(n, toEye), 0.001, 1.0);
    float exposed = max(dot(n, keyLight), 0.0);

    // GGX, with Schlick's Fresnel term and a linear fit to Smith's visibility.
    vec3 halfway = normalize(keyLight + toEye);
    float alpha = roughness * roughness;
    float spread = 1.0 + max(dot(n, halfway), 0.0) * dot(n, halfway) * (alpha * alpha - 1.0);
    float lobe = alpha * alpha / (spread * spread) * 0.5 / mix(2.0 * exposed * facing, exposed + facing, alpha);
    vec3 direct = (diffuse + lobe * mix(f0, vec3(1.0), pow(1.0 - clamp(dot(halfway, toEye), 0.0, 1.0), 5.0))) * exposed;

    vec3 fresnel = mix(f0, max(vec3(1.0 - roughness), f0), pow(1.0 - facing, 5.0));
    vec3 ambient = 0.55 * diffuse * surroundings(n, 1.0) + fresnel * surroundings(reflect(-toEye, n), roughness);
    float open = mix(1.0, lookUp(occlusionMap, occlusionUnit).r, occlusionStrength);
    return 0.9 * direct + open * ambient + emissiveFactor * lookUp(emissiveMap, emissiveUnit).rgb;
}

vec3 heatColour(float fraction) {
    float place = 4.0 * clamp(fraction, 0.0, 0.9999);
    return mix(heatColours[int(place)], heatColours[int(place) + 1], fract(place));
}

void main() {
    vec4 base = baseFactor * vertex.colour * lookUp(baseMap, baseUnit);
    vec3 toEye = normalize(-vertex.position);
    vec3 alongX = dFdx(vertex.position), alongY = dFdy(vertex.position);
    vec2 uvX = dFdx(uvOf(normalUnit)), uvY = dFdy(uvOf(normalUnit));
    float side = gl_FrontFacing ? 1.0 : -1.0;

    // A mesh without normals is flat, and points and lines face the eye.
    vec3 face = cross(alongX, alongY);
    vec3 n = dot(vertex.normal, vertex.normal) > 1e-8 ? side * normalize(vertex.normal)
             : dot(face, face) > 0.0                  ? normalize(face)
                                                      : toEye;
    vec3 t = side * vertex.tangent.xyz;
    vec3 b = side * cross(n, t) * (vertex.tangent.w < 0.0 ? -1.0 : 1.0);
    bool hasTangent = dot(t, t) > 1e-8;
    if (!hasTangent) {
        // The directions in which u grows and v shrinks.
        float winding = sign(uvX.x * uvY.y - uvY.x * uvX.y);
        t = winding * (alongX * uvY.y - alongY * uvX.y);
        b = winding * (alongX * uvY.x - alongY * uvX.x);
    }
    t -= n * dot(n, t);
    vec3 bumped = n;
    vec3 bump = (2.0 * lookUp(normalMap, normalUnit).xyz - 1.0) * vec3(normalScale, normalScale, 1.0);
    if (uvSets[normalUnit] >= 0 && dot(t, t) > 0.0) bumped = normalize(mat3(normalize(t), normalize(b), n) * bump);
    if (base.a < alphaCutoff) discard;

    const vec3 missing = vec3(0.45);
    float relief = 0.7 + 0.3 * dot(n, toEye);
    vec3 colour;
    if (look == shaded) {
        colour = unlit ? base.rgb : 1.0 - exp(-1.35 * lit(base.rgb, bumped, toEye));
        colour = pow(colour, vec3(1.0 / 2.2));
    } else if (look == normals) {
        colour = 0.5 + 0.5 * n;
    } else if (look == tangents) {
        colour = hasTangent ? 0.5 + 0.5 * normalize(t) : missing * relief;
    } else if (look == handedness) {
        colour = relief * (!hasTangent ? missing : vertex.tangent.w < 0.0 ? vec3(0.95, 0.5, 0.15) : vec3(0.2, 0.55, 0.95));
    } else {
        colour = relief * (vertex.error < 0.0 ? missing : heatColour(vertex.error / heatScale));
    }
    fragment = vec4(colour, blended && look == shaded ? base.a : 1.0);
}
