// What a command would patch into its object. Planning goes by this, and kubectl by the command's own words.
import { type Snippet, sliceLines, textOf } from '../../../model/source/snippet.js';
import type { KubectlCommand } from '../commands.js';
import { type Content, emptyContent, skipped } from '../example.js';
import { PLACEHOLDER } from '../placeholders.js';
import type { Sources } from '../shell/sources.js';
import { readYaml } from '../yaml/read.js';
import { flagOf, type Kubectl, splitPair } from './parse.js';

type Patched = Content & Partial<Pick<KubectlCommand, 'patch'>>;

export function labelPatch(settings: string[]): KubectlCommand['patch'] {
  const labels = settings.map((word) => (word.includes('=') ? splitPair(word) : [word.slice(0, -1), null]));
  return { type: 'merge', value: { metadata: { labels: Object.fromEntries(labels) } } };
}

/** The patch of `kubectl patch`, from its flag or from a file. */
export function readPatch(kubectl: Kubectl, source: Snippet, sources: Sources): Patched {
  const inline = flagOf(kubectl, 'patch') ?? '';
  const file = flagOf(kubectl, 'patch-file') ?? /^\$\((?:cat +|< *)([^\s$`|;&()]+)\)$/.exec(inline)?.[1];
  if (!file && /^\$[({\w]/.test(inline))
    return skipped('', 'unsupported-command', 'its patch comes from the shell, which is not run');
  if (/^[[{\s]+\\"/.test(inline)) return skipped('', 'unsupported-command', 'its patch is quoted for a Windows shell');
  const given = file
    ? sources.manifests(file, { verb: 'show' })
    : readYaml(inlineText(inline, source), { verb: 'show' });
  const manifest = given.actions[0]?.manifest;
  const isForKubectl = !file && given.faults.length > 0;
  if (!manifest) return isForKubectl ? emptyContent('') : { ...given, printings: [], text: '' };
  if (manifest.elided) return skipped('', 'sketch', 'its patch has an ellipsis');
  if (PLACEHOLDER.test(JSON.stringify(manifest.value))) return skipped('', 'sketch', 'its patch has placeholders');
  const patch = {
    type: flagOf(kubectl, 'type') ?? 'strategic',
    subresource: flagOf(kubectl, 'subresource'),
    value: manifest.value,
    manifest,
    file: file && (manifest.text ?? textOf(manifest.snippet)),
  };
  return { ...emptyContent(file ? given.text : ''), files: given.files, patch };
}

/** A patch's text, placed where it stands in the command, as far as its quoting allows. */
function inlineText(text: string, source: Snippet): Snippet {
  const lines = text.split('\n');
  const flag = source.lines.findIndex((line) => /(?:^|\s)(?:-p|--patch)\b/.test(line));
  const from = sliceLines(source, Math.max(flag, 0), source.lines.length);
  const margins = lines.map((line, row) => (from.margins[row] ?? 0) + Math.max(from.lines[row]?.indexOf(line) ?? 0, 0));
  return { ...from, lines, margins };
}
