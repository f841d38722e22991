// What users stored with a release opens whole in every later one, and what they wrote against it still works.
// These files are never rewritten.

import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { ruleOf } from '../../../harness/addons/rules.js';
import { packagePath, readPackageFile } from '../../../harness/base/package.js';
import { createProgram } from '../../../harness/commands/cli/program.js';
import { parseReport } from '../../../harness/model/result/read.js';
import { parseConfig } from '../../../harness/read/config/parse.js';
import { configSchema } from '../../../harness/read/config/schema.js';
import { applyBaseline } from '../../../harness/report/compare/baseline.js';
import { exitCodeOf } from '../../../harness/report/compare/exit-code.js';
import { render } from '../../../harness/report/render.js';
import { block, directive, pod } from '../../support/pages.js';
import { examplesIn } from '../read/reader/read.js';

describe.each(readdirSync(packagePath('test/fixtures/released')))('format %s', (version) => {
  const read = (name: string) => readPackageFile(`test/fixtures/released/${version}/${name}`);

  it.each(['run.json', 'baseline.json', 'comparison.json'])('%s opens whole', (name) => {
    const report = parseReport(read(name), name);
    expect(JSON.parse(render(report, 'json'))).toEqual(JSON.parse(read(name)));
    expect(render(report, 'markdown')).toContain('Limit is 0 GB');
  });

  it('its baseline still excuses its failures', () => {
    const [run, baseline] = ['run.json', 'baseline.json'].map((name) => parseReport(read(name), name));
    const against = (known) => exitCodeOf(applyBaseline(run, known, () => true));
    expect([against(baseline), against({ ...baseline, examples: [] })]).toEqual([0, 1]);
  });

  it('its config opens whole', () => {
    expect(parseConfig(read('docprobe.yaml'), 'docprobe.yaml')).toEqual(parse(read('docprobe.yaml')));
  });

  const offered = JSON.parse(read('interface.json'));
  const including = (names: string[]) => expect.arrayContaining(names);

  it.each(Object.entries<string[]>(offered.commands))('%s has its flags', (name, flags) => {
    const command = createProgram().commands.find((each) => each.name() === name);
    expect(command?.options.map(({ long }) => long)).toEqual(including(flags));
  });

  it('its config keys are known', () => {
    const keysOf = ({ items, properties = {} }, prefix = '') =>
      items
        ? keysOf(items, prefix)
        : Object.entries(properties).flatMap(([key, inner]) => [prefix + key, ...keysOf(inner, `${prefix}${key}.`)]);
    expect(keysOf(z.toJSONSchema(configSchema))).toEqual(including(offered.configKeys));
  });

  it.each(Object.entries<string[]>(offered.exports))('%s has its exports', async (entry, names) => {
    const file = JSON.parse(readPackageFile('package.json')).exports[entry];
    expect(Object.keys(await import(packagePath(file)))).toEqual(including(names));
  });

  it.each<string>(offered.directives)('the directive `%s` is read', (text) => {
    const page = directive('id first') + block(pod('first')) + directive(text) + block(pod('second'));
    expect(examplesIn(page).flatMap(({ faults }) => faults)).toEqual([]);
  });

  it('its rules are known', () => {
    expect(offered.rules.filter((id) => !ruleOf(id))).toEqual([]);
  });

  it.each(Object.entries<string[]>(offered.actionInputs))('%s has its inputs', (file, inputs) => {
    expect(Object.keys(parse(readPackageFile(file)).inputs)).toEqual(including(inputs));
  });
});
