// GLTFLoader under Node, which has no images and no progress events.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.ProgressEvent ??= class extends Event {};

// It fetches an image's bytes as the real loader would, so that a count of requests is the same as a browser's.
const blankTextures = (parser) => ({
  name: "blank textures",
  async loadTexture(index) {
    const { bufferView } = parser.json.images[parser.json.textures[index].source];
    await parser.getDependency("bufferView", bufferView);
    return new Texture();
  },
});

export function loaderWith(...plugins) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  for (const plugin of [blankTextures, ...plugins]) loader.register(plugin);
  return loader;
}
