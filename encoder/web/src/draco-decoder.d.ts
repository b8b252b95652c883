// The package has no types of its own. These are the parts that draco.ts uses.
declare module "draco3dgltf/draco_decoder_gltf_nodejs.js" {
  export interface Mesh {
    num_points(): number;
    num_faces(): number;
  }

  export interface Attribute {
    ptr: number;
    num_components(): number;
  }

  export interface Decoder {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: Mesh): { ok(): boolean; error_msg(): string };
    GetAttributeByUniqueId(mesh: Mesh, id: number): Attribute;
    GetTrianglesUInt32Array(mesh: Mesh, size: number, to: number): boolean;
    GetAttributeDataArrayForAllPoints(mesh: Mesh, of: Attribute, type: number, size: number, to: number): boolean;
  }

  export interface Draco extends Record<`DT_${string}`, number> {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    HEAPU8: Uint8Array<ArrayBuffer>;
    _malloc(size: number): number;
    _free(pointer: number): void;
    destroy(object: object): void;
  }

  export default function createDecoder(settings: object): Promise<Draco>;
}
