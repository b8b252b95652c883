// Makes the animations of a packed clip in Babylon.js, straight from its table. The loader makes the clip's group as
// ever, and when it asks for the stand-in channel it is given all the channels.
import "@babylonjs/loaders/glTF/2.0/glTFLoaderAnimation.js";

import { GetMappingForKey } from "@babylonjs/loaders/glTF/2.0/Extensions/objectModelMapping.js";
import type { GLTFLoader } from "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import type { IGLTFLoaderExtension } from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtension.js";
import type { IAnimation } from "@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces.js";

import type { PackedChannel } from "./clip-table.js";
import { type PackedClip, findPackedClips, packedClipsName } from "./packed-clips.js";
import type { CubewarpOptions } from "./views.js";

type OnLoad = Parameters<GLTFLoader["_loadAnimationChannelAsync"]>[4];

// AnimationKeyInterpolation.STEP.
const stepKey = 1;

/** All the bytes of a buffer. */
export async function bytesOf(loader: GLTFLoader, index: number): Promise<Uint8Array | undefined> {
  const buffer = loader.gltf.buffers?.[index];
  const bytes = buffer && (await loader.loadBufferAsync(`/buffers/${index}`, buffer, 0, buffer.byteLength));
  return bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** `valueAt` gives the engine's object for the nth value among the channel's floats, times a factor. */
function keysOf({ times, interpolation }: PackedChannel, fps: number, valueAt: (n: number, factor: number) => unknown) {
  return Array.from(times, (time, key) => {
    const frame = time * fps;
    if (interpolation === "LINEAR") return { frame, value: valueAt(key, 1) };
    if (interpolation === "STEP") return { frame, value: valueAt(key, 1), interpolation: stepKey };
    // Tangents are per second in glTF, and per frame here.
    const [inTangent, outTangent] = [valueAt(3 * key, 1 / fps), valueAt(3 * key + 2, 1 / fps)];
    return { frame, inTangent, value: valueAt(3 * key + 1, 1), outTangent };
  });
}

function buildChannel(loader: GLTFLoader, channel: PackedChannel, name: string, onLoad: OnLoad): void {
  const node = loader.gltf.nodes?.[channel.node];
  const { loadNodeAnimations, targetFps } = loader.parent;
  // The loader leaves out what is not in the scene, and what its options exclude.
  const isWanted =
    channel.path === "weights"
      ? node?._numMorphTargets
      : node?._babylonTransformNode && (loadNodeAnimations || node._isJoint);
  if (!isWanted) return;

  const properties = GetMappingForKey(`/nodes/{}/${channel.path}`)?.interpolation;
  if (!properties) throw new Error(`this version of Babylon.js does not say how to animate a ${channel.path}`);
  for (const property of properties) {
    const stride = property.getStride(node);
    const keys = keysOf(channel, targetFps, (n, factor) => property.getValue(node, channel.values, n * stride, factor));
    for (const made of property.buildAnimations(node, name, targetFps, keys))
      onLoad(made.babylonAnimatable, made.babylonAnimation);
  }
}

export function createPackedClipsExtension(
  loader: GLTFLoader,
  options: CubewarpOptions,
): IGLTFLoaderExtension & { order: number } {
  const clips = findPackedClips(loader.gltf);

  async function loadTable(context: string, animation: IAnimation, { view, read }: PackedClip, onLoad: OnLoad) {
    const bytes = await bytesOf(loader, view.buffer);
    const name = animation.name || `animation${animation.index}`;
    const listed: Promise<void>[] = [];
    const table = read(bytes, await view.decodeAsync(bytes, options));
    table.entries("shared times").forEach((entry, index) => {
      if (typeof entry !== "number") return buildChannel(loader, entry, `${name}_channel${index}_0`, onLoad);
      // Animations are named by their channel's index, which is its place in the table.
      const channel = { ...animation.channels[entry], index };
      const pointer = `${context}/channels/${entry}`;
      listed.push(loader._loadAnimationChannelAsync(pointer, context, animation, channel, onLoad));
    });
    await Promise.all(listed);
  }

  return {
    name: packedClipsName,
    enabled: loader.isExtensionUsed(packedClipsName),
    order: 1, // Before KHR_animation_pointer, which would take its channels too early.
    _loadAnimationChannelAsync(_context, animationContext, animation, channel, onLoad) {
      // The copies that loadTable() makes go on to the loader. The channels that they were made from are skipped.
      const clip = clips.get(animation.index);
      if (!clip || animation.channels[channel.index] !== channel) return null;
      const isStandIn = channel === animation.channels.at(-1);
      return isStandIn ? loadTable(animationContext, animation, clip, onLoad) : Promise.resolve();
    },
    dispose: () => clips.clear(),
  };
}
