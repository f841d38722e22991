import { z } from 'zod';
import { ADDON_NAMES } from '../../addons/names.js';
import { allFindingRules } from '../../addons/rules.js';
import { ENVIRONMENT_NAMES, VERSION_PATTERN } from '../../cluster/names.js';
import type { Versions } from '../../cluster/versions.js';
import type { RuleId } from '../../model/result/rules.js';
import { PROPOSAL_FOLDERS } from './defaults.js';

const paths = z.array(z.string().min(1));
const version = z.string().regex(VERSION_PATTERN, 'expected a version such as v1.2.3').optional();

const nodeSchema = z.strictObject({
  name: z.string().min(1).describe("The node's name. With a `count`, each name ends in -1, -2 and so on."),
  count: z.int().min(1).max(64).optional().describe('How many such nodes there are. Default: 1.'),
  labels: z.record(z.string(), z.string()).optional().describe("Added to the default node's labels."),
  resources: z
    .record(z.string(), z.union([z.string(), z.number()]))
    .optional()
    .describe('Allocatable amounts that differ from the default node, such as `nvidia.com/gpu: 8`.'),
  taints: z
    .array(
      z.strictObject({
        key: z.string(),
        value: z.string().optional(),
        effect: z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']),
      }),
    )
    .optional()
    .describe('Each with a `key`, an `effect` and perhaps a `value`.'),
});

/** docprobe.yaml. It yields the type, schemas/config.schema.json and docs/config.md. */
export const configSchema = z.strictObject({
  pages: paths.optional().describe('What to try when a command names nothing, as in a .gitignore. Default: the root.'),
  exclude: paths
    .optional()
    .describe('What to leave out, as in a .gitignore. A file that a command names is still tried.'),
  proposals: paths
    .optional()
    .describe(
      `The design proposals, whose findings are warnings, as in a .gitignore. Default: ${PROPOSAL_FOLDERS.join(', ')}.`,
    ),
  env: z.enum(ENVIRONMENT_NAMES).optional().describe('The environment. Default: `local` on Linux, else `k3s`.'),
  addons: z
    .union([
      z.array(z.enum(ADDON_NAMES)),
      z.partialRecord(z.enum(ADDON_NAMES), z.union([z.boolean(), version.unwrap()])),
    ])
    .optional()
    .describe(
      'The add-ons to turn on or, as a map, each with `true`, `false` or a version. KAI is on unless it is `false`. Only `--addon` can name a file.',
    ),
  versions: z
    .strictObject({
      kai: version.describe('KAI-Scheduler.'),
      kubernetes: version.describe('Kubernetes, on `local`.'),
      etcd: version.describe('etcd, on `local`.'),
      kwok: version.describe('KWOK, on `local`.'),
      k3s: version.describe('k3s.'),
      fakeGpuOperator: version.describe('fake-gpu-operator, on `k3s`.'),
    })
    .optional()
    .describe('Versions to use in place of the defaults.'),
  charts: z
    .strictObject({
      kai: z.string().optional().describe("A folder with KAI's chart."),
      fakeGpuOperator: z.string().optional().describe("A folder with fake-gpu-operator's chart."),
    })
    .optional()
    .describe('On `k3s`, charts to install in place of the published ones. `compare --base` refuses a changed chart.'),
  crds: paths
    .optional()
    .describe(
      "Files or folders with the project's own CRDs. Each replaces an installed CRD of its name. Other objects in them are ignored. An entry may also be a file's URL, or a git folder as `URL//PATH?ref=REF`, which `docprobe lock` pins.",
    ),
  hosts: z
    .array(z.string().regex(/^(?:[a-z\d.-]+|\[[\da-f:]+\])$/, 'expected a host name in lower case, with no port'))
    .optional()
    .describe('Further hosts that the lock may fetch from: on any port, by HTTP too, and at a private address.'),
  setup: paths.optional().describe('Files or folders of manifests that are in place before every example, in order.'),
  nodes: z.array(nodeSchema).min(1).optional().describe('On `local`, nodes to have in place of the default one.'),
  urls: z
    .record(z.string().regex(/^https?:\/\//, 'expected the start of a URL'), z.string())
    .optional()
    .describe('From the start of a URL to the folder that it is published from, so that its files are read there.'),
  placeholders: z
    .array(z.string().min(2))
    .optional()
    .describe("The site's own placeholders, such as `_ID_`. A value that holds one is left for the reader to fill in."),
  rules: z
    .partialRecord(z.enum(Object.keys(allFindingRules) as RuleId[]), z.enum(['error', 'warning', 'off']))
    .optional()
    .describe('From a rule id to `error`, `warning` or `off`. An example whose failure is waived counts as skipped.'),
});

export type WrittenConfig = z.infer<typeof configSchema>;

/** The config with each setting in one spelling. */
export type Config = Omit<WrittenConfig, 'addons' | 'versions'> & {
  addons?: Record<string, boolean>;
  versions?: Versions;
};
