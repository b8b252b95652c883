// build.mjs makes this module from decoder/glsl/cubewarp.glsl.
export const frameDecoder: string;
