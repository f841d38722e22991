// What a command can read: the files of the repository and of the page, and what is piped to it.

import type { Skip } from '../../../model/result/fault.js';
import type { Place, Snippet } from '../../../model/source/snippet.js';
import { textOf } from '../../../model/source/snippet.js';
import { Unreadable } from '../../workspace/workspace.js';
import type { Surroundings } from '../applied-files.js';
import { readReference, readSnippet } from '../applied-files.js';
import type { Content } from '../example.js';
import { joinContents, skipped } from '../example.js';
import type { Reading } from '../yaml/read.js';
import type { Command } from './evaluate.js';
import type { Stream } from './streams.js';
import type { Variables } from './variables.js';

const isStdin = (reference: string): boolean => ['-', '/dev/stdin'].includes(reference);

/** One file of any sort. Undefined if only the reader has it, or it cannot be read as text. */
export function openFile(
  path: string,
  { files, saved, folder }: Surroundings,
  onWithheld?: (skip: Skip) => void,
): Snippet | undefined {
  const known = saved.find(folder.locate(path));
  try {
    const found = known?.isCertain ? known.snippet : (files.open(folder.candidates(path)) ?? known?.snippet);
    if (found && found === known?.snippet) files.charge(textOf(found));
    return found;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    if (error.code === 'WITHHELD') onWithheld?.({ code: 'ignored-file', message: error.message });
    return undefined;
  }
}

export class Sources {
  readonly place: Place;
  /** Set once `file` has met one that a page may not read. */
  withheld: Skip | undefined;

  /** `pipeline` ends with the command, and `source` is all that was typed. */
  constructor(
    readonly pipeline: Command[],
    readonly source: Snippet,
    readonly around: Surroundings,
  ) {
    this.place = (pipeline.at(-1) as Command).place;
  }

  /** What `-f reference` would read. */
  manifests(reference: string, reading: Reading & { recursive?: boolean }): Content {
    const input = this.resolve(reference);
    if (!input) return skipped('', 'unsupported-command', 'its input comes from a program, and no shell is run');
    if ('paths' in input)
      return joinContents(input.paths.map((path) => readReference(path, reading, this.place, this.around)));
    const content = readSnippet(input.snippet, reading, this.place);
    return input.isQuoted ? withLiterals(content, textOf(input.snippet), this.around.variables) : content;
  }

  file(reference: string): Snippet | undefined {
    const input = this.resolve(reference);
    if (!input || 'snippet' in input) return input?.snippet;
    return openFile(input.paths[0] ?? '', this.around, (skip) => {
      this.withheld ??= skip;
    });
  }

  /** Where in the repository a path may lead. */
  candidates(reference: string): string[] {
    return this.around.folder.candidates(reference);
  }

  private resolve(reference: string): Stream | undefined {
    if (reference.startsWith('<(')) return undefined;
    return isStdin(reference) ? this.pipeline.at(-1)?.stdin : { paths: [reference] };
  }
}

/** A quoted heredoc sends a variable as it is spelt. One that the page sets is then no blank for the reader. */
function withLiterals(content: Content, text: string, variables: Variables): Content {
  const literals = [...text.matchAll(/\$\{?(\w+)\}?/g)].flatMap(([all, name = '']) => (variables.get(name) ? all : []));
  const actions = content.actions.map((action) => ({ ...action, manifest: { ...action.manifest, literals } }));
  return literals.length > 0 ? { ...content, actions } : content;
}
