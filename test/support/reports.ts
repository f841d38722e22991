// Saved runs to render. No cluster made them, so they say nothing about any scheduler.
import type { Comparison, Finding, Result, Row, Run } from '../../harness/model/result/schema.js';

const QUEUE = `apiVersion: scheduling.run.ai/v2
kind: Queue
metadata:
  name: team-a
spec:
  resources:
    cpu:
      quota: 1000
      limit: 2000
`;

export const QUOTE = 'OverLimit: team-a quota has reached the allowable limit of memory. Limit is 0 GB';

export function finding(fields: Partial<Finding> = {}): Finding {
  return {
    rule: 'queue-limit',
    severity: 'error',
    message: '`memory` is omitted, so its limit is 0',
    brief: 'memory, "Limit is 0 GB"',
    quote: QUOTE,
    file: 'docs/queues.md',
    line: 16,
    column: 3,
    excerpt: { line: 15, lines: ['spec:', '  resources:', '    cpu:'] },
    ...fields,
  };
}

export function passed(fields: Partial<Result> = {}): Result {
  return {
    id: 'docs/queues.md:10',
    page: 'docs/queues.md',
    line: 10,
    heading: 'Basic Queue',
    status: 'passed',
    outcome: 'running',
    findings: [],
    text: `${QUEUE}    memory:\n      quota: 0\n      limit: -1\n`,
    probes: [{ target: 'Queue team-a', requests: { cpu: '100m', memory: '32Mi' } }],
    ...fields,
  };
}

export function failed(fields: Partial<Result> = {}): Result {
  return passed({ status: 'failed', outcome: 'pending', findings: [finding()], text: QUEUE, ...fields });
}

export function skipped(fields: Partial<Result> = {}): Result {
  const reason = { code: 'sketch', message: '`<name>` is a placeholder' };
  return passed({ status: 'skipped', outcome: undefined, probes: undefined, reason, ...fields });
}

export function inconclusive(fields: Partial<Result> = {}): Result {
  return skipped({
    status: 'inconclusive',
    reason: { code: 'sample-fault', message: 'etcd exited with 1' },
    ...fields,
  });
}

export function run(examples: Result[], fields: Partial<Run> = {}): Run {
  return {
    schemaVersion: 1,
    kind: 'run',
    toolVersion: '0.1.0',
    revision: { commit: '0123456789abcdef0123456789abcdef01234567', dirty: false },
    command: 'docprobe check docs',
    environment: {
      name: 'local',
      versions: { kubernetes: 'v1.34.3', kai: 'v0.16.9' },
      simulated: ['the kubelet', 'GPUs'],
      absent: ['a container runtime'],
    },
    examples,
    ...fields,
  };
}

export function row(change: string, before?: Result, after?: Result, fields: Partial<Row> = {}): Row {
  return { heading: (after ?? before)?.heading ?? '', change, blocking: false, before, after, ...fields };
}

export function comparison(rows: Row[], fields: Partial<Comparison> = {}): Comparison {
  return {
    schemaVersion: 1,
    kind: 'comparison',
    command: 'docprobe compare --base main',
    before: run(rows.flatMap(({ before }) => before ?? [])),
    after: run(rows.flatMap(({ after }) => after ?? [])),
    rows,
    ...fields,
  };
}

/** A run with every status, on two pages. */
export function mixedRun(): Run {
  const warning = finding({ severity: 'warning', message: 'The quota is above the limit', quote: undefined, line: 5 });
  return run([
    passed({ heading: 'Works', line: 1, standIns: ['Namespace interns'], findings: [warning] }),
    failed(),
    failed({ heading: 'Old fault', line: 30, known: true, findings: [finding({ line: 36, excerpt: undefined })] }),
    skipped({ heading: 'Sketch', page: 'docs/pods.md' }),
    inconclusive({ heading: 'Unlucky', page: 'docs/pods.md', line: 20 }),
  ]);
}

/** A comparison with every kind of change, on one page. */
export function mixedComparison(): Comparison {
  const at = (heading: string, line: number): Partial<Result> => ({ heading, line });
  const fault = (line: number): Partial<Result> => ({
    findings: [finding({ line, excerpt: { line: line - 1, lines: ['spec:', '  resources:', '    cpu:'] } })],
  });
  const child = { ...at('Child', 20), prerequisites: ['Queue team-a (line 10)'], standIns: ['Namespace interns'] };
  const blocking = { blocking: true };
  return comparison([
    row('unchanged', skipped(at('Sketch', 1)), skipped(at('Sketch', 1))),
    row('broken', passed(), failed(), blocking),
    row('broken', passed(child), failed(child), blocking),
    row('fixed', failed({ ...at('Unlimited', 30), ...fault(36) }), passed(at('No limits', 30))),
    row(
      'still-failing',
      failed({ ...at('Old fault', 40), ...fault(46) }),
      failed({ ...at('Old fault', 40), ...fault(46) }),
    ),
    row('no-longer-tested', passed(at('Hidden', 50)), skipped(at('Hidden', 50)), blocking),
    row('inconclusive', passed(at('Unlucky', 60)), inconclusive(at('Unlucky', 60))),
    row('added', undefined, passed(at('New', 70))),
    row('removed', passed(at('Gone', 80))),
  ]);
}
