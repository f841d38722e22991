// Pod templates inside custom kinds. They get what can be learnt without an operator, which may not say why it fails.
import { type Fields, fieldsAt, isFields, type Path } from '../base/json.js';
import { isTypo } from '../base/typos.js';
import { findKind } from '../model/kube/discovery.js';
import { apiVersionOf, groupOf, labelOf } from '../model/kube/objects.js';
import { pathsToField, type Schema, schemaAt } from '../model/kube/schema.js';
import { podSetOf, templatePathsIn } from '../model/kube/workloads.js';
import type { Manifest } from '../model/source/manifest.js';
import { manifestsOf } from '../read/reader/example.js';
import { objectPart } from './subjects/object.js';
import type { ClusterSnapshot, Stage, Step } from './trial.js';

export interface LooseTemplate {
  manifest: Manifest;
  path: Path;
  podSet: Fields;
}

export function looseTemplatesOf({ example }: Stage): LooseTemplate[] {
  return (example.skip ? [] : manifestsOf(example)).flatMap((manifest) => {
    const { value } = manifest;
    if (!isFields(value) || !groupOf(apiVersionOf(value)).includes('.')) return [];
    return (
      templatePathsIn(value)
        // The operator fills in a template's own variables, which need not be valid as they stand.
        .filter((path) => !JSON.stringify(fieldsAt(value, ...path)).includes('{{'))
        .map((path) => ({ manifest, path, podSet: podSetOf(value, path, 1) }))
    );
  });
}

/** A dry run of the template as a PodTemplate, which the server validates as a pod, with no admission to satisfy. */
export function templateSteps({ manifest, path, podSet }: LooseTemplate, snapshot: ClusterSnapshot): Step[] {
  const kind = findKind(snapshot.discovery, 'v1', 'PodTemplate');
  if (!kind) return [];
  const podSpec = schemaAt(kind.schema, ['template', 'spec']);
  const spec = Object.entries(fieldsAt(podSet, ...path, 'spec')).filter(([key]) => isMeantForPod(key, podSpec));
  const template = { metadata: fieldsAt(podSet, ...path).metadata, spec: Object.fromEntries(spec) };
  const object = { apiVersion: 'v1', kind: kind.kind, metadata: { name: 'template' }, template };
  const how = { base: ['template'], within: path, isExcerpt: true };
  const { steps = [] } = objectPart({ verb: 'show', manifest }, object, kind, snapshot, how);
  const label = `a pod template of ${labelOf(podSet)}`;
  return steps.map((step) => ({ ...step, label }));
}

/** Some kinds add fields of their own to a pod's spec. A misspelt field, or a container's, is not one of those. */
function isMeantForPod(key: string, podSpec: Schema | undefined): boolean {
  return (
    pathsToField(podSpec, key, 2).length > 0 ||
    Object.keys(podSpec?.properties ?? {}).some((field) => isTypo(key, field))
  );
}
