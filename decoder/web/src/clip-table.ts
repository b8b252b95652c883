// Reads the table of channels at the start of a decoded clip. decoder/codec/clips/table.hpp describes it.
//
// A character has thousands of channels, and making and collecting objects for them takes longer than decoding. So
// keys are views of the decoded bytes, and those that the payload does not spell out share one more buffer.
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
  times: Float32Array;
  /** As a sampler's output. No other channel shares these floats. */
  values: Float32Array;
}

/** A number is the index of a channel in the clip's JSON, which comes at this place in the order. */
export type TableEntry = PackedChannel | number;

export class ClipTable {
  /** The nodes of the channels that are not listed. Check that they exist before asking for the entries. */
  readonly nodes = new Set<number>();
  readonly listedCount: number = 0;
  /** The most that the channels will take beside the decoded bytes. A channel that costs a bit may have many keys. */
  readonly memoryBytes: number;

  private readonly words: Uint32Array;
  /** The word after the last channel's entry. */
  private readonly end: number;
  private readonly timeFloats: number = 0;
  /** Of the channels at rest and the twins. */
  private readonly impliedFloats: number = 0;

  /** The codec has checked that the table's offsets and counts lie within `decoded`. */
  constructor(
    private readonly decoded: ArrayBuffer,
    private readonly nodeJson: NodeJson[],
  ) {
    const words = (this.words = new Uint32Array(decoded));
    this.end = headerWords + words[1] * entryWords;
    for (let at = headerWords; at < this.end; at += entryWords) {
      const kind = words[at + kindWord];
      if (kind >>> 24 !== 0) {
        this.listedCount++;
        continue;
      }
      this.nodes.add(words[at + nodeWord]);
      this.timeFloats += words[at + keyCountWord];
      if (kind >> 16 === restStorage || kind >> 16 === twinStorage) this.impliedFloats += this.floatCount(at);
    }
    this.memoryBytes = 4 * (this.timeFloats + this.impliedFloats) + words[1] * bytesOfAChannel;
  }

  hasFiniteTimes(): boolean {
    for (let i = 0, at = this.end; i < this.words[2]; i++, at += timelineWords) {
      const times = new Float32Array(this.decoded, this.words[at + 1], this.words[at]);
      for (let key = 0; key < times.length; key++) if (!Number.isFinite(times[key])) return false;
    }
    return true;
  }

  /** Call it once. Channels on one timeline have the same array of times, unless each is to have its own. */
  entries(times: "shared times" | "own times"): TableEntry[] {
    const { words, decoded } = this;
    const ownsTimes = times === "own times";
    const spare = new ArrayBuffer(4 * (this.impliedFloats + (ownsTimes ? this.timeFloats : 0)));
    let spareOffset = 0;
    const take = (count: number) => new Float32Array(spare, (spareOffset += 4 * count) - 4 * count, count);

    const timelines = new Map<number, Float32Array>();
    const entries: TableEntry[] = [];
    let listed = 0;
    for (let at = headerWords; at < this.end; at += entryWords) {
      const kind = words[at + kindWord];
      if (kind >>> 24 !== 0) {
        entries.push(listed++);
        continue;
      }
      let timeline = timelines.get(words[at + timesWord]);
      if (!timeline) {
        timeline = new Float32Array(decoded, words[at + timesWord], words[at + keyCountWord]);
        timelines.set(words[at + timesWord], timeline);
      }
      const storage = kind >> 16;
      const count = this.floatCount(at);
      const isImplied = storage === restStorage || storage === twinStorage;
      const channel = {
        node: words[at + nodeWord],
        path: paths[kind & 255],
        interpolation: interpolations[(kind >> 8) & 255],
        times: ownsTimes ? take(timeline.length) : timeline,
        values: isImplied ? take(count) : new Float32Array(decoded, words[at + valuesWord], count),
      };
      if (ownsTimes) channel.times.set(timeline);
      if (storage === twinStorage) channel.values.set(new Float32Array(decoded, words[at + valuesWord], count));
      if (storage === restStorage) this.fillAtRest(channel);
      entries.push(channel);
    }
    return entries;
  }

  private floatCount(at: number): number {
    const isCubic = ((this.words[at + kindWord] >> 8) & 255) === cubicEasing;
    return this.words[at + keyCountWord] * this.words[at + widthWord] * (isCubic ? 3 : 1);
  }

  /** Every key is the node's own value, and any tangents stay zero. */
  private fillAtRest({ node, path, interpolation, values }: PackedChannel): void {
    const property = path as keyof NodeJson; // The codec refuses weights at rest.
    const width = defaults[property].length;
    const value = this.nodeJson[node][property] ?? defaults[property];
    if (value.length !== width) throw new CubewarpError(`/nodes/${node}/${path}: it must be ${width} numbers`);

    const isCubic = interpolation === "CUBICSPLINE";
    for (let at = isCubic ? width : 0; at < values.length; at += isCubic ? 3 * width : width) {
      for (let k = 0; k < width; k++) values[at + k] = value[k];
    }
  }
}
