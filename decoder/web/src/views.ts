// What every engine's plugin does: finds a bufferView's payload, checks its JSON, and decodes it. Several views may
// be sections of one mesh payload, which is then decoded once. A view's bytes are copied once, from the codec's memory.
import { compiledCodec, decodedSize } from "./decoder.js";
import type { Section } from "./worker-main.js";
import type { DecoderWorker } from "./worker.js";
import { CubewarpError, checkLimit, workspaceOf } from "./workspace.js";

export const extensionName = "CUBEWARP_rotation_compression";

// The second byte of a payload is its mode.
const meshMode = 5;
// A mesh payload starts with three bytes and a varint, which give its size.
const meshHeaderBytes = 8;

export interface CubewarpOptions {
  /** Where to decode. Without one, the thread that loads does it. */
  worker?: DecoderWorker;
}

/** The part of a glTF document that is read here. */
export interface Gltf {
  buffers?: { byteLength: number }[];
  bufferViews?: { byteLength: number; extensions?: Record<string, unknown> }[];
}

export function isWhole(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

type Decoded = Uint8Array<ArrayBuffer>;

/** The views of one mesh payload. The first that is asked for decodes them all. */
interface Mesh {
  views: CodedView[];
  /** Counts the payload's whole size towards the file's limit, since its views need not cover it. */
  claim(size: number): void;
  decoded?: Decoded[];
  decoding?: Promise<Decoded[]>;
}

/** Its methods take all the bytes of `buffer`. A decoded view has an ArrayBuffer to itself. */
export class CodedView {
  /** The index of the buffer that holds the payload. */
  readonly buffer: number;
  private readonly start: number;
  private readonly end: number;
  /** Of this view's bytes, among those that the payload decodes to. */
  private readonly offset: number;
  private readonly mesh: Mesh | undefined;
  /** Among the mesh's views. */
  private readonly place: number = 0;

  /** @param meshAt Gives the same mesh for the same key. */
  constructor(
    json: Gltf,
    readonly index: number,
    readonly size: number,
    extension: unknown,
    meshAt: (key: string) => Mesh,
  ) {
    const {
      buffer,
      byteOffset = 0,
      byteLength,
      decodedOffset = 0,
      mode,
    } = (extension ?? {}) as Record<string, unknown>;
    if (!isWhole(size)) throw this.failure("the view's byteLength must be a whole number");
    if (!isWhole(buffer) || !json.buffers?.[buffer]) throw this.failure("buffer must be the index of a buffer");
    if (!isWhole(byteOffset) || !isWhole(byteLength))
      throw this.failure("byteOffset and byteLength must be whole numbers");
    if (!isWhole(decodedOffset) || decodedOffset % 4 !== 0) throw this.failure("decodedOffset must be a multiple of 4");
    if (mode !== "MESH" && decodedOffset !== 0) throw this.failure("only mode MESH may have a decodedOffset");
    [this.buffer, this.start, this.end, this.offset] = [buffer, byteOffset, byteOffset + byteLength, decodedOffset];
    if (mode !== "MESH") return;
    this.mesh = meshAt(`${buffer} ${byteOffset} ${byteLength}`);
    this.place = this.mesh.views.push(this) - 1;
  }

  payloadIn(bytes: Uint8Array | undefined): Uint8Array {
    if (!bytes) throw this.failure(`/buffers/${this.buffer} has no data`);
    const excess = this.end - bytes.length;
    if (excess > 0) throw this.failure(`the payload ends ${excess} bytes after /buffers/${this.buffer}`);
    return bytes.subarray(this.start, this.end);
  }

  decode(bytes: Uint8Array | undefined): Decoded {
    const { mesh } = this;
    return (mesh ? (mesh.decoded ??= this.decodeHere(bytes)) : this.decodeHere(bytes))[this.place];
  }

  async decodeAsync(bytes: Uint8Array | undefined, { worker }: CubewarpOptions): Promise<Decoded> {
    if (!worker) return this.decode(bytes);
    const { mesh } = this;
    return (await (mesh ? (mesh.decoding ??= this.decodeIn(worker, bytes)) : this.decodeIn(worker, bytes)))[this.place];
  }

  private decodeHere(bytes: Uint8Array | undefined): Decoded[] {
    const [payload, size, sections] = this.job(bytes);
    const all = this.locating(() => workspaceOf(compiledCodec()).decode(payload, size));
    return sections.map((section) => all.slice(...section));
  }

  private async decodeIn(worker: DecoderWorker, bytes: Uint8Array | undefined): Promise<Decoded[]> {
    return worker.decodeSections(...this.job(bytes)).catch((error: unknown) => {
      throw this.located(error);
    });
  }

  /** The payload, what it must decode to, and the section of each view that has it. */
  private job(bytes: Uint8Array | undefined): [Uint8Array, number, Section[]] {
    const payload = this.payloadIn(bytes);
    if (!this.mesh) return [payload, this.size, [[]]];
    if (payload.length > 1 && payload[1] !== meshMode) throw this.failure("mode is MESH, but the payload's is not");
    const size = this.locating(() => decodedSize(payload.subarray(0, meshHeaderBytes)));
    const sections = this.mesh.views.map((view): Section => {
      const end = view.offset + view.size;
      if (end > size)
        throw view.failure(`the view ends ${end - size} bytes after the ${size} that the payload decodes to`);
      return [view.offset, end];
    });
    this.mesh.claim(size);
    return [payload, size, sections];
  }

  private locating<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      throw this.located(error);
    }
  }

  private located(error: unknown): unknown {
    return error instanceof CubewarpError ? this.failure(error.message) : error;
  }

  private failure(why: string): CubewarpError {
    return new CubewarpError(`/bufferViews/${this.index}/extensions/${extensionName}: ${why}`);
  }
}

/** By bufferView index. Throws if one is malformed, or if together they would decode to more than the limit. */
export function findCodedViews(json: Gltf): Map<number, CodedView> {
  const meshes: Record<string, Mesh> = {};
  let meshBytes = 0;
  const claim = (size: number) => checkLimit((meshBytes += size), "/bufferViews: the mesh payloads decode to");
  const meshAt = (key: string) => (meshes[key] ??= { views: [], claim });

  const views = new Map<number, CodedView>();
  let total = 0;
  json.bufferViews?.forEach(({ byteLength, extensions }, index) => {
    if (extensions?.[extensionName] === undefined) return;
    views.set(index, new CodedView(json, index, byteLength, extensions[extensionName], meshAt));
    total += byteLength;
  });
  checkLimit(total, "/bufferViews: the coded views decode to");
  return views;
}
