import { type Snippet, sliceLines, stripPrefix } from '../../../model/source/snippet.js';

const OPENING = /^([ \t>]{0,80})(?:apiVersion|kind):[ \u00A0]+[^\s#]+\s*(?:#|$)/;

// Logs and prose also have lines like "error: …", so a manifest goes on only with a key that objects have,
// or with one that follows at once and has at most a word for a value.
const OTHER_KEY = /^(?!error|warning|level|time|msg)([a-z][A-Za-z]*):(?: +\S+)?\s*$/;
const TOP_LEVEL_KEY =
  /^(apiVersion|kind|metadata|spec|status|items|data|stringData|binaryData|immutable|type|value|globalDefault|description|preemptionPolicy|rules|roleRef|subjects|handler|provisioner|parameters|reclaimPolicy|volumeBindingMode|target|webhooks|profiles|leaderElection|clientConnection|secrets|imagePullSecrets):(?:\s|$)/;

/** The manifests that stand among other text, such as prose, commands and logs. A `pasted` one may lack its version. */
export function findManifests(snippet: Snippet, pasted: boolean): Snippet[] {
  const found: Snippet[] = [];
  for (let row = 0; row < snippet.lines.length; row++) {
    const margin = OPENING.exec(snippet.lines[row] ?? '')?.[1];
    if (margin === undefined) continue;
    const { end, keys } = extent(snippet.lines, row, margin);
    if (keys.has('kind') && (keys.has('apiVersion') || (pasted && keys.has('metadata')))) {
      found.push(stripPrefix(sliceLines(snippet, row, end), new RegExp(`^(?:${margin}|${margin.trimEnd()}$)`)));
    }
    row = Math.max(row, end - 1);
  }
  return found;
}

function extent(lines: string[], start: number, margin: string): { end: number; keys: Set<string> } {
  const keys = new Set<string>();
  let end = start;
  for (let row = start; row < lines.length; row++) {
    const line = lines[row] ?? '';
    if (/^[\s>]*$/.test(line)) continue;
    if (!line.startsWith(margin)) break;
    const rest = line.slice(margin.length);
    const isNext = /[^\s>]/.test(lines[row - 1] ?? '');
    // After a gap, "## Logs" is a heading.
    if (!isNext && /^#{2,6} /.test(rest)) break;
    if (/^\s*#/.test(rest)) continue;
    const key = TOP_LEVEL_KEY.exec(rest)?.[1] ?? (isNext ? OTHER_KEY.exec(rest)?.[1] : undefined);
    const continues = /^\s/.test(rest) || (/^- /.test(rest) && isNext);
    if (key ? keys.has(key) : !continues) break;
    if (key) keys.add(key);
    end = row + 1;
  }
  return { end, keys };
}
