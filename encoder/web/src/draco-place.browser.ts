/** A bundler sees the URL, and copies Draco's WebAssembly beside the page. */
export const dracoSettings = {
  locateFile: () => new URL("draco3dgltf/draco_decoder_gltf.wasm", import.meta.url).href,
};
