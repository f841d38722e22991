// What a kubelet refuses before it starts a container. KWOK would call such a pod Running.

import type { Diagnosis } from '../addons/diagnosis.js';
import { at, type Fields, listAt, type Path, stringAt, walk } from '../base/json.js';
import { templateOf } from '../model/kube/workloads.js';
import { hasMark } from '../read/reader/placeholders.js';
import { isMisspelt } from './nodes/needs.js';

/** The grammar of github.com/distribution/reference. */
const HOST = String.raw`[\w.-]+(?::\d+)?`;
const COMPONENT = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
const IMAGE = new RegExp(String.raw`^(?:${HOST}/)?${COMPONENT}(?:/${COMPONENT})*(?::\w[\w.-]{0,127})?(?:@\w+:\S+)?$`);

export function kubeletFaultsIn(workload: Fields): Diagnosis[] {
  const { spec, path: template = [] } = templateOf(workload) ?? {};
  return ['initContainers', 'containers'].flatMap((list) =>
    listAt(spec, list).flatMap((container, index): Diagnosis[] => {
      const path = [...template, 'spec', list, index];
      const image = stringAt(container, 'image')?.slice(0, 300) ?? 'none';
      const isMeant =
        /^[\w.:/@-]+$/.test(image) &&
        !/^[A-Z_]+$|\.\.\./.test(image) &&
        !image
          .split(/[/:]/)
          .some((part) => hasMark('possible', part) || (hasMark('name', part) && image.includes('/')));
      if (isMeant && !IMAGE.test(image)) {
        const message = `\`${image}\` is no valid name of an image, so the pod would stay in InvalidImageName`;
        return [{ rule: 'container-failed', message, brief: 'InvalidImageName', path: [...path, 'image'] }];
      }
      const unexpanded = unexpandedIn(container, path);
      if (unexpanded) return [unexpanded];
      const ownerOf = (field: string): Path =>
        at(container, 'securityContext', field) === undefined ? [...template, 'spec'] : path;
      const [nonRoot = [], user = []] = ['runAsNonRoot', 'runAsUser'].map((field) => [
        ...ownerOf(field),
        'securityContext',
        field,
      ]);
      if (at(workload, ...nonRoot) !== true || at(workload, ...user) !== 0) return [];
      const message = '`runAsUser: 0` breaks `runAsNonRoot`, so the pod would stay in CreateContainerConfigError';
      return [{ rule: 'container-failed', message, brief: 'CreateContainerConfigError', path: user }];
    }),
  );
}

/** A kubelet expands `$(NAME)`. Only a shell would expand `${NAME}`, and the container starts none. */
function unexpandedIn(container: unknown, path: Path): Diagnosis | undefined {
  const names = listAt(container, 'env').map((each) => at(each, 'name'));
  const words = ['command', 'args'].flatMap((key) =>
    listAt(container, key).map((word, index) => ({ word: String(word), at: [key, index] })),
  );
  if (!at(container, 'command') || words.some(({ word }) => /(?:^|\/)\w*sh$|^-\w*c$/.test(word))) return undefined;
  const found = words.find(
    ({ word }) => /^--[\w.-]+=/.test(word) && names.includes(/\$\{(\w+)\}/.exec(word)?.[1] ?? ''),
  );
  const message = `no shell runs this command, so \`${found?.word}\` is passed as it stands; a kubelet expands only \`$(NAME)\``;
  return found && { rule: 'container-failed', severity: 'warning', message, path: [...path, ...found.at] };
}

/** An operator copies such a key into its pods, which the server then refuses. */
export function misspeltResourcesIn(object: Fields): Diagnosis[] {
  return [...walk(object)].flatMap(([path]): Diagnosis[] => {
    const isResource = path.at(-3) === 'resources' && ['limits', 'requests'].includes(String(path.at(-2)));
    const message = `no node has the resource \`${path.at(-1)}\`, which is a slip away from a well-known one`;
    return isResource && isMisspelt(String(path.at(-1)))
      ? [{ rule: 'invalid-field', severity: 'warning', message, path }]
      : [];
  });
}
