import { z } from 'zod';
import { VERSION_PATTERN } from '../../cluster/names.js';

const fileName = z.string().regex(/^\w[\w.-]*$/, 'expected the name of a file, with no folder');
const path = z.string().min(1);
const field = z.string().min(1);

/** Registry, repository and tag. */
export const IMAGE_PATTERN = /^([\w-]+(?:\.[\w-]+)+(?::\d+)?)\/([a-z\d][a-z\d._/-]*):(\w[\w.-]*)$/;

const kindSchema = z.strictObject({
  kind: z.string().min(1).describe('A kind of one of the CRDs, such as `JobSet`.'),
  ready: z
    .string()
    .optional()
    .describe('The condition that is True once it works. Default: `Ready` or `Available`, if it has one.'),
  failed: z
    .string()
    .optional()
    .describe('The condition that is True once it never will. Default: `Failed` or `Stalled`.'),
  replicas: z
    .array(
      z.strictObject({
        each: field.describe(
          'The maps that each stand for some pods, as a dotted path. `*` matches every key or item.',
        ),
        count: z.array(field).optional().describe('The fields of such a map whose product is its number of pods.'),
      }),
    )
    .optional()
    .describe('How many pods it must get. Default: however many come.'),
  suspendedBy: field.optional().describe('The field that, if true, asks for no pods yet. Default: `spec.suspend`.'),
  dryRun: z.boolean().optional().describe('Whether its objects are only validated, and never stored.'),
});

/** Whether the file says how to install it on k3s, and not how to run it as a process. */
export const isChartOnly = (file: { chart?: string; args?: string[] }): boolean => Boolean(file.chart) && !file.args;

/** The file of --addon. It yields the type, schemas/addon.schema.json and docs/addon-file.md. */
export const addonFileSchema = z
  .strictObject({
    name: fileName.describe('Its name in reports.'),
    program: fileName
      .optional()
      .describe('The name of its program in `--bin-dir`, which is looked in first. Default: `name`.'),
    module: z
      .string()
      .regex(/^\w[\w.~/-]*$/, 'expected the path of a Go module, with no version')
      .optional()
      .describe('The Go module to build it from.'),
    package: z
      .string()
      .regex(/^\w[\w./-]*$/, 'expected a path such as cmd/manager')
      .optional()
      .describe("The program's package within `module`. Default: the root."),
    version: z
      .string()
      .regex(VERSION_PATTERN, 'expected a version such as v1.2.3')
      .optional()
      .describe('The version of `module`.'),
    image: z
      .string()
      .regex(IMAGE_PATTERN, 'expected REGISTRY/REPOSITORY:TAG')
      .optional()
      .describe('The public image to take it from, with its registry and tag.'),
    imagePath: path.optional().describe("The program's path in `image`. Default: `/manager`."),
    chart: path
      .optional()
      .describe('For `--env k3s`: its Helm chart, as a folder or a .tgz beside this file. It must install the CRDs.'),
    values: z
      .record(z.string(), z.unknown())
      .optional()
      .describe('The values for `chart`, and for a chart in `crds` or `webhooks`.'),
    namespace: z
      .string()
      .regex(/^[a-z\d][a-z\d-]*$/)
      .optional()
      .describe('The namespace of `chart`, where no pod of a page runs. Default: `NAME-system`.'),
    images: z
      .array(path)
      .optional()
      .describe(
        'The images that `chart` needs and cannot pull: each a name in the local engine, or a .tar beside this file.',
      ),
    crds: z
      .union([path, z.array(path).min(1)])
      .describe(
        "The files, folders or charts' folders that have its CRDs: beside this file or else, for a folder, within `module`.",
      ),
    webhooks: path
      .optional()
      .describe(
        "The file or the chart's folder that has its webhook configurations: beside this file or else, for a file, within `module`.",
      ),
    converts: z.array(z.string()).optional().describe('The names of the CRDs whose versions its webhook converts.'),
    args: z.array(z.string()).optional().describe('Its flags.'),
    env: z.record(z.string(), z.string()).optional().describe('Its variables, besides `KUBECONFIG`. It inherits none.'),
    files: z
      .record(fileName, z.unknown())
      .optional()
      .describe('Config files to write into its folder, by name, as JSON.'),
    keepsToLoopback: z
      .boolean()
      .optional()
      .describe(
        'Whether it listens and connects only on loopback, whatever a page says. It then runs where there are no namespaces too.',
      ),
    kinds: z
      .array(kindSchema)
      .optional()
      .describe('How its kinds show that they work, where the defaults will not do.'),
  })
  .superRefine((file, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (file.module && !file.version) refuse('module', 'it needs a `version`');
    if (file.package && !file.module) refuse('package', 'it needs a `module`');
    for (const key of ['namespace', 'images'] as const) if (file[key] && !file.chart) refuse(key, 'it needs a `chart`');
    if (isChartOnly(file)) return;
    const flags = JSON.stringify([file.args, file.env, file.files]);
    for (const key of ['args', 'env', 'files'] as const) {
      const variables = JSON.stringify(file[key] ?? '').match(/\$\{\w+\}/g) ?? [];
      const unknown = variables.find((each) => !/^..(healthPort|webhookPort|certDir).$/.test(each));
      if (unknown) refuse(key, `${unknown} is none of \${healthPort}, \${webhookPort} and \${certDir}`);
    }
    if (!file.webhooks && !flags.includes(`\${healthPort}`))
      refuse('args', `nothing would tell when it is ready. Have it serve /readyz on 127.0.0.1:\${healthPort}`);
    if ((file.webhooks || file.converts) && !flags.includes(`\${webhookPort}`))
      refuse('args', `it must be told to serve its webhooks on \${webhookPort}`);
  });

export type AddonFile = z.infer<typeof addonFileSchema>;
