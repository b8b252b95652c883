// All that the page says. Whatever comes from a file is only ever set as text.
import type { Progress, Rewritten } from "cubewarp-cli";

import { type Row, errorRows, sizeRows } from "./tables.js";

export const element = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

const withText = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent });

function fillTable(id: string, rows: Row[]): void {
  const table = element<HTMLTableSectionElement>(id);
  table.replaceChildren();
  for (const [title, ...cells] of rows)
    table.insertRow().append(withText("th", title), ...cells.map((cell) => withText("td", cell)));
}

/** A list with fewer than `least` choices is hidden. */
export function fillList(list: HTMLSelectElement, names: string[], least: number): void {
  list.replaceChildren(...names.map((name) => new Option(name, name)));
  list.hidden = names.length < least;
}

export function listedProblems(): string[] {
  return [...element("problems").children].map(({ textContent }) => textContent);
}

export function showProblems(texts: string[]): void {
  element("problems").replaceChildren(...[...new Set(texts)].map((text) => withText("li", text)));
}

export function addProblem(text: string): void {
  showProblems([...listedProblems(), text]);
}

/** With nothing, it hides the bar. */
export function showProgress(progress?: Progress): void {
  element("working").hidden = !progress;
  if (!progress) return;
  element("stage").textContent = progress.stage;
  const bar = element<HTMLProgressElement>("progress");
  if (progress.total > 1) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
}

export function hideResult(): void {
  element("result").hidden = true;
  URL.revokeObjectURL(element<HTMLAnchorElement>("download").href);
}

/** Forgets all about the last model. */
export function showName(name: string): void {
  element("name").textContent = name;
  showProblems([]);
  hideResult();
}

export function showResult(name: string, { bytes, report }: Rewritten, flags: string): void {
  fillTable("sizes", sizeRows(report));
  fillTable("errors", errorRows(report));
  const notes = [
    ...report.warnings,
    ...report.left_alone.map(({ first, reason }) => `${first} is left as it was: ${reason}`),
    ...report.notes,
  ];
  element("notes").replaceChildren(...notes.map((note) => withText("li", note)));
  element("command").textContent = `npx cubewarp-cli pack IN OUT ${flags}`;

  const download = element<HTMLAnchorElement>("download");
  download.href = URL.createObjectURL(new Blob([bytes], { type: "model/gltf-binary" }));
  download.download = name.replace(/\.gltf$/i, ".glb").replace(/\.\w+$/, ".packed$&");
  download.textContent = `Download, ${Math.round((100 * report.bytes_after) / report.bytes_before)}% of the size`;
  element("result").hidden = false;
}
