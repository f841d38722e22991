// What the reader does at an example. Planning goes by these, and never by the page's text.

import type { Fields } from '../../base/json.js';
import type { KubectlCommand, Target } from './commands.js';
import type { Action, Example, Page } from './example.js';

export type Operation =
  | ({ is: 'send' } & Action)
  | { is: 'change' | 'read'; command: KubectlCommand }
  | { is: 'install'; rendered: Fields[] }
  | Unknown;

/** What cannot be followed to its objects. Any of it may supply what seems to be missing. */
export interface Unknown {
  is: 'unknown';
  /** Its words, any of which may be a name or a label. */
  words: string[];
  /** What it may do to the objects that those name. YAML that does not parse may define them. */
  may: 'make' | 'change' | 'define' | 'mention';
  /** The only objects that it can change, where a command names them. */
  targets: Target[];
}

const CHANGES = /\s(?:label|patch|edit|replace|set +selector)\s/;
const MAKES = /\s(?:create|run|expose|install|upgrade)\s/;
/** A namespace's name, and a container's own command. */
const BESIDE_THE_POINT = /\s(?:-n|--namespace|namespace|ns)[= ]+\S+|\s--\s.*/gs;
const OWN_NAME = /(?<=^ {2}(?: {2})?name: "?)[\w.-]+/gm;

export function operationsOf(example: Example): Operation[] {
  const { actions, kubectl: command, helm } = example;
  return [
    ...actions.map((action) => ({ is: 'send', ...action }) as const),
    ...(command?.effect === 'changes' ? [{ is: 'change', command } as const] : []),
    ...(command?.effect === 'reads' ? [{ is: 'read', command } as const] : []),
    ...(helm?.namedBy ? [{ is: 'install', rendered: helm.rendered ?? [] } as const] : []),
    ...(actions.length === 0 ? [unknownIn(example)] : []),
  ];
}

function unknownIn({ text, skip, kubectl }: Example): Unknown {
  const targets = kubectl?.targets ?? [];
  // Output shows that an object is there, and changes none.
  if (skip?.code === 'output') return { is: 'unknown', words: text.match(OWN_NAME) ?? [], may: 'make', targets };
  const words = text.replace(BESIDE_THE_POINT, '').match(/[\w.-]+/g) ?? [];
  const unknown = (may: Unknown['may']): Unknown => ({ is: 'unknown', words, may, targets });
  if (kubectl?.verb === 'auth can-i') return unknown('mention');
  if (/^ *kind:/m.test(text)) return unknown('define');
  if (CHANGES.test(text) || (kubectl?.verb === 'delete' && targets.length === 0)) return unknown('change');
  return unknown(MAKES.test(text) ? 'make' : 'mention');
}

/** A line by which objects that name no namespace get one. */
const CHOOSES_NAMESPACE = [
  /(?:set-context|apply|create +-f).{0,200}?\s(?:-n|--namespace)[= ]+["']?([\w-]+)/g,
  /\s(?:-n|--namespace)[= ]+([\w-]+) +(?:apply|create +-f)/g,
  /\b(?:kubens|oc project|oc new-project) +([\w-]+)/g,
];

/** Where the page may have the reader put an object that names no namespace. */
export function namespacesChosenOn({ texts, path }: Page): string[] {
  return CHOOSES_NAMESPACE.flatMap((pattern) =>
    [...(texts.get(path) ?? '').matchAll(pattern)].map(([, name = '']) => name),
  );
}

/** The first word of each line of the output that the page shows, which in a table is a name. */
export const namesShownBy = ({ shownOutput }: Example): string[] =>
  shownOutput?.lines.map((line) => line.trim().split(' ')[0] ?? '') ?? [];
