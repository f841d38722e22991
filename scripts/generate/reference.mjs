// The files that follow from the source. A test fails when one is stale.
import { markdownTable } from 'markdown-table';
import { z } from 'zod';
import { addonFileSchema } from '../../harness/addons/own/schema.js';
import { allFindingRules } from '../../harness/addons/rules.js';
import { reasonRules } from '../../harness/model/result/reason-rules.js';
import { reportSchema } from '../../harness/model/result/schema.js';
import { configSchema } from '../../harness/read/config/schema.js';

const notice = (source) => `<!-- Written by \`npm run generate\` from ${source}. -->`;
const json = (title, schema) => `${JSON.stringify({ title, ...z.toJSONSchema(schema, { reused: 'ref' }) }, null, 2)}\n`;

/** Outside code, `<name>` would be read as a tag. */
const prose = (text) => text.replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match));

function rulesPage() {
  const entries = (rules) =>
    Object.entries(rules)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([id, { cause, remedy }]) => `### ${id}\n\n${prose(cause)}\n\n**Remedy:** ${prose(remedy)}`);
  return [
    notice('harness/model/result/ and harness/addons/'),
    '# Rules',
    'Each finding has a `rule`, and each skipped or inconclusive example a `reason.code`. These ids are stable; the\nmessages are not.',
    '## Findings',
    "An error fails its example. The config's [`rules`](config.md) can make one a warning, or switch it off.",
    ...entries(allFindingRules),
    '## Reasons for no verdict',
    'A skip is never a pass.',
    ...entries(reasonRules),
  ];
}

function keyRows({ properties = {} }, prefix = '') {
  return Object.entries(properties).flatMap(([key, schema]) => {
    if (!schema.description) return [];
    const type = schema.enum ? 'choice' : ({ array: 'list', object: 'map' }[schema.type] ?? schema.type);
    const inner = schema.items ? keyRows(schema.items, `${prefix}${key}[].`) : keyRows(schema, `${prefix}${key}.`);
    return [[`\`${prefix}${key}\``, type, prose(schema.description)], ...inner];
  });
}

export const CONFIG_EXAMPLE = `pages: [docs, README.md]
exclude: [docs/archive]
versions:
  kai: v0.19.0
crds: [config/crd]
urls:
  https://example.com/examples/: site/static/examples
rules:
  partly-running: error`;

function configPage() {
  return [
    notice('harness/read/config/schema.ts'),
    '# Config',
    '`docprobe.yaml` (or `docprobe.yml`) in the root is optional, and so is each key. `--config FILE` names another file. Paths are from the\nroot, and flags outrank the file. A mistyped key is an error. Editors can use\n[config.schema.json](../schemas/config.schema.json).',
    `<!-- docprobe: skip reason="a config file" -->\n\`\`\`yaml\n${CONFIG_EXAMPLE}\n\`\`\``,
    markdownTable([['Key', 'Type', 'Meaning'], ...keyRows(z.toJSONSchema(configSchema))]),
    "[Commands](cli.md#paths) says how `pages` and `exclude` are read, and [the gate's guide](how-to/gate.md#whose-config) whose config\napplies under `compare --base`.",
  ];
}

function addonFilePage() {
  return [
    notice('harness/addons/own/schema.ts'),
    '# Add-on files',
    'The keys of the file that `--addon FILE` names. It needs `name`, `crds`, and a way to tell when the program\nis ready: `webhooks`, or a health port among its `args`.\n[Add your operator](how-to/operator.md) says how it is used, and editors can use\n[addon.schema.json](../schemas/addon.schema.json).',
    markdownTable([['Key', 'Type', 'Meaning'], ...keyRows(z.toJSONSchema(addonFileSchema))]),
  ];
}

export function referenceFiles() {
  return {
    'docs/rules.md': `${rulesPage().join('\n\n')}\n`,
    'docs/config.md': `${configPage().join('\n\n')}\n`,
    'docs/addon-file.md': `${addonFilePage().join('\n\n')}\n`,
    'schemas/addon.schema.json': json('A docprobe add-on file', addonFileSchema),
    'schemas/config.schema.json': json('docprobe.yaml', configSchema),
    'schemas/report.schema.json': json('A docprobe run or comparison', reportSchema),
  };
}
