import { nearest } from '../../base/typos.js';
import type { Fault } from '../../model/result/fault.js';
import { LIMITS } from '../../model/source/limits.js';
import type { Place } from '../../model/source/snippet.js';

const OUTCOMES = [
  'running',
  'accepted',
  'pending',
  'rejected',
  'preempted',
  'evicted',
  'completed',
  'oom-killed',
  'throttled',
] as const;
const QOS_CLASSES = ['Guaranteed', 'Burstable', 'BestEffort'];

/** What a page expects will happen. */
export interface Expectation {
  outcome: (typeof OUTCOMES)[number];
  /** Words that the cluster must say. */
  reason?: string;
  /** The name of the object whose pods are meant, when that is not the example's own. */
  of?: string;
  /** One name, or several joined by commas. */
  node?: string;
  /** A label that has one value on the nodes of all the pods. */
  same?: string;
  /** How many seconds it may take to come true. */
  within?: number;
  /** For how many seconds it must stay true. */
  lasts?: number;
  qos?: string;
  pods?: number;
  place: Place;
}

export const isEviction = (outcome: Expectation['outcome']): boolean =>
  outcome === 'preempted' || outcome === 'evicted';

export const needsContainer = ({ outcome }: Expectation): boolean =>
  outcome === 'oom-killed' || outcome === 'throttled';

export interface Directives {
  skip?: string;
  id?: string;
  needs: { id: string; place: Place }[];
  expect: Expectation[];
  /** The line on which the example's walkthrough begins. */
  walkthrough?: number;
}

export interface Comment {
  /** What follows "docprobe:". */
  text: string;
  place: Place;
}

/** Each directive's form, for messages, and the settings that it takes. */
const FORMS: Record<string, { usage: string; settings: string[] }> = {
  skip: { usage: 'skip reason="…"', settings: ['reason'] },
  id: { usage: 'id NAME', settings: [] },
  needs: { usage: 'needs NAME', settings: [] },
  expect: {
    usage: `expect ${OUTCOMES.join('|')}`,
    settings: ['reason', 'of', 'node', 'same', 'qos', 'pods', 'within', 'for'],
  },
  walkthrough: { usage: 'walkthrough, or walkthrough end', settings: [] },
};

/** The directives among the comments of `text`. The colon may be forgotten before a known name. */
export function commentsIn(text: string, place: Place): Comment[] {
  return text.split(/-->|\*\/ ?\}/).flatMap((comment) => {
    const [, colon, rest] = /(?:<!--|\{ ?\/\*)\s*docprobe\b\s*(:?)([\s\S]*)/i.exec(comment) ?? [];
    const isMeant = rest !== undefined && (colon || Object.hasOwn(FORMS, /^\w*/.exec(rest)?.[0] ?? ''));
    return isMeant ? [{ text: rest, place }] : [];
  });
}

/** Reads the comments before a block. `walkthrough` is that of the block before, which goes on until it is ended. */
export function readDirectives(comments: Comment[], walkthrough?: number): { directives: Directives; faults: Fault[] } {
  const directives: Directives = { needs: [], expect: [], walkthrough };
  const faults = comments.flatMap((comment): Fault[] => {
    const message = addDirective(directives, comment);
    return message ? [{ rule: 'bad-directive', message, place: comment.place }] : [];
  });
  return { directives, faults };
}

/** Returns what is wrong with the directive, if anything is. */
function addDirective(directives: Directives, { text, place }: Comment): string | undefined {
  if (text.length > LIMITS.directiveCharacters)
    return `the directive is longer than the limit of ${LIMITS.directiveCharacters} characters`;
  const { words, settings } = split(text);
  const [name = '', argument, ...extra] = words;
  const form = Object.hasOwn(FORMS, name) ? FORMS[name] : undefined;
  if (!form) {
    const guess = nearest(name, Object.keys(FORMS));
    return `unknown directive \`${name}\`; ${guess ? `did you mean \`${guess}\`?` : `use ${Object.keys(FORMS).join(', ')}`}`;
  }
  const misuse = `write this directive as \`${form.usage}\``;
  const stray = [...settings.keys()].find((key) => !form.settings.includes(key));
  if (stray)
    return `\`${name}\` has no setting \`${stray}\`; ${form.settings.length > 1 ? `it takes ${form.settings.join(', ')}` : misuse}`;
  if (extra.length > 0) return misuse;
  if (name === 'skip' && !argument) directives.skip = settings.get('reason') || 'no reason is given';
  else if (name === 'id' && argument) directives.id = argument;
  else if (name === 'needs' && argument) directives.needs.push({ id: argument, place });
  else if (name === 'walkthrough' && (argument ?? 'end') === 'end')
    directives.walkthrough = argument ? undefined : place.line;
  else {
    const outcome = name === 'expect' ? OUTCOMES.find((each) => each === argument?.toLowerCase()) : undefined;
    if (!outcome) return misuse;
    const { pods, within, for: lasts, ...rest } = Object.fromEntries(settings);
    const expectation = {
      ...rest,
      outcome,
      pods: pods === undefined ? undefined : Number(pods),
      within: within === undefined ? undefined : secondsIn(within),
      lasts: lasts === undefined ? undefined : secondsIn(lasts),
      place,
    };
    directives.expect.push(expectation);
    return flawOf(expectation);
  }
  return undefined;
}

function secondsIn(duration: string): number {
  const [, count, unit] = /^(\d+)([sm])$/.exec(duration) ?? [];
  return Number(count) * (unit === 'm' ? 60 : 1);
}

function flawOf({ outcome, reason, of, node, same, qos, pods, within, lasts }: Expectation): string | undefined {
  if ((outcome === 'pending' || outcome === 'rejected') && !reason?.trim()) {
    return `an expected failure must name its reason, as in \`expect ${outcome} reason="the cluster's words"\``;
  }
  if (isEviction(outcome) && !of) return `say which pod is ${outcome}, as in \`expect ${outcome} of=NAME\``;
  if (within !== undefined && !(within > 0)) return '`within` is a duration, such as 90s or 2m';
  if (within !== undefined && ['accepted', 'pending', 'rejected'].includes(outcome))
    return `\`within\` does not go with \`${outcome}\``;
  if (lasts !== undefined && (outcome !== 'running' || !(lasts > 0) || within))
    return 'write `for` as in `expect running for=75s`, without `within`';
  if (same !== undefined && (outcome !== 'running' || !same)) return 'write `same` as in `expect running same=LABEL`';
  if (qos !== undefined && !QOS_CLASSES.includes(qos)) return `\`qos\` is one of ${QOS_CLASSES.join(', ')}`;
  if (pods !== undefined && !(Number.isInteger(pods) && pods > 0)) return '`pods` is a whole number above 0';
  if ((outcome === 'accepted' || outcome === 'rejected') && (of ?? node ?? qos ?? pods) !== undefined) {
    return `\`of\`, \`node\`, \`qos\` and \`pods\` are about pods, so they do not go with \`${outcome}\``;
  }
  if ((outcome === 'running' || outcome === 'accepted') && reason) return `\`${outcome}\` takes no reason`;
  return undefined;
}

function split(text: string): { words: string[]; settings: Map<string, string> } {
  const words: string[] = [];
  const settings = new Map<string, string>();
  for (const [word, key, ...values] of text.matchAll(/(\w+)=(?:"((?:\\"|[^"])*)"|'([^']*)'|“([^”]*)”|(\S*))|\S+/g)) {
    if (key) settings.set(key, values.find((value) => value !== undefined)?.replaceAll('\\"', '"') ?? '');
    else words.push(word);
  }
  return { words, settings };
}
