import { Command, InvalidArgumentError, Option } from 'commander';
import { ADDON_NAMES, isAddonFile } from '../../addons/names.js';
import { InputError } from '../../base/errors.js';
import { ENVIRONMENT_NAMES, SOURCE_NAMES, VERSION_PATTERN } from '../../cluster/names.js';
import { oneVersionEach } from '../../cluster/versions.js';
import { FORMATS, type Format } from '../../report/formats.js';
import type { Shard } from '../check/check.js';
import type { Options } from '../check/project.js';

/** The flags of every command, as commander names them. */
export interface Flags extends Pick<Options, 'root' | 'config' | 'crds' | 'env' | 'source' | 'binDir' | 'runImages'> {
  format?: Format;
  output?: { format: Format; file: string }[];
  addon?: string[];
  kaiVersion?: string;
  kubernetesVersion?: string;
  k3sVersion?: string;
  fakeGpuOperatorVersion?: string;
  kaiChart?: string;
  fakeGpuOperatorChart?: string;
  shard?: Shard;
  watch?: boolean;
  baseline?: string;
  updateBaseline?: boolean;
  base?: string;
  all?: boolean;
  kaiVersions?: [string, string];
  kubernetesVersions?: [string, string];
  write?: boolean;
  bundle?: string;
  shrink?: boolean;
  offline?: boolean;
  update?: boolean;
  check?: boolean;
  clearCache?: boolean;
  jobs?: number;
  verbose?: boolean;
}

export function optionsOf(flags: Flags): Options {
  const given = (values: Record<string, string | undefined>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter((entry): entry is [string, string] => entry[1] !== undefined));
  const { root, config, crds, env, source, offline, binDir, runImages, jobs } = flags;
  const addons = (flags.addon ?? []).map((text) => (isAddonFile(text) ? [text] : text.split('@')));
  return {
    root,
    config,
    crds,
    env,
    source,
    offline,
    binDir,
    runImages,
    jobs,
    addons: addons.map(([name = '']) => name),
    versions: oneVersionEach(
      [
        ...addons.map(([name = '', pinned]): [string, string | undefined] => [name, pinned]),
        ['kai', flags.kaiVersion],
        ['kubernetes', flags.kubernetesVersion],
        ['k3s', flags.k3sVersion],
        ['fakeGpuOperator', flags.fakeGpuOperatorVersion],
      ],
      'the flags',
    ),
    charts: given({ kai: flags.kaiChart, fakeGpuOperator: flags.fakeGpuOperatorChart }),
  };
}

function version(text: string): string {
  if (!VERSION_PATTERN.test(text)) throw new InvalidArgumentError('Give a version such as v0.19.0.');
  return text;
}

function addon(text: string, earlier: string[] = []): string[] {
  if (isAddonFile(text)) return [...earlier, text];
  const [name, ...rest] = text.split('@');
  if (!ADDON_NAMES.some((each) => each === name))
    throw new InvalidArgumentError(`Give one of ${ADDON_NAMES.join(', ')}, or an add-on's YAML file.`);
  if (rest.length > 0) version(rest.join('@'));
  return [...earlier, text];
}

function versionPair(text: string): string[] {
  if (text.split(',').length !== 2) throw new InvalidArgumentError('Give two versions, as in v0.16.9,v0.19.0.');
  return text.split(',').map(version);
}

export function withComparedVersions(command: Command): Command {
  const pair = (flag: string, title: string, ...conflicts: string[]): Option =>
    new Option(`--${flag}-versions <A,B>`, `compare the same pages under two versions of ${title}`)
      .argParser(versionPair)
      .conflicts(['base', `${flag}Version`, ...conflicts]);
  return command.addOption(pair('kai', 'KAI')).addOption(pair('kubernetes', 'Kubernetes', 'kaiVersions', 'k3sVersion'));
}

export function comparedVersionsOf(flags: Flags): { name: string; versions: [string, string] } | undefined {
  const { kaiVersions, kubernetesVersions } = flags;
  return kaiVersions
    ? { name: 'kai', versions: kaiVersions }
    : kubernetesVersions && { name: 'kubernetes', versions: kubernetesVersions };
}

/** The options of the library, which are flags by their names in camel case, read as the command line reads them. */
export function parseFlags(options: object): Flags {
  const command = withClusterFlags(withCrdsFlag(new Command().addOption(jobsOption())))
    .configureOutput({ writeErr: () => {} })
    .exitOverride(({ message }) => {
      throw new InputError('USAGE', message.replace(/^error: /, ''));
    });
  const flags = new Map(command.options.map((each) => [each.attributeName().replace(/^addon$/, 'addons'), each.long]));
  const args = Object.entries(options).flatMap(([key, given]) => {
    if (!flags.has(key))
      throw new InputError(
        'USAGE',
        `there is no option \`${key}\`. The options are ${[...flags.keys()].join(', ')} and signal.`,
      );
    const values = [given].flat().filter((value) => value !== undefined && value !== false);
    return values.map((value) => `${flags.get(key)}${value === true ? '' : `=${value}`}`);
  });
  return command.parse(args, { from: 'user' }).opts();
}

export function shardOption(): Option {
  return new Option('--shard <I/N>', 'do the I-th of N shares of the work').argParser((text): Shard => {
    const [index = 0, total = 0] = /^\d{1,6}\/\d{1,6}$/.test(text) ? text.split('/').map(Number) : [];
    if (index < 1 || index > total) throw new InvalidArgumentError('Give I/N, with I from 1 to N.');
    return { index, total };
  });
}

export function jobsOption(): Option {
  const description = 'the most clusters to run at once (default: by the cores, the memory and the work)';
  return new Option('--jobs <N>', description).argParser((text) => {
    if (!/^[1-9]\d?$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 99.');
    return Number(text);
  });
}

function output(text: string, earlier: Flags['output'] = []): Flags['output'] {
  const [, name, file] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  const format = FORMATS.find((each) => each === name);
  if (!format || !file) throw new InvalidArgumentError(`Give FORMAT=FILE, with one of ${FORMATS.join(', ')}.`);
  return [...earlier, { format, file }];
}

export function formatOption(formats: readonly Format[]): Option {
  return new Option('--format <format>', 'what goes to stdout').choices(formats).default('terminal');
}

export function withReportFlags(command: Command): Command {
  return command
    .optionsGroup('Report:')
    .addOption(formatOption(FORMATS))
    .option('--output <format=file>', 'also write a report to a file; may be repeated', output)
    .option('--verbose', 'list every row, and log each plan, request and wait to stderr');
}

export function withProjectFlags(command: Command): Command {
  return command
    .optionsGroup('Project:')
    .option('--root <dir>', "the repository's root (default: the page's git work tree, else its folder)")
    .option('--config <file>', 'the config (default: docprobe.yaml in the root)');
}

export function withCrdsFlag(command: Command): Command {
  const collect = (path: string, earlier: string[] = []): string[] => [...earlier, path];
  return withProjectFlags(command).option('--crds <path>', "the project's own CRDs; may be repeated", collect);
}

export function withClusterFlags(command: Command): Command {
  return command
    .optionsGroup('Cluster:')
    .addOption(new Option('--env <name>', 'the environment (default: local on Linux)').choices(ENVIRONMENT_NAMES))
    .option('--addon <name[@version]|file>', `turn on ${ADDON_NAMES.join(', ')} or your own; may be repeated`, addon)
    .option('--kai-version <version>', 'the version of KAI-Scheduler', version)
    .option('--kubernetes-version <version>', 'the version of Kubernetes, on the local environment', version)
    .addOption(new Option('--source <name>', 'where to get programs that are not cached').choices(SOURCE_NAMES))
    .option('--offline', 'download nothing: a program or a pinned file that the cache lacks is exit 3')
    .option('--bin-dir <dir>', 'programs to use before any other')
    .optionsGroup('With --env k3s:')
    .option('--k3s-version <version>', 'the version of k3s', version)
    .option('--fake-gpu-operator-version <version>', 'the version of fake-gpu-operator', version)
    .option('--kai-chart <dir>', "install this folder in place of KAI's chart")
    .option('--fake-gpu-operator-chart <dir>', "install this folder in place of fake-gpu-operator's chart")
    .option('--run-images', 'run the images that pages name; for trusted pages only');
}
