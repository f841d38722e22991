import { stringify } from 'yaml';
import { at, type Fields, walk, withValue } from '../../base/json.js';
import { kindOf } from '../../model/kube/objects.js';
import type { Result } from '../../model/result/schema.js';
import { render } from '../../report/render.js';
import { privateValuesOf } from './private-values.js';
import { Redactor } from './redactor.js';
import type { Reproduction } from './repro.js';
import { assertionOf, scriptFiles } from './script.js';

export function bundleFiles({
  run,
  page,
  sent,
  objects,
  loaded,
  states,
  events,
  logs,
  cluster,
  addons,
}: Reproduction): Map<string, string> {
  const { token = '', key = '' } = cluster?.access ?? {};
  const named = [...objects, ...sent.map(({ call }) => at(call, 'object'))];
  const redactor = new Redactor([...privateValuesOf(page, sent), token, key], named, addons);
  const mask = redactor.text;
  const examples = run.examples.map((result) => withoutPageText(result, mask));
  const live = objects.map((object) =>
    stringify(redactor.object(withoutValues(object), kindOf(object)), { lineWidth: 0 }),
  );
  return new Map([
    ...scriptFiles(
      sent.map((step) => redactor.step(step)),
      loaded,
      states.map((state) => assertionOf(state, mask)),
    ),
    ['report.md', render({ ...run, examples }, 'markdown')],
    ['versions.json', `${JSON.stringify({ docprobe: run.toolVersion, ...run.environment }, null, 2)}\n`],
    ['live-objects.yaml', live.join('---\n')],
    ['events.txt', mask(events.map((line) => `${line}\n`).join(''))],
    ...Object.entries(logs).map(([name, log]) => [`logs/${name}.log`, mask(log)] as const),
  ]);
}

/** A container's commands and variables may hold a secret that no Secret does. */
function withoutValues(object: Fields): Fields {
  const paths = [...walk(object)]
    .map(([path]) => path)
    .filter((path) => ['env', 'args', 'command'].includes(String(path.at(-1))));
  return paths.reduce((rest, path) => withValue(rest, path, undefined), object);
}

/** The fields of a result that hold one of a fixed set of words. */
const OWN_WORDS = ['status', 'outcome', 'severity', 'rule', 'code'];

/** Lines around a fault may belong to a Secret that did not even parse. */
function withoutPageText({ text: _text, ...result }: Result, mask: (text: string) => string): Result {
  const findings = result.findings.map(({ excerpt: _excerpt, ...finding }) => finding);
  return JSON.parse(JSON.stringify({ ...result, findings }), (key, value) =>
    typeof value === 'string' && !OWN_WORDS.includes(key) ? mask(value) : value,
  );
}
