import { expect, it } from 'vitest';
import * as kai from '../../../harness/addons/kai/messages.js';
import * as kubeScheduler from '../../../harness/addons/kube-scheduler/messages.js';
import * as go from '../../../harness/cluster/messages.js';
import * as clients from '../../../harness/model/kube/client-messages.js';
import * as kube from '../../../harness/model/kube/messages.js';

const messages = Object.entries({ ...kube, ...clients, ...go, ...kai, ...kubeScheduler }).flatMap(([table, entries]) =>
  Object.entries(entries).map(([key, message]) => ({ name: `${table}.${key}`, ...message })),
);

it.each(messages)('$name matches its recorded message, and no plain text', ({ pattern, recorded }) => {
  expect(recorded).toMatch(pattern);
  expect('All is well.').not.toMatch(pattern);
});
