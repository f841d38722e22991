// The one shape of an add-on: a file in environments/addons/, or a user's own once its shorthand is spelt out.
// Only types are imported from here on the way to a verdict, since loading zod takes a tenth of a warm run.
import { z } from 'zod';
import type { ChartData } from './k3s/chart-data.js';
import type { ProcessSpec } from './local/supervisor/protocol.js';
import type { Bundle } from './programs/bundles.js';

const names = z.array(z.string());
const fields = z.record(z.string(), z.unknown());

/** Objects, under the API path of their collection. */
const objectGroup = z.record(z.string(), z.array(fields));

/** An object whose condition must be True, or one whose dry run must reach a webhook, and be refused with `denial`. */
const readyCheck = z.union([
  z.strictObject({ get: z.string(), condition: z.string() }),
  z.strictObject({ dryRun: z.string(), object: fields, denial: z.string().optional() }),
]);

/** How to follow a custom object down to its pods, and to tell that it works. Fields are dotted paths. */
const workloadKind = z.strictObject({
  /** As group/kind. */
  kind: z.string(),
  /**
   * For `each` map that matches, the product of the fields in `count`, with the first held between `least` and `most`.
   * Without this, the number of pods is only guessed.
   */
  replicas: z
    .array(
      z
        .strictObject({ each: z.string(), count: names, least: z.string(), most: z.string() })
        .partial()
        .required({ each: true }),
    )
    .optional(),
  suspendedBy: z.string().optional(),
  /** The API paths of the collections that hold the owners between it and its pods. */
  through: names.optional(),
  /** Those that hold what else the operator makes for it. */
  alsoMakes: names.optional(),
  /** Whether its operator runs outside the namespaces too. */
  keepsToLoopback: z.boolean().optional(),
  /** The types of the conditions that tell. */
  ready: z.string().optional(),
  failed: z.string().optional(),
  dryRun: z.boolean().optional(),
});

/** What starts together on a local cluster. */
const part = z
  .strictObject({
    name: z.string(),
    /** The bundles that hold its programs. */
    bundles: names,
    /** If given, it starts only when an object of one of these CRDs is first sent. */
    startsFor: names,
    /** The CRDs that are installed with it. Those that no part names are installed when the cluster starts. */
    crds: names,
    /** Other add-ons' CRDs that are installed before it, if those add-ons are on. */
    needsCrds: names,
    /** Written as JSON into the cluster's folder, by name. */
    files: fields,
    /** The groups are created in order, while the processes start. */
    objects: z.array(objectGroup),
    processes: z.array(z.custom<ProcessData>()),
    /** A project's own webhook manifests, which are pointed at its process. */
    webhooks: z.strictObject({
      /** The file of a bundle that holds them, or else their own path. */
      manifests: z.string().optional(),
      /** For manifests that are a chart. */
      values: fields.optional(),
      port: z.number(),
      caBundle: z.string(),
      /** Besides kube-system and that of the canary pods. */
      exemptNamespaces: names.optional(),
      /** The CRDs whose versions it converts. */
      converts: names.optional(),
    }),
    /** Ports on the cluster's loopback that must take a connection or, with a `path`, answer a GET with 200. */
    listens: z.array(z.strictObject({ port: z.number(), path: z.string().optional() })),
    ready: z.array(readyCheck),
  })
  .partial()
  .required({ name: true });

export const addonSchema = z.strictObject({
  /** Its name in reports. */
  title: z.string(),
  version: z.string(),
  /** The range of versions that docprobe knows how to run, as npm writes it. */
  supported: z.string().optional(),
  /** The custom kinds that are safe to store, as group/kind. */
  kinds: names,
  /** Those of `kinds` whose operator makes pods. */
  workloads: z.array(workloadKind).optional(),
  /** For a user's own add-on, whose kinds are those of its CRDs. Here a `kind` has no group. */
  own: z.strictObject({ kinds: z.array(workloadKind), keepsToLoopback: z.boolean() }).optional(),
  bundles: z.array(z.custom<Omit<Bundle, 'version'>>()),
  /** Each is the file of a bundle that is a folder of its CRDs, or else their own path, which may be a chart's. */
  crds: z.union([z.string(), names]),
  /** For CRDs that are in a chart. */
  values: fields.optional(),
  local: z.strictObject({
    parts: z.array(part),
    /** The variables that are each given a free port. */
    ports: names.optional(),
    /** What its CRDs add to the API server's heap. */
    apiServerMiB: z.number().optional(),
    /** KWOK stages that play what its pods would do. */
    stages: z.array(fields).optional(),
    /** What a full install has and this one lacks. */
    absent: names.optional(),
    /** An entry of `absent` that is here is reported only if an example has the word. */
    absentFor: z.record(z.string(), z.string()).optional(),
  }),
  /** Absent for an add-on that runs only on `local`. Its `objects` are made before any chart is installed. */
  k3s: z
    .strictObject({
      objects: objectGroup.optional(),
      chart: z.custom<ChartData>(),
      ready: z.array(readyCheck),
      images: names.optional(),
    })
    .optional(),
});

export type AddonSpec = z.infer<typeof addonSchema>;
export type AddonPart = z.infer<typeof part>;
export type WorkloadKind = z.infer<typeof workloadKind>;
export type Webhooks = NonNullable<AddonPart['webhooks']>;
export type ObjectGroup = z.infer<typeof objectGroup>;
export type ReadyCheck = z.infer<typeof readyCheck>;
export type ProcessData = Omit<ProcessSpec, 'command'> & { program: string };
