// Gives three.js normals and tangents in fewer bytes than floats. Before the parser reads a mesh, its attributes are
// pointed at accessors that are added here, over views that the plugin serves. So the parser makes the attributes itself.
import type { BufferAttribute, InterleavedBufferAttribute, Material, Mesh, Object3D } from "three";
import type { GLTF, GLTFParser } from "three/addons/loaders/GLTFLoader.js";

import { findFrameCodes } from "./frame-codes.js";
import { bytesOf } from "./three-clips.js";
import { codeAttribute, decodeFramesIn, gridKey } from "./three-frame-materials.js";
import type { CodedView } from "./views.js";

export interface FrameOptions {
  /**
   * Leaves the frames that `cubewarp encode` packed as their codes, and has the materials decode them. Such a geometry
   * has no `normal` and no `tangent`.
   */
  keepFrameCodes?: boolean;
  /** What all other normals and tangents become. Each gets an attribute of its own, and none is made wider. */
  frameType?: "bytes" | "shorts" | "floats";
}

interface AccessorJson {
  bufferView?: number;
  byteOffset?: number;
  componentType: number;
  normalized?: boolean;
  count: number;
  type: string;
  sparse?: object;
}

interface PrimitiveJson {
  attributes: Record<string, number>;
  mode?: number;
  targets?: Record<string, number>[];
  extensions?: Record<string, unknown>;
  extras?: unknown;
}

/** Each has glTF's number for it, which grows with its width, and the value that stands for 1. */
const signedTypes = {
  bytes: { componentType: 5120, Values: Int8Array, one: 127 },
  shorts: { componentType: 5122, Values: Int16Array, one: 32767 },
  floats: { componentType: 5126, Values: Float32Array, one: 1 },
};
const unsignedByte = 5121;
const firstTriangleMode = 4;

/** Only these are there to be finished when the load ends. */
function primitivesInScenes({ scenes = [], nodes, meshes }: GLTFParser["json"]): PrimitiveJson[] {
  const reached = new Set<number>(scenes.flatMap((scene: { nodes?: number[] }) => scene.nodes ?? []));
  for (const node of reached) for (const child of nodes[node].children ?? []) reached.add(child);
  return [...new Set([...reached].map((node) => nodes[node].mesh))].flatMap((mesh) => meshes?.[mesh]?.primitives ?? []);
}

function mayKeepCodes({ mode = firstTriangleMode, targets = [], extras = {} }: PrimitiveJson): boolean {
  // Where only some targets have normals, three.js takes the primitive's own for the rest.
  const withNormals = targets.filter((target) => "NORMAL" in target).length;
  return (
    mode >= firstTriangleMode && (withNormals === 0 || withNormals === targets.length) && typeof extras === "object"
  );
}

export class FrameLoader {
  private readonly views = new Map<number, () => Promise<ArrayBuffer>>();
  /** The accessors that are added, by what each stands in for. */
  private readonly added = new Map<string, number>();

  constructor(
    private readonly parser: GLTFParser,
    private readonly options: FrameOptions,
  ) {
    if (options.frameType !== undefined && !Object.hasOwn(signedTypes, options.frameType))
      throw new RangeError('frameType must be "bytes", "shorts" or "floats"');
  }

  /** Before the parser reads any mesh. */
  async prepare(coded: Map<number, CodedView>): Promise<void> {
    const { keepFrameCodes, frameType } = this.options;
    // Draco gives a primitive's attributes itself.
    const primitives = primitivesInScenes(this.parser.json).filter(
      (one) => !one.extensions?.KHR_draco_mesh_compression,
    );
    for (const primitive of primitives) {
      if (keepFrameCodes && mayKeepCodes(primitive) && (await this.pointAtCodes(primitive, coded))) continue;
      const { attributes } = primitive;
      for (const name of ["NORMAL", "TANGENT"]) {
        if (frameType && name in attributes)
          attributes[name] = this.converted(attributes[name], signedTypes[frameType]);
      }
    }
  }

  loadBufferView(index: number): Promise<ArrayBuffer> | undefined {
    return this.views.get(index)?.();
  }

  /** The parser took the codes for normals and tangents, and so chose the materials that it would have for those. */
  finish({ scenes }: GLTF): void {
    const meshes = new Set<Mesh<Mesh["geometry"], Material>>();
    for (const scene of scenes)
      scene.traverse((object: Object3D) => "geometry" in object && meshes.add(object as never));

    // A material serves one grid, or none. The first of those that it is wanted for keeps it, and others get clones.
    const variants = new Map<Material, Map<string, Material>>();
    const usedPlain = new Set(
      [...meshes].flatMap(({ geometry, material }) => (geometry.userData[gridKey] ? [] : material)),
    );
    for (const mesh of meshes) {
      const { geometry, material } = mesh;
      if (!geometry.userData[gridKey]) continue;
      if (geometry.attributes.normal)
        geometry
          .setAttribute(codeAttribute, geometry.attributes.normal)
          .deleteAttribute("normal")
          .deleteAttribute("tangent");
      const known = variants.get(material) ?? new Map();
      const key = JSON.stringify(geometry.userData[gridKey]);
      if (!known.has(key))
        known.set(
          key,
          decodeFramesIn(known.size > 0 || usedPlain.has(material) ? this.cloneOf(material) : material, geometry),
        );
      variants.set(material, known);
      mesh.material = known.get(key);
    }
  }

  private cloneOf(material: Material): Material {
    const clone = material.clone();
    this.parser.associations.set(clone, this.parser.associations.get(material) ?? {});
    return clone;
  }

  private add(key: string, accessor: AccessorJson, load: () => Promise<ArrayBuffer>): number {
    const { json } = this.parser;
    if (!this.added.has(key)) {
      // It has no buffer, and nothing reads its length.
      const bufferView = (json.bufferViews ??= []).push({ byteLength: 0 }) - 1;
      this.views.set(bufferView, load);
      this.added.set(key, json.accessors.push({ ...accessor, bufferView }) - 1);
    }
    return this.added.get(key) as number;
  }

  private async pointAtCodes(primitive: PrimitiveJson, coded: Map<number, CodedView>): Promise<boolean> {
    const { attributes } = primitive;
    const [normals, tangents]: (AccessorJson | undefined)[] = [attributes.NORMAL, attributes.TANGENT].map(
      (index) => this.parser.json.accessors[index],
    );
    const view = coded.get(normals?.bufferView ?? -1);
    if (!view || !normals || tangents?.bufferView !== view.index || normals.sparse || tangents.sparse) return false;
    const found = findFrameCodes(view.payloadIn(await bytesOf(this.parser, view.buffer)), view.size);
    if (!found) return false;

    const { grid, codes, decodedStride } = found;
    const first = (normals.byteOffset ?? 0) / decodedStride;
    const own = codes.subarray(first * grid.bytes, (first + normals.count) * grid.bytes);
    if (Math.floor((tangents.byteOffset ?? 0) / decodedStride) !== first || own.length !== normals.count * grid.bytes)
      return false;
    const accessor = { componentType: unsignedByte, count: normals.count, type: `VEC${grid.bytes}` };
    attributes.NORMAL = attributes.TANGENT = this.add(
      `codes ${attributes.NORMAL}`,
      accessor,
      async () => own.slice().buffer,
    );
    // The parser copies these to the geometry's userData.
    primitive.extras = { ...(primitive.extras as object), [gridKey]: grid };
    return true;
  }

  private converted(index: number, wanted: (typeof signedTypes)[keyof typeof signedTypes]): number {
    const { componentType: own, count, type }: AccessorJson = this.parser.json.accessors[index];
    const { componentType, Values, one } =
      Object.values(signedTypes).find((other) => other.componentType === own && own < wanted.componentType) ?? wanted;
    return this.add(`values ${index}`, { componentType, normalized: one > 1, count, type }, async () => {
      const source: BufferAttribute | InterleavedBufferAttribute = await this.parser.getDependency("accessor", index);
      const { itemSize } = source;
      const values = new Values(count * itemSize);
      const getters = [source.getX, source.getY, source.getZ, source.getW];
      for (let i = 0; i < values.length; i++) {
        const value = getters[i % itemSize].call(source, Math.floor(i / itemSize));
        values[i] = one > 1 ? Math.round(one * Math.max(-1, Math.min(value, 1))) : value;
      }
      return values.buffer;
    });
  }
}
