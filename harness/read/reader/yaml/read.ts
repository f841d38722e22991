import { LIMITS } from '../../../model/source/limits.js';
import { placeAt, placeOfOffset, positionOf, type Snippet, textOf } from '../../../model/source/snippet.js';
import type { Sending } from '../commands.js';
import { type Content, emptyContent, faulty, joinContents, skipped } from '../example.js';
import { problemBetweenDots } from './between-dots.js';
import { entriesIn, TOO_MANY_ENTRIES } from './entries.js';
import { manifestsOf, unparsed } from './manifests.js';
import { unmark, withoutMarks } from './marks.js';
import { parseYaml, YamlProblem } from './parse.js';
import { hasObject, jsonStreamIn } from './shape.js';
import { findBreakingSpace } from './spaces.js';

export interface Reading extends Sending {
  /** Whether the snippet is a file of its own, not a block. */
  inFile?: boolean;
}

/** Turns YAML into an action for each of its documents, or says why it cannot. */
export function readYaml(snippet: Snippet, reading: Reading): Content {
  const objects = jsonStreamIn(snippet);
  if (objects.length === 1 || objects.length > LIMITS.objectsPerExample) return readDocuments(snippet, reading);
  return joinContents(objects.map((each) => readDocuments(each, reading)));
}

function readDocuments(snippet: Snippet, { verb, namespace, isDefault, inFile = false }: Reading): Content {
  const sending = { verb, namespace, isDefault };
  const text = textOf(snippet);
  if (!inFile && text.length > LIMITS.blockCharacters) {
    return overLimit(snippet, `it is larger than ${LIMITS.blockCharacters / 1024} KB`);
  }
  // An install's manifest is rightly large, and is no example to split.
  const tooLarge = (why: string): Content =>
    inFile ? skipped('', 'too-large', `${snippet.file} is over a limit: ${why}`) : overLimit(snippet, why);
  if (entriesIn(text) > LIMITS.yamlEntries) return tooLarge(`it has ${TOO_MANY_ENTRIES}`);
  const { lines, elided, hasDots, templated } = unmark(snippet.lines, inFile);
  if (templated) return skipped(text, 'template', 'it is a template, which needs rendering first');
  const unmarked = { ...snippet, lines };
  const spaceFault = findBreakingSpace(unmarked);
  if (spaceFault) return faulty(text, spaceFault);
  try {
    const source = textOf(unmarked);
    const manifests = parseYaml(source).flatMap((parsed) => manifestsOf(parsed, snippet, source, elided));
    if (manifests.length > LIMITS.objectsPerExample)
      return tooLarge(`it has more than ${LIMITS.objectsPerExample} objects`);
    if (manifests.length === 0) return skipped(text, elided ? 'sketch' : 'not-a-manifest', 'it holds no data');
    return { ...emptyContent(text), actions: manifests.map((manifest) => ({ ...sending, manifest })) };
  } catch (problem) {
    if (!(problem instanceof YamlProblem)) throw problem;
    if (problem.type === 'limit') return overLimit(snippet, problem.message);
    const isLoose = verb === 'show' && !inFile && !/^[ \t]*(?:apiVersion|kind):/m.test(text);
    const above = snippet.lines[positionOf(snippet, problem.offset)[0] - 1] ?? '';
    const isOffered =
      verb === 'show' && problem.type === 'repeated-key' && /^\s*# ?(?:or|alternatively)\b/i.test(above);
    if (isOffered || (isLoose && problem.type === 'repeated-top-key'))
      return skipped(text, 'sketch', 'it lists alternatives');
    // Fields of Kubernetes start in lower case, and those of `kubectl describe` in upper.
    if (isLoose && /^\s*[A-Z][\w -]{0,40}:/.test(snippet.lines.find((line) => !/^\s*(#|$)/.test(line)) ?? '')) {
      return skipped(text, 'output', 'it is what a command prints, not YAML');
    }
    const found = hasDots
      ? hasObject(text)
        ? problemBetweenDots(snippet, lines)
        : undefined
      : { part: snippet, problem };
    if (!found || isCausedByMark(found.part, found.problem)) {
      return skipped(text, 'sketch', 'it has placeholders, and does not parse as it stands');
    }
    const why = found.problem.message.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
    const message = problem.type === 'syntax' ? `the YAML does not parse: ${why}` : why;
    const place = placeOfOffset(found.part, found.problem.offset);
    if (hasDots) return faulty(text, { rule: 'yaml-syntax', message: `the YAML does not parse: ${why}`, place });
    return unparsed(snippet, sending, problem, { rule: 'yaml-syntax', message, place });
  }
}

/** A placeholder excuses a syntax error only if the error goes once the placeholder does. */
function isCausedByMark(snippet: Snippet, { offset }: YamlProblem): boolean {
  const { line } = placeOfOffset(snippet, offset);
  // A parser trips on the faulty line or on one beside it.
  const isNear = (row: number): boolean => Math.abs(snippet.line + row - line) <= 1;
  const plain = { ...snippet, lines: snippet.lines.map((text, row) => (isNear(row) ? withoutMarks(text) : text)) };
  if (textOf(plain) === textOf(snippet)) return false;
  try {
    parseYaml(textOf(plain));
    return true;
  } catch (problem) {
    if (!(problem instanceof YamlProblem)) throw problem;
    return placeOfOffset(plain, problem.offset).line > line;
  }
}

export function overLimit(snippet: Snippet, why: string): Content {
  const message = `the example is over a limit: ${why}. Split it, or mark it with a skip directive`;
  return faulty('', { rule: 'over-limit', message, place: placeAt(snippet, 0) });
}
