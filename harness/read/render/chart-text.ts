// What a chart's own files say of a key, before anything is rendered.
import { at, isFields, listAt, stringAt, walk } from '../../base/json.js';
import { nearest } from '../../base/typos.js';
import type { HelmUse, HelmValues } from '../reader/commands.js';
import { decode } from '../workspace/encoding.js';

export type CopiedChart = NonNullable<HelmUse['chart']>;

export class ChartText {
  private readonly texts: Map<string, string>;
  /** Each `.Values` that is spelt anywhere, with the path that follows it. */
  private readonly spelt: Set<string>;

  constructor(
    private readonly chart: CopiedChart,
    given: HelmValues,
  ) {
    const sources = Object.entries(chart.files).filter(([path]) => !/\.md$|\.tgz$/.test(path));
    this.texts = new Map(sources.map(([path, content]) => [path, decode(content)]));
    // Through `tpl`, a value can name another.
    const all = [...this.texts.values(), ...given.flags, ...given.documents].join('\n');
    this.spelt = new Set([...all.matchAll(/\.Values\b((?:\.\w+)*)/g)].map(([, path = '']) => path));
  }

  /** Whether neither the chart's defaults, its schema, its dependencies nor its templates name the key. */
  isUnnamed(path: string[]): boolean {
    const depth = this.undeclaredAt(path);
    if (depth === undefined || this.isForDependency(path)) return false;
    const prefix = `.${path.slice(0, depth + 1).join('.')}`;
    const isInSchema = this.texts.get('values.schema.json')?.includes(JSON.stringify(path[depth]));
    return !isInSchema && ![...this.spelt].some((each) => `${each}.`.startsWith(`${prefix}.`));
  }

  /** Whether helm can validate the values without fetching a URL or reading a file that a schema names. An archive may hide one. */
  hasSafeSchemas(): boolean {
    const schemas = [...this.texts].filter(([path]) => path.endsWith('values.schema.json')).map(([, text]) => text);
    const reachesOut = (text: string): boolean =>
      /\\u|"\$\w*[rR]ef"\s*:\s*"(?!#)|"\$schema"\s*:\s*"(?!https?:\/\/json-schema\.org\/)/.test(text);
    return !schemas.some(reachesOut) && !Object.keys(this.chart.files).some((path) => path.endsWith('.tgz'));
  }

  /** Whether a template takes a map above the key whole, as `with` and `toYaml` do, and so might reach it unseen. */
  passesParentOf(path: string[]): boolean {
    return path.some((_, depth) => this.spelt.has(['', ...path.slice(0, depth)].join('.')));
  }

  /** Whether the template that helm's complaint names depends on what a cluster holds. */
  asksClusterAt(complaint: string): boolean {
    return [...this.texts].some(([path, text]) => complaint.includes(path) && /\blookup\b|\.Capabilities\b/.test(text));
  }

  /** The declared key that was most likely meant: a near miss in its place, else one of the same name elsewhere. */
  nearestKey(path: string[]): string | undefined {
    const depth = this.undeclaredAt(path) ?? 0;
    const declared = [...walk(this.chart.values)]
      .map(([each]) => each)
      .filter((each) => each.every((part) => typeof part === 'string'));
    const siblings = Object.keys(Object(at(this.chart.values, ...path.slice(0, depth))));
    const inCamelCase = (path[depth] ?? '').replace(/[-_]([a-z])/g, (_, letter) => letter.toUpperCase());
    const slip = siblings.includes(inCamelCase) ? inCamelCase : nearest(path[depth] ?? '', siblings);
    if (slip) return path.with(depth, slip).join('.');

    const wordsOf = (parts: readonly unknown[]): string[] =>
      parts.join(' ').replace(/[A-Z]/g, ' $&').toLowerCase().split(/\W+/);
    const wanted = new Set(wordsOf(path));
    const [ownWords, last] = [wordsOf(path.slice(depth)), path.at(-1)];
    const scored = declared
      .filter((each) => wordsOf(each.slice(-2)).some((word) => word !== 'enabled' && ownWords.includes(word)))
      .map((each) => {
        const shared = new Set(wordsOf(each).filter((word) => wanted.has(word))).size;
        const others = wordsOf(each).filter((word) => !wanted.has(word)).length;
        return { each, score: shared + Number(each.at(-1) === last && last !== 'enabled') - others / 2 };
      });
    return scored
      .sort((a, b) => b.score - a.score)
      .find(({ score }) => score > 1)
      ?.each.join('.');
  }

  /** The depth of the first part that values.yaml lacks. An empty map, or any other value, covers all below it. */
  private undeclaredAt(path: string[]): number | undefined {
    const depth = path.findIndex((_, index) => at(this.chart.values, ...path.slice(0, index + 1)) === undefined);
    const parent = at(this.chart.values, ...path.slice(0, depth));
    return depth === 0 || (depth > 0 && isFields(parent) && Object.keys(parent).length > 0) ? depth : undefined;
  }

  private isForDependency(path: string[]): boolean {
    const listed = listAt(this.chart.metadata, 'dependencies');
    const names = [
      ...listed.flatMap((each) => [stringAt(each, 'name'), stringAt(each, 'alias')]),
      ...Object.keys(this.chart.files).flatMap((file) => /^charts\/(.+?)(?:\/|-v?\d.*\.tgz$)/.exec(file)?.[1] ?? []),
    ];
    const isCondition = listed.some((each) => stringAt(each, 'condition')?.includes(path.join('.')));
    return isCondition || (names.length > 0 && [...names, 'global', 'tags'].includes(path[0]));
  }
}
