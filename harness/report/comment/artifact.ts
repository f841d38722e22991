import { type UnzipFileInfo, unzipSync } from 'fflate';
import { z } from 'zod';
import { InputError, messageOf } from '../../base/errors.js';
import { parseReport } from '../../model/result/read.js';
import type { Report } from '../../model/result/schema.js';
import { decode } from '../../read/workspace/encoding.js';
import type { GitHub } from './api.js';

const MAX_MIB = 16;
const MAX_BYTES = MAX_MIB * 2 ** 20;
const FILE = 'report.json';

const listSchema = z.object({
  artifacts: z.array(z.object({ id: z.int(), size_in_bytes: z.number(), expired: z.boolean() })),
});

/** The report that a workflow run saved, if it saved one. A pull request can put anything there. */
export async function fetchReport(github: GitHub, runId: number, name: string): Promise<Report | undefined> {
  const query = new URLSearchParams({ name, per_page: '100' });
  const { artifacts } = await github.get(`actions/runs/${runId}/artifacts?${query}`, listSchema);
  // Each attempt of a run can leave one.
  const [latest] = artifacts.filter(({ expired }) => !expired).sort((a, b) => b.id - a.id);
  if (!latest) return undefined;
  if (latest.size_in_bytes > MAX_BYTES) throw tooLarge(name);
  const zip = await github.download(`actions/artifacts/${latest.id}/zip`);
  return parseReport(unpack(zip, name), `${FILE} in artifact ${name}`);
}

/** In memory, since unpacking a stranger's archive to disk would let it choose paths and sizes. */
function unpack(zip: Buffer, name: string): string {
  const unreadable = (why: string, cause?: unknown): InputError =>
    new InputError(
      'BAD_ARTIFACT',
      `Artifact ${name} cannot be read: ${why}. Let only the docprobe action use that name.`,
      { cause },
    );
  let bytes: Uint8Array | undefined;
  try {
    // A file is unpacked into a buffer of the size that it declares, so a false size cannot exhaust memory.
    const filter = ({ name: path, originalSize }: UnzipFileInfo): boolean => {
      if (path === FILE && originalSize > MAX_BYTES) throw tooLarge(name);
      return path === FILE;
    };
    bytes = unzipSync(zip, { filter })[FILE];
  } catch (cause) {
    throw cause instanceof InputError ? cause : unreadable(`it is not a zip archive (${messageOf(cause)})`, cause);
  }
  if (!bytes) throw unreadable(`it holds no ${FILE}`);
  return decode(bytes);
}

function tooLarge(name: string): InputError {
  const message = `Artifact ${name} is over ${MAX_MIB} MiB, too large for a comment. Read the run's summary instead.`;
  return new InputError('ARTIFACT_TOO_LARGE', message);
}
