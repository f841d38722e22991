// What this process and its cluster use, from /proc.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

const TICK_MS = 10;

function usageOf(pid, folder) {
  try {
    if (!readlinkSync(`/proc/${pid}/cwd`).startsWith(`${folder}/`)) return [];
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    const [, kb] = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
    return [{ cpuMs: (Number(user) + Number(system)) * TICK_MS, mb: Number(kb) / 1024 }];
  } catch {
    // It has ended, or is another user's.
    return [];
  }
}

/** The cluster is every process that runs under `folder`. */
export function usageUnder(folder) {
  const parts = readdirSync('/proc').flatMap((pid) => (/^\d+$/.test(pid) ? usageOf(pid, folder) : []));
  const total = (key) => parts.reduce((sum, part) => sum + part[key], 0);
  const { user, system } = process.cpuUsage();
  return {
    wallMs: performance.now(),
    cpuMs: total('cpuMs') + (user + system) / 1000,
    clusterMb: total('mb'),
    ownMb: process.memoryUsage.rss() / 2 ** 20,
  };
}
