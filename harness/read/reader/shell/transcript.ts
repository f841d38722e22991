// A block of commands, perhaps with what they print.
import { kindOf } from '../../../model/kube/objects.js';
import { LIMITS } from '../../../model/source/limits.js';
import { type Place, placeAt, type Snippet, sliceLines, textOf } from '../../../model/source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import { type Placed, skipped } from '../example.js';
import { overLimit, readYaml } from '../yaml/read.js';
import { hasObject, opensAsYaml } from '../yaml/shape.js';
import { type Command, parsePipelines } from './commands.js';
import { WorkingFolder } from './folder.js';
import { readPrinted } from './printed.js';
import { readPipeline } from './read.js';
import { Sources } from './sources.js';
import { splitCommands, type Typed } from './split.js';
import { noteWrites } from './streams.js';

/** An example for each command that changes a cluster, and for each manifest in a heredoc or between the commands. */
export function readTranscript(block: Snippet, fence: Place, around: Surroundings): Placed[] {
  const placed: Placed[] = [];
  const printed: Placed[] = [];
  const folder = new WorkingFolder();
  let row = 0;
  for (const typed of splitCommands(block)) {
    if (placed.length + around.asides.length > LIMITS.examplesPerPage) break;
    const { source } = typed;
    const start = source.line - block.line;
    // A file that `cat` printed is there for the commands after it.
    const isOwn = source.lines.length > 1 || /^\s*(?:sudo +)?(?:kubectl|k|oc|helm)\s/.test(source.lines[0] ?? '');
    if (isOwn) printed.push(...readPrinted(sliceLines(block, row, start), around));
    const found = readTyped(typed, folder, around);
    placed.push(...found);
    if (isOwn) row = found.length > 0 || typed.headLines < source.lines.length ? start + source.lines.length : start;
  }
  printed.push(...readPrinted(sliceLines(block, row), around));
  if (folder.path !== '.') around.folder = folder.path;
  const all = [...placed, ...printed].sort((a, b) => a.place.line - b.place.line);
  // A block that only shows a manifest is known by its fence, as any YAML block is.
  return placed.length === 0 && !around.pasted
    ? all.map((each, index) => (index ? each : { ...each, place: fence }))
    : all;
}

function readTyped(typed: Typed, folder: WorkingFolder, around: Surroundings): Placed[] {
  const { source, headLines } = typed;
  if (textOf(sliceLines(source, 0, headLines)).length > LIMITS.commandCharacters) {
    const content = overLimit(source, `its command is longer than ${LIMITS.commandCharacters / 1024} KB`);
    return textOf(source).includes('kubectl') ? [{ place: placeAt(source, 0), content }] : [];
  }
  return parsePipelines(source).flatMap((commands) => {
    folder.follow(commands[0]?.words ?? []);
    if (commands.length > 0)
      noteWrites(commands, around.saved, folder, new Sources(commands, source, folder, around).open);
    const all = readPipeline(commands, typed, folder, around);
    // A bug report's reading commands show what happened on the reporter's cluster, and are not part of the case.
    if (!around.pasted) around.asides.push(...all.filter(({ content }) => content.isAside));
    const own = all.filter(({ content }) => !content.isAside);
    return own.length > 0 ? own : (readText(commands, source) ?? []);
  });
}

/** A heredoc that goes to a file or to another program. A patch or a chart's values may only hold a manifest. */
function readText(commands: Command[], source: Snippet): Placed | undefined {
  const { text, place } = commands.find((command) => command.text) ?? {};
  if (!text || !place || !hasObject(textOf(text))) return undefined;
  const content = opensAsYaml(text)
    ? readYaml(text, { verb: 'show' })
    : skipped('', 'not-a-manifest', 'it is a script or a text with a manifest inside');
  const isHolder = content.actions.some((action) => !kindOf(action.manifest.value));
  return isHolder && !/^kind:/m.test(textOf(text))
    ? undefined
    : { place, source, content: { ...content, text: textOf(source) } };
}
