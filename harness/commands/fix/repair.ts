// From a repair of a manifest to the characters that change in its file.

import { isUtf8 } from 'node:buffer';
import { isCollection, isMap, isNode, isPair, isScalar, type Node, stringify, type YAMLMap } from 'yaml';
import { type Fields, type Path, withValue } from '../../base/json.js';
import type { Repair } from '../../model/result/fault.js';
import { LIMITS } from '../../model/source/limits.js';
import { follow, type Manifest } from '../../model/source/manifest.js';
import { type Place, placeOfOffset, type Snippet, textOf } from '../../model/source/snippet.js';
import type { Workspace } from '../../read/workspace/workspace.js';

/** A change to a file. Line and column count from 1, and `insert` has LF line ends. */
type Splice = { line: number; column: number; remove: number; insert: string } | { line: number; removeLines: number };

/** An edit that is not made, and why. */
export class NoEdit {
  constructor(readonly why: string) {}
}

const startOf = (node: unknown): number => (isNode(node) && node.range?.[0]) || 0;

/** The file with the repair made, or why it cannot be. */
export function repairedFile(workspace: Workspace, repair: Repair): Uint8Array | NoEdit {
  const { snippet } = repair.manifest;
  const bytes = workspace.read(snippet.file, LIMITS.fileBytes) ?? new Uint8Array();
  if (!isUtf8(bytes))
    return new NoEdit(`${snippet.file} is not UTF-8, and fix writes no other encoding. Save it as UTF-8`);
  const [, mark = '', text = ''] = /^(\uFEFF?)(.*)$/s.exec(Buffer.from(bytes).toString()) ?? [];
  const lines = text.split(/\r\n|\r|\n/);
  const splices = splicesFor(repair, lines);
  if (!splices.every((splice) => splice !== undefined))
    return new NoEdit('its YAML is written in a way that has no safe edit');
  // A column is known only in the text that was sent.
  const isAsWritten = ({ line }: Splice): boolean =>
    (lines[line - 1] ?? '').includes(snippet.lines[line - snippet.line]?.trimStart() ?? '');
  if (!splices.every(isAsWritten))
    return new NoEdit('a command fills in that line before it is sent, so an edit could lose its placeholder');
  // From the bottom up, so that the lines of each are still where they were.
  return Buffer.from(mark + splices.sort((a, b) => b.line - a.line).reduce(applySplice, text));
}

/** Every other character stays as it is. New lines end as their neighbour does. */
function applySplice(text: string, splice: Splice): string {
  const parts = text.split(/(\r\n|\r|\n)/);
  const index = 2 * (splice.line - 1);
  if ('removeLines' in splice) return parts.toSpliced(index - 1, 2 * splice.removeLines).join('');
  const { column, remove, insert } = splice;
  const [old = '', end = parts[index - 1] ?? '\n'] = parts.slice(index, index + 2);
  return parts
    .with(index, old.slice(0, column - 1) + insert.replaceAll('\n', end) + old.slice(column - 1 + remove))
    .join('');
}

/** `lines` are those of the manifest's file. A splice is undefined where the YAML is written in a way that has none. */
function splicesFor(repair: Repair, lines: string[]): (Splice | undefined)[] {
  const { manifest, path } = repair;
  const { depth, node, pair } = follow(manifest, path);
  const isWritten = depth === path.length;
  // What the author wrote is never replaced, even if it is empty.
  if (repair.op === 'add') return [isWritten ? undefined : addition(manifest, path, repair.value, lines)];
  if (!isWritten) return [undefined];
  switch (repair.op) {
    case 'rename':
      return [reword(pair?.key, repair.key, manifest.snippet)];
    case 'replace':
      return [reword(node, repair.value, manifest.snippet)];
    case 'quote':
      return [quote(node, manifest.snippet, lines)];
    case 'move':
      return move(manifest, path, repair.to, lines);
  }
}

function addition(manifest: Manifest, path: Path, value: unknown, lines: string[]): Splice | undefined {
  const { depth, node } = follow(manifest, path);
  const fields = withValue<Fields>({}, path.slice(depth), value);
  if (isMap(node) && node.flow) return intoFlow(node, fields, manifest.snippet);
  // A lone setting reads better above a long block than below it.
  const isLone = typeof value === 'string' || JSON.stringify(value) === '{}';
  const goesFirst = isLone && isMap(node) && node.items.some((each) => isCollection(each.value));
  return intoBlock(manifest, path, lines, goesFirst, (indent) => stringify(fields, { indent }).trimEnd());
}

/** Takes the field's own lines, with their comments, out of one block map and into another. */
function move(manifest: Manifest, path: Path, to: Path, lines: string[]): (Splice | undefined)[] {
  const { snippet } = manifest;
  const { pair } = follow(manifest, path);
  const { node: holder } = follow(manifest, path.slice(0, -1));
  const { line, column } = placeOfOffset(snippet, startOf(pair?.key));
  const own = lines.slice(line - 1, placeOfOffset(snippet, endOf(pair, snippet)).line);
  const hasOwnLines = isMap(holder) && !holder.flow && /^[\s>]*$/.test(own[0]?.slice(0, column - 1) ?? '');
  const parents = to.slice(follow(manifest, to).depth);
  if (!hasOwnLines || holder.items.length === 1 || parents.some((key) => typeof key === 'number')) return [undefined];
  const draw = (indent: number): string => {
    // A comment may start to the left of the field.
    const inner = own.map(
      (text) => ' '.repeat(indent * parents.length) + text.slice(Math.min(column - 1, text.search(/[^\s>]|$/))),
    );
    return [...parents.map((key, level) => `${' '.repeat(indent * level)}${key}:`), ...inner].join('\n');
  };
  const added = intoBlock(manifest, to, lines, false, draw);
  const removed = { line, removeLines: own.length };
  // A field that ends the map which it joins would be added to one of the lines that go.
  if (!added || added.line < line || added.line >= line + own.length) return [added, removed];
  return [removed, { ...added, line: line - 1, column: (lines[line - 2]?.length ?? 0) + 1 }];
}

/** Adds the lines that `draw` gives to the deepest block map that is written on the way to `path`. */
function intoBlock(
  manifest: Manifest,
  path: Path,
  lines: string[],
  goesFirst: boolean,
  draw: (indent: number) => string,
): Splice | undefined {
  const { snippet } = manifest;
  const { node, pair } = follow(manifest, path);
  const parent = pair && placeOfOffset(snippet, startOf(pair.key));
  const marginOf = ({ line, column }: Place): string =>
    (lines[line - 1] ?? '').slice(0, column - 1).replace(/[^\s>]/g, ' ');
  const below = (line: number, margin: string, indent: number): Splice => {
    const insert = `\n${draw(indent).replace(/^/gm, margin)}`;
    return { line, column: (lines[line - 1]?.length ?? 0) + 1, remove: 0, insert };
  };
  if (parent && isScalar(node) && node.source === '') return below(parent.line, `${marginOf(parent)}  `, 2);
  if (!isMap(node) || node.flow) return undefined;
  const first = placeOfOffset(snippet, startOf(node.items[0]?.key));
  const indent = parent && first.column > parent.column ? first.column - parent.column : 2;
  const line = parent && goesFirst ? parent.line : placeOfOffset(snippet, endOf(node, snippet)).line;
  return below(line, marginOf(first), indent);
}

function quote(node: unknown, snippet: Snippet, lines: string[]): Splice | undefined {
  if (!isScalar(node) || node.type !== 'PLAIN' || !node.source) return undefined;
  const { line, column } = placeOfOffset(snippet, startOf(node));
  // YAML that a command holds in double quotes would end at the first of ours.
  const opening = lines[snippet.line - 1]?.charAt((snippet.margins[0] ?? 0) - 1);
  const mark = opening === '"' ? "'" : '"';
  return { line, column, remove: node.source.length, insert: `${mark}${node.source}${mark}` };
}

/** The offset just after the last character that is written for `node`, before any comment. */
function endOf(node: unknown, snippet: Snippet): number {
  if (isPair(node))
    return isScalar(node.value) && node.value.source === ''
      ? endOf(node.key, snippet)
      : endOf(node.value ?? node.key, snippet);
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1), snippet);
  return textOf(snippet)
    .slice(0, (node as Node | undefined)?.range?.[1])
    .trimEnd().length;
}

function reword(node: unknown, word: string, snippet: Snippet): Splice | undefined {
  if (!isScalar(node) || !node.range) return undefined;
  const quotes = node.type === 'PLAIN' ? 0 : 1;
  const [start, end] = [node.range[0] + quotes, node.range[1] - quotes];
  if (textOf(snippet).slice(start, end) !== node.value) return undefined;
  const { line, column } = placeOfOffset(snippet, start);
  return { line, column, remove: end - start, insert: word };
}

function intoFlow(map: YAMLMap, addition: Fields, snippet: Snippet): Splice {
  const last = map.items.at(-1);
  const isJson = isScalar(last?.key) ? last.key.type === 'QUOTE_DOUBLE' : textOf(snippet).trimStart().startsWith('{');
  const written = stringify(addition, {
    collectionStyle: 'flow',
    flowCollectionPadding: textOf(snippet)[startOf(map) + 1] === ' ',
    lineWidth: 0,
    ...(isJson && { defaultKeyType: 'QUOTE_DOUBLE', defaultStringType: 'QUOTE_DOUBLE' }),
  });
  const { line, column } = placeOfOffset(snippet, last ? endOf(last, snippet) : startOf(map) + 1);
  return { line, column, remove: 0, insert: `${last ? ', ' : ''}${written.trim().slice(1, -1).trim()}` };
}
