// Pull requests as data: the files of the base, and what the change does to them.
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { compareBase } from '../../harness/commands/check/gate/gate.js';
import type { Runner } from '../../harness/commands/check/runner.js';
import { exitCodeOf } from '../../harness/report/compare/exit-code.js';
import { folderWith, writeFiles } from './folder.js';
import { commit, git } from './git.js';

/** By path: a file's content, where a link points, or null for a file or folder that goes. */
export type Edits = Record<string, string | Uint8Array | { link: string } | null>;

export function edit(root: string, edits: Edits): void {
  for (const [path, content] of Object.entries(edits)) {
    rmSync(join(root, path), { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, join(root, path));
    else writeFiles(root, { [path]: content });
  }
}

/** A repository with `base` on main, and `change` committed on a branch. */
export function pullRequest(base: Edits, change: Edits = {}): string {
  const root = folderWith();
  git(root, 'init', '--quiet', '--initial-branch', 'main');
  edit(root, base);
  commit(root);
  git(root, 'checkout', '--quiet', '-b', 'change');
  edit(root, change);
  commit(root);
  return root;
}

export async function gate(runner: Runner, root: string, all = false) {
  const { comparison } = await compareBase(runner, [], { ref: 'main', all }, { root });
  const rows = comparison.rows.map(({ change, blocking }) => (blocking ? `${change}!` : change));
  return { exitCode: exitCodeOf(comparison), rows, comparison, warnings: comparison.after.warnings ?? [] };
}

export const config = (settings: object): Edits => ({ 'docprobe.yaml': stringify(settings) });

/** The server answers for a ConfigMap at once, so these keep a test short. */
export const sound = (name: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  owner: ${name}\n`;
export const faulty = (name: string) => sound(name).replace('data:\n  owner', 'dataa:\n  owner');
