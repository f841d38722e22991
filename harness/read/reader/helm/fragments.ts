// Values and `--set` flags that name no chart.
import { at } from '../../../base/json.js';
import type { Snippet } from '../../../model/source/snippet.js';
import { guarded, type Surroundings } from '../applied-files.js';
import type { Chart, HelmUse } from '../commands.js';
import type { Example } from '../example.js';
import { chartAt, withFiles } from './charts.js';
import { pinnedChart } from './published.js';
import { readValues } from './values.js';

type Unnamed = Omit<Example, 'id'>;

/** The examples, with each such fragment given the chart that it is most likely for. */
export function withCharts(examples: Unnamed[], page: Snippet, around: Surroundings): Unnamed[] {
  const commands = examples.filter(({ helm }) => helm?.namedBy);
  return examples.map((example) => {
    if (example.skip?.code !== 'helm-values' || around.pasted) return example;
    const values = example.helm?.values ?? valuesIn(example);
    const command = commands.findLast(({ place }) => place.line < example.place.line) ?? commands[0];
    const charts = command
      ? [command.helm?.chart]
      : around.chartFolders().map((folder) => chartAt(around.workspace, folder));
    const known = charts.flatMap((each) => each ?? []);
    const chart = values && (bestFit(known, values) ?? namedAbove(example, known, page));
    if (!chart) return example;
    return {
      ...example,
      ...guarded(example.place, () => ({
        ...example,
        skip: undefined,
        helm: { values, chart: command?.helm?.chart ?? withFiles(chart, around, pinnedChart) },
      })),
    };
  });
}

function valuesIn({ source }: Unnamed): HelmUse['values'] | undefined {
  const read = readValues(source);
  return read && { flags: [], documents: [read.json], keys: read.keys };
}

/** The chart that the sentence before the block calls by its name. */
function namedAbove({ blockLine }: Unnamed, charts: Chart[], { lines }: Snippet): Chart | undefined {
  const lead = lines.slice(Math.max(blockLine - 3, 0), blockLine - 1).join(' ');
  return charts.find(({ name }) =>
    [`chart \`${name}\``, `\`${name}\` chart`, `\`${name}\` Helm chart`].some((words) => lead.includes(words)),
  );
}

/** The one chart that declares the most of the keys. It must know the top level of at least one. */
function bestFit(charts: Chart[], { keys }: HelmUse['values']): Chart | undefined {
  const score = ({ values }: Chart): number =>
    keys.flatMap(({ path }) => path.filter((_, depth) => at(values, ...path.slice(0, depth + 1)) !== undefined)).length;
  const [best, next] = charts.toSorted((a, b) => score(b) - score(a));
  return best && score(best) > (next ? score(next) : 0) ? best : undefined;
}
