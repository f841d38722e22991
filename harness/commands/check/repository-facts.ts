// What the repository's own source says of its next release, where the cluster cannot.

import type { Policy } from '../../judge/waivers.js';
import type { Kind } from '../../model/kube/discovery.js';
import { isCrd, withCrds } from '../../model/kube/discovery.js';
import { needsCrds } from '../../model/kube/groups.js';
import { apiVersionOf, groupOf } from '../../model/kube/objects.js';
import { LIMITS } from '../../model/source/limits.js';
import { noveltyIn } from '../../plan/schema-only.js';
import { NO_CLUSTER } from '../../plan/trial.js';
import { manifestsAt } from '../../read/config/manifests.js';
import { isYaml } from '../../read/workspace/file-types.js';
import { filesUnder } from '../../read/workspace/find-files.js';
import { readText, type Workspace } from '../../read/workspace/workspace.js';
import { findCrds } from './find-crds.js';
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
  const kindsByGroup = new Map<string, { file: string; kinds: Kind[] }[]>();
  const crdsOf = (group: string): { file: string; kinds: Kind[] }[] => {
    const found =
      kindsByGroup.get(group) ??
      findCrds(workspace, filesUnder(workspace, '.'), (each) => each === group).paths.map((file) => ({
        file,
        kinds: withCrds(NO_CLUSTER.discovery, manifestsAt(workspace, [{ path: file }]).objects.filter(isCrd), 'page')
          .kinds,
      }));
    kindsByGroup.set(group, found);
    return found;
  };
  return {
    crdThatKnows(object) {
      const group = groupOf(apiVersionOf(object));
      return needsCrds(group) ? crdsOf(group).find(({ kinds }) => !noveltyIn(object, kinds))?.file : undefined;
    },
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
