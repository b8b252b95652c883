// The extensions for the glTF loader of Babylon.js.
import type { GLTFLoader } from "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import type { IGLTFLoaderExtension } from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtension.js";
import {
  registerGLTFExtension,
  unregisterGLTFExtension,
} from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry.js";

import { bytesOf, createPackedClipsExtension } from "./babylon-clips.js";
import { createLazyClipsExtension, lazyClipsName } from "./babylon-lazy.js";
import { packedClipsName } from "./packed-clips.js";
import { type CodedView, type CubewarpOptions, extensionName, findCodedViews } from "./views.js";
import { warmUp } from "./warm-up.js";

export { LazyClips } from "./babylon-lazy.js";
export type { CubewarpOptions } from "./views.js";

function createExtension(loader: GLTFLoader, options: CubewarpOptions): IGLTFLoaderExtension {
  let views: Map<number, CodedView> | undefined;
  // The loader asks for a view once for each accessor in it.
  const decoded = new Map<number, Promise<Uint8Array>>();

  async function decode(index: number, view: CodedView): Promise<Uint8Array> {
    try {
      return await view.decodeAsync(await bytesOf(loader, view.buffer), options);
    } catch (error) {
      decoded.delete(index); // A lazy clip may be asked for again.
      throw error;
    }
  }

  return {
    name: extensionName,
    enabled: loader.isExtensionUsed(extensionName),
    loadBufferViewAsync(_context, { index }) {
      const view = (views ??= findCodedViews(loader.gltf)).get(index);
      if (view && !decoded.has(index)) decoded.set(index, decode(index, view));
      return decoded.get(index) ?? null;
    },
    dispose: () => decoded.clear(),
  };
}

/** Adds the extensions to every glTF load from now on. A later call replaces the options. */
export function registerCubewarp(options: CubewarpOptions = {}): void {
  for (const name of [extensionName, packedClipsName, lazyClipsName]) unregisterGLTFExtension(name);
  registerGLTFExtension(extensionName, true, (loader) => createExtension(loader, options));
  registerGLTFExtension(packedClipsName, true, (loader) => createPackedClipsExtension(loader, options));
  registerGLTFExtension(lazyClipsName, false, createLazyClipsExtension);
  void warmUp();
}
