// Which of a shard's settings its scheduler is given, and which of them did nothing.
import { parse, stringify } from 'yaml';
import { at, type Fields, fieldsAt, listAt, type Path, stringAt, walk } from '../../base/json.js';
import { didYouMean, nearest } from '../../base/typos.js';
import { kindOf } from '../../model/kube/objects.js';
import type { Diagnosis } from '../diagnosis.js';
import { KAI } from './messages.js';
import type { Rendered } from './render-shard.js';

/** A shard is a stranger's text. None of these takes a path or an address, or hides the cluster from the scheduler. */
const ALLOWED_FLAGS = [
  'allow-consolidating-reclaim',
  'burst',
  'default-staleness-grace-period',
  'deferred-resize-preemption',
  'detailed-fit-errors',
  'full-hierarchy-fairness',
  'gpu-sharing-mode',
  'max-consolidation-preemptees',
  'partition-label-value',
  'qps',
  'schedule-csi-storage',
  'schedule-period',
  'stuck-in-releasing-threshold',
  'update-pod-eviction-condition',
  'use-scheduling-signatures',
  'v',
];

/** The last value of a flag counts, though the page's must still parse. The plugin server gives up on a bad port. */
const OWN_FLAGS = [
  '--schedule-period=20ms',
  '--qps=500',
  '--burst=1000',
  '--v=1',
  '--listen-address=127.0.0.1:0',
  '--plugin-server-port=-1',
];

const flagOf = (arg: string): string => /^--([^=]+)/.exec(arg)?.[1] ?? '';

/** What the scheduler is started with, and the settings of the shard that are left out of that. */
export function safeToRun(shard: Fields, { args, config }: Rendered): Rendered & { withheld: string[] } {
  const { usageDBConfig, ...rest } = fieldsAt(parse(config));
  const withheld = Object.keys(fieldsAt(shard, 'spec', 'args')).filter(
    (flag) => args.some((arg) => flagOf(arg) === flag) && !ALLOWED_FLAGS.includes(flag),
  );
  return {
    args: [...args.filter((arg) => arg.includes('=') && ALLOWED_FLAGS.includes(flagOf(arg))), ...OWN_FLAGS],
    config: stringify(rest),
    withheld: [...withheld.map((flag) => `--${flag}`), ...(usageDBConfig ? ['its usage database'] : [])],
  };
}

/** The field whose key or value the program's words quote. */
export function diagnoseFailure(shard: Fields, who: string, words: string): Diagnosis {
  const quoted = new Set(words.split(/[^\w.-]+/));
  const fields = [...walk(shard.spec)].filter(([path]) => path.length > 1);
  const [path = []] =
    fields.find(([, value]) => typeof value === 'string' && words.includes(`"${value}"`)) ??
    fields.findLast(([each]) => quoted.has(String(each.at(-1)))) ??
    [];
  return {
    rule: 'kai-shard',
    message: `the ${kindOf(shard)} is accepted, but ${who}`,
    brief: who,
    path: ['spec', ...path],
  };
}

/** The settings that came to nothing, going by what was rendered and by the scheduler's `log`. */
export function diagnoseDropped(shard: Fields, { args, config }: Rendered, log: string): Diagnosis[] {
  const rendered = parse(config);
  const unknown = [...log.matchAll(new RegExp(KAI.unknownPlugin.pattern, 'g'))].map(([, name]) => name);
  const inEffect: Record<string, string[]> = {
    args: args.map(flagOf),
    actions: stringAt(rendered, 'actions')?.split(', ') ?? [],
    plugins: listAt(rendered, 'tiers', 0, 'plugins')
      .flatMap((each) => stringAt(each, 'name') ?? [])
      .filter((name) => !unknown.includes(name)),
  };
  return Object.entries(inEffect).flatMap(([field, names]) =>
    Object.keys(fieldsAt(shard, 'spec', field)).flatMap((key): Diagnosis[] => {
      if (names.includes(key)) return [];
      const path: Path = ['spec', field, key];
      const message = `KAI has no \`${key}\` among its ${field}, and goes on without it`;
      const guess = nearest(key, field === 'args' ? ALLOWED_FLAGS : names);
      if (guess && !(field === 'args' && ALLOWED_FLAGS.includes(key)))
        return [{ rule: 'kai-shard', message: `${message}${didYouMean(guess)}`, brief: `"${key}" is ignored`, path }];
      return at(shard, ...path, 'enabled') === false ? [] : [{ rule: 'kai-shard', severity: 'warning', message, path }];
    }),
  );
}
