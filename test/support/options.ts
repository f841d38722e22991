import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { packagePath } from '../../harness/base/package.js';
import type { ClusterOptions } from '../../harness/cluster/cluster.js';

/** What a project with no config asks for. */
export const LOCAL: ClusterOptions = { env: 'local', addons: ['kai'] };
export const K3S: ClusterOptions = { env: 'k3s', addons: ['kai'] };

const config = process.env.CONFORMANCE_CONFIG;
/** The versions for the conformance suite: those of the docprobe.yaml that CONFORMANCE_CONFIG names. */
export const CONFORMANCE_VERSIONS: ClusterOptions['versions'] = config
  ? parse(readFileSync(config, 'utf8')).versions
  : {};

/** The oldest supported pair. */
export const OLDEST = parse(readFileSync(packagePath('test/fixtures/oldest.yaml'), 'utf8')).versions;
