// The saved form of a run. Fields beyond the first few of each object are optional, and unknown ones are kept,
// so that a file written by any release opens whole in any other.
import { z } from 'zod';

const line = z.int().min(1);
const strings = z.array(z.string());

const excerptSchema = z.looseObject({
  line: line.describe('The number of the first of `lines`.'),
  lines: strings,
});

const findingSchema = z.looseObject({
  rule: z.string().describe('A stable id, explained in docs/rules.md.'),
  severity: z.enum(['error', 'warning']),
  message: z.string(),
  brief: z.string().optional().describe('A few words for a table cell.'),
  quote: z.string().optional().describe("The cluster's own words, whole."),
  file: z.string(),
  line,
  column: line,
  excerpt: excerptSchema.optional().describe('The lines of `file` around `line`.'),
});

const probeSchema = z.looseObject({
  target: z.string().describe('The object that the probe tests, such as "Queue team-a".'),
  requests: z.record(z.string(), z.string()),
  outcome: z.string().optional().describe('running or pending.'),
  message: z.string().optional().describe("The scheduler's words on a probe that is pending."),
  advisory: z.boolean().optional().describe('No verdict rests on it.'),
  omits: strings.optional().describe('The resources that it does not ask for, since its target allows none.'),
});

const resultSchema = z.looseObject({
  id: z.string().describe('Unique within the run.'),
  page: z.string(),
  line: line.describe('The line of the opening fence, or of the kubectl command.'),
  heading: z.string(),
  status: z.enum(['passed', 'failed', 'skipped', 'inconclusive']),
  outcome: z
    .string()
    .optional()
    .describe('What the cluster did: running, accepted, pending or rejected. For a chart: rendered.'),
  asFarAsShown: z
    .boolean()
    .optional()
    .describe('It has a placeholder or an ellipsis, and passed by a strict dry run of the rest.'),
  outputCompared: z
    .boolean()
    .optional()
    .describe('The output that the page shows was compared with what kubectl printed.'),
  reason: z
    .looseObject({
      code: z.string(),
      message: z.string(),
      needs: z.string().optional().describe('The id of the example that this one needs, when that is what stops it.'),
      subject: z.string().optional().describe('What the cluster lacks, such as an API group.'),
      addon: z.string().optional().describe('The add-on that has it.'),
      pinned: z
        .string()
        .optional()
        .describe('The version that the page pins, of a chart that the repository has at another.'),
      clusterDown: z.boolean().optional().describe('No cluster would stay up, whatever was tried on it.'),
    })
    .optional()
    .describe('Why the example was skipped or is inconclusive.'),
  findings: z.array(findingSchema),
  name: z.string().optional().describe("The example's `id` directive."),
  text: z.string().optional().describe("The example's YAML or command, and the files that it applies."),
  files: strings.optional().describe('The files that the example applies or includes.'),
  objects: strings.optional().describe('Its objects, each as group/kind/namespace/name.'),
  prerequisites: strings.optional().describe('What was taken from elsewhere on the page.'),
  standIns: strings.optional().describe('What docprobe supplied, as any reader would.'),
  probes: z.array(probeSchema).optional(),
  notes: strings.optional().describe('Where the trial departed from the page, such as a dry run or a cap on pods.'),
  expects: strings.optional().describe('What its `expect` directives say. Each is proved if the example passed.'),
  end: z.string().optional().describe('In a reproduction, what had become of its pods after the last step.'),
  wrapper: z.string().optional().describe('For a fragment, the kind and the path in which it was tried.'),
  proposal: z.boolean().optional().describe('Its page is a design proposal, where findings are warnings.'),
  known: z.boolean().optional().describe('A failure that the baseline holds, which does not fail the check.'),
});

const runSchema = z.looseObject({
  schemaVersion: z.literal(1),
  kind: z.literal('run'),
  toolVersion: z.string(),
  revision: z
    .looseObject({
      commit: z.string(),
      dirty: z.boolean(),
      url: z.string().optional().describe("Where the commit's files can be browsed."),
    })
    .optional(),
  command: z.string().optional().describe('The command that repeats the run, from the root.'),
  shard: z
    .looseObject({
      index: line,
      total: line,
      of: z.string().describe('A digest of all the work that was divided, and of the texts and the config behind it.'),
    })
    .optional(),
  environment: z.looseObject({
    name: z.string().describe('"none" when nothing needed a cluster.'),
    versions: z.record(z.string(), z.string()),
    simulated: strings,
    absent: strings,
  }),
  overrides: strings.optional().describe('What the flags and the config put in place of the defaults.'),
  fixtures: z.string().optional().describe('A digest of the CRDs, set-up manifests and nodes that the project added.'),
  warnings: strings.optional().describe('What was not read, and what in the config had no effect.'),
  caveats: strings.optional().describe('In a reproduction, what the report speaks of and the run did not use.'),
  untriedManifests: z.int().min(1).optional().describe('How many manifest files no page applies and no path names.'),
  examples: z.array(resultSchema),
  staleBaseline: z
    .array(z.looseObject({ page: z.string(), line, heading: z.string() }))
    .optional()
    .describe('Failures in the baseline that no longer occur.'),
});

const rowSchema = z.looseObject({
  heading: z.string(),
  change: z
    .string()
    .describe(
      'fixed, broken, uncovered, still-failing, no-longer-tested, newly-tested, changed, added, removed, inconclusive or unchanged.',
    ),
  blocking: z.boolean(),
  moved: z.boolean().optional().describe('The example is now on another page.'),
  probesDiffer: z.boolean().optional().describe('The two sides were tried with different probes.'),
  before: resultSchema.optional(),
  after: resultSchema.optional(),
});

const comparisonSchema = z.looseObject({
  schemaVersion: z.literal(1),
  kind: z.literal('comparison'),
  command: z.string().optional().describe('The command that repeats the comparison, from the root.'),
  before: runSchema,
  after: runSchema,
  rows: z.array(rowSchema),
});

export const reportSchema = z.discriminatedUnion('kind', [runSchema, comparisonSchema]);

/** A type without the index signature that keeps unknown fields, so that a mistyped field does not compile. */
type Known<T> = T extends (infer Item)[]
  ? Known<Item>[]
  : T extends Record<string, string>
    ? T
    : T extends object
      ? { [K in keyof T as string extends K ? never : K]: Known<T[K]> }
      : T;

export type Finding = Known<z.infer<typeof findingSchema>>;
export type Probe = Known<z.infer<typeof probeSchema>>;
export type Result = Known<z.infer<typeof resultSchema>>;
export type Run = Known<z.infer<typeof runSchema>>;
export type Row = Known<z.infer<typeof rowSchema>>;
export type Comparison = Known<z.infer<typeof comparisonSchema>>;
export type Report = Run | Comparison;
