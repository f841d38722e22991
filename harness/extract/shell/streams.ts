// What a pipeline reads and writes, as far as that is plain without running it.
import { posix } from 'node:path';
import type { Snippet } from '../../source/snippet.js';
import { isUrl } from '../files.js';
import type { SavedFiles } from '../saved.js';
import { type Command, unwrapped } from './commands.js';
import type { WorkingFolder } from './folder.js';

const PASSES_ON = ['cat', 'echo', 'envsubst', 'tee'];
const DOWNLOADS = ['curl', 'wget'];

const programOf = ({ words }: Command): string => unwrapped(words)[0] ?? '';
const operandsOf = ({ words }: Command): string[] =>
  unwrapped(words)
    .slice(1)
    .filter((word) => !word.startsWith('-'));

/** The text or the files that reach the last of `commands`, if no program changes them on the way. */
export function stdinOf(commands: Command[]): Snippet | string[] | undefined {
  for (const [back, command] of commands.toReversed().entries()) {
    const program = programOf(command);
    const urls = DOWNLOADS.includes(program) ? operandsOf(command).filter(isUrl) : [];
    if (urls.length > 0) return urls;
    if (back > 0 && !PASSES_ON.includes(program)) return undefined;
    const files = command.input ? [command.input] : program === 'cat' ? operandsOf(command) : [];
    if (command.text || files.length > 0) return command.text ?? files;
  }
  return undefined;
}

/** Notes the files that a pipeline makes or changes. */
export function noteWrites(commands: Command[], saved: SavedFiles, folder: WorkingFolder): void {
  for (const [index, command] of commands.entries()) {
    const { words, output, appends } = command;
    const program = programOf(command);
    const input = PASSES_ON.includes(program) ? stdinOf(commands.slice(0, index + 1)) : undefined;
    const isAdded = appends || (program === 'tee' && words.some((word) => ['-a', '--append'].includes(word)));
    const isEdited = ['sed', 'yq'].includes(program) && words.some((word) => /^(?:-i|--in-?place)/.test(word));
    const written = program === 'tee' ? operandsOf(command) : isEdited ? words.slice(-1) : output ? [output] : [];
    for (const path of written.map((each) => folder.locate(each))) {
      const isWhole = !Array.isArray(input) && !(isAdded && saved.find(path));
      saved.add(path, isWhole ? input : undefined, true);
    }
    // A download or a copy may well be of the repository's own file, so that one is still read.
    if (![...DOWNLOADS, 'cp', 'mv'].includes(program)) continue;
    for (const word of operandsOf(command)) if (!saved.find(word)) saved.add(posix.basename(word), undefined, false);
  }
}
