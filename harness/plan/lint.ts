// Faults that are plain from an example's objects, and that no program would report.
import type { Diagnosis } from '../addons/diagnosis.js';
import { type Fields, type Path, startsWith } from '../base/json.js';
import { apiVersionOf, groupOf } from '../model/kube/objects.js';
import { schedulerNameOf, templateOf } from '../model/kube/workloads.js';
import type { Fault } from '../model/result/fault.js';
import { follow, locate } from '../model/source/manifest.js';
import { brokenFilesIn } from './embedded-files.js';
import { kubeletFaultsIn, misspeltResourcesIn } from './kubelet-faults.js';
import type { PageIndex } from './page-index.js';
import type { LooseTemplate } from './pod-templates.js';
import { misspeltScheduler, wrongScheduler } from './scheduler-names.js';
import { isWrite, type Origin, partsOf, type Step } from './trial.js';

type Source = Pick<Origin, 'manifest' | 'base' | 'within' | 'placeholders' | 'isExcerpt'>;

/** `world` is what the cluster will hold once the `subjects` are sent. */
export function lint(subjects: Step[], loose: LooseTemplate[], world: Fields[], page: PageIndex): Fault[] {
  const { addons } = page.snapshot;
  const diagnose = (object: Fields): (Diagnosis | undefined)[] => [
    misspeltScheduler(object, page),
    ...brokenFilesIn(object),
    ...(groupOf(apiVersionOf(object)).includes('.')
      ? templateOf(object)
        ? []
        : misspeltResourcesIn(object)
      : kubeletFaultsIn(object)),
    ...addons.planning.flatMap((each) => each.lint?.(object, world, page.objects) ?? []),
  ];
  const ofSubjects = subjects.flatMap((step) =>
    step.origin && isWrite(step.call) ? faultsOf(partsOf(step).flatMap(diagnose), step.origin) : [],
  );
  const ofTemplates = loose.flatMap(({ manifest, podSet }) => {
    const name = schedulerNameOf(templateOf(podSet)?.spec);
    const misplaced = manifest.elided ? undefined : wrongScheduler(podSet, name, addons);
    const diagnoses = [...diagnose(podSet), misspeltScheduler(podSet, page) ? undefined : misplaced];
    return faultsOf(diagnoses, { manifest, base: [], within: [], placeholders: [], isExcerpt: manifest.elided });
  });
  // The pod sets of one object share its metadata, and a CronJob shares its template with its Job.
  const distinct = new Map(
    [...ofSubjects, ...ofTemplates].map((each) => [JSON.stringify([each.place, each.message]), each]),
  );
  return [...distinct.values()];
}

function faultsOf(diagnoses: (Diagnosis | undefined)[], source: Source): Fault[] {
  const { manifest, base, within, placeholders, isExcerpt } = source;
  const isOwn = (path: Path): boolean => startsWith(path, base) && !placeholders.some((each) => startsWith(path, each));
  return diagnoses.flatMap((diagnosis) => {
    if (!diagnosis || !isOwn(diagnosis.path) || (diagnosis.isMissing && isExcerpt)) return [];
    const { rule, severity, message, brief, add } = diagnosis;
    const path = [...within, ...diagnosis.path.slice(base.length)];
    const repair = add === undefined ? undefined : ({ manifest, path, op: 'add', value: add } as const);
    // What docprobe filled in for an excerpt is not the page's.
    const isWritten = follow(manifest, path).depth === path.length;
    return isWritten || repair ? [{ rule, severity, message, brief, place: locate(manifest, path), repair }] : [];
  });
}
