// Reads the table of channels at the start of a decoded clip. decoder/codec/clips/table.hpp describes it.
//
// A character has thousands of channels, and making and collecting objects for them takes longer than decoding. So
// keys are views of the decoded bytes, and those that the payload does not spell out share one more buffer. A first
// load runs these loops before the engine has optimised them, which is why they read each field once, into a local.
import { CubewarpError } from "./workspace.js";

const paths = ["translation", "rotation", "scale", "weights"] as const;
const interpolations = ["LINEAR", "STEP", "CUBICSPLINE"] as const;
const defaults = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };

// The table's layout, in 32-bit words.
const headerWords = 3;
const entryWords = 6;
const [nodeWord, kindWord, keyCountWord, widthWord, timesWord, valuesWord] = [0, 1, 2, 3, 4, 5];
const timelineWords = 2;

// An entry's kind is a byte each, from the lowest: the property, the easing, the storage, and whether it is listed.
const cubicEasing = 2;
const restStorage = 1;
const twinStorage = 6;

// About what an engine's objects for one channel take in memory.
const bytesOfAChannel = 500;

export type NodeJson = Partial<typeof defaults>;

export interface PackedChannel {
  node: number;
  path: (typeof paths)[number];
  interpolation: (typeof interpolations)[number];
  /** A number that two channels share just if they agree in the three above. */
  signature: number;
  times: Float32Array;
  /** As a sampler's output. No other channel shares these floats. */
  values: Float32Array;
}

/** A number is the index of a channel in the clip's JSON, which comes at this place in the order. */
export type TableEntry = PackedChannel | number;

/** Its values are the node's own or another channel's, so the payload does not spell them out. */
const isImplied = (storage: number) => storage === restStorage || storage === twinStorage;

/** A cubic key is an in-tangent, a value and an out-tangent. */
const valuesInAKey = (kind: number) => (((kind >> 8) & 255) === cubicEasing ? 3 : 1);

/** The nodes' own values, as keys. All the clips of a file share one. */
export class RestPose {
  /** By signature. */
  private readonly keys = new Map<number, Float32Array>();

  constructor(private readonly nodes: NodeJson[]) {}

  /** Makes every key of the channel its node's own value. It has `count` floats in all. */
  fill(channel: PackedChannel, count: number): void {
    const key = this.keys.get(channel.signature) ?? this.addKey(channel);
    const { values } = channel;
    for (let at = 0, width = key.length; at < count; at += width) values.set(key, at);
  }

  private addKey({ node, path, interpolation, signature }: PackedChannel): Float32Array {
    const property = path as keyof NodeJson; // The codec refuses weights at rest.
    const width = defaults[property].length;
    const value = this.nodes[node][property] ?? defaults[property];
    if (value.length !== width) throw new CubewarpError(`/nodes/${node}/${path}: it must be ${width} numbers`);

    // A cubic key's value lies between its tangents, which are zero.
    const isCubic = interpolation === "CUBICSPLINE";
    const key = new Float32Array(isCubic ? 3 * width : width);
    key.set(value, isCubic ? width : 0);
    this.keys.set(signature, key);
    return key;
  }
}

export class ClipTable {
  /** The nodes of the channels that are not listed. Check that they exist before asking for the entries. */
  readonly nodes = new Set<number>();
  readonly listedCount: number = 0;
  /** The most that the channels will take beside the decoded bytes. A channel that costs a bit may have many keys. */
  readonly memoryBytes: number;

  private readonly words: Uint32Array;
  /** The word after the last channel's entry. */
  private readonly end: number;
  private readonly timeFloats: number;
  /** Of the channels at rest and the twins. */
  private readonly impliedFloats: number;

  /** The codec has checked that the table's offsets and counts lie within `decoded`. */
  constructor(
    private readonly decoded: ArrayBuffer,
    private readonly restPose: RestPose,
  ) {
    const words = (this.words = new Uint32Array(decoded));
    const end = (this.end = headerWords + words[1] * entryWords);
    let [timeFloats, impliedFloats, lastNode] = [0, 0, -1];
    for (let at = headerWords; at < end; at += entryWords) {
      const kind = words[at + kindWord];
      if (kind >>> 24 !== 0) {
        this.listedCount++;
        continue;
      }
      const node = words[at + nodeWord];
      if (node !== lastNode) this.nodes.add((lastNode = node));
      const keyCount = words[at + keyCountWord];
      timeFloats += keyCount;
      if (isImplied(kind >> 16)) impliedFloats += keyCount * words[at + widthWord] * valuesInAKey(kind);
    }
    this.timeFloats = timeFloats;
    this.impliedFloats = impliedFloats;
    this.memoryBytes = 4 * (timeFloats + impliedFloats) + words[1] * bytesOfAChannel;
  }

  hasFiniteTimes(): boolean {
    for (let i = 0, at = this.end; i < this.words[2]; i++, at += timelineWords) {
      if (!new Float32Array(this.decoded, this.words[at + 1], this.words[at]).every(Number.isFinite)) return false;
    }
    return true;
  }

  /** Call it once. Channels on one timeline have the same array of times, unless each is to have its own. */
  entries(sharing: "shared times" | "own times"): TableEntry[] {
    const { words, decoded, end, restPose } = this;
    const ownsTimes = sharing === "own times";
    const spare = new ArrayBuffer(4 * (this.impliedFloats + (ownsTimes ? this.timeFloats : 0)));
    let spareOffset = 0;
    const take = (count: number) => new Float32Array(spare, (spareOffset += 4 * count) - 4 * count, count);

    const timelines = new Map<number, Float32Array>();
    const entries: TableEntry[] = [];
    let listed = 0;
    for (let at = headerWords; at < end; at += entryWords) {
      const kind = words[at + kindWord];
      if (kind >>> 24 !== 0) {
        entries.push(listed++);
        continue;
      }
      const keyCount = words[at + keyCountWord];
      const timesOffset = words[at + timesWord];
      let timeline = timelines.get(timesOffset);
      if (!timeline) timelines.set(timesOffset, (timeline = new Float32Array(decoded, timesOffset, keyCount)));
      const times = ownsTimes ? take(keyCount) : timeline;
      if (ownsTimes) times.set(timeline);

      const storage = kind >> 16;
      const count = keyCount * words[at + widthWord] * valuesInAKey(kind);
      const values = isImplied(storage) ? take(count) : new Float32Array(decoded, words[at + valuesWord], count);
      if (storage === twinStorage) values.set(new Float32Array(decoded, words[at + valuesWord], count));

      const node = words[at + nodeWord];
      const property = kind & 255;
      const easing = (kind >> 8) & 255;
      const signature = 16 * node + 4 * property + easing;
      const channel = { node, path: paths[property], interpolation: interpolations[easing], signature, times, values };
      if (storage === restStorage) restPose.fill(channel, count);
      entries.push(channel);
    }
    return entries;
  }
}
