// Scripts in place of Go and micromamba, whose real work takes minutes.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { packagePath } from '../../../../harness/base/package.js';
import { findOnPath } from '../../../../harness/cluster/programs/find-on-path.js';
import { bundles } from '../../../support/bundles.js';
import { folderWith } from '../../../support/folder.js';

/** What `go build …/kwok` and `micromamba create --yes --prefix DIR … etcd` leave. */
export const BUILD_KWOK = 'echo built > built/kwok';
export const INSTALL_ETCD = 'mkdir -p "$4/bin"; echo installed > "$4/bin/etcd"';

/** Makes a folder the whole of PATH. Its scripts know it as $TOOLS. */
export function useTools(scripts: Record<string, string> = {}, goVersion = 'go1.26.8') {
  const folder = folderWith();
  for (const name of ['head', 'mkdir', 'sleep']) symlinkSync(findOnPath([name]) ?? name, join(folder, name));
  const read = (name: string): string =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '';
  const write = (name: string, script = ''): void =>
    writeFileSync(
      join(folder, name),
      `#!/bin/sh -e\nif [ "$1" = env ]; then echo ${goVersion}; exit; fi\nif [ "$1" = mod ]; then mkdir -p built; echo "{\\"Dir\\": \\"$TOOLS\\"}"; exit; fi\necho ${name} "$@" >> "$TOOLS/calls"\n${script}\n`,
      {
        mode: 0o755,
      },
    );
  for (const [name, script] of Object.entries(scripts)) write(name, script);
  vi.stubEnv('PATH', folder);
  vi.stubEnv('TOOLS', folder);
  return { read, write, calls: () => read('calls').split('\n').filter(Boolean) };
}

export interface Getting {
  child: ChildProcess;
  progress(): string;
  /** The paths, or the error's code and message. */
  outcome: Promise<Record<string, string>>;
}

/** Another docprobe, which gets the programs. `wrapper` is a command to run it under. */
export function getInChild(wanted: Record<string, string>, source: string, wrapper: string[] = []): Getting {
  const script = `
    import { getPrograms } from '${pathToFileURL(packagePath('dist/cluster/programs/programs.js'))}';
    const task = { signal: new AbortController().signal, progress: console.error, notice: console.error };
    const getting = getPrograms(${JSON.stringify(bundles(wanted))}, { source: '${source}' }, task);
    console.log(JSON.stringify(await getting.catch(({ code, message }) => ({ code, message }))));`;
  const [command = '', ...args] = [...wrapper, process.execPath, '--input-type=module', '-e', script];
  const child = spawn(command, args);
  onTestFinished(() => void child.kill('SIGKILL'));
  let progress = '';
  child.stderr.on('data', (chunk) => {
    progress += chunk;
  });
  const outcome = Promise.all([text(child.stdout), once(child, 'exit')]).then(([json]) => JSON.parse(json || '{}'));
  return { child, progress: () => progress, outcome };
}
