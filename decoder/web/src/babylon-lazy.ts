// Lazy clips in Babylon.js: the loader is shown no clips, and is kept after the load so that it can make them later.
import type { GLTFLoader } from "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import type { IGLTFLoaderExtension } from "@babylonjs/loaders/glTF/2.0/glTFLoaderExtension.js";
import type { IAnimation, IBuffer } from "@babylonjs/loaders/glTF/2.0/glTFLoaderInterfaces.js";

import { checkReply } from "./replies.js";

export const lazyClipsName = "CUBEWARP_lazy_clips";

type AnimationGroup = Awaited<ReturnType<GLTFLoader["loadAnimationAsync"]>>;

/** What a load hands over once the model is ready. */
interface Source {
  loader: GLTFLoader;
  animations: IAnimation[];
  disposeLoader(): void;
}

/** The clips of one load, which fetches none of their data. Give it `extensionOptions` in `pluginOptions.gltf`. */
export class LazyClips {
  #source: Source | undefined;
  readonly #groups = new Map<number, Promise<AnimationGroup>>();

  readonly extensionOptions: Record<string, Record<string, unknown>> = {
    [lazyClipsName]: {
      onReady: (source: Source) => {
        this.dispose();
        this.#source = source;
        source.loader.babylonScene.onDisposeObservable.addOnce(() => this.#source === source && this.dispose());
      },
    },
  };

  /** The name of every clip in the file, loaded or not, as Babylon.js would give it. */
  get names(): string[] {
    return this.#source?.animations.map(({ name }, index) => name || `animation${index}`) ?? [];
  }

  /**
   * Fetches and decodes one clip, by name or index. Asking again gives the same group, or retries after a failure.
   * @throws RangeError if the file has no such clip.
   */
  async load(clip: string | number): Promise<AnimationGroup> {
    if (!this.#source) throw new Error("no model is loaded with these extensionOptions, or it has been disposed of");
    const names = this.names;
    const index = typeof clip === "string" ? names.indexOf(clip) : clip;
    if (!(index in names)) throw new RangeError(`the model has no clip ${JSON.stringify(clip)}; see names`);
    const group = this.#groups.get(index) ?? this.#loadGroup(this.#source, index);
    this.#groups.set(index, group);
    return group;
  }

  /** Frees the loader and the file's data, as disposing of the scene does. Clips that are loaded stay. */
  dispose(): void {
    this.#source?.disposeLoader();
    this.#source = undefined;
    this.#groups.clear();
  }

  async #loadGroup({ loader, animations }: Source, index: number): Promise<AnimationGroup> {
    const animation = animations[index];
    const { buffers = [], bufferViews = [], accessors = [] } = loader.gltf;
    try {
      const group = await loader.loadAnimationAsync(`/animations/${index}`, animation);
      group._parentContainer?.animationGroups.push(group);
      return group;
    } catch (error) {
      animation._babylonAnimationGroup?.dispose();
      this.#groups.delete(index);
      forgetFailures([buffers, bufferViews, accessors, ...animations.map(({ samplers }) => samplers)].flat());
      throw error;
    }
  }
}

// The loader and its extensions keep promises on the JSON's objects, rejected ones too, so one dropped connection would
// lose a clip for good.
function forgetFailures(objects: object[]): void {
  for (const object of objects as Record<string, unknown>[]) {
    for (const [key, value] of Object.entries(object)) {
      if (value instanceof Promise) value.catch(() => object[key] === value && Reflect.deleteProperty(object, key));
    }
  }
}

export function createLazyClipsExtension(loader: GLTFLoader): IGLTFLoaderExtension {
  const onReady = loader.parent.extensionOptions[lazyClipsName]?.onReady as ((source: Source) => void) | undefined;
  let animations: IAnimation[] = [];
  return {
    name: lazyClipsName,
    enabled: onReady !== undefined,
    onLoading() {
      animations = loader.gltf.animations ?? [];
      loader.gltf.animations = [];
    },
    _loadUriAsync(context, property, uri) {
      const buffer = property as IBuffer;
      if (loader.gltf.buffers?.[buffer.index] !== buffer) return null;
      return loader.loadUriAsync(context, buffer, uri).then((bytes) => {
        checkReply(`/buffers/${buffer.index}`, buffer, bytes);
        return bytes;
      });
    },
    onReady() {
      // A loader disposes of itself as soon as its load is complete.
      const disposeLoader = loader.dispose.bind(loader);
      loader.dispose = () => {};
      onReady?.({ loader, animations, disposeLoader });
    },
    dispose() {},
  };
}
