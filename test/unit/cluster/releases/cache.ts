import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

/** An empty cache for one test. `files` lists the files in it. */
export function emptyCache(): { folder: string; files(): string[] } {
  const folder = mkdtempSync(join(tmpdir(), 'cache-'));
  vi.stubEnv('DOCPROBE_CACHE_DIR', folder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const entries = () => readdirSync(folder, { recursive: true, withFileTypes: true });
  return {
    folder,
    files: () =>
      entries()
        .flatMap((each) => (each.isDirectory() ? [] : each.name))
        .sort(),
  };
}
