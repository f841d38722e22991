import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  Parser,
  type ScalarTag,
  type Tags,
  visit,
} from 'yaml';
import { messageOf } from '../../../base/errors.js';
import { LIMITS } from '../../../model/source/limits.js';

export interface ParsedDocument {
  document: Document.Parsed;
  value: unknown;
}

/** Why text is not usable YAML, and at which offset. */
export class YamlProblem extends Error {
  constructor(
    message: string,
    readonly offset: number,
    readonly type: 'syntax' | 'repeated-key' | 'repeated-top-key' | 'limit' = 'syntax',
  ) {
    super(message);
  }
}

const scalar = (type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag => ({
  tag: `tag:yaml.org,2002:${type}`,
  default: true,
  test,
  resolve,
});

// Kubernetes reads YAML 1.1's booleans and numbers, but not its dates or its base 60.
const KUBERNETES_SCALARS = [
  scalar('bool', /^(?:[Yy]|[Yy]es|YES|[Oo]n|ON)$/, () => true),
  scalar('bool', /^(?:[Nn]|[Nn]o|NO|[Oo]ff|OFF)$/, () => false),
  scalar('int', /^0[0-7]+$/, (text) => Number.parseInt(text, 8)),
  scalar('int', /^[-+]?[1-9]\d*(?:_\d+)+$/, (text) => Number(text.replaceAll('_', ''))),
];

const OPTIONS = {
  customTags: (tags: Tags): Tags => [...KUBERNETES_SCALARS, ...tags],
  merge: true,
  // The library's own check is quadratic.
  uniqueKeys: false,
  logLevel: 'error',
} as const;

/** No valid entry comes near this: it has a key and a value, each with at most an anchor and a tag. */
const MAX_TOKENS_PER_ENTRY = 1000;
const UNCLOSED_QUOTE = /^Missing closing ['"]quote/;
/** Each costs a parse. */
const MAX_JOINS = 20;
const STARTS_ENTRY = /^(?:\r?\n|[,[\]{}?-])$/;

/** The documents of `text` that are not empty. Throws `YamlProblem`. */
export function parseYaml(text: string): ParsedDocument[] {
  try {
    return parseStrictly(text);
  } catch (problem) {
    return withQuotedLinesJoined(text, problem);
  }
}

/**
 * kubectl lets a quoted string go on in a line of any indent, and YAML 1.2 does not. Such a line break means a space,
 * so a space in its place keeps every offset. If that does not help, the first problem stands.
 */
function withQuotedLinesJoined(original: string, first: unknown): ParsedDocument[] {
  let [text, problem] = [original, first];
  for (let joins = 0; joins < MAX_JOINS; joins++) {
    if (!(problem instanceof YamlProblem) || !UNCLOSED_QUOTE.test(problem.message)) break;
    if (text[problem.offset] !== '\n') break;
    text = `${text.slice(0, problem.offset)} ${text.slice(problem.offset + 1)}`;
    try {
      return parseStrictly(text);
    } catch (next) {
      problem = next;
    }
  }
  throw first;
}

function parseStrictly(text: string): ParsedDocument[] {
  const parsed: ParsedDocument[] = [];
  for (const document of new Composer(OPTIONS).compose(tokensOf(text))) {
    const [error] = document.errors;
    if (error) throw new YamlProblem(error.message.slice(0, 200), error.pos[0]);
    checkKeysAndAliases(document);
    if (text.includes('<<')) dropOverriddenKeys(document);
    const value = toValue(document, text.length);
    if (value !== null) parsed.push({ document, value });
    if (parsed.length > LIMITS.objectsPerExample) {
      throw new YamlProblem(`it has more than ${LIMITS.objectsPerExample} documents`, document.range[0], 'limit');
    }
  }
  return parsed;
}

/**
 * The parser keeps a stack where the composer recurses, so depth is checked here. It also goes on after an error, and
 * keeps an object for every token that it cannot place, so a long run of scalars with nothing between them is cut short.
 */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let sinceEntry = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (STARTS_ENTRY.test(lexeme)) sinceEntry = 0;
    else if (++sinceEntry > MAX_TOKENS_PER_ENTRY) break;
    if (parser.stack.length > LIMITS.yamlDepth) throw tooDeep(parser.offset);
  }
  yield* parser.end();
}

const tooDeep = (offset: number): YamlProblem =>
  new YamlProblem(`it nests more than ${LIMITS.yamlDepth} deep`, offset, 'limit');

function checkKeysAndAliases(document: Document.Parsed): void {
  let aliases = 0;
  const anchors = new Set<string | undefined>();
  visit(document, {
    Alias(_, alias) {
      const offset = alias.range?.[0] ?? 0;
      if (!anchors.has(alias.source)) throw new YamlProblem(`the alias *${alias.source} has no anchor`, offset);
      if (++aliases > LIMITS.yamlAliases)
        throw new YamlProblem(`it has more than ${LIMITS.yamlAliases} aliases`, offset, 'limit');
    },
    Value(_, node) {
      anchors.add(node.anchor);
      if (!isMap(node)) return;
      const seen = new Map<unknown, unknown>();
      for (const { key, value } of node.items) {
        if (!isScalar(key)) continue;
        // Nothing is lost where the two have one value.
        const own = isScalar(value) ? value.value : value;
        if (seen.has(key.value) && (seen.get(key.value) !== own || own === null)) {
          const type = node === document.contents ? 'repeated-top-key' : 'repeated-key';
          throw new YamlProblem(
            `the key "${key.source}" is repeated, and kubectl would keep only the last`,
            key.range?.[0] ?? 0,
            type,
          );
        }
        seen.set(key.value, own);
      }
    },
  });
}

/** kubectl reads a map from top to bottom, so a merge overrides the keys above it. In YAML 1.1 it does not. */
function dropOverriddenKeys(document: Document.Parsed): void {
  visit(document, {
    Map(_, map) {
      const position = map.items.findIndex(({ key }) => isScalar(key) && key.source === '<<');
      const { value } = map.items[position] ?? {};
      const merged = position > 0 && isAlias(value) ? value.resolve(document) : undefined;
      if (isMap(merged)) map.items = map.items.filter(({ key }, index) => index >= position || !merged.has(key));
    },
  });
}

function toValue(document: Document.Parsed, sourceLength: number): unknown {
  const [start] = document.range;
  const tooLarge = (): YamlProblem =>
    new YamlProblem('its aliases expand past the limit of ten times its size', start, 'limit');
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: 10 * LIMITS.yamlAliases });
  } catch (error) {
    throw /Excessive alias/.test(messageOf(error)) ? tooLarge() : new YamlProblem(messageOf(error), start);
  }
  // Aliases share their data, so only a walk shows its true size, or a loop.
  let budget = 10 * sourceLength + 100_000;
  const measure = (each: unknown, depth: number): void => {
    budget -= typeof each === 'string' ? each.length + 1 : 1;
    if (budget < 0) throw tooLarge();
    if (depth > LIMITS.yamlDepth) throw tooDeep(start);
    if (typeof each !== 'object' || !each) return;
    for (const entry of Object.entries(each)) for (const child of entry) measure(child, depth + 1);
  };
  measure(value, 0);
  return value;
}
