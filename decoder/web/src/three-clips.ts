// Makes the tracks of a packed clip in three.js, straight from its table, with no accessor and no promise for each.
import type { AnimationClip, KeyframeTrack, Object3D } from "three";
import type { GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import type { PackedChannel, TableEntry } from "./clip-table.js";
import type { PackedClip } from "./packed-clips.js";
import type { CubewarpOptions } from "./views.js";

/** A track has this field, though its type does not. */
type Track = KeyframeTrack & { createInterpolant: unknown };
type TrackClass = new (name: string, times: Float32Array, values: Float32Array) => Track;

/** The parser's own step from a channel to its tracks. It names them, and knows cubic splines and morphed groups. */
interface TrackMaker {
  _createAnimationTracks(
    node: Object3D,
    input: { array: Float32Array },
    output: { array: Float32Array },
    sampler: { interpolation: string },
    target: { path: string },
  ): Track[];
}

/** What the channels of one signature have in common, in whichever clip. */
interface Pattern {
  /** Stands for such a channel in the JSON, where plugins such as that for VRM animations look up its target. */
  json: unknown;
  /** From the parser's tracks for the first such channel. Morph weights make one for each primitive. */
  tracks: { Track: TrackClass; name: string; createInterpolant: unknown }[];
}

/** A clip so far. */
interface Parts {
  tracks: KeyframeTrack[];
  channels: unknown[];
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

/** Makes a channel's tracks by the two steps that a track's own `clone` takes, but with this channel's keys. */
function addLike({ json, tracks }: Pattern, { times, values }: PackedChannel, parts: Parts): void {
  parts.channels.push(json);
  for (let i = 0, count = tracks.length; i < count; i++) {
    const { Track, name, createInterpolant } = tracks[i];
    const track = i === 0 ? new Track(name, times, values) : new Track(name, times.slice(), values.slice());
    track.createInterpolant = createInterpolant;
    parts.tracks.push(track);
  }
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
  /** By signature. */
  private readonly patterns = new Map<number, Pattern>();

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
    // Nodes may have been renamed before a lazy clip is asked for. Other clips are all asked for before any is made.
    this.patterns.clear();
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
    const listed = this.stored[index].channels;
    json.channels = [];
    let clip = await this.loadListed(index);

    const entries = table.entries("own times");
    const parts: Parts = { tracks: [], channels: [] };
    // Each run of listed channels is loaded by itself, because there is no telling how many tracks a channel makes.
    // Most clips have none, and then nothing waits, so the entries die young.
    let at = this.addPackedRun(entries, 0, parts);
    while (at < entries.length) {
      json.channels = [];
      for (; typeof entries[at] === "number"; at++) json.channels.push(listed[entries[at] as number]);
      for (const channel of json.channels) parts.channels.push(channel);
      clip = await this.loadListed(index);
      for (const track of clip.tracks) parts.tracks.push(track);
      at = this.addPackedRun(entries, at, parts);
    }
    json.channels = parts.channels;
    clip.tracks = parts.tracks;
    return clip.resetDuration();
  }

  private async loadNode(index: number): Promise<void> {
    this.wantedNodes.add(index);
    const node = (await this.parser.getDependency("node", index)) as Object3D;
    node.updateMatrix();
    this.nodes[index] = node;
  }

  /** Adds the entries from `at` up to the next listed channel, and returns that one's place. */
  private addPackedRun(entries: TableEntry[], at: number, parts: Parts): number {
    for (let entry; typeof (entry = entries[at]) === "object"; at++) {
      const pattern = this.patterns.get(entry.signature);
      if (pattern) addLike(pattern, entry, parts);
      else this.patterns.set(entry.signature, this.addFirst(entry, parts));
    }
    return at;
  }

  /** Has the parser make the tracks of the first channel of a signature. */
  private addFirst(channel: PackedChannel, parts: Parts): Pattern {
    const { node, path, times, values } = channel;
    const maker = this.parser as GLTFParser & TrackMaker;
    const made = maker._createAnimationTracks(this.nodes[node], { array: times }, { array: values }, channel, channel);
    const pattern: Pattern = { json: { target: { node, path } }, tracks: [] };
    parts.channels.push(pattern.json);
    for (let i = 0; i < made.length; i++) {
      const { constructor, name, createInterpolant } = made[i];
      pattern.tracks.push({ Track: constructor as TrackClass, name, createInterpolant });
      parts.tracks.push(i === 0 ? made[i] : made[i].clone());
    }
    return pattern;
  }
}
