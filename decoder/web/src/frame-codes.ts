// Finds the codes in a FRAMES payload of the packed layout, where they lie as a GPU can read them. See A.5 of the
// specification.

/** All that a shader needs to decode them. */
export interface FrameGrid {
  /** Of each code: 2, 3 or 4. */
  bytes: number;
  resolution: number;
  levels: number[];
  origin: number[];
}

export interface FrameCodes {
  grid: FrameGrid;
  codes: Uint8Array;
  /** Of the frame that each code decodes to. */
  decodedStride: number;
}

// Version 1 and mode FRAMES, and then the flags of the packed layout: to floats, or to shorts.
const decodedStrides: Record<string, number | undefined> = { "1,1,0": 28, "1,1,2": 16 };

/** Nothing for any other payload, or for a damaged one, of which the decoder can say more. */
export function findFrameCodes(payload: Uint8Array, decodedSize: number): FrameCodes | undefined {
  let at = 3;
  const varint = () => {
    let value = 0;
    for (let shift = 0; shift < 35 && (shift === 0 || payload[at - 1] > 127); shift += 7)
      value += (payload[at++] & 127) * 2 ** shift;
    return value;
  };
  const signed = (value: number) => (value >>> 1) ^ -(value & 1);
  // The width and the charts are bytes, which read as varints where they are valid.
  const [count, bits, charts, trackCount, resolution, ...axes] = Array.from({ length: 11 }, varint);
  const levels = [axes[0], axes[2], axes[4]];
  const origin = [axes[1], axes[3], axes[5]].map(signed);

  const decodedStride = decodedStrides[payload.subarray(0, 3).join()];
  const codes = payload.subarray((at + 3) & ~3);
  const grid = { bytes: bits / 8, resolution, levels, origin };
  if (!decodedStride || ![16, 24, 32].includes(bits) || charts !== 8 || trackCount !== count) return undefined;
  if (codes.length !== count * grid.bytes || decodedSize !== count * decodedStride) return undefined;
  const size = charts * levels[0] * levels[1] * levels[2];
  return resolution > 0 && size > 0 && size <= 2 ** bits ? { grid, codes, decodedStride } : undefined;
}
