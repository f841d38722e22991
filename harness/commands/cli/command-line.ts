import { basename, isAbsolute, relative } from 'node:path';
import { isAddonFile } from '../../addons/names.js';
import { locationOf } from '../../read/workspace/location.js';
import { findRoot, realLocation } from '../../read/workspace/root.js';
import { STDIN } from '../../read/workspace/stdin.js';
import { shellWord } from '../../report/text.js';
import type { Flags } from './flags.js';

/** The command that repeats a run from the root: its paths and the flags that can change a verdict. */
export function commandLine(name: string, paths: string[], flags: Flags): string {
  const root = findRoot(paths, flags.root);
  const fromRoot = (given: string): string => {
    const { path, outside } = locationOf(root, given);
    if (given === STDIN || (outside && isAbsolute(given))) return given;
    return outside ? relative(root, realLocation(given)) : path.replace(/^-/, './-');
  };
  // A report is pasted into public places, so it names no folder of this machine.
  const portable = (given: string): string =>
    isAbsolute(fromRoot(given)) ? `PATH/TO/${basename(given)}` : fromRoot(given);
  const options: [string, string | boolean | undefined][] = [
    ['--base', flags.base],
    ['--all', flags.all],
    ['--kai-versions', flags.kaiVersions?.join(',')],
    ['--kubernetes-versions', flags.kubernetesVersions?.join(',')],
    ['--baseline', flags.baseline && portable(flags.baseline)],
    ['--root', flags.root && '.'],
    ['--config', flags.config && portable(flags.config)],
    ...(flags.crds ?? []).map((path): [string, string] => ['--crds', portable(path)]),
    ...(flags.addon ?? []).map((name): [string, string] => ['--addon', isAddonFile(name) ? portable(name) : name]),
    ['--env', flags.env],
    [
      '--bin-dir',
      flags.binDir && (locationOf(root, flags.binDir).outside ? 'PATH/TO/PROGRAMS' : fromRoot(flags.binDir)),
    ],
    ['--kai-version', flags.kaiVersion],
    ['--kubernetes-version', flags.kubernetesVersion],
    ['--k3s-version', flags.k3sVersion],
    ['--fake-gpu-operator-version', flags.fakeGpuOperatorVersion],
    ['--kai-chart', flags.kaiChart && portable(flags.kaiChart)],
    ['--fake-gpu-operator-chart', flags.fakeGpuOperatorChart && portable(flags.fakeGpuOperatorChart)],
    ['--run-images', flags.runImages],
  ];
  const words = options.flatMap(([flag, value]) => (!value ? [] : value === true ? [flag] : [flag, value]));
  return ['docprobe', name, ...paths.map(portable), ...words].map(shellWord).join(' ');
}
