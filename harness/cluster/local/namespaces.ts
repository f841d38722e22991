// The Linux namespaces that keep a local cluster's ports and connections from the host.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Lack } from '../lack.js';
import { findOnPath } from '../programs/find-on-path.js';

const SYSTEM_FOLDERS = ['/usr/sbin', '/sbin', '/usr/bin', '/bin'];

export const UNSHARE_FLAGS = ['--user', '--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

/** The kernel's switches, each with the value that forbids the namespaces and one that allows them. */
const SWITCHES = [
  { name: 'kernel.apparmor_restrict_unprivileged_userns', forbids: '1', allows: '0' },
  { name: 'kernel.unprivileged_userns_clone', forbids: '0', allows: '1' },
  { name: 'user.max_user_namespaces', forbids: '0', allows: '15000' },
];

export const namespacesWanted = (): boolean => process.env.DOCPROBE_NAMESPACES !== 'off';

export const findSystemProgram = (name: string): string | undefined => findOnPath([name], SYSTEM_FOLDERS);

/** `sysctls` is the folder of the kernel's switches. */
export function lackOfNamespaces(sysctls = '/proc/sys'): Lack | undefined {
  const lack = (cause: string, remedy: string): Lack => ({
    problem: `There are no user namespaces, since ${cause}. Examples that need a webhook or an operator are skipped.`,
    remedy,
  });
  if (!namespacesWanted()) return lack('DOCPROBE_NAMESPACES is off', 'Unset it.');
  const [unshare, ip] = ['unshare', 'ip'].map(findSystemProgram);
  if (!unshare) return lack('`unshare` is missing', 'Install util-linux.');
  if (!ip) return lack('`ip` is missing', 'Install iproute2.');
  const { status, stderr } = spawnSync(unshare, [...UNSHARE_FLAGS, ip, 'link', 'set', 'lo', 'up'], {
    encoding: 'utf8',
  });
  if (status === 0) return undefined;

  const closed = SWITCHES.find(({ name, forbids }) => {
    const file = `${sysctls}/${name.replace('.', '/')}`;
    return existsSync(file) && readFileSync(file, 'utf8').trim() === forbids;
  });
  return lack(
    `the kernel refuses them (${stderr?.trim()})`,
    closed
      ? `If the machine is yours to change, run: sudo sysctl -w ${closed.name}=${closed.allows}`
      : 'In a container, the runtime must allow `unshare` and a new /proc.',
  );
}
