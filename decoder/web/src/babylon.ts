// The extension for the glTF loader of Babylon.js.
import type { GLTFLoader } from "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import type { IGLTFLoaderExtension } from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtension.js";
import {
  registerGLTFExtension,
  unregisterGLTFExtension,
} from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry.js";

import { type CodedView, extensionName, findCodedViews } from "./views.js";

function createExtension(loader: GLTFLoader): IGLTFLoaderExtension {
  let views: Map<number, CodedView> | undefined;
  // The loader asks for a view once for each accessor in it.
  const decoded = new Map<number, Promise<Uint8Array>>();

  async function decode(view: CodedView): Promise<Uint8Array> {
    const buffer = loader.gltf.buffers?.[view.buffer];
    const bytes = buffer && (await loader.loadBufferAsync(`/buffers/${view.buffer}`, buffer, 0, buffer.byteLength));
    return view.decode(bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  }

  return {
    name: extensionName,
    enabled: loader.isExtensionUsed(extensionName),
    loadBufferViewAsync(_context, { index }) {
      const view = (views ??= findCodedViews(loader.gltf)).get(index);
      if (view && !decoded.has(index)) decoded.set(index, decode(view));
      return decoded.get(index) ?? null;
    },
    dispose: () => decoded.clear(),
  };
}

/** Adds the extension to every glTF load from now on. A second call changes nothing. */
export function registerCubewarp(): void {
  unregisterGLTFExtension(extensionName);
  registerGLTFExtension(extensionName, true, createExtension);
}
