// Materials of three.js that decode a vertex's normal and tangent from its code.
import type { BufferGeometry, Material, WebGLProgramParametersWithUniforms, WebGLRenderer } from "three";

import type { FrameGrid } from "./frame-codes.js";
import { frameDecoder } from "./glsl.js";

/** The attribute that has the codes. */
export const codeAttribute = "cubewarpFrameBytes";
/** A geometry with codes, and its materials, have their grid in `userData` under this key. */
export const gridKey = "cubewarpGrid";

// The grid is a constant, so its divisions become multiplications. Two locals hide the attributes that three.js reads.
function withDecoder(vertexShader: string, { bytes, resolution, levels, origin }: FrameGrid): string {
  const numbers = (list: number[]) => list.map(Number).join();
  // An attribute of fewer than four components has 1 for its last.
  const topByte = bytes === 4 ? ` | uint(${codeAttribute}.w) << 24` : "";
  const decoding = `
    vec3 normal;
    vec4 tangent;
    cubewarpFrame(cubewarpCode(uvec3(${codeAttribute}))${topByte},
      CubewarpGrid(uvec3(${numbers(levels)}), vec3(${numbers(origin)}), float(${Number(resolution)})), normal, tangent);`;
  return `${frameDecoder}in vec4 ${codeAttribute};\n${vertexShader.replace(/void main\(\) \{/, `$&${decoding}`)}`;
}

// three.js does this itself only for a geometry that has the attribute.
const useTangents = `#if (defined(USE_NORMALMAP) || defined(USE_ANISOTROPY)) && !defined(FLAT_SHADED)
#define USE_TANGENT
#endif
`;

type MaterialClass = new () => Material & { flatShading?: boolean };

// A clone has its original's class and userData, but none of the hooks that were set on it. So these are a class's.
function makeDecodingClass(Plain: MaterialClass): MaterialClass {
  return class extends Plain {
    override onBeforeCompile(shader: WebGLProgramParametersWithUniforms, renderer: WebGLRenderer): void {
      super.onBeforeCompile(shader, renderer);
      // Finding no normals, three.js has chosen flat faces.
      Object.assign(shader, { flatShading: shader.flatShading && this.flatShading === true, vertexNormals: true });
      shader.vertexShader = useTangents + withDecoder(shader.vertexShader, this.userData[gridKey]);
      shader.fragmentShader = useTangents + shader.fragmentShader;
    }

    override customProgramCacheKey(): string {
      return JSON.stringify([this.userData[gridKey], this.flatShading, super.customProgramCacheKey()]);
    }
  };
}

/** Each class that decodes is here under its plain class, and under itself. */
const decodingClasses = new WeakMap<object, MaterialClass>();

/**
 * Makes a material decode this geometry's frames, and returns it. That holds for its clones too, and for any other
 * geometry on the same grid. If the geometry has no codes, nothing changes.
 */
export function decodeFramesIn<Kind extends Material>(material: Kind, geometry: BufferGeometry): Kind {
  const grid: FrameGrid | undefined = geometry.userData[gridKey];
  if (!grid) return material;
  const Decoding =
    decodingClasses.get(material.constructor) ?? makeDecodingClass(material.constructor as MaterialClass);
  decodingClasses.set(material.constructor, Decoding).set(Decoding, Decoding);
  material.userData = { ...material.userData, [gridKey]: grid };
  material.needsUpdate = true;
  return Object.setPrototypeOf(material, Decoding.prototype);
}
