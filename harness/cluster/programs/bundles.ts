import type { Task } from '../../base/task.js';
import type { Publisher } from './releases/publishers.js';

/** What is installed together: the programs of one project, or its manifests. */
export interface Bundle {
  name: string;
  /** With its leading "v". */
  version: string;
  files: BundleFile[];
  /** The conda-forge packages that hold its files. A version that they lack is built from `module`. */
  conda?: string[];
  /** The Go module that holds its files. */
  module?: string;
  /** The glibc that its published programs need, where they are built with cgo. */
  glibc?: string;
  /** How long a build takes on two cores, where that is long enough to say so. */
  buildMinutes?: number;
  /** A client is released for macOS and Windows too. */
  isClient?: boolean;
  /** The one source that has it, whatever `--source` says. */
  onlyFrom?: 'packages' | 'releases';
  /** Where `--source releases` gets it. */
  publisher: Publisher;
}

/** A program or a folder. It has this name in the cache and in --bin-dir. */
export interface BundleFile {
  name: string;
  /** A program's package within the module. */
  package?: string;
  /** The image that holds a program, and its path there. */
  image?: { repository: string; path: string; tag?: string };
  /** A folder's path within the module. Only its YAML files are taken. */
  folder?: string;
  /** The folder's files that are wanted, if not all are. */
  members?: string[];
  /** The folder's path below the publisher's address, from which each member is downloaded. Each must be pinned. */
  address?: string;
  /** The repository of the chart whose CRDs a folder holds. */
  chart?: string;
}

const files = (...names: string[]): BundleFile[] => names.map((name) => ({ name }));

const commands = (...names: string[]): BundleFile[] => names.map((name) => ({ name, package: `cmd/${name}` }));

export const KUBERNETES_MODULE = 'k8s.io/kubernetes';

const CORE_BUNDLES = {
  etcd: { files: files('etcd'), conda: ['etcd'], publisher: 'github' },
  kubernetes: {
    files: commands('kube-apiserver', 'kube-controller-manager', 'kube-scheduler'),
    conda: ['kubernetes-server'],
    module: KUBERNETES_MODULE,
    buildMinutes: 5,
    publisher: 'kubernetes',
  },
  kwok: { files: [{ name: 'kwok', package: 'cmd/kwok' }], module: 'sigs.k8s.io/kwok', publisher: 'github' },
  kubectl: {
    files: commands('kubectl'),
    conda: ['kubernetes-client'],
    module: KUBERNETES_MODULE,
    publisher: 'kubernetes',
    isClient: true,
  },
  helm: { files: files('helm'), conda: ['kubernetes-helm'], publisher: 'helm', isClient: true },
} satisfies Record<string, Omit<Bundle, 'name' | 'version'>>;

export const CORE_PROGRAMS: string[] = Object.values(CORE_BUNDLES).flatMap((each) =>
  each.files.map(({ name }) => name),
);

export const coreBundle = (name: keyof typeof CORE_BUNDLES, version: string): Bundle => ({
  name,
  version,
  ...CORE_BUNDLES[name],
});

/** A place to get programs from. */
export interface Source {
  name: 'packages' | 'releases';
  /** Throws, saying what to do instead, when it is plain beforehand that the bundle cannot be had here. */
  check(bundle: Bundle): void;
  /** Puts the bundle's files in the empty `folder`. Anything else that it leaves there is removed. */
  install(bundle: Bundle, folder: string, task: Task): Promise<void>;
}
