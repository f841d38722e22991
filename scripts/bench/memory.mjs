import { readdirSync, readFileSync } from 'node:fs';

function read(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has ended.
    return '';
  }
}

function familyOf(root) {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => [Number(pid), Number(/\) \S (\d+)/.exec(read(`/proc/${pid}/stat`))?.[1])]);
  const family = new Set([root]);
  for (const member of family) for (const [pid, parent] of parents) if (parent === member) family.add(pid);
  return [...family];
}

/** Bytes: the sum of the resident peaks of a process and all that it starts. */
export async function peakMemory(subprocess) {
  const peaks = new Map();
  const sample = () => {
    for (const pid of familyOf(subprocess.pid)) {
      const kilobytes = Number(/VmHWM:\s+(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
      peaks.set(pid, Math.max(peaks.get(pid) ?? 0, kilobytes * 1024));
    }
  };
  const timer = setInterval(sample, 100);
  await subprocess.finally(() => clearInterval(timer));
  return [...peaks.values()].reduce((a, b) => a + b, 0);
}
