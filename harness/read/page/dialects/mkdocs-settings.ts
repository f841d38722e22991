// What a site's mkdocs.yml says of its macros and includes.
import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import { stringAt, walk } from '../../../base/json.js';
import { LIMITS } from '../../../model/source/limits.js';
import { ancestorsOf, readText, typeAt, type Workspace } from '../../workspace/workspace.js';

const MKDOCS_FILES = ['mkdocs.yml', 'mkdocs.yaml'];

export interface MkdocsSettings {
  /** For each of Jinja's pairs that the site has replaced, its own and then Jinja's. */
  delimiters: [own: Pair, jinja: Pair][];
  /** Relative to the folder of mkdocs.yml. */
  includeFolders: string[];
}

type Pair = [start: string, end: string];

const JINJA: Record<string, Pair> = { block: ['{%', '%}'], comment: ['{#', '#}'], variable: ['{{', '}}'] };

/** Every page of a site asks for the same file. */
let last: { text: string; settings: MkdocsSettings } | undefined;

/** The settings of the nearest mkdocs.yml above a page. */
export function readMkdocsSettings(workspace: Workspace, page: string): MkdocsSettings | undefined {
  const file = ancestorsOf(page)
    .flatMap((folder) => MKDOCS_FILES.map((name) => posix.join(folder, name)))
    .find((path) => typeAt(workspace, path) === 'file');
  const text = file && readText(workspace, file, LIMITS.pageBytes);
  if (!text) return undefined;
  if (last?.text !== text) last = { text, settings: settingsIn(text) };
  return last.settings;
}

/** Its Python tags are no YAML that we know, so errors are passed over. MkDocs itself reports real ones. */
function settingsIn(text: string): MkdocsSettings {
  let entries: [readonly (string | number)[], unknown][] = [];
  try {
    entries = [...walk(parseDocument(text, { logLevel: 'silent' }).toJS())];
  } catch {
    // An alias with no anchor, or one that holds itself.
  }
  const macros = entries.find(([path]) => path[0] === 'plugins' && path.at(-1) === 'macros')?.[1];
  const delimiters = Object.entries(JINJA).flatMap(([name, jinja]): [Pair, Pair][] => {
    const [start = '', end = ''] = ['start', 'end'].map((edge) => stringAt(macros, `j2_${name}_${edge}_string`));
    return start.length > 1 && end.length > 1 ? [[[start, end], jinja]] : [];
  });
  const includeFolders = entries.flatMap(([path, value]) =>
    typeof value === 'string' && (path.includes('include_dir') || path.includes('base_path')) ? [value] : [],
  );
  return { delimiters, includeFolders };
}

const escaped = (text: string): string => text.replace(/\W/g, '\\$&');

/** The page with Jinja's usual delimiters in place of the site's own. Each line keeps its length. */
export function withPlainDelimiters(page: string, settings: MkdocsSettings | undefined): string {
  return (settings?.delimiters ?? []).reduce(
    (text, [[start, end], [open, close]]) =>
      text.replace(
        new RegExp(`${escaped(start)}(.{1,300}?)${escaped(end)}`, 'g'),
        (_, body: string) => open.padEnd(start.length) + body + close.padStart(end.length),
      ),
    page,
  );
}
