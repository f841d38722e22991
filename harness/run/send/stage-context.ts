// What the steps of a stage share, and the checks and tracking around each write or edit.

import type { Stored } from '../../addons/observer.js';
import type { Fields } from '../../base/json.js';
import { establish } from '../../model/kube/crds.js';
import { isCrd } from '../../model/kube/discovery.js';
import type { KubeObject } from '../../model/kube/types.js';
import { awaitAdmission } from '../admission.js';
import type { Cleaner, Tracked } from '../cleaner.js';
import type { Connection } from '../connection.js';
import { DONE, type Done, refused, type StepResult } from '../observation.js';

/** What came of sending a call. */
export type Sent = StepResult & {
  stored?: Stored;
  /** The paths of the objects that were deleted. */
  removed?: string[];
};

/** What the steps of one stage share. */
export interface StageContext {
  connection: Connection;
  cleaner: Cleaner;
  /** How many more pods the example may make. */
  budget: { pods: number };
  /** The namespaces that the trial has made. Others outlast their trials, so one that is there need not be the page's. */
  namespaces: Set<string>;
  /** Set where a command's --validate turns strict field validation down. */
  validation?: 'Warn' | 'Ignore';
}

export const query = (dryRun: boolean, { validation }: StageContext): string =>
  `?fieldValidation=${validation ?? 'Strict'}${dryRun ? '&dryRun=All' : ''}`;

/** Whether the trial's pods go to the real node, which must not start their images. */
export const isPausing = ({ nodes, cluster }: Connection): boolean =>
  nodes.isReal && cluster.capabilities.images === 'pause';

export const dryRunOnly = (why: string): Done => ({
  ...DONE,
  isGuarded: true,
  note: `got a dry run only, since ${why}`,
});

/** The first reason that an add-on has not to let `object` be stored. */
export async function runPreflight(object: Fields, { addons, api }: Connection): Promise<Sent | undefined> {
  const diagnosis = (await Promise.all(addons.running.map((each) => each.preflight?.(object, api)))).find(Boolean);
  return diagnosis && { is: 'harmful', diagnosis };
}

/** Tracks a stored object for clean-up, and waits until the API server acts on it. */
export async function track(
  tracked: Tracked,
  object: KubeObject,
  { connection, cleaner }: StageContext,
  result: Done,
): Promise<Sent> {
  const { resource, path } = tracked;
  cleaner.add(tracked, object);
  await awaitAdmission(connection, resource, path, object);
  const clash = isCrd(object) ? await establish(connection.api, object.metadata.name) : undefined;
  return clash ? refused({ code: 422, message: clash, causes: [] }) : { ...result, stored: { object, path } };
}
