// What a machine lacks for a cluster, as far as can be told without starting one.
import { existsSync } from 'node:fs';
import { cacheFolder, PROGRAMS } from '../base/cache.js';
import type { ClusterOptions } from './cluster.js';
import { type Lack, lackOfRoom } from './lack.js';
import { lackOfClusterRoom } from './local/folders.js';
import { lackOfNamespaces } from './local/namespaces.js';
import { findOnPath } from './programs/find-on-path.js';

/** The default programs and their archives, from releases. A build needs some 4 GB more, in Go's own caches. */
const CACHE_MB = 1500;

export function lacksOfHost({ env }: ClusterOptions): Lack[] {
  const isLocal = env === 'local' && process.platform === 'linux';
  const isFilled = existsSync(`${cacheFolder()}/${PROGRAMS}`);
  const lacks = [
    isLocal && lackOfNamespaces(),
    isLocal && lackOfClusterRoom(),
    // A filled cache may be read-only.
    isLocal && !isFilled && lackOfRoom(cacheFolder(), CACHE_MB, 'DOCPROBE_CACHE_DIR'),
    !findOnPath(['git']) && { problem: 'git is not on PATH, and `compare --base` needs it.', remedy: 'Install git.' },
  ];
  return lacks.flatMap((lack) => lack || []);
}
