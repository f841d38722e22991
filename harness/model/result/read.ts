import { InputError } from '../../base/errors.js';
import { type Report, reportSchema } from './schema.js';

const SAVE_ONE = 'Save one with --output json=FILE.';
const MAX_DETAIL = 160;

/** Reads a saved run or comparison. `name` is how errors refer to it. Fields from a later release are kept. */
export function parseReport(text: string, name: string): Report {
  const value = parseJson(text, name);
  if (typeof value !== 'object' || value === null || !('schemaVersion' in value)) {
    throw new InputError('NOT_A_REPORT', `${name} is not a docprobe report. ${SAVE_ONE}`);
  }
  if (typeof value.schemaVersion === 'number' && value.schemaVersion > 1) {
    throw new InputError(
      'REPORT_TOO_NEW',
      `${name} has schemaVersion ${value.schemaVersion}, and this release reads 1. Upgrade docprobe.`,
    );
  }
  const parsed = reportSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  // The path can hold keys from the file, which may be a stranger's.
  const detail = `${issue?.path.join('.')}: ${issue?.message}`.replace(/[^ -~]/g, '?').slice(0, MAX_DETAIL);
  throw new InputError('NOT_A_REPORT', `${name} is not a docprobe report (${detail}). ${SAVE_ONE}`, {
    cause: parsed.error,
  });
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const fault = text.trim() === '' ? 'is empty' : 'is not JSON';
    throw new InputError('NOT_JSON', `${name} ${fault}, so it is no saved report. ${SAVE_ONE}`, { cause });
  }
}
