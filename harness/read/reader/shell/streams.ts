// What a pipeline reads and writes, as far as that is plain without running it.
import { posix } from 'node:path';
import type { Snippet } from '../../../model/source/snippet.js';
import { isUrl } from '../files.js';
import type { SavedFiles } from '../saved.js';
import { type Command, unwrapped } from './commands.js';
import type { WorkingFolder } from './folder.js';
import { parseSed, substituted } from './sed.js';

const PASSES_ON = ['cat', 'echo', 'envsubst', 'tee'];
const DOWNLOADS = ['curl', 'wget'];

const programOf = ({ words }: Command): string => unwrapped(words)[0] ?? '';
const operandsOf = ({ words }: Command): string[] =>
  unwrapped(words)
    .slice(1)
    .filter((word) => !word.startsWith('-'));

/** Opens a file that a command names. Undefined if only the reader has it. */
type Open = (path: string) => Snippet | undefined;

/** The text or the files that reach the last of `commands`, if it is plain what each program on the way does. */
export function stdinOf(commands: Command[], open: Open): Snippet | string[] | undefined {
  for (const [back, command] of commands.toReversed().entries()) {
    const program = programOf(command);
    const urls = DOWNLOADS.includes(program) ? operandsOf(command).filter(isUrl) : [];
    if (urls.length > 0) return urls;
    if (back > 0 && !PASSES_ON.includes(program)) return sedOutputOf(commands.slice(0, -back), open);
    const files = command.input ? [command.input] : program === 'cat' ? operandsOf(command) : [];
    if (command.text || files.length > 0) return command.text ?? files;
  }
  return undefined;
}

/** What the last of `commands` writes, to its stdout or else in place, if it is a plain sed with one input. */
function sedOutputOf(commands: Command[], open: Open, isInPlace = false): Snippet | undefined {
  const { words = [], output } = commands.at(-1) ?? {};
  const sed = parseSed(unwrapped(words));
  if (sed?.isInPlace !== isInPlace) return undefined;
  const input = sed.files.length > 0 ? sed.files : stdinOf(commands, open);
  if (!Array.isArray(input)) return input && substituted(input, sed);
  const [file = '', another] = input;
  // The shell empties the file after `>` before sed can read it.
  const template = another || file === output ? undefined : open(file);
  return template && substituted(template, sed);
}

/** Notes the files that a pipeline makes or changes. */
export function noteWrites(commands: Command[], saved: SavedFiles, folder: WorkingFolder, open: Open): void {
  for (const [index, command] of commands.entries()) {
    const { words, output, appends } = command;
    const program = programOf(command);
    const isAdded = appends || (program === 'tee' && words.some((word) => ['-a', '--append'].includes(word)));
    const isEdited = ['sed', 'yq'].includes(program) && words.some((word) => /^(?:-i|--in-?place)/.test(word));
    const written = program === 'tee' ? operandsOf(command) : isEdited ? words.slice(-1) : output ? [output] : [];
    const upTo = written.length > 0 ? commands.slice(0, index + 1) : [];
    const input = PASSES_ON.includes(program) ? stdinOf(upTo, open) : sedOutputOf(upTo, open, isEdited);
    for (const path of written.map((each) => folder.locate(each))) {
      const isWhole = !Array.isArray(input) && !(isAdded && saved.find(path));
      saved.add(path, isWhole ? input : undefined, true);
    }
    // A download or a copy may well be of the repository's own file, so that one is still read.
    if (![...DOWNLOADS, 'cp', 'mv'].includes(program)) continue;
    for (const word of operandsOf(command)) if (!saved.find(word)) saved.add(posix.basename(word), undefined, false);
  }
}
