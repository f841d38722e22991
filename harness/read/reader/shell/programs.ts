// The programs that a page's commands name. None is ever run.

const WRAPPERS = ['sudo', 'env', 'time', 'timeout', 'command', 'watch', 'minikube', 'microk8s', 'k3s', 'k0s'];

/** The words from the program's name on, without `sudo` and the like, their flags or their variables. */
export function unwrapped(words: string[]): string[] {
  const start = words.findIndex((word) => !WRAPPERS.includes(word) && !/^-|^\w+=|^\d+[smh]?$/.test(word));
  return words.slice(Math.max(start, 0));
}

/** A line, with no prompt, that starts a program which talks to a cluster. */
export const CLUSTER_COMMAND = /^\s*(?:sudo +)?(?:kubectl|k|oc|helm)\s/;
