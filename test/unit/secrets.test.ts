import { expect, it } from 'vitest';
import { builtInAddons } from '../../harness/addons/built-in.js';
import { maskerOf, withoutSecrets } from '../../harness/repro/secrets.js';
import { pod } from '../support/pages.js';

const sent = (object) => ({ role: 'subject', call: { verb: 'create', resource: { kind: object.kind }, object } });

it("masks a Secret's value where it is text, and not where it names something", () => {
  const secret = sent({ kind: 'Secret', metadata: { name: 'login' }, stringData: { user: 'trainer' } });
  const user = sent(pod('trainer', {}, { args: ['--user=trainer'] }, { annotations: { 'pod-group-name': 'trainer' } }));
  const mask = maskerOf([secret, user], []);
  const [masked, kept] = [secret, user].map((step) => withoutSecrets(step, mask, builtInAddons(['kai'])).call.object);
  expect(masked.stringData).toEqual({ user: 'redacted' });
  expect(kept.spec.containers[0].args).toEqual(['--user=redacted']);
  expect(kept.metadata).toEqual({ name: 'trainer', annotations: { 'pod-group-name': 'trainer' } });
});
