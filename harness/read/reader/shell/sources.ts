// What a command can read: the files of the repository and of the page, and what is piped to it.

import type { Skip } from '../../../model/result/fault.js';
import { type Place, type Snippet, textOf } from '../../../model/source/snippet.js';
import { Unreadable } from '../../workspace/workspace.js';
import { readReference, readSnippet, type Surroundings } from '../applied-files.js';
import { type Content, joinContents, skipped } from '../example.js';
import type { Reading } from '../yaml/read.js';
import type { Command } from './commands.js';
import type { WorkingFolder } from './folder.js';
import { stdinOf } from './streams.js';

const isStdin = (reference: string): boolean => ['-', '/dev/stdin'].includes(reference);

export class Sources {
  readonly place: Place;
  /** Set once `file` has met one that a page may not read. */
  withheld: Skip | undefined;

  /** `pipeline` ends with the command, and `source` is all that was typed. */
  constructor(
    readonly pipeline: Command[],
    readonly source: Snippet,
    private readonly folder: WorkingFolder,
    readonly around: Surroundings,
  ) {
    this.place = (pipeline.at(-1) as Command).place;
  }

  /** What `-f reference` would read. */
  manifests(reference: string, reading: Reading & { recursive?: boolean }): Content {
    const input = this.resolve(reference);
    if (!input) return skipped('', 'unsupported-command', 'its input comes from a program, and no shell is run');
    if (!Array.isArray(input)) return readSnippet(input, reading, this.place);
    return joinContents(input.map((path) => readReference(path, reading, this.place, this.around)));
  }

  /** One file of any sort. Undefined if only the reader has it, or it cannot be read as text. */
  file(reference: string): Snippet | undefined {
    const input = this.resolve(reference);
    if (!Array.isArray(input)) return input;
    const { files, saved } = this.around;
    const known = saved.find(input[0] ?? '');
    try {
      const found = known?.isCertain ? known.snippet : (files.open(this.candidates(reference)) ?? known?.snippet);
      if (found && found === known?.snippet) files.charge(textOf(found));
      return found;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (error.code === 'WITHHELD') this.withheld ??= { code: 'ignored-file', message: error.message };
      return undefined;
    }
  }

  /** A file that another command of the pipeline reads. */
  readonly open = (path: string): Snippet | undefined => (isStdin(path) ? undefined : this.file(path));

  /** Where in the repository a path may lead, with and without the `cd` of an earlier block. */
  candidates(reference: string): string[] {
    const { files, folder } = this.around;
    const path = this.folder.locate(reference);
    const direct = files.candidates(path);
    return folder === '.' || direct.length === 0 ? direct : [...direct, ...files.candidates(`${folder}/${path}`)];
  }

  private resolve(reference: string): Snippet | string[] | undefined {
    if (reference.startsWith('<(')) return undefined;
    const input = isStdin(reference) ? stdinOf(this.pipeline, this.open) : [reference];
    return Array.isArray(input) ? input.map((path) => this.folder.locate(path)) : input;
  }
}
