// Values and `--set` flags that name no chart.
import { at } from '../../../base/json.js';
import { guarded, type Surroundings } from '../applied-files.js';
import type { Example } from '../example.js';
import type { Chart, HelmUse } from '../shell/tried.js';
import { chartAt, withFiles } from './charts.js';
import { readValues } from './values.js';

type Unnamed = Omit<Example, 'id'>;

/** The examples, with each such fragment given the chart that it is most likely for. */
export function withCharts(examples: Unnamed[], around: Surroundings): Unnamed[] {
  const commands = examples.filter(({ helm }) => helm?.namedBy);
  return examples.map((example) => {
    if (example.skip?.code !== 'helm-values' || around.pasted) return example;
    const values = example.helm?.values ?? valuesIn(example);
    const command = commands.findLast(({ place }) => place.line < example.place.line) ?? commands[0];
    const charts = command
      ? [command.helm?.chart]
      : around.chartFolders().map((folder) => chartAt(around.workspace, folder));
    const chart =
      values &&
      bestFit(
        charts.flatMap((each) => each ?? []),
        values,
      );
    if (!chart) return example;
    return {
      ...example,
      ...guarded(example.place, () => ({
        ...example,
        skip: undefined,
        helm: { values, chart: withFiles(chart, around) },
      })),
    };
  });
}

function valuesIn({ source }: Unnamed): HelmUse['values'] | undefined {
  const read = readValues(source);
  return read && { flags: [], documents: [read.json], keys: read.keys };
}

/** The one chart that declares the most of the keys. It must know the top level of at least one. */
function bestFit(charts: Chart[], { keys }: HelmUse['values']): Chart | undefined {
  const score = ({ values }: Chart): number =>
    keys.flatMap(({ path }) => path.filter((_, depth) => at(values, ...path.slice(0, depth + 1)) !== undefined)).length;
  const [best, next] = charts.toSorted((a, b) => score(b) - score(a));
  return best && score(best) > (next ? score(next) : 0) ? best : undefined;
}
