import { at, isFields } from '../json.js';
import { LIMITS } from '../limits.js';
import { isManifestFile } from '../workspace/file-types.js';
import type { Surroundings } from './applied-files.js';
import { type Content, joinContents, skipped } from './example.js';
import { readInclude } from './includes.js';
import type { Block } from './markdown/blocks.js';
import type { CodeBlock } from './markdown/marked.js';
import type { Placed } from './shell/read.js';
import { readTranscript } from './shell/transcript.js';
import { type Snippet, textOf } from './snippet.js';
import { readYaml } from './yaml/read.js';
import { hasObject, openingOf, opensAsYaml } from './yaml/shape.js';

const YAML_LABEL = /^(?:ya?ml(?![a-z])|k8s$|kubernetes$)/;
const SHELL_LABEL =
  /^(?:(?:ba|z|fi|k|pw)?sh|shell|console|terminal|powershell|ps1?|cmd|bat|cli|command|kubectl)(?:-?(?:session|script|line))?$/;
const TEXT_LABEL = /^(?:|text|txt|plain|plaintext|none|nohighlight|log|logs|output)$/;
/** What these hold is about a manifest, or makes one. */
const ABOUT_YAML_LABEL = /^(?:diff|patch|md|mdx|markdown|helm|.*(?:template|tmpl|tpl|jinja2?))$/;
const COMMAND_LINE = /^(?:\$ |kubectl [-a-z]|# (?:cat|kubectl) .{0,200}<<.{0,200}\n[^#])/m;
const LOG_LINE = /^(?:[IWEF]\d{4} |\d{4}-\d\d-\d\d|[Ee]rror\b|[Ww]arning\b)/m;

/** The examples of one block. */
export function readBlock(block: Block, around: Surroundings): Placed[] {
  if (block.type === 'code') return readCode(block, around);
  for (const include of block.includes) around.files.noteRange(include);
  const includes = block.includes.filter(({ path }) => isManifestFile(path));
  const contents = includes.map((include) => readInclude(include, block.place, around));
  return contents.length > 0 ? [{ place: block.place, content: joinContents(contents) }] : [];
}

function readCode(block: Block & CodeBlock, around: Surroundings): Placed[] {
  const { place, language, snippet, lead } = block;
  const text = textOf(snippet);
  const isLabelled = YAML_LABEL.test(language);
  const isObject = hasObject(text);
  const only = (content: Content): Placed[] => [{ place, content }];
  const asYaml = (content = readShown(snippet, lead)): Placed[] => {
    around.saved.addShown(snippet, [block.meta, ...snippet.lines.slice(0, 3).filter((line) => /^\s*#/.test(line))]);
    return only(content);
  };

  if (language.startsWith('json')) {
    if (!isObject || !/^\s*\{/.test(text)) return [];
    return /(?:^|\s)\/[/*]/.test(text) ? only(skipped(text, 'sketch', 'it is JSON with comments')) : asYaml();
  }
  if (!isLabelled && !SHELL_LABEL.test(language) && !TEXT_LABEL.test(language)) {
    if (!/^apiVersion:/m.test(text) || !isObject) return [];
    return opensAsYaml(snippet) && !ABOUT_YAML_LABEL.test(language) ? asYaml() : only(notYaml(text));
  }
  if (text.length > LIMITS.blockCharacters) return isLabelled || isObject || text.includes('kubectl') ? asYaml() : [];

  const isYaml = opensAsYaml(snippet) && (isLabelled || (isObject && /^\s*(?:[a-z{]|\.\.\.)/.test(openingOf(snippet))));
  const shown = isYaml ? readShown(snippet, lead) : undefined;
  // Commands or logs after a manifest are no fault of its YAML.
  const hasLogs = around.pasted && isObject && (LOG_LINE.test(text) || shown?.faults[0]?.rule === 'yaml-syntax');
  const isMixed = hasLogs || COMMAND_LINE.test(text);
  if (shown && !isMixed) return asYaml(shown);

  const found = readTranscript(snippet, place, around);
  if (found.length > 0) return found;
  if (shown) return asYaml(shown);
  if (isLabelled || isObject) {
    if (/\b(?:kubectl|helm)\s/.test(text)) return only(skipped(text, 'output', 'it is a command and its output'));
    return isLabelled && isObject ? asYaml() : only(notYaml(text));
  }
  // With no label, only a nested map that parses is taken for a piece of a manifest.
  const piece = language === '' && /^\s*[a-z][A-Za-z]*:\s*$/.test(openingOf(snippet)) && readShown(snippet, lead);
  return piece && (piece.actions.length > 0 || piece.skip?.code === 'helm-values') ? asYaml(piece) : [];
}

const notYaml = (text: string): Content => skipped(text, 'not-a-manifest', 'it is not a Kubernetes manifest');

/** YAML that the page shows without saying what to do with it. */
function readShown(snippet: Snippet, lead: string): Content {
  const content = readYaml(snippet, { verb: 'show' });
  const values = content.actions.map((action) => (action.target ? undefined : action.manifest.value));
  const isKubernetes = (value: unknown): boolean =>
    ['kind', 'apiVersion', 'metadata', 'spec'].some((key) => at(value, key) !== undefined);
  if (values.length === 0 || values.some(isKubernetes)) return content;
  if (!values.every((value) => isFields(value) || Array.isArray(value))) return notYaml(content.text);
  const context = [...lead.split('\n').slice(-3), ...snippet.lines.filter((line) => /^\s*#/.test(line))].join('\n');
  const isValues = /\bhelm\b|\bchart\b|values\.ya?ml|values file/i.test(context);
  return isValues ? skipped(content.text, 'helm-values', 'the page gives it as values for a Helm chart') : content;
}
