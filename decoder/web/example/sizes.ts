// Where a model's bytes are, from its JSON alone.
interface View {
  byteLength: number;
  extensions?: Record<string, { buffer: number; byteOffset?: number; byteLength: number; mode: string } | undefined>;
}

type Row = [label: string, stored: number, decoded: number];

/** A row for each mode of the extension, then meshopt's views, the plain ones, and the files as they were dropped. */
export function sizeRows({ bufferViews = [] }: { bufferViews?: View[] }, fileBytes: number): [string, ...number[]][] {
  const rows = new Map<string, Row>();
  // The views of a mesh have one payload between them.
  const counted = new Set<string>();
  for (const { byteLength, extensions } of bufferViews) {
    const coded = extensions?.CUBEWARP_rotation_compression;
    const meshopt = extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression;
    const label = coded ? `Cubewarp ${String(coded.mode).toLowerCase()}` : meshopt ? "meshopt" : "Plain";
    const [, stored, decoded] = rows.get(label) ?? [label, 0, 0];
    const place = coded ? `${coded.buffer} ${coded.byteOffset ?? 0}` : "";
    const own = counted.has(place) ? 0 : ((coded ?? meshopt)?.byteLength ?? byteLength);
    if (coded) counted.add(place);
    rows.set(label, [label, stored + own, decoded + byteLength]);
  }
  return [...[...rows.values()].sort(([a], [b]) => a.localeCompare(b)), ["Files", fileBytes]];
}
