import { existsSync } from 'node:fs';
import { stringAt } from '../../../base/json.js';

/** In Go's words, which are those of every publisher here. */
export interface Platform {
  os: string;
  arch: string;
  /** The version of the C library that a downloaded program would be linked to. Absent where that is not glibc. */
  glibc?: string;
}

const LOADERS: Record<string, string> = { amd64: '/lib64/ld-linux-x86-64.so.2', arm64: '/lib/ld-linux-aarch64.so.1' };

export function hostPlatform(): Platform {
  const arch = process.arch === 'x64' ? 'amd64' : process.arch;
  // A report would otherwise look up the name of each socket's peer.
  const report = Object.assign(process.report, { excludeNetwork: true });
  return {
    os: process.platform === 'win32' ? 'windows' : process.platform,
    arch,
    // NixOS has glibc, but not where programs from elsewhere look for it.
    glibc: existsSync(LOADERS[arch] ?? '') ? stringAt(report.getReport(), 'header', 'glibcVersionRuntime') : undefined,
  };
}
