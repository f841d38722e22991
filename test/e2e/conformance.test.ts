import { describe, it } from 'vitest';
import type { ClusterOptions } from '../../harness/cluster/cluster.js';
import { startK3s } from '../../harness/cluster/k3s/k3s.js';
import { startLocal } from '../../harness/cluster/local/local.js';
import { useCluster } from '../support/cluster.js';
import { itConforms } from '../support/conformance.js';
import { CONFORMANCE_VERSIONS, K3S, LOCAL } from '../support/options.js';

// k3s pulls images from the internet, so it runs only when asked for. A k3s that then cannot start is a failure.
const chosen = process.env.CONFORMANCE_ENV || 'local';

const ENVIRONMENTS = [
  { ...LOCAL, start: startLocal, needs: 'Linux' },
  { ...K3S, start: startK3s, needs: 'an engine that allows privileged containers, and the internet' },
] as const;

if (!ENVIRONMENTS.some(({ env }) => env === chosen)) throw new Error('CONFORMANCE_ENV must be local or k3s');

describe.each(ENVIRONMENTS)('the $env environment', ({ env, start, needs }) => {
  if (env !== chosen) return it('conforms', ({ skip }) => skip(`needs ${needs}; set CONFORMANCE_ENV=${env}`));
  const options: ClusterOptions = { env, addons: ['kai'], versions: CONFORMANCE_VERSIONS };
  itConforms(useCluster((task) => start(options, task)).tryPage);
});
