// Spares three.js a pass over a packed mesh's skin weights. Its parser normalises each vertex's weights with a dozen
// calls, which is a tenth of a first load, and changes nothing where they are integers that already sum to one.
import type { BufferAttribute, BufferGeometry } from "three";
import type { GLTFParser } from "three/addons/loaders/GLTFLoader.js";

interface MeshJson {
  primitives: { attributes: { WEIGHTS_0?: number } }[];
}

/** What the parser's pass finds in place of the weights. */
const noWeights = { count: 0 } as BufferAttribute;

/** The meshes that have weights, and share none with another mesh, through which their absence could be seen. */
export function meshesWithOwnWeights(meshes: MeshJson[] = []): Set<number> {
  const owners = new Map<number, number>();
  const sharers = new Set<number>();
  meshes.forEach(({ primitives }, mesh) => {
    for (const { attributes } of primitives) {
      if (attributes.WEIGHTS_0 === undefined) continue;
      const owner = owners.get(attributes.WEIGHTS_0) ?? mesh;
      owners.set(attributes.WEIGHTS_0, owner);
      if (owner !== mesh) sharers.add(owner).add(mesh);
    }
  });
  return new Set([...owners.values()].filter((mesh) => !sharers.has(mesh)));
}

function sumToOne({ array, count, normalized }: BufferAttribute): boolean {
  if (!normalized || array.length !== 4 * count) return false;
  const one = 256 ** array.BYTES_PER_ELEMENT - 1;
  for (let at = 0; at < array.length; at += 4) {
    if (array[at] + array[at + 1] + array[at + 2] + array[at + 3] !== one) return false;
  }
  return true;
}

/** As the parser's `loadMesh`. Weights that need no normalising are out of their geometries until the mesh is made. */
export function loadSkinnedMesh(parser: GLTFParser, index: number): ReturnType<GLTFParser["loadMesh"]> {
  const hidden = new Map<BufferGeometry, BufferAttribute>();
  function hideWeights(geometry: BufferGeometry): void {
    const weights = geometry.attributes.skinWeight as BufferAttribute | undefined;
    if (!weights || !sumToOne(weights)) return;
    hidden.set(geometry, weights);
    geometry.attributes.skinWeight = noWeights;
  }

  const mesh = parser.loadMesh(index);
  // The parser caches geometries, so these are the mesh's.
  const hiding = parser.loadGeometries(parser.json.meshes[index].primitives).then((all) => all.forEach(hideWeights));
  return Promise.all([mesh, hiding]).then(([made]) => {
    for (const [geometry, weights] of hidden) geometry.attributes.skinWeight = weights;
    return made;
  });
}
