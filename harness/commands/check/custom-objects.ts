import type { Addons } from '../../addons/addons.js';
import { fieldsAt, stringAt } from '../../base/json.js';
import { isCrd } from '../../model/kube/discovery.js';
import { needsCrds } from '../../model/kube/groups.js';
import { apiVersionOf, groupKindOf, groupOf } from '../../model/kube/objects.js';
import type { Example, Page } from '../../read/reader/example.js';
import { manifestsOf, shownOn } from '../../read/reader/example.js';

/** The objects of an example that neither Kubernetes, an add-on nor a CRD on its page serves. */
export function customObjectsOf(example: Example, page: Page, { offered, planning }: Addons): unknown[] {
  const isOnPage = (group: string): boolean =>
    shownOn(page).some((each) => isCrd(each) && stringAt(each, 'spec', 'group') === group);
  const isCustom = (group: string): boolean => /^[a-z\d.-]+$/.test(group) && needsCrds(group) && !isOnPage(group);
  return manifestsOf(example)
    .map(({ value }) => value)
    .filter((object) => !offered(groupKindOf(object)) && !planning.some((each) => each.configFile?.(fieldsAt(object))))
    .filter((object) => isCustom(groupOf(apiVersionOf(object))));
}
