// The output that a page shows for a command: below it in its block, or in the next block.
import type { Snippet } from '../../../model/source/snippet.js';
import { sliceLines, stripPrefix } from '../../../model/source/snippet.js';
import type { Block } from '../../page/blocks.js';
import { says } from '../../page/hints.js';
import { CLUSTER_COMMAND } from './programs.js';
import { hasPrompt, isPlainOutput } from './prompts.js';

const ERROR = /^\s*(?:Error from server|[Ee]rror: |The \w+ ".*" is invalid)/;
const LEAD_LINES = 3;

export const isErrorOutput = (shown: Snippet | undefined): boolean => ERROR.test(shown?.lines[0] ?? '');

const isCommand = (line: string): boolean => hasPrompt(line) || CLUSTER_COMMAND.test(line);

function trimmed(text: Snippet): Snippet {
  const isFilled = (line: string): boolean => line.trim() !== '';
  return sliceLines(text, Math.max(text.lines.findIndex(isFilled), 0), text.lines.findLastIndex(isFilled) + 1);
}

/** `command` is the lines of the command, within `block`. */
export function shownOutputOf(command: Snippet, block: Block, next: Block | undefined): Snippet | undefined {
  if (block.type !== 'code') return undefined;
  const { snippet } = block;
  const start = command.line - snippet.line;
  const rest = sliceLines(snippet, start + command.lines.length);
  const end = rest.lines.findIndex(isCommand);
  const below = trimmed(sliceLines(rest, 0, end < 0 ? undefined : end));
  const own = below.lines.every((line) => line.startsWith('#')) ? stripPrefix(below, /^# ?/) : below;
  // With no prompt, the lines below may be further commands.
  const isCertain = (text: Snippet): boolean => isPlainOutput(text.lines[0] ?? '') || isErrorOutput(text);
  if (own.lines.length > 0)
    return isCertain(own) || (own === below && hasPrompt(snippet.lines[start] ?? '')) ? own : undefined;

  if (end >= 0 || next?.type !== 'code' || next.section !== block.section || next.snippet.lines.some(isCommand))
    return undefined;
  const [following, lead] = [trimmed(next.snippet), next.lead.split('\n')];
  if (isErrorOutput(following) && says('trouble', next.lead)) return undefined;
  const isAlone = snippet.lines.filter(isCommand).length <= 1;
  const printsObject =
    next.lead === '' && / get .*(?:-o|--output)[= ]?(?:yaml|json)\s*$/.test(command.lines.at(-1) ?? '');
  const isAnnounced =
    isAlone && (printsObject || says('output', lead.at(-1) ?? '') || says('prints', lead.at(-1) ?? ''));
  return lead.length <= LEAD_LINES && (isAnnounced || isCertain(following)) ? following : undefined;
}
