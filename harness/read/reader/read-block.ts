import { LIMITS } from '../../model/source/limits.js';
import { type Place, type Snippet, textOf } from '../../model/source/snippet.js';
import { type Block, findBlocks } from '../page/blocks.js';
import type { Include } from '../page/dialects/dialect.js';
import type { CodeBlock } from '../page/items.js';
import { rstItems } from '../page/rst/items.js';
import { isManifestFile } from '../workspace/file-types.js';
import { guarded, type Surroundings } from './applied-files.js';
import { type Content, emptyContent, joinContents, type Placed, skipped } from './example.js';
import { readInclude, selectedIn } from './includes.js';
import { readTranscript } from './shell/transcript.js';
import { readYaml } from './yaml/read.js';
import { captionedPieces, hasObject, openingOf, opensAsYaml } from './yaml/shape.js';

const YAML_LABEL = /^(?:ya?ml(?![a-z])|k8s$|kubernetes$)/;
const SHELL_LABEL =
  /^(?:(?:ba|z|fi|k|pw)?sh|shell|console|terminal|powershell|ps1?|cmd|bat|cli|command|kubectl)(?:-?(?:session|script|line))?$/;
const TEXT_LABEL = /^(?:|text|txt|plain|plaintext|none|nohighlight|log|logs|output)$/;
/** What these hold is about a manifest, or makes one. */
const ABOUT_YAML_LABEL = /^(?:diff|patch|md|mdx|markdown|helm|.*(?:template|tmpl|tpl|jinja2?))$/;
const COMMAND_LINE = /^(?:\$ |kubectl [-a-z]|# (?:cat|kubectl) .{0,200}<<.{0,200}\n[^#])/m;
const OPENS_AS_COMMAND = /^\s*(?:\$ +)?(?:kubectl [-a-z]|helm [a-z]|cat .{0,200}<<)/;
const LOG_LINE = /^(?:[IWEF]\d{4} |\d{4}-\d\d-\d\d|[Ee]rror\b|[Ww]arning\b)/m;

/** The examples of one block. */
export function readBlock(block: Block, around: Surroundings): Placed[] {
  if (block.type === 'code') return readCode(block, around);
  for (const include of block.includes) around.files.noteRange(include);
  const [first] = block.includes;
  if (first?.isPage) return readIncludedPage(first, block.place, around);
  const includes = block.includes.filter(({ path }) => isManifestFile(path));
  const contents = includes.map((include) => readInclude(include, block.place, around));
  return contents.length > 0 ? [{ place: block.place, content: joinContents(contents) }] : [];
}

/** The examples of included reStructuredText, each at the directive's line. */
function readIncludedPage(include: Include, place: Place, around: Surroundings): Placed[] {
  const contents: Content[] = [];
  const refusal = guarded(place, () => {
    const file = around.files.open(around.files.includeCandidates(include));
    const part = file && selectedIn(file, include);
    const blocks = part ? findBlocks(part, false, rstItems).blocks : [];
    // Only code is read, so that a file which includes itself ends.
    for (const block of blocks)
      if (block.type === 'code') contents.push(...readCode(block, around).map(({ content }) => content));
    return emptyContent('');
  });
  return (refusal.skip || refusal.faults.length > 0 ? [refusal] : contents).map((content) => ({ place, content }));
}

/** A code block with the two ways to make it an example. */
interface Code {
  block: Block & CodeBlock;
  text: string;
  around: Surroundings;
  /** One example for the whole block. */
  only(content: Content): Placed[];
  /** The same for YAML, which a later command may then apply by name. */
  asYaml(content?: Content): Placed[];
}

function readCode(block: Block & CodeBlock, around: Surroundings): Placed[] {
  const { place, language, snippet, meta } = block;
  const only = (content: Content): Placed[] => [{ place, content }];
  const asYaml = (content = readShown(snippet)): Placed[] => {
    around.saved.addShown(snippet, [meta, ...snippet.lines.slice(0, 3).filter((line) => /^\s*#/.test(line))]);
    return only(content);
  };
  const code = { block, text: textOf(snippet), around, only, asYaml };
  if (language.startsWith('json')) return readJson(code);
  const isExpected = [YAML_LABEL, SHELL_LABEL, TEXT_LABEL].some((label) => label.test(language));
  return isExpected ? readYamlOrShell(code) : readOtherLanguage(code);
}

function readJson({ text, only, asYaml }: Code): Placed[] {
  if (!hasObject(text) || !/^\s*\{/.test(text)) return [];
  return /(?:^|\s)\/[/*]/.test(text) ? only(skipped(text, 'sketch', 'it is JSON with comments')) : asYaml();
}

/** Authors use labels such as `go`, `script` and `text/x-yaml` too, so a plain command or manifest is read as one. */
function readOtherLanguage(code: Code): Placed[] {
  const { block, text, only, asYaml } = code;
  if (OPENS_AS_COMMAND.test(openingOf(block.snippet)) && !ABOUT_YAML_LABEL.test(block.language))
    return readYamlOrShell(code);
  if (!/^apiVersion:/m.test(text) || !hasObject(text)) return [];
  return opensAsYaml(block.snippet) && !ABOUT_YAML_LABEL.test(block.language) ? asYaml() : only(notYaml(text));
}

/** The label is not to be trusted either way: `yaml` blocks hold commands, and `sh` blocks manifests. */
function readYamlOrShell(code: Code): Placed[] {
  const { block, text, around, asYaml } = code;
  const { snippet, place } = block;
  const [isLabelled, isObject] = [YAML_LABEL.test(block.language), hasObject(text)];
  if (text.length > LIMITS.blockCharacters) return isLabelled || isObject || text.includes('kubectl') ? asYaml() : [];

  const isYaml = opensAsYaml(snippet) && (isLabelled || (isObject && /^\s*(?:[a-z{]|\.\.\.)/.test(openingOf(snippet))));
  const shown = isYaml ? readShown(snippet) : undefined;
  // Commands or logs after a manifest are no fault of its YAML.
  const hasLogs = around.pasted && isObject && (LOG_LINE.test(text) || shown?.faults[0]?.rule === 'yaml-syntax');
  if (shown && !hasLogs && !COMMAND_LINE.test(text)) return asYaml(shown);

  const commands = readTranscript(snippet, place, around);
  if (commands.length > 0) return commands;
  return shown ? asYaml(shown) : readRemainder(code, isLabelled, isObject);
}

/** A block that neither opens as YAML nor holds a command that changes a cluster. */
function readRemainder({ block, text, only, asYaml }: Code, isLabelled: boolean, isObject: boolean): Placed[] {
  if (isLabelled || isObject) {
    if (/\b(?:kubectl|helm)\s/.test(text)) return only(skipped(text, 'output', 'it is a command and its output'));
    return isLabelled && isObject ? asYaml() : only(notYaml(text));
  }
  // With no label, only a nested map that parses is taken for a piece of a manifest.
  if (block.language !== '' || !/^\s*[a-z][A-Za-z]*:\s*$/.test(openingOf(block.snippet))) return [];
  const piece = readShown(block.snippet);
  return piece.actions.length > 0 ? asYaml(piece) : [];
}

const notYaml = (text: string): Content => skipped(text, 'not-a-manifest', 'it is not a Kubernetes manifest');

/** YAML that the page shows without saying what to do with it. */
function readShown(snippet: Snippet): Content {
  const read = (each: Snippet): Content => readYaml(each, { verb: 'show' });
  const pieces = captionedPieces(snippet);
  const apart = pieces.length > 1 ? joinContents(pieces.map(read)) : undefined;
  return apart?.faults.length === 0 ? apart : read(snippet);
}
