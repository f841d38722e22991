// Extracts pages from memory, and words the examples so that a test can state them in a line.

import { kindOf, nameOf } from '../../../../harness/model/kube/objects.js';
import type { Action, Example } from '../../../../harness/read/reader/example.js';
import { type ExtractOptions, extractPage } from '../../../../harness/read/reader/extract.js';
import { workspaceOf as workspaceOfTree } from '../../../../harness/read/workspace/tree.js';
import type { Workspace } from '../../../../harness/read/workspace/workspace.js';
import type { Files } from '../../../support/folder.js';

export const PAGE = 'docs/page.md';

export function workspaceOf(files: Files): Workspace {
  const list = (folder: string) => {
    const prefix = folder === '.' ? '' : `${folder}/`;
    const below = Object.keys(files).flatMap((path) =>
      path.startsWith(prefix) ? [path.slice(prefix.length).split('/')] : [],
    );
    return [...new Map(below.map(([name = '', more]) => [name, { name, type: more ? 'folder' : 'file' }])).values()];
  };
  return workspaceOfTree({
    typeOf: (path) => (Object.hasOwn(files, path) ? 'file' : list(path).length > 0 ? 'folder' : undefined),
    targetOf: () => undefined,
    read: (path, maxBytes) => (Buffer.byteLength(files[path]) > maxBytes ? undefined : Buffer.from(files[path])),
    list,
  });
}

export const examplesIn = (page: string | Uint8Array, files: Files = {}, options: ExtractOptions = {}) =>
  extractPage(workspaceOf({ ...files, [PAGE]: page }), PAGE, options).examples;

function wordsFor(action: Action): string {
  const { value } = action.manifest;
  return `${action.verb} ${nameOf(value) || kindOf(value) || 'fragment'}${action.namespace ? ` in ${action.namespace}` : ''}`;
}

/** Such as "3 apply web", "3 skip sketch" or "3 yaml-syntax at 5:2". */
export function summaryOf({ place, actions, skip, kubectl, faults: [fault] }: Example): string {
  if (fault) return `${place.line} ${fault.rule} at ${fault.place.line}:${fault.place.column}`;
  if (skip) return `${place.line} skip ${skip.code}`;
  const targets = (kubectl?.targets ?? []).map(({ type, name }) => `${kubectl?.verb} ${type} ${name}`.trimEnd());
  return `${place.line} ${[...actions.map(wordsFor), ...targets].join(', ') || kubectl?.verb}`;
}

/** Without the commands that only read. */
export const found = (...given: Parameters<typeof examplesIn>) =>
  examplesIn(...given)
    .filter(({ isAside }) => !isAside)
    .map(summaryOf);

/** Four lines of YAML, with no line end. */
export const yaml = (name = 'web') => `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}`;
export const fence = (label: string, body: string) => `\`\`\`${label}\n${body}\n\`\`\`\n`;
export const indent = (margin: string, text: string) => text.replace(/^(?=.)/gm, margin);

export function manifestOf(example: Example | undefined) {
  const action = example?.actions[0];
  if (!action) throw new Error(`no manifest in ${example && summaryOf(example)}`);
  return action.manifest;
}
