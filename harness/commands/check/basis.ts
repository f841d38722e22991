import { createHash } from 'node:crypto';
import { InputError } from '../../base/errors.js';
import { LIMITS } from '../../model/source/limits.js';
import { filesAt } from '../../read/config/manifests.js';
import type { Page } from '../../read/reader/example.js';
import { readText } from '../../read/workspace/workspace.js';
import { addonFilesOf } from './own-addons.js';
import type { Project } from './project.js';
import { attempt } from './site.js';

/** A digest of all that the verdicts on `pages` follow from, but for the programs. It holds no path of the machine. */
export function basisOf(projects: Project[], pages: Page[]): string {
  const hash = createHash('sha256');
  const add = (data: unknown): unknown => hash.update(JSON.stringify(data));
  for (const { root, workspace, options, config, crds, setup, pinned } of projects) {
    if (pinned) add(pinned.crds);
    add([config, options.versions, options.addons ?? []]);
    for (const location of [...crds, ...setup, ...addonFilesOf(root, options)]) {
      for (const file of filesAt(workspace, location)) {
        const text = attempt(() => readText(location.outside ?? workspace, file, LIMITS.fileBytes));
        add(text instanceof InputError ? text.code : (text ?? ''));
      }
    }
  }
  for (const { texts } of pages) add([...texts]);
  return hash.digest('hex');
}
