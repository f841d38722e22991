import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../base/errors.js';
import { readPackageFile } from '../../../base/package.js';
import { CONFIG_FILES, configFilesIn } from '../../../read/config/read.js';
import { tryGit } from '../../../read/workspace/git/git.js';
import { writeUserFile } from '../../../read/workspace/write-file.js';
import { count, plain } from '../../../report/text.js';
import { asTyped, findProject } from '../../check/project.js';
import { attempt } from '../../check/site.js';
import { ADDON_FILE, addonFileText } from '../../init/addon-file.js';
import { adviceOnMissing, configText, listed } from '../../init/config-text.js';
import { survey } from '../../init/survey.js';
import type { CommandAction } from '../main.js';
import { print } from '../terminal.js';

const WORKFLOWS = ['.github/workflows/docprobe.yml', '.github/workflows/docprobe.yaml'] as const;

export const init: CommandAction = async (_, flags, task) => {
  const project = await findProject([], { root: flags.root });
  const { root, workspace } = project;
  const found = survey(project, gitSays(root, 'remote', '-v'));
  const unread =
    found.unread.length > 0
      ? [
          `${count(found.unread.length, 'page')} cannot be read, being in a format that docprobe does not know:`,
          ...listed(found.unread),
        ]
      : [];
  if (found.exampleCount === 0) {
    for (const line of unread) task.notice(plain(line));
    throw new InputError(
      'NOTHING_TO_TRY',
      `found no Kubernetes example in ${asTyped(root, '.')}. Run it in the repository that has the docs.`,
    );
  }

  const addon = addonFileText(workspace);
  const paragraphs = [
    [
      `Found ${count(found.exampleCount, 'example')} on ${count(found.pageCount, 'page')}.`,
      writeNew(root, [CONFIG_FILES[0], ...configFilesIn(workspace)], configText(found)),
      writeNew(root, WORKFLOWS, workflowText(root)),
      ...(addon ? [writeNew(root, [ADDON_FILE], addon)] : []),
    ],
    found.exclude.length > 0
      ? ['Left out, under `exclude`:', ...found.exclude.map(({ pattern, why }) => `  ${pattern} (${why})`)]
      : [],
    found.missing.length > 0 ? adviceOnMissing(found) : [],
    unread,
    [
      'Next steps:',
      '  Read the config, then run `docprobe check`.',
      ...(addon ? [`  To try the examples on your operator too, follow the top of ${ADDON_FILE}.`] : []),
      "  In the workflow, replace YOUR-ORG and COMMIT-SHA with docprobe's repository and a commit of it.",
    ],
  ];
  const texts = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.map(plain).join('\n'));
  await print(`${texts.join('\n\n')}\n`, task);
  return 0;
};

/** Empty outside git. */
function gitSays(root: string, ...args: string[]): string {
  const output = attempt(() => tryGit(root, args));
  return output instanceof InputError ? '' : (output?.toString().trim() ?? '');
}

/** The workflow of the manual, for this repository's default branch. */
function workflowText(root: string): string {
  const remote = gitSays(root, 'symbolic-ref', '--short', 'refs/remotes/origin/HEAD').replace('origin/', '');
  const [local] = gitSays(root, 'branch', '--list', '--format=%(refname:short)', 'main', 'master').split('\n');
  return readPackageFile('docs/workflows/docprobe.yml')
    .replace(/^# Copy to .*?, and replace/, '# Replace')
    .replace('branches: [main]', () => `branches: [${JSON.stringify(remote || local || 'main')}]`);
}

/** Writes the first of `names`, unless a file has any of them. Returns what it did. */
function writeNew(root: string, names: readonly [string, ...string[]], text: string): string {
  const existing = names.find((name) => lstatSync(join(root, name), { throwIfNoEntry: false }));
  if (existing) return `Kept ${asTyped(root, existing)}, which exists. Remove it to have a new one written.`;
  writeUserFile(root, join(root, names[0]), text);
  return `Wrote ${asTyped(root, names[0])}.`;
}
