// docprobe.lock: the digest of each thing that the pages take from elsewhere.
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { codeOf, InputError, messageOf } from '../../base/errors.js';
import { numberAt } from '../../base/json.js';
import { LIMITS } from '../../model/source/limits.js';
import { readText, type Workspace } from '../workspace/workspace.js';
import { LOCK_FILE } from './defaults.js';

const sha256 = z.string().regex(/^[\da-f]{64}$/);
const ofFile = z.strictObject({ sha256 });
const ofChart = z.strictObject({
  sha256,
  version: z
    .string()
    .regex(/^\w[\w.+-]*$/)
    .optional(),
});
/** A commit is the digest of all its files, however a later docprobe chooses among them. */
const ofCommit = z.strictObject({ commit: z.string().regex(/^(?:[\da-f]{40}|[\da-f]{64})$/) });
const absent = z.strictObject({ absent: z.literal(true) });
const url = z.url({ protocol: /^https?$/ });

const lockSchema = z.strictObject({
  version: z.literal(1),
  /** The URLs that pages apply. */
  manifests: z.record(url, z.union([ofFile, absent])).default({}),
  /** Each as its repository's URL and its name, and then `#` and the version, if the page asks for one. */
  charts: z.record(z.url({ protocol: /^(?:https?|oci)$/ }), z.union([ofChart, absent])).default({}),
  /** Each as `URL//PATH?ref=REF`. */
  kustomizations: z.record(url, z.union([ofCommit, absent])).default({}),
  /** The URLs among the config's `crds`. */
  crds: z.record(url, z.union([ofFile, ofCommit, absent])).default({}),
  /** The catalogue's files, as GROUP/KIND in lower case. */
  catalog: z.record(z.string().regex(/^[a-z\d][a-z\d.-]*\/[a-z\d]+$/), z.union([ofCommit, absent])).default({}),
});

export const SECTIONS = ['manifests', 'charts', 'kustomizations', 'crds', 'catalog'] as const;

export type Section = (typeof SECTIONS)[number];
export interface Pin {
  sha256?: string;
  version?: string;
  commit?: string;
  absent?: true;
}
export type Lock = { version: 1 } & Record<Section, Record<string, Pin>>;

export interface Entry extends Pin {
  section: Section;
  name: string;
}

export const entriesIn = (lock: Lock): Entry[] =>
  SECTIONS.flatMap((section) => Object.entries(lock[section]).map(([name, pin]) => ({ section, name, ...pin })));

export const emptyLock = (): Lock => ({
  version: 1,
  manifests: {},
  charts: {},
  kustomizations: {},
  crds: {},
  catalog: {},
});

/** For a lock that is being replaced. A later release's is still refused. */
export function lockOrNone(workspace: Workspace): Lock {
  try {
    return readLock(workspace);
  } catch (error) {
    if (codeOf(error) === 'LOCK') return emptyLock();
    throw error;
  }
}

export function readLock(workspace: Workspace): Lock {
  const refusal = (problem: string): InputError =>
    new InputError('LOCK', `${LOCK_FILE} ${problem}. Restore it, or run \`docprobe lock --update\`.`);
  const text = readText(workspace, LOCK_FILE, LIMITS.fileBytes) ?? 'version: 1';
  let data: unknown;
  try {
    data = parse(text, { logLevel: 'error' });
  } catch (error) {
    throw refusal(`does not parse: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}`);
  }
  if ((numberAt(data, 'version') ?? 1) > 1)
    throw new InputError('LOCK_VERSION', `${LOCK_FILE} was written by a later docprobe. Upgrade docprobe.`);
  const { data: lock, error } = lockSchema.safeParse(data);
  if (!lock) throw refusal(`is not valid at \`${error.issues[0]?.path.join(' ') || 'version'}\``);
  return lock;
}

export const lockText = ({ version, ...sections }: Lock): string =>
  `# Written by \`docprobe lock\`. Commit it.\nversion: ${version}\n${stringify(sections, { sortMapEntries: true, aliasDuplicateObjects: false })}`;
