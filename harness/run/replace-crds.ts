// Puts a project's CRDs in place of the installed ones of the same names.
import { isDeepStrictEqual } from 'node:util';
import { EnvironmentError } from '../base/errors.js';
import { at, type Fields, listAt } from '../base/json.js';
import { CRDS_PATH, updateCrd, withoutDescriptions } from '../model/kube/crds.js';
import { type Discovery, findKind, type Kind, withReplacedCrds } from '../model/kube/discovery.js';
import { API_SERVER } from '../model/kube/messages.js';
import { nameOf } from '../model/kube/objects.js';
import type { ReplacedCrds } from '../plan/trial.js';
import type { Connection } from './connection.js';

export interface Replacement {
  discovery: Discovery;
  /** Absent when no CRD differs from the installed one. */
  replaced?: ReplacedCrds;
  /** Why the server refused each CRD that it did. */
  problems: string[];
}

const ADVICE = 'Give programs that match them, with --bin-dir or `versions`, or take those CRDs out of `crds`';

export async function replaceCrds(connection: Connection, crds: Fields[]): Promise<Replacement> {
  const { api, cluster, discovery } = connection;
  const namesakes = crds.filter((crd) => discovery.kinds.some((kind) => kind.crd === nameOf(crd)));
  const installed = namesakes.length > 0 ? await (cluster.crds?.() ?? api.list(CRDS_PATH)) : [];
  const originalOf = (crd: Fields): Fields => installed.find((each) => nameOf(each) === nameOf(crd)) ?? {};
  const differing = namesakes.map(withoutDescriptions).filter((crd) => !isSameApi(crd, originalOf(crd)));
  if (differing.length === 0) return { discovery, problems: [] };

  await connection.barrier.open();
  await Promise.all(differing.map((crd) => cluster.requireCrd?.(nameOf(crd))));
  const kindsOf = (some: Fields[]): Kind[] =>
    discovery.kinds.filter((kind) => some.some((crd) => nameOf(crd) === kind.crd));
  const statusErrors = await Promise.all(differing.map((crd) => updateCrd(api, crd)));
  const immutable = statusErrors.find((statusError) => API_SERVER.immutable.pattern.test(statusError?.message ?? ''));
  if (immutable)
    throw new EnvironmentError(
      'CRD_CONFLICT',
      `the running programs cannot work with the project's CRDs: ${immutable.message}. ${ADVICE}.`,
    );

  const accepted = differing.filter((_, index) => !statusErrors[index]);
  const next = withReplacedCrds(discovery, accepted);
  const kinds = kindsOf(accepted);
  const lost = kinds.find(({ apiVersion, kind }) => !findKind(next, apiVersion, kind));
  const failure = lost
    ? `they use ${lost.kind} in ${lost.apiVersion}, which is not served`
    : await connection.barrier.checkSchedulers();
  const conflict = failure && `the running programs cannot work with the project's CRDs: ${failure}. ${ADVICE}`;
  return {
    discovery: next,
    replaced: { names: accepted.map(nameOf), kinds, conflict },
    problems: statusErrors.flatMap((statusError) =>
      statusError ? [`${statusError.message}. Mend it, or take it out of the config.`] : [],
    ),
  };
}

function isSameApi(crd: Fields, other: Fields): boolean {
  const essence = (each: Fields): unknown => [
    at(each, 'spec', 'scope'),
    at(each, 'spec', 'names', 'kind'),
    listAt(withoutDescriptions(each), 'spec', 'versions'),
  ];
  return isDeepStrictEqual(essence(crd), essence(other));
}
