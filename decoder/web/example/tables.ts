// The encoder's report as rows of text.
import type { Measurement, Report, Sizes } from "cubewarp-cli";

export type Row = [title: string, ...cells: string[]];

const twoDigits = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 2 });

export function sizeRows(report: Report): Row[] {
  const kinds: Record<string, (Partial<Sizes> | undefined)[]> = {
    Meshes: [report.meshes],
    Clips: [report.clips],
    "Vertex animation": report.flipbooks?.flatMap(({ positions, normals }) => [positions, normals]) ?? [],
    "Other data": [report.plain],
    Images: [report.images],
    JSON: [report.json],
    "Whole model": [report],
  };
  return Object.entries(kinds).flatMap(([title, parts]): Row[] => {
    const sums = (["bytes_before", "bytes_after"] as const).map((key) =>
      parts.reduce((sum, part) => sum + (part?.[key] ?? 0), 0),
    );
    return sums.some((sum) => sum > 0) ? [[title, ...sums.map((sum) => sum.toLocaleString("en"))]] : [];
  });
}

/** A glTF's units are metres. */
export function errorRows(report: Report): Row[] {
  const row = (
    title: string,
    key: keyof Measurement & `largest_${string}`,
    parts: (Measurement | undefined)[],
    text: (value: number) => string,
  ): Row[] => {
    const values = parts.flatMap((part) => part?.[key] ?? []);
    return values.length > 0 ? [[title, text(Math.max(...values))]] : [];
  };
  const millimetres = (metres: number) => `${twoDigits(1000 * metres)} mm`;
  return [
    ...row("Vertices at rest", "largest_distance", [report.mesh_positions], millimetres),
    ...row(
      "Joints and vertices in motion",
      "largest_distance",
      report.clips ? [report.pose, ...(report.flipbooks ?? [])] : [],
      millimetres,
    ),
    ...row(
      "Normals and tangents",
      "largest_degrees",
      [report.mesh_normals, report.mesh_tangents],
      (degrees) => `${twoDigits(degrees)}°`,
    ),
    ...row("UVs", "largest_difference", [report.mesh_uvs], twoDigits),
  ];
}
