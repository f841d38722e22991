import type { Message } from '../model/kube/messages.js';

/** What Go's runtime, and klog, print when a program ends. Recorded from Go 1.26 and Kubernetes v1.34.3. */
export const GO = {
  panic: { pattern: /^(panic|fatal error):/m, recorded: 'fatal error: out of memory allocating heap arena map' },
  starved: {
    pattern: /out of memory|cannot allocate memory|failed to create new OS thread/,
    recorded: 'fatal error: out of memory allocating heap arena map',
  },
  /** The error is quoted, or set between < and > when it has several lines. */
  commandFailed: {
    pattern: /"command failed" err=(?:"(.*)"|<\n([\s\S]*?)\n >)/,
    recorded:
      'E1225 20:47:25.458503   19786 run.go:72] "command failed" err="percentageOfNodesToScore: Invalid value: 150: not in valid range [0-100]"',
  },
} satisfies Record<string, Message>;
