// Decodes a CUBEWARP_rotation_compression tangent frame of up to 32 bits in a vertex shader.
// Paste it after the #version line of GLSL 3.30 or GLSL ES 3.00.
//
// The codes of a packed FRAMES payload are the vertex attribute as they lie. Declare it as a uvec3, and bind it with
// glVertexAttribIPointer as one GL_UNSIGNED_SHORT, three GL_UNSIGNED_BYTE or one GL_UNSIGNED_INT.

// The payload's grid, from its track header.
struct CubewarpGrid {
    highp uvec3 levels;
    highp vec3 origin;
    highp float resolution;
};

// The components that a binding leaves out read as zero, so this serves all three widths.
highp uint cubewarpCode(highp uvec3 bound) {
    return bound.x | (bound.y << 8) | (bound.z << 16);
}

// The tangent's w is the handedness, as in glTF.
void cubewarpFrame(highp uint code, CubewarpGrid grid, out highp vec3 normal, out highp vec4 tangent) {
    highp uint rows = code / grid.levels.x;
    highp uint planes = rows / grid.levels.y;
    highp uint chart = planes / grid.levels.z;
    highp uvec3 digits = uvec3(code, rows, planes) - uvec3(rows, planes, chart) * grid.levels;

    highp vec3 x = (2.0 * vec3(digits) + grid.origin) / grid.resolution;
    highp vec4 q = vec4(x * (0.373964 * x * x + 0.626036), 1.0);
    highp uint face = chart & 3u;
    q = face == 1u ? q.wyzx : face == 2u ? q.xwzy : face == 3u ? q.xywz : q;

    // A matrix is quadratic in its quaternion, so it needs no square root.
    highp vec4 s = q * (2.0 / dot(q, q));
    normal = vec3(s.x * q.z + s.y * q.w, s.y * q.z - s.x * q.w, 1.0 - s.x * q.x - s.y * q.y);
    tangent = vec4(1.0 - s.y * q.y - s.z * q.z, s.x * q.y + s.z * q.w, s.x * q.z - s.y * q.w,
                   (chart & 4u) == 0u ? 1.0 : -1.0);
}
