// Makes the tracks of a packed clip in three.js, straight from its table, with no accessor and no promise for each.
import type { AnimationClip, KeyframeTrack, Object3D } from "three";
import type { GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import type { PackedChannel, TableEntry } from "./clip-table.js";
import type { PackedClip } from "./packed-clips.js";
import type { CubewarpOptions } from "./views.js";

/** The parser's own step from a channel to its tracks. It names them, and knows cubic splines and morphed groups. */
interface TrackMaker {
  _createAnimationTracks(
    node: Object3D,
    input: { array: Float32Array },
    output: { array: Float32Array },
    sampler: { interpolation: string },
    target: { path: string },
  ): KeyframeTrack[];
}

interface AnimationJson {
  channels: unknown[];
  samplers: unknown[];
}

/** All the bytes of a buffer. */
export async function bytesOf(parser: GLTFParser, index: number): Promise<Uint8Array | undefined> {
  const buffer = (await parser.getDependency("buffer", index)) as ArrayBuffer | null;
  return buffer ? new Uint8Array(buffer) : undefined;
}

/** The packed clips of one file. No two of their tracks share their keys. */
export class PackedClipLoader {
  /** As the file has them. */
  private readonly stored: AnimationJson[];
  /** As the parser and other plugins see them. */
  private readonly shown: AnimationJson[];
  private readonly nodes: Object3D[] = [];
  private readonly wantedNodes = new Set<number>();
  /** Of all the wanted nodes. Clips mostly move the same ones, so one promise serves them all. */
  private nodeLoads: Promise<unknown> | undefined;
  private readonly channelsByNode: Record<string, unknown>[] = [];

  /** @param loadListed Makes a clip from its JSON, in which only some listed channels are shown. */
  constructor(
    private readonly parser: GLTFParser,
    private readonly clips: Map<number, PackedClip>,
    private readonly options: CubewarpOptions,
    private readonly loadListed: (index: number) => Promise<AnimationClip>,
  ) {
    this.stored = parser.json.animations;
    this.shown = this.stored.map((clip, index) =>
      clips.has(index) ? { ...clip, channels: clip.channels.slice(0, -1), samplers: clip.samplers.slice(0, -1) } : clip,
    );
    // The JSON may be the caller's, who may load it again.
    parser.json = { ...parser.json, animations: this.shown };
  }

  /** Null if this clip is not packed. */
  load(index: number): Promise<AnimationClip> | null {
    const clip = this.clips.get(index);
    return clip ? this.loadPacked(index, clip) : null;
  }

  private async loadPacked(index: number, { view, read }: PackedClip): Promise<AnimationClip> {
    const bytes = await bytesOf(this.parser, view.buffer);
    const table = read(bytes, await view.decodeAsync(bytes, this.options));
    const fresh = [...table.nodes].filter((node) => !this.wantedNodes.has(node));
    if (fresh.length > 0) this.nodeLoads = Promise.all([this.nodeLoads, ...fresh.map((node) => this.loadNode(node))]);
    await this.nodeLoads;

    const json = this.shown[index];
    const made = await this.makeTracks(index, table.entries("own times"));
    json.channels = [];
    const clip = made.clip ?? (await this.loadListed(index));
    json.channels = made.channels;
    clip.tracks = made.tracks;
    clip.duration = made.duration;
    return clip;
  }

  /** It gives a clip too if it had to load one. With no listed channel it never waits, so the entries die young. */
  private async makeTracks(index: number, entries: TableEntry[]) {
    const json = this.shown[index];
    const listed = this.stored[index].channels;
    const tracks: KeyframeTrack[] = [];
    let clip: AnimationClip | undefined;
    let duration = 0;
    // Each run of listed channels is loaded by itself, because there is no telling how many tracks a channel makes.
    for (let at = 0; at < entries.length;) {
      for (; typeof entries[at] === "object"; at++)
        duration = Math.max(duration, this.addTracks(entries[at] as PackedChannel, tracks));
      const run = [];
      for (; typeof entries[at] === "number"; at++) run.push(listed[entries[at] as number]);
      if (run.length === 0) break;
      json.channels = run;
      clip = await this.loadListed(index);
      for (const track of clip.tracks) tracks.push(track);
      duration = Math.max(duration, clip.resetDuration().duration);
    }
    // Plugins such as that for VRM animations look up each track's target in the JSON.
    const channels = entries.map((entry) => (typeof entry === "number" ? listed[entry] : this.channelJson(entry)));
    return { tracks, channels, clip, duration };
  }

  /** One object serves all clips. */
  private channelJson({ node, path }: PackedChannel): unknown {
    return ((this.channelsByNode[node] ??= {})[path] ??= { target: { node, path } });
  }

  private async loadNode(index: number): Promise<void> {
    this.wantedNodes.add(index);
    const node = (await this.parser.getDependency("node", index)) as Object3D;
    node.updateMatrix();
    this.nodes[index] = node;
  }

  /** Returns when they end. */
  private addTracks(channel: PackedChannel, tracks: KeyframeTrack[]): number {
    const { node, times, values } = channel;
    const maker = this.parser as GLTFParser & TrackMaker;
    const made = maker._createAnimationTracks(this.nodes[node], { array: times }, { array: values }, channel, channel);
    // Morph weights make a track for each primitive.
    for (let i = 0; i < made.length; i++) {
      if (i > 0) Object.assign(made[i], { times: times.slice(), values: values.slice() });
      tracks.push(made[i]);
    }
    return made.length > 0 ? times[times.length - 1] : 0;
  }
}
