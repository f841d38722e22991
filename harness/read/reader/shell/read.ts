// The examples of one pipeline.
import type { Fault } from '../../../model/result/fault.js';
import { positionOf, type Snippet, sliceLines, textOf } from '../../../model/source/snippet.js';
import type { Surroundings } from '../applied-files.js';
import { faulty, type Placed } from '../example.js';
import { readHelm } from '../helm/read.js';
import { parseKubectl } from '../kubectl/parse.js';
import { readKubectl } from '../kubectl/read.js';
import { isPrinter } from '../kubectl/sent.js';
import { ODD_SPACE, oddSpaceFault } from '../yaml/spaces.js';
import type { Command } from './commands.js';
import type { WorkingFolder } from './folder.js';
import { Sources } from './sources.js';
import type { Typed } from './split.js';

/** One for each kubectl or helm command of the pipeline. */
export function readPipeline(commands: Command[], typed: Typed, folder: WorkingFolder, around: Surroundings): Placed[] {
  const { source, headLines } = typed;
  const text = textOf(source);
  return commands.flatMap(({ words, place }, index): Placed[] => {
    const sources = new Sources(commands.slice(0, index + 1), source, folder, around);
    const kubectl = parseKubectl(words);
    // What such a command prints is tried with the command that it is piped to.
    if (
      kubectl &&
      (isPrinter(kubectl) || kubectl.verb === 'kustomize') &&
      parseKubectl(commands[index + 1]?.words ?? [])
    )
      return [];
    // A bug report's install is not repeated, and `repro` says so.
    const read = kubectl ? readKubectl(kubectl, sources) : around.pasted ? undefined : readHelm(words, sources);
    if (!read) return [];
    const content = { ...read, skip: sources.withheld ?? read.skip };
    // A bug report's spaces may have come with the paste.
    const fault = findOddSpace(sliceLines(source, 0, headLines)) ?? (around.pasted ? undefined : typed.fault);
    if (fault) return [{ place, source, content: { ...faulty(text, fault), isAside: content.isAside } }];
    const hasText = commands.some((each) => each.text);
    return [{ place, source, content: { ...content, text: hasText ? text : `${text}\n${content.text}`.trimEnd() } }];
  });
}

/** One within quotes or a comment does not upset the shell. */
function findOddSpace(head: Snippet): Fault | undefined {
  const bare = textOf(head).replace(/'[^']*'|"[^"]*"| #.*/g, (harmless) => 'x'.repeat(harmless.length));
  const offset = bare.search(ODD_SPACE);
  return offset < 0 ? undefined : oddSpaceFault(head, ...positionOf(head, offset));
}
