// Loads a GLB in three.js, as any page would.
import { cubewarpPlugin } from "cubewarp/three";
import { LoadingManager, type WebGLRenderer } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

export function makeLoader(renderer: WebGLRenderer): GLTFLoader {
  // An image that was not found keeps its URI, which must not lead to the network.
  const manager = new LoadingManager().setURLModifier((url) => (/^(data|blob):/.test(url) ? url : "data:,"));
  return new GLTFLoader(manager)
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(new DRACOLoader())
    .setKTX2Loader(new KTX2Loader().detectSupport(renderer))
    .register(cubewarpPlugin);
}

/** three.js only logs these, and draws what it can. */
export function unsupportedExtensions({ parser }: GLTF): string[] {
  const required: string[] = parser.json.extensionsRequired ?? [];
  return required.filter((name) => !Object.hasOwn(parser.extensions, name));
}
