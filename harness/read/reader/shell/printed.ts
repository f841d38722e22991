import { placeAt, type Snippet, sliceLines, textOf } from '../../../model/source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import { type Placed, skipped } from '../example.js';
import { readYaml } from '../yaml/read.js';
import { findManifests } from '../yaml/unfenced.js';

const CAT = /^(?:.{0,120}[$#%>] )?cat +(\S+)\s*$/;
const PRINTS = /^.{0,120}\b(?:kubectl|k|oc|helm|kustomize) (?!apply|create -f)/;

/** The manifests between a block's commands: a file that `cat` shows, a program's output, or just a manifest. */
export function readPrinted(text: Snippet, { saved, pasted }: Surroundings): Placed[] {
  let row = 0;
  return joinDocuments(findManifests(text, pasted), text).map((manifest) => {
    const before = text.lines
      .slice(row, manifest.line - text.line)
      .findLast((line) => CAT.test(line) || PRINTS.test(line));
    row = manifest.line - text.line + manifest.lines.length;
    const file = CAT.exec(before ?? '')?.[1];
    if (file) saved.add(file, manifest, false);
    else if (!before) saved.addShown(manifest, []);
    const content =
      before && !file && !pasted
        ? skipped(textOf(manifest), 'output', 'it is a command and its output')
        : readYaml(manifest, { verb: 'show' });
    return { place: placeAt(manifest, 0), source: manifest, content };
  });
}

/** Manifests with only `---` between them are one file. */
function joinDocuments(manifests: Snippet[], text: Snippet): Snippet[] {
  const spans: { first: Snippet; end: number; count: number }[] = [];
  for (const manifest of manifests) {
    const [last, start] = [spans.at(-1), manifest.line - text.line];
    const gap = last ? text.lines.slice(last.end, start).filter((line) => !/^\s*(?:#|$)/.test(line)) : [];
    const end = start + manifest.lines.length;
    if (last && gap.join().trimEnd() === '---') Object.assign(last, { end, count: last.count + 1 });
    else spans.push({ first: manifest, end, count: 1 });
  }
  return spans.map(({ first, end, count }) => (count > 1 ? sliceLines(text, first.line - text.line, end) : first));
}
