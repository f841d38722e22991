import type * as Sarif from 'sarif';
import { ruleOf } from '../addons/rules.js';
import { groupBy } from '../base/group.js';
import type { Finding, Report } from '../model/result/schema.js';
import { blockersOf, doubtsOf, oldErrorsOf, warningsOf, withQuote } from './findings.js';
import { json } from './json.js';
import { entriesOf, type ShownRow } from './rows.js';
import { latestRun } from './summary.js';
import { plain, plainLines } from './text.js';
import { whyBlocking } from './verdict.js';

export function sarif(report: Report): string {
  const { toolVersion, environment, revision, warnings = [] } = latestRun(report);
  const entries = entriesOf(report);
  // A block and the command that applies it have the same fault. The one that blocks is kept.
  const all = entries.flatMap((entry) => resultsOf(report, entry));
  const found = [...groupBy(all, faultOf).values()].flatMap(
    (same) => same.find(({ level }) => level === 'error') ?? same.slice(0, 1),
  );
  const ids = [...new Set(found.map((result) => result.ruleId ?? ''))].sort();
  // An inconclusive example is a fault of the run, and says nothing about the page.
  const doubts = entries.flatMap(doubtsOf).map(
    (finding): Sarif.Notification => ({
      level: 'error',
      message: messageOf(finding.message),
      locations: [locationOf(finding)],
    }),
  );
  // Code scanning may discard the results of a run that was not successful.
  const isJudged = entries.some(({ after }) => after && !['inconclusive', 'skipped'].includes(after.status));
  const executionSuccessful = isJudged || doubts.length === 0;
  const toolExecutionNotifications = [
    ...doubts,
    ...warnings.map((warning): Sarif.Notification => ({ level: 'warning', message: messageOf(warning) })),
  ];
  const run: Sarif.Run = {
    tool: { driver: { name: 'docprobe', version: toolVersion, rules: ids.map(descriptorOf) } },
    invocations: [{ executionSuccessful, toolExecutionNotifications }],
    columnKind: 'utf16CodeUnits',
    results: found.map((result) => ({ ...result, ruleIndex: ids.indexOf(result.ruleId ?? '') })),
    properties: { environment, revision },
  };
  const log: Sarif.Log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return json(log);
}

const faultOf = ({ ruleId, locations, message }: Sarif.Result): string =>
  JSON.stringify([ruleId, locations, message.text?.split('\n')[0]]);

// What is fixed or known to the baseline is left out. Code scanning opens an alert even for one marked absent or suppressed.
function resultsOf(report: Report, entry: ShownRow): Sarif.Result[] {
  const compared = report.kind === 'comparison';
  const resultOf = (finding: Finding, level: Sarif.Result.level, isNew: boolean, remark = ''): Sarif.Result => ({
    ruleId: plain(finding.rule),
    level,
    message: messageOf(withQuote(finding) + remark),
    locations: [locationOf(finding)],
    ...(compared && { baselineState: isNew ? 'new' : 'unchanged' }),
    properties: { example: entry.name },
  });
  const oldWarnings = new Set(warningsOf(entry.before).map((finding) => finding.rule));
  const why = compared ? `\nThis blocks: ${whyBlocking(entry)}.` : '';
  return [
    ...blockersOf(entry).map((finding) => resultOf(finding, 'error', true, why)),
    ...(entry.after?.known ? [] : oldErrorsOf(entry)).map((finding) => resultOf(finding, 'warning', false)),
    ...warningsOf(entry.after).map((finding) => resultOf(finding, 'warning', !oldWarnings.has(finding.rule))),
  ];
}

function descriptorOf(id: string): Sarif.ReportingDescriptor {
  const rule = ruleOf(id);
  if (!rule) return { id };
  return {
    id,
    shortDescription: { text: rule.title },
    fullDescription: { text: rule.cause },
    help: { text: `${rule.cause} ${rule.remedy}`, markdown: `${rule.cause}\n\n${rule.remedy}` },
  };
}

/** Even in SARIF's plain text, `{0}` is a placeholder and `[text](target)` is a link. */
function messageOf(text: string): Sarif.Message {
  return { text: plainLines(text).join('\n').replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

function locationOf({ file, line, column }: Finding): Sarif.Location {
  // encodeURIComponent throws on half a surrogate pair.
  const segments = file.replace(/\p{Cs}/gu, '\ufffd').split('/');
  const uri = segments.filter(Boolean).map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: { startLine: line, startColumn: column },
    },
  };
}
