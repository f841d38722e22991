// A case as a page that `check` can prove.
import type { Addons } from '../../../addons/addons.js';
import type { Fields } from '../../../base/json.js';
import { labelOf, nameOf } from '../../../model/kube/objects.js';
import type { Run } from '../../../model/result/schema.js';
import { isNode } from '../../../plan/nodes/stub-nodes.js';
import { blockOf } from '../page-text.js';
import { nodeOf } from '../scene.js';
import { type Case, stagesOf } from './answer.js';

/** The longest part of the answer that a directive can hold, and that is the same in every run. */
const reasonIn = (words: string): string =>
  words
    .split(/["\n]|--|\bpg-\S+|\S*[\da-f]{8}-[\da-f]{4}\S*| preemption:.*/)
    .reduce((a, b) => (b.length > a.length ? b : a))
    .trim()
    .slice(0, 300);

export function minimalPage(
  objects: Case,
  words: string,
  { versions }: Run['environment'],
  addons: Addons,
  isProved: boolean,
): string {
  const target = objects.at(-1) as Fields;
  const sections = stagesOf([...objects.filter(isNode), ...objects.filter((each) => !isNode(each))], { addons }).map(
    (stage, index) => {
      const heading =
        index === 0 ? 'The cluster' : stage.every(nodeOf) ? 'What runs already' : labelOf(stage[0] as Fields);
      const directive = stage.includes(target) ? `expect pending of=${nameOf(target)} reason="${reasonIn(words)}"` : '';
      const directives = [index === 0 && 'walkthrough', directive]
        .filter(Boolean)
        .map((each) => `<!-- docprobe: ${each} -->\n`);
      return `## ${heading}\n\n${directives.join('')}${blockOf(stage)}`;
    },
  );
  return [
    `# ${labelOf(target)} stays Pending\n`,
    `- Versions: ${Object.entries(versions)
      .map((entry) => entry.join(' '))
      .join('; ')}`,
    `- Expected: ${labelOf(target)} runs.`,
    `- Seen: it waits${words && `, with \`${words.replace(/[\s`]+/g, ' ').trim()}\``}\n`,
    isProved
      ? '`docprobe check` passes on this page for as long as that is so. Once it is mended, write `expect running`.\n'
      : 'This case was not proved again under its new names. `docprobe check` on this page does that.\n',
    ...sections,
  ].join('\n');
}
