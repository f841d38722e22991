import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { create } from 'tar';
import { stringify } from 'yaml';
import { type Fields, walk, withValue } from '../data/json.js';
import { render } from '../report/render.js';
import type { Result } from '../result/schema.js';
import { EnvironmentError, InputError, messageOf } from '../runtime/errors.js';
import type { Reproduction } from './repro.js';
import { scriptFiles } from './script.js';
import { maskerOf, withoutSecrets } from './secrets.js';

const DEFAULT_FOLDER = 'docprobe-repro';

const isTaken = (folder: string): boolean => existsSync(folder) || existsSync(`${folder}.tar.gz`);

/** A folder for a bundle that overwrites nothing. */
export function bundleFolder(given: string | undefined): string {
  const folder = given?.replace(/(.)[/\\]+$/, '$1');
  if (folder && isTaken(folder)) throw new InputError('BUNDLE', `${folder} or its archive exists. Give a new name.`);
  let free = folder ?? DEFAULT_FOLDER;
  for (let number = 2; isTaken(free); number++) free = `${DEFAULT_FOLDER}-${number}`;
  return free;
}

export function bundleFiles({ run, sent, objects, events, logs, cluster, addons }: Reproduction): Map<string, string> {
  const { token, key } = cluster?.access ?? {};
  const mask = maskerOf(sent, [token ?? '', key ?? '']);
  const examples = run.examples.map((result) => withoutPageText(result, mask));
  return new Map([
    ...scriptFiles(sent.map((step) => withoutSecrets(step, mask, addons))),
    ['report.md', render({ ...run, examples }, 'markdown')],
    ['versions.json', `${JSON.stringify({ docprobe: run.toolVersion, ...run.environment }, null, 2)}\n`],
    [
      'live-objects.yaml',
      mask(objects.map((object) => stringify(withoutValues(object), { lineWidth: 0 })).join('---\n')),
    ],
    ['events.txt', mask(events.map((line) => `${line}\n`).join(''))],
    ...Object.entries(logs).map(([name, log]) => [`logs/${name}.log`, mask(log)] as const),
  ]);
}

/** A container's commands and variables may hold a secret that no Secret does. */
function withoutValues(object: Fields): Fields {
  const paths = [...walk(object)]
    .map(([path]) => path)
    .filter((path) => ['env', 'args', 'command'].includes(String(path.at(-1))));
  return paths.reduce((rest, path) => withValue(rest, path, undefined), object);
}

/** Lines around a fault may belong to a Secret that did not even parse. */
function withoutPageText({ text: _text, ...result }: Result, mask: (text: string) => string): Result {
  const findings = result.findings.map(({ excerpt: _excerpt, ...finding }) => finding);
  return JSON.parse(JSON.stringify({ ...result, findings }), (_, value) =>
    typeof value === 'string' ? mask(value) : value,
  );
}

/** Writes the folder, and an archive of it to attach. Resolves to the archive's path. */
export async function writeBundle(folder: string, files: Map<string, string>): Promise<string> {
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text, { mode: path.endsWith('.sh') ? 0o755 : 0o644 });
    }
    const file = `${folder}.tar.gz`;
    // Portable leaves out the user's name.
    await create({ file, gzip: true, portable: true, cwd: dirname(resolve(folder)) }, [basename(folder)]);
    return file;
  } catch (cause) {
    throw new EnvironmentError('BUNDLE', `cannot write ${folder}: ${messageOf(cause)}. Try --bundle DIR.`, { cause });
  }
}
