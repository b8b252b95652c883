// Lets glTF-Transform read the extensions. Scripts then see ordinary accessors, and write plain glTF.
import {
  Accessor,
  type Animation,
  type AnimationChannel,
  type Buffer,
  Extension,
  GLB_BUFFER,
  type JSONDocument,
  type Node,
  PropertyType,
  type ReaderContext,
} from "@gltf-transform/core";

import type { PackedChannel } from "./clip-table.js";
import { findPackedClips, packedClipsName } from "./packed-clips.js";
import { type CodedView, extensionName, findCodedViews } from "./views.js";

const accessorTypes = { translation: "VEC3", rotation: "VEC4", scale: "VEC3", weights: "SCALAR" } as const;

function bytesOf({ json, resources }: JSONDocument, buffer: number): Uint8Array | undefined {
  return resources[json.buffers?.[buffer].uri ?? (buffer === 0 ? GLB_BUFFER : "")];
}

/** Decodes bufferViews, which is all that a file from `cubewarp encode` needs. */
export class CubewarpExtension extends Extension {
  static override readonly EXTENSION_NAME = extensionName;
  override readonly extensionName = extensionName;
  override readonly prereadTypes = [PropertyType.BUFFER];

  #views = new Map<number, CodedView>();

  override preread({ jsonDoc, bufferViews }: ReaderContext): this {
    this.#views = findCodedViews(jsonDoc.json);
    for (const [index, view] of this.#views) bufferViews[index] = view.decode(bytesOf(jsonDoc, view.buffer));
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

/** Turns the clips of `cubewarp pack` into ordinary channels. It needs {@link CubewarpExtension} beside it. */
export class CubewarpClipsExtension extends Extension {
  static override readonly EXTENSION_NAME = packedClipsName;
  override readonly extensionName = packedClipsName;

  override read({ jsonDoc, animations, bufferViews, buffers, nodes }: ReaderContext): this {
    const standIns = new Set<Accessor | null>();
    for (const [index, { view, read }] of findPackedClips(jsonDoc.json)) {
      const animation = animations[index];
      const listed = animation.listChannels();
      const sampler = animation.listSamplers()[animation.listSamplers().length - 1];
      standIns.add(sampler.getInput()).add(sampler.getOutput());
      sampler.dispose();
      listed.pop()?.dispose();

      for (const channel of listed) animation.removeChannel(channel);
      const inputs = new Map<Float32Array, Accessor>();
      const buffer = buffers[view.buffer];
      const table = read(bytesOf(jsonDoc, view.buffer), bufferViews[view.index] as Uint8Array<ArrayBuffer>);
      for (const entry of table.entries("shared times")) {
        if (typeof entry === "number") animation.addChannel(listed[entry]);
        else animation.addChannel(this.#createChannel(animation, entry, nodes[entry.node], buffer, inputs));
      }
    }
    for (const accessor of standIns) {
      if (accessor?.listParents().every((parent) => parent === this.document.getRoot())) accessor.dispose();
    }
    this.dispose();
    return this;
  }

  /** `inputs` has the accessors of the clip's timelines so far. */
  #createChannel(
    animation: Animation,
    { path, interpolation, times, values }: PackedChannel,
    node: Node,
    buffer: Buffer,
    inputs: Map<Float32Array, Accessor>,
  ): AnimationChannel {
    const accessorOf = (floats: Float32Array) => this.document.createAccessor("", buffer).setArray(floats.slice());
    const input = inputs.get(times) ?? accessorOf(times);
    inputs.set(times, input);
    const output = accessorOf(values).setType(accessorTypes[path]);
    const sampler = this.document.createAnimationSampler().setInput(input).setOutput(output);
    animation.addSampler(sampler.setInterpolation(interpolation));
    return this.document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath(path);
  }

  /** Writes nothing: the extension leaves the document as soon as it is read. */
  override write(): this {
    return this;
  }
}

/** All that any Cubewarp file needs: `io.registerExtensions(cubewarpExtensions)`. */
export const cubewarpExtensions = [CubewarpExtension, CubewarpClipsExtension];
