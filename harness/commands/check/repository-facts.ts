// What the repository's own source says of its next release, where the cluster cannot.

import type { Policy } from '../../judge/waivers.js';
import { groupOf } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import { isYaml } from '../../read/workspace/file-types.js';
import { filesUnder } from '../../read/workspace/find-files.js';
import { readText, type Workspace } from '../../read/workspace/workspace.js';
import { attempt } from './site.js';

/** A program's config file has no CRD, so its Go types say what it takes. */
const isConfigType = (path: string): boolean => /^(?:pkg\/)?apis?\/config\/.*\.go$/.test(path);
const mayHoldWebhooks = (path: string): boolean =>
  /webhook/i.test(path) && isYaml(path) && !/(?:^|\/)(?:tests?|vendor)\//.test(path);

/** Whether a change to the file can change any verdict. */
export const isFactFile = (path: string): boolean => isConfigType(path) || mayHoldWebhooks(path);

/** The files are read only when a fault turns on them. */
export function factsOf(workspace: Workspace): Policy['repository'] {
  let paths: string[] | undefined;
  const textsOf = (isWanted: (path: string) => boolean): string[] => {
    paths ??= filesUnder(workspace, '.').filter(isFactFile);
    return paths
      .filter(isWanted)
      .map((path) => attempt(() => readText(workspace, path, LIMITS.fileBytes)))
      .filter((text) => typeof text === 'string');
  };
  return {
    declares: (field) =>
      textsOf(isConfigType).some((text) => ['"', ','].some((end) => text.includes(`json:"${field}${end}`))),
    // The file may be a chart's template, so only its words are read.
    mutates: ({ apiVersion, plural }) =>
      textsOf(mayHoldWebhooks)
        .flatMap((text) => text.split(/^---/m))
        .map((document) => new Set(document.match(/[\w.-]+/g)))
        .some((words) =>
          ['MutatingWebhookConfiguration', groupOf(apiVersion), plural].every((word) => words.has(word)),
        ),
  };
}
