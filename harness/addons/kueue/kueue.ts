import type { Addon } from '../addon.js';
import { withoutChecks } from './admission-checks.js';
import { configFile, configLoader } from './config-file.js';
import { diagnose } from './diagnose.js';
import { metadataFieldOf } from './keys.js';
import { lint } from './lint.js';
import { collectionOf, referencesOf } from './objects.js';
import { AdmissionObserver } from './observer.js';
import { complete, nodeChoices, requirements, skipReason } from './planning.js';
import { probes } from './probes.js';
import { stubs } from './stubs.js';

export const kueue: Omit<Addon, 'name' | 'kinds'> = {
  planning: {
    references: referencesOf,
    requirements,
    stubs,
    lint,
    metadataFieldOf,
    complete,
    skipReason,
    probes,
    nodeChoices,
    configFile,
  },
  running: {
    observers: (context) => [new AdmissionObserver(context)],
    configLoader,
    sanitize: withoutChecks,
    listDerived: (api) => api.list(collectionOf('Workload')),
  },
  judging: { diagnose },
};
