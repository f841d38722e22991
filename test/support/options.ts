import type { ClusterOptions } from '../../harness/cluster/cluster.js';

/** What a project with no config asks for. */
export const LOCAL: ClusterOptions = { env: 'local', addons: ['kai'] };
export const K3S: ClusterOptions = { env: 'k3s', addons: ['kai'] };
