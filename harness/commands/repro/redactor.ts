// A bundle is attached to a public issue, so it holds no private value, and no copy of one.

import type { Addons } from '../../addons/addons.js';
import { at, type Path, walk, withValue } from '../../base/json.js';
import { kindOf, LAST_APPLIED } from '../../model/kube/objects.js';
import { isWrite } from '../../plan/trial.js';
import { MASK, maskerOf } from './mask.js';
import { isSecret, type PrivateValue, privateValueOf, privateValuesIn } from './private-values.js';
import type { SentStep } from './sent.js';

/** The fields that name an object or choose a behaviour. Masking one would change what the cluster does. */
const STRUCTURAL_KEY =
  /^(?:apiVersion|apiGroup|kind|name|namespace|image|type|key|operator|effect|protocol|queue|uid|\w+(?:Name|Policy|Queue|Key|Class|Mode))$/;
const STRUCTURAL_MAP = /^(?:resources|requests|limits|capacity|allocatable|hard|accessModes)$/;
/** The labels that a cluster puts on its nodes. */
const WELL_KNOWN_LABEL = /^(?!app\.)[\w.-]*(?:kubernetes\.io|nvidia\.com)\//;
/** The fields that only a container reads. */
const FREE_TEXT = ['args', 'command', 'data'];
/** In the cluster's words, a shorter value is most likely a count. */
const SHORTEST_SEARCHED = 3;

export class Redactor {
  /** For logs, events and messages. */
  readonly text: (text: string) => string;
  private readonly freeText: (text: string) => string;

  /** A value that also names one of the `objects`, as `default` may, is masked only in free text. */
  constructor(
    values: string[],
    objects: unknown[],
    private readonly addons: Addons,
  ) {
    const fields = objects.filter((object) => !isSecret(kindOf(object))).flatMap((object) => [...walk(object)]);
    const names = new Set(
      fields.flatMap(([path, value]) => (this.isStructural(path) && !path.includes('env') ? [value] : [])),
    );
    const numbers = new Map<string, number>();
    this.freeText = maskerOf(values, numbers);
    this.text = maskerOf(
      values.filter((value) => value.length >= SHORTEST_SEARCHED && !names.has(value)),
      numbers,
    );
  }

  /** An object of this kind, or a patch of one. */
  object<T>(written: T, kind: string): T {
    let body = Array.isArray(written) ? written : withValue(written, LAST_APPLIED, undefined);
    for (const [path, value] of walk(body)) {
      if (typeof value === 'object' || this.isStructural(path)) continue;
      const isFree = path.some((key) => FREE_TEXT.includes(String(key)));
      if (!isFree && typeof value !== 'string') continue;
      const masked = (isFree ? this.freeText : this.text)(String(value));
      if (masked !== String(value)) body = withValue(body, path, masked);
    }
    const masked = privateValuesIn(written, kind)
      .filter(({ path }) => at(body, ...path) !== undefined)
      .reduce((rest, each) => withValue(rest, each.path, replacementOf(each)), body);
    return isSecret(kind)
      ? JSON.parse(JSON.stringify(masked).replace(/(?<=[{,]"[\w.-]*)[:=](?:[^"\\]|\\.)*(?=":)/g, `:${MASK}`))
      : masked;
  }

  step(step: SentStep): SentStep {
    const { call } = step;
    if (call.verb === 'probe')
      return withValue(
        step,
        ['call', 'objects'],
        call.objects.map((each) => this.object(each, kindOf(each))),
      );
    if ('config' in call)
      return withValue(step, ['call', 'config'], JSON.stringify(this.object(JSON.parse(call.config), '')));
    if (isWrite(call)) return withValue(step, ['call', 'object'], this.object(call.object, call.resource.kind));
    if (call.verb === 'patch') return withValue(step, ['call', 'patch'], this.object(call.patch, call.resource.kind));
    const { args } = call.kubectl;
    const masked = args.map((word) => {
      const value = privateValueOf(word, args.slice(0, 2).join(' '));
      return value ? word.slice(0, -value.length) + MASK : word.replace(/(?<==).*/s, this.text);
    });
    return withValue(step, ['call', 'kubectl', 'args'], masked);
  }

  private isStructural(path: Path): boolean {
    const [key = '', parent = '', ...above] = path.map(String).toReversed();
    if ([parent, ...above].some((each) => FREE_TEXT.includes(each))) return false;
    if (/(?:labels|selector|annotations)$/i.test(parent))
      return WELL_KNOWN_LABEL.test(key) || this.addons.planning.some((each) => each.metadataFieldOf?.([key]));
    return STRUCTURAL_KEY.test(key) || STRUCTURAL_MAP.test(parent);
  }
}

/** A value of the same type, so that the server takes or refuses the object as it did. */
function replacementOf({ path, value, isEncoded }: PrivateValue): unknown {
  if (typeof value !== 'string') return typeof value === 'number' ? 0 : false;
  // Some types of Secret must hold JSON.
  const masked = /dockerc(?:onfigjson|fg)$/.test(String(path.at(-1))) ? '{}' : MASK;
  return isEncoded ? Buffer.from(masked).toString('base64') : masked;
}
