// A survey as a commented docprobe.yaml.
import { stringify } from 'yaml';
import { defaultVersions } from '../../cluster/versions.js';
import { count, plain } from '../../report/text.js';
import type { Survey } from './survey.js';

const MOST_LISTED = 8;

/** Paths and groups come from the repository, so each is quoted as YAML needs, or kept to one line of a comment. */
const scalar = (text: string): string =>
  /^[\w/][\w./*-]*$/.test(text) ? stringify(text).trimEnd() : JSON.stringify(text);
const comments = (...lines: string[]): string[] => lines.map((line) => `# ${plain(line)}`);

export function configText(survey: Survey): string {
  const { pages, exclude, proposals, crds, missing, addons, urls, charts } = survey;
  const section = (about: string, key: string, entries: string[]): string[] =>
    entries.length > 0 ? [...comments(about), `${key}:`, ...entries.map((entry) => `  ${entry}`)] : [];
  const items = (paths: string[]): string[] => paths.map((path) => `- ${scalar(path)}`);
  const sections = [
    comments('Written by `docprobe init`. `docprobe list` shows the examples that it selects.'),
    section(
      'The pages to try, as in a .gitignore. The manifest files of a folder that is named whole are tried too.',
      'pages',
      items(pages),
    ),
    section(
      'What to leave out.',
      'exclude',
      exclude.map(({ pattern, why }) => `- ${scalar(pattern)} # ${why}`),
    ),
    section('Designs, which show what was planned. Their faults are warnings.', 'proposals', items(proposals)),
    section(
      'The CRDs that the examples need. A pull request is checked against its own copy of them.',
      'crds',
      items(crds),
    ),
    missing.length > 0 ? comments(...adviceOnMissing(survey)) : [],
    section(
      'The add-ons that the examples need. One that is on by default, and that no example uses, is turned off.',
      'addons',
      Object.entries(addons).map(([name, version]) => `${name}: ${version}`),
    ),
    section(
      'Pinned, so that a new docprobe changes no verdict by its defaults. Raise them as you upgrade.',
      'versions',
      [`kubernetes: ${defaultVersions.local.kubernetes}`, `k3s: ${defaultVersions.k3s.k3s}`],
    ),
    section(
      "The project's own URLs. Each is read from the folder that it is published from.",
      'urls',
      Object.entries(urls).map(([prefix, folder]) => `${scalar(prefix)}: ${scalar(folder)}`),
    ),
    charts.length > 0
      ? comments('Helm commands are checked against these charts, which need no entry:', ...listed(charts))
      : [],
    comments(
      'Words of your own that a reader is to replace. <name>, $NAME and YOUR_NAME are known already.',
      'placeholders: [_ID_]',
    ),
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

export function adviceOnMissing({ missing, codeRepository }: Survey): string[] {
  const lines = missing.map(
    ({ group, examples, unusable }) =>
      `${group} (${count(examples, 'example')})${unusable ? `: ${unusable} has them, but not as plain v1 CRDs` : ''}`,
  );
  return [
    'These API groups have no CRDs here, so their examples will be skipped:',
    ...listed(lines),
    '`docprobe lock` takes them from what the pages install, or else from a public catalogue. Only',
    "the project's own CRDs can fail an example, so list its code repository under `crds`, as in",
    `${codeRepository ?? 'https://HOST/ORG/REPO'}//config/crd/bases?ref=TAG`,
  ];
}

export function listed(items: string[]): string[] {
  const more = items.length > MOST_LISTED ? [`and ${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED), ...more].map((item) => `  ${item}`);
}
