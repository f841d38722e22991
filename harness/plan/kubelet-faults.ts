// What a kubelet refuses before it starts a container. KWOK would call such a pod Running.

import type { Diagnosis } from '../addons/diagnosis.js';
import { at, type Fields, listAt, type Path, stringAt } from '../base/json.js';
import { templateOf } from '../model/kube/workloads.js';
import { hasMark } from '../read/reader/placeholders.js';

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
