import type { Bundle } from '../bundles.js';
import type { Platform } from './platform.js';

/** A file that a publisher offers. Paths are below the publisher's address. */
export interface Asset {
  path: string;
  checksums: string;
  /** The name of the program in the cache. */
  program: string;
  /** The program's path inside the asset, if that is an archive. */
  member?: string;
}

/** The downloads that make a bundle. One that is published in a registry has none. */
export function assetsOf({ name, version, files }: Bundle, { os, arch }: Platform): Asset[] {
  switch (name) {
    case 'kubernetes':
    case 'kubectl':
      return files.map((file) => {
        const program = os === 'windows' ? `${file.name}.exe` : file.name;
        const path = `release/${version}/bin/${os}/${arch}/${program}`;
        return { path, checksums: `${path}.sha256`, program };
      });
    case 'etcd': {
      const release = `etcd-io/etcd/releases/download/${version}`;
      const stem = `etcd-${version}-${os}-${arch}`;
      const path = `${release}/${stem}.tar.gz`;
      return [{ path, checksums: `${release}/SHA256SUMS`, program: 'etcd', member: `${stem}/etcd` }];
    }
    case 'kwok': {
      // KWOK publishes no checksums. A version that is not pinned needs a mirror that adds this file.
      const path = `kubernetes-sigs/kwok/releases/download/${version}/kwok-${os}-${arch}`;
      return [{ path, checksums: `${path}.sha256`, program: 'kwok' }];
    }
    case 'helm': {
      const [program, format] = os === 'windows' ? ['helm.exe', 'zip'] : ['helm', 'tar.gz'];
      const path = `helm-${version}-${os}-${arch}.${format}`;
      return [{ path, checksums: `${path}.sha256sum`, program, member: `${os}-${arch}/${program}` }];
    }
    default:
      return [];
  }
}
