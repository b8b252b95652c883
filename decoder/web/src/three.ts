// Plugins for the GLTFLoader of three.js. They import only its types, so they work with any copy of it.
import type { AnimationClip } from "three";
import type { GLTF, GLTFLoaderPlugin, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { type CodedView, extensionName, findCodedViews } from "./views.js";

interface Animations {
  animations?: { name?: string }[];
  extensionsUsed?: string[];
}

// Equal tracks are stored once, but three.js edits keys in place: to make a clip additive, or to shift or scale it.
function copyKeys(clip: AnimationClip, json: Animations): void {
  if (!json.extensionsUsed?.includes(extensionName)) return;
  for (const track of clip.tracks) {
    track.times = track.times.slice();
    track.values = track.values.slice();
  }
}

/** Adds the extension to a loader: `loader.register(cubewarpPlugin)`. */
export function cubewarpPlugin(parser: GLTFParser): GLTFLoaderPlugin {
  let views: Map<number, CodedView> | undefined;
  return {
    name: extensionName,
    loadBufferView(index) {
      const view = (views ??= findCodedViews(parser.json)).get(index);
      if (!view) return null;
      return parser
        .getDependency("buffer", view.buffer)
        .then((buffer: ArrayBuffer | null) => view.decode(buffer ? new Uint8Array(buffer) : undefined).buffer);
    },
    afterRoot(gltf) {
      for (const clip of gltf.animations) copyKeys(clip, parser.json);
      return null;
    },
  };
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
  };
}

/** The name of every clip in the file, loaded or not, as three.js would give it. */
export function clipNames(gltf: GLTF): string[] {
  const { animations = [] } = gltf.parser.json as Animations;
  return animations.map(({ name }, index) => name || `animation_${index}`);
}

const separated = new WeakSet<AnimationClip>();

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
  if (!separated.has(loaded) && !gltf.animations.includes(loaded)) copyKeys(loaded, gltf.parser.json);
  separated.add(loaded);
  return loaded;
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
