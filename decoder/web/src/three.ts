// Plugins for the GLTFLoader of three.js. They import only its types, so they work with any copy of it.
import type { AnimationClip } from "three";
import type { GLTF, GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { findPackedClips, packedClipsName } from "./packed-clips.js";
import { checkReply } from "./replies.js";
import { PackedClipLoader, bytesOf } from "./three-clips.js";
import { FrameLoader, type FrameOptions } from "./three-frames.js";
import { loadSkinnedMesh, meshesWithOwnWeights } from "./three-skins.js";
import { type CodedView, type CubewarpOptions, extensionName, findCodedViews } from "./views.js";
import { warmUp } from "./warm-up.js";

export { decodeFramesIn } from "./three-frame-materials.js";
export type { FrameOptions } from "./three-frames.js";
export type { CubewarpOptions } from "./views.js";

// A loader calls its plugins only once the file has arrived, so this cannot wait for one.
void warmUp();

interface Animations {
  animations?: { name?: string }[];
  extensionsUsed?: string[];
  extensionsRequired?: string[];
}

/** The loader has this hook, though its types do not. */
type ClipPlugin = GLTFLoaderPlugin & { loadAnimation?(index: number): Promise<AnimationClip> | null };

const separated = new WeakSet<AnimationClip>();

// Equal tracks are stored once, but three.js edits keys in place: to make a clip additive, or to shift or scale it.
function separateKeys(clip: AnimationClip, json: Animations): AnimationClip {
  if (separated.has(clip) || !json.extensionsUsed?.includes(extensionName)) return clip;
  separated.add(clip);
  for (const track of clip.tracks) {
    track.times = track.times.slice();
    track.values = track.values.slice();
  }
  return clip;
}

/**
 * Adds the extensions to a loader: `loader.register(cubewarpPlugin)`, or with options,
 * `loader.register((parser) => cubewarpPlugin(parser, { worker }))`.
 */
export function cubewarpPlugin(parser: GLTFParser, options: CubewarpOptions & FrameOptions = {}): GLTFLoaderPlugin {
  let views: Map<number, CodedView> | undefined;
  let packed: PackedClipLoader | undefined;
  let skinned: Set<number> | undefined;
  const frames = options.keepFrameCodes || options.frameType ? new FrameLoader(parser, options) : undefined;

  // A plugin has one name, and the loader warns of a required extension that no plugin is named for.
  const json = parser.json as Animations;
  json.extensionsRequired &&= json.extensionsRequired.filter((name) => name !== packedClipsName);

  // What the JSON lists of a packed clip, as another plugin or the parser makes it.
  async function loadListed(index: number): Promise<AnimationClip> {
    let clip: Promise<AnimationClip> | null | undefined;
    for (const other of Object.values<ClipPlugin>(parser.plugins)) {
      if (other !== plugin) clip ??= other.loadAnimation?.(index);
    }
    return separateKeys(await (clip ?? parser.loadAnimation(index)), json);
  }

  const plugin: ClipPlugin = {
    name: extensionName,
    async beforeRoot() {
      const isAloneWithMeshes = Object.values(parser.plugins).every((other) => other === plugin || !other.loadMesh);
      if (isAloneWithMeshes && json.extensionsUsed?.includes(extensionName))
        skinned = meshesWithOwnWeights(parser.json.meshes);

      const clips = findPackedClips(parser.json, (views ??= findCodedViews(parser.json)));
      if (clips.size > 0) {
        packed = new PackedClipLoader(parser, clips, options, loadListed);
        // The first plugin that offers a clip supplies it, and no other knows of the table.
        parser.plugins = { [extensionName]: plugin, ...parser.plugins };
      }
      if (frames) await frames.prepare(views);
    },
    loadBufferView(index) {
      const view = (views ??= findCodedViews(parser.json)).get(index);
      if (!view) return frames?.loadBufferView(index) ?? null;
      return bytesOf(parser, view.buffer).then(async (bytes) => (await view.decodeAsync(bytes, options)).buffer);
    },
    loadMesh: (index) => (skinned?.has(index) ? loadSkinnedMesh(parser, index) : null),
    loadAnimation: (index) => packed?.load(index) ?? null,
    afterRoot(gltf) {
      for (const clip of gltf.animations) separateKeys(clip, json);
      frames?.finish(gltf);
      return null;
    },
  };
  return plugin;
}

/** Makes a loader leave `gltf.animations` empty, and fetch no clip's data until {@link loadClip} asks for it. */
export function lazyClipsPlugin(parser: GLTFParser): GLTFLoaderPlugin {
  return {
    name: "CUBEWARP_lazy_clips",
    beforeRoot() {
      // The parser loads a list only if its cache has none. Single clips are cached under other keys.
      cacheOf(parser).add("animation", Promise.resolve([]));
      return null;
    },
    afterRoot() {
      // Only a fetch that fails is tried again, so a wrong reply must fail here. There is no hook for buffers.
      const loadBuffer = parser.loadBuffer.bind(parser);
      parser.loadBuffer = async (index) => {
        const buffer = await loadBuffer(index);
        checkReply(`/buffers/${index}`, parser.json.buffers[index], new Uint8Array(buffer));
        return buffer;
      };
      return null;
    },
  };
}

/** The name of every clip in the file, loaded or not, as three.js would give it. */
export function clipNames(gltf: GLTF): string[] {
  const { animations = [] } = gltf.parser.json as Animations;
  return animations.map(({ name }, index) => name || `animation_${index}`);
}

/**
 * Fetches and decodes one clip, by name or index. Asking again gives the same clip, or retries after a failure.
 * @throws RangeError if the file has no such clip.
 */
export async function loadClip(gltf: GLTF, clip: string | number): Promise<AnimationClip> {
  const names = clipNames(gltf);
  const index = typeof clip === "string" ? names.indexOf(clip) : clip;
  if (!(index in names)) throw new RangeError(`the model has no clip ${JSON.stringify(clip)}; see clipNames()`);

  const loaded = (await gltf.parser.getDependency("animation", index).catch((error: unknown) => {
    forgetFailures(gltf.parser);
    throw error;
  })) as AnimationClip;
  return separateKeys(loaded, gltf.parser.json);
}

interface Cache {
  get(key: string): Promise<unknown> | undefined;
  add(key: string, value: Promise<unknown>): void;
  remove(key: string): void;
}

function cacheOf(parser: GLTFParser): Cache {
  return (parser as GLTFParser & { cache: Cache }).cache;
}

// The parser caches rejected promises too, so one dropped connection would lose a clip for good.
function forgetFailures(parser: GLTFParser): void {
  const cache = cacheOf(parser);
  for (const type of ["animation", "accessor", "bufferView", "buffer"]) {
    for (const index of (parser.json[`${type}s`] as unknown[] | undefined)?.keys() ?? []) {
      const key = `${type}:${index}`;
      const entry = cache.get(key);
      entry?.catch(() => cache.get(key) === entry && cache.remove(key));
    }
  }
}
