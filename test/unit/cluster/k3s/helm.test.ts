import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { helmInstall } from '../../../../harness/cluster/k3s/helm.js';
import { HELM } from '../../../../harness/model/kube/client-messages.js';
import { folderWith } from '../../../support/folder.js';

/** Installs with a helm that says `complaint` on its first `failures` runs. Gives the outcome and the number of runs. */
async function install(complaint: string, failures: number) {
  const script = `#!/bin/sh\necho >>runs\n[ $(wc -l <runs) -gt ${failures} ] || { cat complaint >&2; exit 1; }\n`;
  const folder = folderWith({ helm: script, complaint });
  const program = join(folder, 'helm');
  chmodSync(program, 0o755);
  const helm = { program, folder, access: { server: 'https://127.0.0.1:1', ca: '' } };
  const chart = { name: 'lamp', namespace: 'lamp', versionFlag: '--lamp', values: [] };
  const outcome = await helmInstall(helm, chart, '.', { timeoutMs: 1000, signal: new AbortController().signal }).then(
    () => 'installed',
    (error) => error.code,
  );
  return [outcome, readFileSync(join(folder, 'runs'), 'utf8').length];
}

it("installs again while the server has yet to list the chart's CRDs, but not for ever", async () => {
  expect(await install(HELM.kindNotListed.recorded, 1)).toEqual(['installed', 2]);
  expect(await install(HELM.kindNotListed.recorded, 9)).toEqual(['HELM', 4]);
});

it('takes any other failure at once', async () => {
  expect(await install(HELM.ownCheck.recorded, 1)).toEqual(['HELM', 1]);
});
