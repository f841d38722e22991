import type { Fault } from '../../result/fault.js';
import { type Place, positionOf, type Snippet, sliceLines, textOf } from '../../source/snippet.js';
import { readReference, type Surroundings } from '../applied-files.js';
import { type Content, faulty, joinContents, type ManifestVerb, skipped } from '../example.js';
import { type Reading, readYaml } from '../yaml/read.js';
import { ODD_SPACE, oddSpaceFault } from '../yaml/spaces.js';
import { onTargets, readChange, readGenerator } from './changes.js';
import type { Command } from './commands.js';
import type { WorkingFolder } from './folder.js';
import { flagOf, type Kubectl, parseKubectl } from './kubectl.js';
import type { Typed } from './split.js';
import { stdinOf } from './streams.js';

export interface Placed {
  place: Place;
  content: Content;
  /** Its own lines, where it is only a part of its block. */
  source?: Snippet;
}

const MANIFEST_VERBS = new Map<string, ManifestVerb>([
  ['apply', 'apply'],
  ['replace', 'apply'],
  ['create', 'create'],
  ['delete', 'delete'],
]);

type Read = (reference: string, reading: Reading) => Content;

/** The example of a pipeline, if its last kubectl command changes a cluster. */
export function readKubectl(
  commands: Command[],
  { source, headLines }: Typed,
  folder: WorkingFolder,
  around: Surroundings,
): Placed | undefined {
  const index = commands.findLastIndex(({ words }) => parseKubectl(words));
  const command = commands[index];
  const kubectl = command && parseKubectl(command.words);
  if (!command || !kubectl || (flagOf(kubectl, 'dry-run') ?? 'none') !== 'none' || kubectl.flags.has('help'))
    return undefined;

  const recursive = flagOf(kubectl, 'recursive') === 'true';
  const read: Read = (reference, reading) => {
    const input = ['-', '/dev/stdin'].includes(reference) ? stdinOf(commands.slice(0, index + 1)) : [reference];
    if (input === undefined || reference.startsWith('<('))
      return skipped('', 'unsupported-command', 'its input comes from a program, and no shell is run');
    if (!Array.isArray(input)) return readYaml(input, reading);
    return joinContents(
      input.map((path) => readReference(folder.locate(path), { ...reading, recursive }, command.place, around)),
    );
  };
  const content = readVerb(kubectl, source, read);
  if (!content) return undefined;

  const text = textOf(source);
  const fault = findOddSpace(sliceLines(source, 0, headLines));
  if (fault) return { place: command.place, source, content: faulty(text, fault) };
  const hasText = commands.some((each) => each.text);
  return {
    place: command.place,
    source,
    content: { ...content, text: hasText ? text : `${text}\n${content.text}`.trimEnd() },
  };
}

/** One within quotes or a comment does not upset the shell. */
function findOddSpace(head: Snippet): Fault | undefined {
  const bare = textOf(head).replace(/'[^']*'|"[^"]*"| #.*/g, (harmless) => 'x'.repeat(harmless.length));
  const offset = bare.search(ODD_SPACE);
  return offset < 0 ? undefined : oddSpaceFault(head, ...positionOf(head, offset));
}

function readVerb(kubectl: Kubectl, source: Snippet, read: Read): Content | undefined {
  const verb = MANIFEST_VERBS.get(kubectl.verb);
  const references = kubectl.flags.get('filename')?.flatMap((value) => (/[{(]/.test(value) ? value : value.split(',')));
  if (kubectl.positionals[0]?.endsWith('-last-applied')) return undefined;
  if (verb && kubectl.positionals.some((word) => /^[–—]/.test(word)))
    return skipped('', 'unsupported-command', 'a flag starts with a typographic dash, which kubectl does not read');
  if (verb && kubectl.flags.has('kustomize')) return skipped('', 'unsupported-command', 'a kustomization is not built');
  if (verb && references) {
    return joinContents(
      references.map((reference) => read(reference, { verb, namespace: flagOf(kubectl, 'namespace') })),
    );
  }
  if (kubectl.verb === 'create') return readGenerator(kubectl, source);
  return kubectl.verb === 'patch' ? readPatch(kubectl, source, read) : readChange(kubectl);
}

function readPatch(kubectl: Kubectl, source: Snippet, read: Read): Content {
  const inline = flagOf(kubectl, 'patch') ?? '';
  const file = flagOf(kubectl, 'patch-file') ?? /^\$\((?:cat +|< *)([^\s$`|;&()]+)\)$/.exec(inline)?.[1];
  if (!file && /^\$[({\w]/.test(inline))
    return skipped('', 'unsupported-command', 'its patch comes from the shell, which is not run');
  const given = file ? read(file, { verb: 'show' }) : readYaml(inlineText(inline, source), { verb: 'show' });
  const [action] = given.actions;
  if (!action || action.target) return { ...given, text: '' };
  const { manifest } = action;
  if (manifest.elided) return skipped('', 'sketch', 'its patch has an ellipsis');
  const patchType = flagOf(kubectl, 'type') ?? 'strategic';
  const subresource = flagOf(kubectl, 'subresource');
  const change = { patchType, subresource, patch: manifest.value, manifest: file ? manifest : undefined };
  return { ...onTargets(kubectl, { verb: 'patch', ...change }), files: given.files, text: file ? given.text : '' };
}

/** A patch's text, placed where it stands in the command, as far as its quoting allows. */
function inlineText(text: string, source: Snippet): Snippet {
  const lines = text.split('\n');
  const flag = source.lines.findIndex((line) => /(?:^|\s)(?:-p|--patch)\b/.test(line));
  const from = sliceLines(source, Math.max(flag, 0), source.lines.length);
  const margins = lines.map((line, row) => (from.margins[row] ?? 0) + Math.max(from.lines[row]?.indexOf(line) ?? 0, 0));
  return { ...from, lines, margins };
}
