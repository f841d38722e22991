// No imports, so that --help can name the choices without loading them.
export const ENVIRONMENT_NAMES = ['local', 'k3s'] as const;
export const SOURCE_NAMES = ['auto', 'packages', 'releases'] as const;

/** A version goes into paths, addresses and commands, so nothing looser than this is taken. */
export const VERSION_PATTERN = /^v?\d+\.\d+\.\d+(?:[-+][\w.-]+)?$/;

/** The label of each simulated node that stands beside a real one. */
export const SIMULATED = 'docprobe/simulated';
/** The field manager of a pod that docprobe has given the pause image. Only such a pod may reach a real node. */
export const PAUSED_MANAGER = 'docprobe-paused';
