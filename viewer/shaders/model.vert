// Decodes a coded frame, morphs and skins the vertex, and hands it on in the eye's space.
// cubewarp.glsl comes before this.

// The locations are those of Location in part.cpp.
layout(location = 0) in vec3 position;
layout(location = 1) in uvec3 frameCode;
layout(location = 2) in vec3 plainNormal;
layout(location = 3) in vec4 plainTangent;
layout(location = 4) in vec2 uv0;
layout(location = 5) in vec2 uv1;
layout(location = 6) in vec4 colour;
layout(location = 7) in vec4 joints0;
layout(location = 8) in vec4 weights0;
layout(location = 9) in vec4 joints1;
layout(location = 10) in vec4 weights1;
layout(location = 11) in vec3 positionDelta;
layout(location = 12) in vec3 normalDelta;
layout(location = 13) in vec3 tangentDelta;

uniform bool coded;
uniform CubewarpGrid grid;
uniform mat4 view;
uniform mat4 projection;
uniform samplerBuffer palette;  // A matrix for each joint, or else for each instance.
uniform samplerBuffer errors;   // For each vertex of each instance.
uniform int errorCount;         // In one instance; 0 if there are none.

out Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uvs;
    vec4 colour;
    float error;
} vertex;

mat4 blend(vec4 joints, vec4 weights) {
    mat4 sum = mat4(0.0);
    for (int k = 0; k < 4; ++k) {
        if (weights[k] == 0.0) continue;
        int first = 4 * (int(joints[k]) + gl_InstanceID);
        sum += weights[k] * mat4(texelFetch(palette, first), texelFetch(palette, first + 1),
                                 texelFetch(palette, first + 2), texelFetch(palette, first + 3));
    }
    return sum;
}

// As in three.js, weights are normalised, and a vertex that has none follows its first joint.
mat4 skinMatrix() {
    float total = dot(abs(weights0) + abs(weights1), vec4(1.0));
    if (total == 0.0) return blend(joints0, vec4(1.0, 0.0, 0.0, 0.0));
    return blend(joints0, weights0 / total) + blend(joints1, weights1 / total);
}

vec3 unitOrZero(vec3 v) {
    return dot(v, v) > 0.0 ? normalize(v) : v;
}

void main() {
    vec3 normal = plainNormal;
    vec4 tangent = plainTangent;
    if (coded) cubewarpFrame(cubewarpCode(frameCode), grid, normal, tangent);

    mat4 toEye = view * skinMatrix();
    mat3 m = mat3(toEye);
    float mirror = determinant(m) < 0.0 ? -1.0 : 1.0;
    // They turn normals as the inverse transpose does, but for a factor, and exist even where a scale is zero.
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));

    vertex.position = (toEye * vec4(position + positionDelta, 1.0)).xyz;
    vertex.normal = mirror * unitOrZero(cofactors * (normal + normalDelta));
    vertex.tangent = vec4(unitOrZero(m * (tangent.xyz + tangentDelta)), mirror * tangent.w);
    vertex.uvs = vec4(uv0, uv1);
    vertex.colour = colour;
    vertex.error = errorCount > 0 ? texelFetch(errors, gl_InstanceID * errorCount + gl_VertexID).r : -1.0;
    gl_Position = projection * vec4(vertex.position, 1.0);
    gl_PointSize = 2.0;
}
