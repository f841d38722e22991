// A block of commands, perhaps with what they print.
import { posix } from 'node:path';
import { kindOf } from '../../../model/kube/objects.js';
import type { Fault, Skip } from '../../../model/result/fault.js';
import { LIMITS } from '../../../model/source/limits.js';
import type { Place, Snippet } from '../../../model/source/snippet.js';
import { placeAt, sliceLines, textOf } from '../../../model/source/snippet.js';
import { isManifestFile } from '../../workspace/file-types.js';
import type { Surroundings } from '../applied-files.js';
import type { Placed } from '../example.js';
import { skipped } from '../example.js';
import { isUrl } from '../files.js';
import { overLimit, readYaml } from '../yaml/read.js';
import { hasObject, opensAsYaml } from '../yaml/shape.js';
import type { Command, Machine } from './evaluate.js';
import { evaluate } from './evaluate.js';
import { readPrinted } from './printed.js';
import { CLUSTER_COMMAND, unwrapped } from './programs.js';
import { readPipeline } from './read.js';
import { openFile } from './sources.js';
import type { Script } from './split.js';
import { headOf, joinTyped, scriptsIn } from './split.js';
import { operandsIn } from './streams.js';

/** An example for each command that changes a cluster, and for each manifest in a heredoc or between the commands. */
export function readTranscript(block: Snippet, fence: Place, around: Surroundings): Placed[] {
  const placed: Placed[] = [];
  const printed: Placed[] = [];
  let row = 0;
  for (const script of scriptsIn(block)) {
    if (placed.length + around.asides.length > LIMITS.examplesPerPage) break;
    const source = joinTyped(script);
    const start = source.line - block.line;
    // A file that `cat` printed is there for the commands after it.
    const isOwn = source.lines.length > 1 || CLUSTER_COMMAND.test(source.lines[0] ?? '');
    if (isOwn) printed.push(...readPrinted(sliceLines(block, row, start), around));
    const found = readScript(script, around);
    placed.push(...found);
    const hasHeredoc = script.some((typed) => typed.headLines < typed.source.lines.length);
    if (isOwn) row = found.length > 0 || hasHeredoc ? start + source.lines.length : start;
  }
  printed.push(...readPrinted(sliceLines(block, row), around));

  const all = [...placed, ...printed].sort((a, b) => a.place.line - b.place.line);
  // A block that only shows a manifest is known by its fence, as any YAML block is.
  return placed.length === 0 && !around.pasted
    ? all.map((each, index) => (index ? each : { ...each, place: fence }))
    : all;
}

function readScript(script: Script, around: Surroundings): Placed[] {
  const long = script.find((typed) => textOf(headOf(typed)).length > LIMITS.commandCharacters)?.source;
  if (long) {
    const content = overLimit(long, `its command is longer than ${LIMITS.commandCharacters / 1024} KB`);
    return textOf(long).includes('kubectl') ? [{ place: placeAt(long, 0), content }] : [];
  }
  const placed: Placed[] = [];
  /** Set when a program of the present pipeline reads a file that a page may not. */
  let withheld: Skip | undefined;
  const onWithheld = (skip: Skip): void => {
    withheld = skip;
  };
  const start = (commands: Command[], faults: Fault[]): boolean => {
    const typed = script.findLast(({ source }) => source.line <= (commands[0]?.place.line ?? 0)) ?? script[0];
    const all = readPipeline(commands, faults, typed, around).map((each) =>
      withheld ? { ...each, content: { ...each.content, skip: withheld } } : each,
    );
    withheld = undefined;
    // A bug report's reading commands show what happened on the reporter's cluster, and are not part of the case.
    if (!around.pasted) around.asides.push(...all.filter(({ content }) => content.isAside));
    const own = all.filter(({ content }) => !content.isAside);
    placed.push(...(own.length > 0 ? own : readText(commands, faults, typed.source)));
    for (const command of commands) {
      around.kubeconfig.follow(command);
      noteCopies(command, around);
    }
    return all.some(({ content: { kubectl } }) => kubectl?.capturedAs !== undefined);
  };
  evaluate(joinTyped(script), around.variables, machineOf(around, start, onWithheld));
  return placed;
}

export function machineOf(around: Surroundings, start: Machine['start'], onWithheld?: (skip: Skip) => void): Machine {
  const { folder, files, saved } = around;
  return {
    folder,
    start,
    open: (path) => openFile(path, around, onWithheld),
    write(path, text, appends) {
      const located = folder.locate(path);
      saved.add(located, appends && saved.find(located) ? undefined : text, true);
    },
    glob(pattern) {
      const [parent, name] = [posix.dirname(pattern), posix.basename(pattern)];
      // A bare `*` is meant for kubectl, or for a folder that only the reader has.
      if (isUrl(pattern) || (parent === '.' && !isManifestFile(name))) return [];
      return files.matching(folder.candidates(parent), name).map((each) => posix.join(parent, each));
    },
  };
}

/** A download or a copy may well be of the repository's own file, so that one is still read. */
function noteCopies({ words }: Command, { saved }: Surroundings): void {
  const [program = '', ...args] = unwrapped(words);
  if (!['curl', 'wget', 'cp', 'mv'].includes(program)) return;
  for (const word of operandsIn(args)) if (!saved.find(word)) saved.add(posix.basename(word), undefined, false);
}

/** A heredoc that goes to a file or to another program. A patch or a chart's values may only hold a manifest. */
function readText(commands: Command[], faults: Fault[], source: Snippet): Placed[] {
  const { text, place } = commands.find((command) => command.text) ?? {};
  if (!text || !place || !hasObject(textOf(text))) return [];
  const content = opensAsYaml(text)
    ? readYaml(text, { verb: 'show' })
    : skipped('', 'not-a-manifest', 'it is a script or a text with a manifest inside');
  const isHolder = content.actions.some((action) => !kindOf(action.manifest.value));
  if (isHolder && !/^kind:/m.test(textOf(text))) return [];
  const warnings = content.actions.length > 0 ? faults.map((each): Fault => ({ ...each, severity: 'warning' })) : [];
  return [{ place, source, content: { ...content, warnings, text: textOf(source) } }];
}
