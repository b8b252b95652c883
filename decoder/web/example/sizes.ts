// Where a model's bytes are, from its JSON alone.
interface View {
  byteLength: number;
  extensions?: Record<string, { byteLength: number; mode: string } | undefined>;
}

type Row = [label: string, stored: number, decoded: number];

/** A row for each mode of the extension, then meshopt's views, the plain ones, and the files as they were dropped. */
export function sizeRows({ bufferViews = [] }: { bufferViews?: View[] }, fileBytes: number): [string, ...number[]][] {
  const rows = new Map<string, Row>();
  for (const { byteLength, extensions } of bufferViews) {
    const coded = extensions?.CUBEWARP_rotation_compression;
    const meshopt = extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression;
    const label = coded ? `Cubewarp ${String(coded.mode).toLowerCase()}` : meshopt ? "meshopt" : "Plain";
    const [, stored, decoded] = rows.get(label) ?? [label, 0, 0];
    rows.set(label, [label, stored + ((coded ?? meshopt)?.byteLength ?? byteLength), decoded + byteLength]);
  }
  return [...[...rows.values()].sort(([a], [b]) => a.localeCompare(b)), ["Files", fileBytes]];
}
