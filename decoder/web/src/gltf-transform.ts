// Lets glTF-Transform read the extension. Scripts then see ordinary accessors, and write plain glTF.
import { Accessor, Extension, GLB_BUFFER, PropertyType, type ReaderContext } from "@gltf-transform/core";

import { type CodedView, extensionName, findCodedViews } from "./views.js";

/** `io.registerExtensions([CubewarpExtension])`. */
export class CubewarpExtension extends Extension {
  static override readonly EXTENSION_NAME = extensionName;
  override readonly extensionName = extensionName;
  override readonly prereadTypes = [PropertyType.BUFFER];

  #views = new Map<number, CodedView>();

  override preread({ jsonDoc: { json, resources }, bufferViews }: ReaderContext): this {
    this.#views = findCodedViews(json);
    for (const [index, view] of this.#views) {
      const uri = json.buffers?.[view.buffer].uri ?? (view.buffer === 0 ? GLB_BUFFER : "");
      bufferViews[index] = view.decode(resources[uri]);
    }
    return this;
  }

  // Accessors move to their payload's buffer, because a GLB could not be written with the placeholder beside it.
  override read({ jsonDoc: { json }, accessors, buffers, bufferViewBuffers }: ReaderContext): this {
    json.accessors?.forEach(({ bufferView = -1 }, index) => {
      const view = this.#views.get(bufferView);
      if (view) accessors[index].setBuffer(buffers[view.buffer]);
    });
    for (const placeholder of new Set([...this.#views.keys()].map((index) => bufferViewBuffers[index]))) {
      if (!placeholder.listParents().some((parent) => parent instanceof Accessor)) placeholder.dispose();
    }
    this.dispose();
    return this;
  }

  /** Writes nothing: the extension leaves the document as soon as it is read. */
  override write(): this {
    return this;
  }
}
