// What the functions take and give. The manual's "Command line" has the meaning of each option and member.

/** In scene units, or text such as "2mm" or "0.05%". */
export type Distance = number | string;

export interface Progress {
  stage: string;
  done: number;
  /** It is 0 for a stage that has no steps to count. */
  total: number;
}

export interface ReadOptions {
  /** The model's file name, for messages. */
  name?: string;
  /** The buffers and images that it names, by their paths from its own folder, such as "textures/skin.png". */
  files?: Record<string, Uint8Array>;
  onProgress?: (progress: Progress) => void;
}

export interface PackOptions extends ReadOptions {
  tolerance?: Distance;
  positionError?: Distance;
  minReach?: Distance;
  /** In degrees. */
  normalError?: number;
  uvError?: number;
  keepVertexOrder?: boolean;
}

export interface EncodeOptions extends ReadOptions {
  /** In degrees, as are the errors of frames and normals. */
  rotationError?: number;
  rotationBits?: number;
  poseError?: Distance;
  minReach?: Distance;
  frameBits?: 16 | 24 | 32;
  frameError?: number;
  translationError?: Distance;
  vertexError?: Distance;
  normalError?: number;
  layout?: "packed" | "stream";
  meshopt?: boolean;
  keepSkewedTangents?: boolean;
}

export interface Sizes {
  bytes_before: number;
  bytes_after: number;
}

/** One kind of data, or one kind of error. It has sizes only where something was coded. */
export interface Measurement extends Partial<Sizes> {
  items?: number;
  bits_per_item?: number;
  largest_distance?: number;
  largest_degrees?: number;
  largest_difference?: number;
  worst?: Record<string, number | string>;
}

type Topic = "meshes" | "clips" | "tracks" | "frames" | "instances" | "splats" | "vectors" | "pose" | "reach";
type MeshTopic = `mesh_${"positions" | "normals" | "tangents" | "uvs" | "colours"}`;

/** What `--report` writes. */
export interface Report extends Sizes, Partial<Record<Topic | MeshTopic, Measurement>> {
  flipbooks?: { largest_distance: number; positions: Measurement; normals?: Measurement }[];
  plain?: Sizes;
  images?: Sizes;
  json?: Sizes;
  left_alone: { kind: string; count: number; reason: string; first: string }[];
  warnings: string[];
  notes: string[];
  [member: string]: unknown;
}

export interface Rewritten {
  /** A whole GLB, with its images. */
  bytes: Uint8Array<ArrayBuffer>;
  report: Report;
}

export interface Decoded {
  /** A whole GLB, with its images. */
  bytes: Uint8Array<ArrayBuffer>;
  warnings: string[];
}
