// Reports on disk.
import { readFileSync, statSync } from 'node:fs';
import { codeOf, InputError, messageOf } from '../../base/errors.js';
import type { Report, Run } from '../../model/result/schema.js';
import { decode } from '../../read/workspace/encoding.js';

function readSaved(path: string): string {
  try {
    // PowerShell's > saves as UTF-16.
    return decode(readFileSync(path));
  } catch (cause) {
    const problem = codeOf(cause) === 'ENOENT' ? 'does not exist' : `cannot be read (${messageOf(cause)})`;
    throw new InputError('NO_REPORT', `${path} ${problem}. Check the path.`, { cause });
  }
}

/** A JSON file is a report, unless it is a manifest. */
export function isSavedReport(path: string): boolean {
  if (!/\.json$/i.test(path) || !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const text = readSaved(path);
  return text.includes('"schemaVersion"') || !text.includes('"apiVersion"');
}

export async function readSavedReport(path: string): Promise<Report> {
  return (await import('../../model/result/read.js')).parseReport(readSaved(path), path);
}

export async function readSavedRun(path: string): Promise<Run> {
  const report = await readSavedReport(path);
  if (report.kind === 'run') return report;
  throw new InputError('NOT_A_RUN', `${path} is a comparison. Give a run, as \`check --output json=FILE\` saves.`);
}
