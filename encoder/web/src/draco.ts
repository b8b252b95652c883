// Decodes Draco meshes for wasm/draco.cpp. Where the data is damaged, each answer is a string that says how.
import createDecoder, { type Decoder, type Draco, type Mesh } from "draco3dgltf/draco_decoder_gltf_nodejs.js";

import { dracoSettings } from "./draco-place.js";

/** By glTF's componentType. */
const typeNames: Record<number, string> = {
  5120: "INT8",
  5121: "UINT8",
  5122: "INT16",
  5123: "UINT16",
  5124: "INT32",
  5125: "UINT32",
  5126: "FLOAT32",
};

/** Draco aborts on some damage, and that must not unwind the C++ that called. */
function orFailure<Answer>(work: () => Answer): Answer | string {
  try {
    return work();
  } catch (error) {
    return String(error);
  }
}

class DracoMesh {
  private readonly decoder: Decoder;
  private readonly mesh: Mesh;

  constructor(private readonly draco: Draco) {
    this.decoder = new draco.Decoder();
    this.mesh = new draco.Mesh();
  }

  decode(payload: Uint8Array): this | string {
    const status = this.decoder.DecodeArrayToMesh(payload, payload.length, this.mesh);
    if (status.ok()) return this;
    const failure = status.error_msg();
    this.release();
    return failure;
  }

  get vertexCount(): number {
    return this.mesh.num_points();
  }

  indices(): Uint32Array | string {
    const size = 3 * Uint32Array.BYTES_PER_ELEMENT * this.mesh.num_faces();
    const bytes = this.copyOut(size, (to) => this.decoder.GetTrianglesUInt32Array(this.mesh, size, to));
    return bytes ? new Uint32Array(bytes.buffer) : "its faces cannot be read";
  }

  attribute(id: number, componentType: number, width: number, elementSize: number): Uint8Array | string {
    const values = this.decoder.GetAttributeByUniqueId(this.mesh, id);
    if (values.ptr === 0) return `it has no attribute ${id}`;
    if (values.num_components() !== width || width > 4) return `its attribute ${id} is not of its accessor's type`;
    const [type, size] = [this.draco[`DT_${typeNames[componentType]}`], elementSize * this.vertexCount];
    const bytes = this.copyOut(size, (to) =>
      this.decoder.GetAttributeDataArrayForAllPoints(this.mesh, values, type, size, to),
    );
    return bytes ?? `its attribute ${id} lacks some vertices, or does not fit its accessor`;
  }

  release(): void {
    this.draco.destroy(this.mesh);
    this.draco.destroy(this.decoder);
  }

  private copyOut(size: number, fill: (to: number) => boolean): Uint8Array<ArrayBuffer> | undefined {
    const pointer = this.draco._malloc(size);
    const isFilled = pointer !== 0 && orFailure(() => fill(pointer)) === true;
    const bytes = isFilled ? this.draco.HEAPU8.slice(pointer, pointer + size) : undefined;
    this.draco._free(pointer);
    return bytes;
  }
}

export async function startDraco(): Promise<(payload: Uint8Array) => DracoMesh | string> {
  // It makes the settings into its module, so each gets a copy.
  const draco = await createDecoder({ ...dracoSettings });
  return (payload) => orFailure(() => new DracoMesh(draco).decode(payload));
}
