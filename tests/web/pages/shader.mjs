import decoderSource from "../../../decoder/glsl/cubewarp.glsl?raw";

const vertexSource = `#version 300 es
${decoderSource}
uniform CubewarpGrid grid;
layout(location = 0) in uvec3 bound;
out vec3 normal;
out vec4 tangent;
void main() { cubewarpFrame(cubewarpCode(bound), grid, normal, tangent); }`;

function link(gl) {
  const program = gl.createProgram();
  const sources = [
    [gl.VERTEX_SHADER, vertexSource],
    [gl.FRAGMENT_SHADER, "#version 300 es\nvoid main() {}"],
  ];
  for (const [type, source] of sources) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.transformFeedbackVaryings(program, ["normal", "tangent"], gl.INTERLEAVED_ATTRIBS);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  return program;
}

/** Runs the GLSL decoder over packed codes in WebGL 2, and returns seven floats for each. */
export function decodeInShader({ bits, count, levels, origin, resolution, codes }) {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  const program = link(gl);
  gl.useProgram(program);
  gl.uniform3uiv(gl.getUniformLocation(program, "grid.levels"), levels);
  gl.uniform3fv(gl.getUniformLocation(program, "grid.origin"), origin);
  gl.uniform1f(gl.getUniformLocation(program, "grid.resolution"), resolution);

  const [size, type] = { 16: [1, gl.UNSIGNED_SHORT], 24: [3, gl.UNSIGNED_BYTE], 32: [1, gl.UNSIGNED_INT] }[bits];
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, Uint8Array.from(codes), gl.STATIC_DRAW);
  gl.vertexAttribIPointer(0, size, type, 0, 0);
  gl.enableVertexAttribArray(0);

  const frames = new Float32Array(7 * count);
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
  gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, frames, gl.STREAM_READ);
  gl.enable(gl.RASTERIZER_DISCARD);
  gl.beginTransformFeedback(gl.POINTS);
  gl.drawArrays(gl.POINTS, 0, count);
  gl.endTransformFeedback();
  gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, frames);
  return [...frames];
}
