// The JSON and YAML files inside a ConfigMap, which the API server stores unread.

import type { Diagnosis } from '../addons/diagnosis.js';
import { messageOf } from '../base/errors.js';
import { fieldsAt } from '../base/json.js';
import { apiVersionOf, isKind } from '../model/kube/objects.js';
import { wholeFile } from '../model/source/snippet.js';
import { PLACEHOLDER } from '../read/reader/placeholders.js';
import { readYaml } from '../read/reader/yaml/read.js';
import { isManifestFile, isYaml } from '../read/workspace/file-types.js';
import { configPart } from './subjects/subjects.js';
import { type ClusterSnapshot, isWrite, type Step } from './trial.js';

/** Templates, comments and elisions: a file with one of these is not meant to parse as it stands. */
const NOT_PLAIN = new RegExp(String.raw`${PLACEHOLDER.source}|\{\{|\{%|\.\.\.|…|(?:^|\s)\/[/*]`);

/** A warning for each key that is named as a JSON or YAML file and does not parse. Only its reader could prove a failure. */
export function brokenFilesIn(object: unknown): Diagnosis[] {
  if (!isKind(object, '', 'ConfigMap')) return [];
  return Object.entries(fieldsAt(object, 'data')).flatMap(([key, text]): Diagnosis[] => {
    const isPlainFile = isManifestFile(key) && typeof text === 'string' && text.trim() !== '' && !NOT_PLAIN.test(text);
    const problem = isPlainFile ? problemOf(key, text) : undefined;
    return problem
      ? [{ rule: 'embedded-syntax', severity: 'warning', path: ['data', key], message: `in \`${key}\`, ${problem}` }]
      : [];
  });
}

function problemOf(name: string, text: string): string | undefined {
  if (isYaml(name)) return readYaml(wholeFile(name, text), { verb: 'show', inFile: true }).faults[0]?.message;
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return `the JSON does not parse: ${messageOf(error)}`;
  }
}

/** Has a scheduler load the config file that a ConfigMap holds for it. One of an old version is for another build. */
export function embeddedConfigSteps({ call, origin }: Step, snapshot: ClusterSnapshot): Step[] {
  if (!origin || !isWrite(call) || !isKind(call.object, '', 'ConfigMap')) return [];
  return Object.entries(fieldsAt(call.object, 'data')).flatMap(([key, file]) => {
    const [action] = NOT_PLAIN.test(String(file))
      ? []
      : readYaml(wholeFile(key, String(file)), { verb: 'show', inFile: true }).actions;
    const config = fieldsAt(action?.manifest.value);
    return apiVersionOf(config).endsWith('/v1')
      ? (configPart(config, origin.manifest, ['data', key], snapshot)?.steps ?? [])
      : [];
  });
}
