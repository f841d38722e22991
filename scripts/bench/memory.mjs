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

/** Bytes: the most that the resident peaks of a process and its living descendants add up to at one time. */
export async function peakMemory(subprocess) {
  let most = 0;
  const peakOf = (pid) => Number(/VmHWM:\s+(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0) * 1024;
  const sample = () => {
    most = Math.max(
      most,
      familyOf(subprocess.pid).reduce((total, pid) => total + peakOf(pid), 0),
    );
  };
  const timer = setInterval(sample, 100);
  await subprocess.finally(() => clearInterval(timer));
  return most;
}
