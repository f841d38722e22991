// The messages of kubectl v1.34.3 and helm v4.2.0 that docprobe reads.
import type { Message } from './messages.js';

export const KUBECTL = {
  unknownFlag: { pattern: /^unknown (?:shorthand )?flag/, recorded: 'unknown flag: --namspace' },
  unknownType: {
    pattern: /doesn't have a resource type "(.*)"/,
    recorded: 'the server doesn\'t have a resource type "podz"',
  },
  badOutput: {
    pattern: /^(?:unable to match a printer|error parsing jsonpath|unexpected custom-columns spec)/,
    recorded: 'unable to match a printer suitable for the output format "bogus", allowed formats are: custom-columns',
  },
  noServer: {
    pattern: /^(?:Unable to connect to the server|The connection to the server \S* ?was refused)/,
    recorded: 'The connection to the server 127.0.0.1:1 was refused - did you specify the right host or port?',
  },
  timedOut: {
    pattern: /^(?:timed out waiting for|condition not met for)/,
    recorded: 'timed out waiting for the condition on deployments/organ',
  },
  rollingOut: {
    pattern: /^Waiting for /m,
    recorded: 'Waiting for deployment "mill" rollout to finish: 0 of 2 updated replicas are available...',
  },
  noKind: {
    pattern: /Object 'Kind' is missing/,
    recorded: 'unable to decode "input": Object \'Kind\' is missing in \'{"args":["a","b"]}\'',
  },
  /** Lines of stderr that are no part of the error. */
  aside: {
    pattern:
      /^(?:Warning: |# Warning: |[IWE]\d{4} |Flag --\S+ has been deprecated|See '.*' for |Use --debug|level=|Defaulted container|Unable to use a TTY)/,
    recorded: "See 'kubectl apply --help' for usage.",
  },
} satisfies Record<string, Message>;

export const HELM = {
  /** From a template's `required` or `fail`. */
  ownCheck: {
    pattern: /^execution error at /,
    recorded: 'execution error at (lamp/templates/lamp.yaml:5:13): give a colour',
  },
  noDependency: {
    pattern: /missing in charts\/ directory/,
    recorded: 'found in Chart.yaml, but missing in charts/ directory: wick',
  },
  kindNotListed: {
    pattern: /unable to build kubernetes objects.*no matches for kind/,
    recorded:
      'Error: INSTALLATION FAILED: unable to build kubernetes objects from release manifest: [resource mapping not found for name: "default-parent-queue" namespace: "" from "": no matches for kind "Queue"',
  },
} satisfies Record<string, Message>;
