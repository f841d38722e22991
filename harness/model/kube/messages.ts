// The messages of the API server that docprobe reads, where a status code or a field says too little.

/** A pattern for a program's words, beside something that the program really said. A test holds the two together. */
export interface Message {
  pattern: RegExp;
  recorded: string;
}

/** Admission names no field, but its words tell which one it means. */
export type Denial = Message & { field: string };

/** Recorded from Kubernetes v1.34.3. */
export const API_SERVER = {
  /** Unlike "failed calling webhook", this is an answer, and the same object gets it on any cluster. */
  webhookPanic: {
    pattern: /^admission webhook "[^"]+" denied the request: panic: /,
    recorded:
      'admission webhook "vrayjob.kb.io" denied the request: panic: runtime error: index out of range [0] with length 0 [recovered]',
  },
  unknownField: {
    pattern: /unknown field \\?"(.+?)\\?"/,
    recorded: 'strict decoding error: unknown field "profiles[0].plugins.Score"',
  },
  undecodable: {
    pattern:
      /json: cannot unmarshal.*|quantities must match.*|illegal base64.*|unable to parse quantity.*|parsing time.*/s,
    recorded: 'Secret in version "v1" cannot be handled as a Secret: illegal base64 data at input byte 3',
  },
  /** The server's YAML parser, which is kubectl's too, is stricter than ours about escapes. */
  unparsed: {
    pattern: /yaml: line (\d+): (.*?)(?: \([\da-f]+ \.\.\.\))?$/,
    recorded:
      'the object provided is unrecognized (must be of type ExternalSecret): yaml: line 17: found unknown escape character (61706956657273696f6e3a2065787465726e616c2d736563726574732e69 ...)',
  },
  wrongType: {
    pattern: /unmarshal (\w+)(?: \S+)? into Go struct field \w*\.(\S+)/,
    recorded:
      'json: cannot unmarshal object into Go struct field KubeSchedulerConfiguration.profiles of type []v1.KubeSchedulerProfile',
  },
  notBase64: {
    pattern: /illegal base64/,
    recorded: 'Secret in version "v1" cannot be handled as a Secret: illegal base64 data at input byte 3',
  },
  quotedValue: {
    pattern: /^(?:Invalid|Unsupported) value: "(.*?)": /,
    recorded: 'Invalid value: "": name part must be non-empty',
  },
  preamble: {
    pattern: /^.*?(?:is forbidden|denied the request|is invalid): /s,
    recorded: 'pods "entitled" is forbidden: no PriorityClass with name reserved was found',
  },
  immutable: {
    pattern: /(?:field|spec) is immutable/,
    recorded: 'ConfigMap "c" is invalid: data: Forbidden: field is immutable when `immutable` is set',
  },
  policyError: {
    pattern: /denied request: expression '.*' resulted in error: (.*)/s,
    recorded: `deployments.apps "plain" is forbidden: ValidatingAdmissionPolicy 'no-nfs' with binding 'no-nfs' denied request: expression 'object.spec.template.spec.volumes.all(v, !has(v.nfs))' resulted in error: no such key: volumes`,
  },
  /** Text from the program: it is said only if a policy's informer takes over a second to start. */
  paramsNotSynced: { pattern: /not yet synced to use for admission/, recorded: 'not yet synced to use for admission' },
  /** Faults of a patch, and of a Binding, that come with status 500. */
  /** A 500 that is about something behind the server, and not about the request. Its text is from etcd's source. */
  unwell: {
    pattern:
      /calling webhook|conversion webhook|etcdserver|rpc error|deadline|canceled|timed? ?out|dial |not yet ready|no space/i,
    recorded: 'etcdserver: request timed out',
  },
  /** These two follow from how a cluster is set up. The second is text from the program: no default gate draws it. */
  addressRange: {
    pattern: /provided IP .*not in the valid range|not configured on this cluster/,
    recorded:
      'Invalid value: ["10.0.171.239"]: failed to allocate IP 10.0.171.239: the provided IP (10.0.171.239) is not in the valid range. The range of valid IPs is 10.96.0.0/16',
  },
  featureGate: {
    pattern: /\bfeature[ -]gate\b/i,
    recorded: 'update is forbidden when the VolumeAttributesClass feature gate is disabled',
  },
} satisfies Record<string, Message>;

const POD_SECURITY =
  'pods "ram" is forbidden: violates PodSecurity "baseline:latest": non-default capabilities (container "c" must not include "SYS_ADMIN" in securityContext.capabilities.add), host namespaces (hostNetwork=true, hostPID=true, hostIPC=true), hostPath volumes (volume "v"), hostPort (container "c" uses hostPort 80), privileged (container "c" must not set securityContext.privileged=true)';

/** The first that matches, and whose field the object has, counts. */
export const ADMISSION: Denial[] = [
  ...['hostNetwork', 'hostPID', 'hostIPC', 'hostPath', 'hostPort', 'privileged', 'capabilities', 'securityContext'].map(
    (field) => ({ field, pattern: new RegExp(`violates PodSecurity.*\\b${field}\\b`), recorded: POD_SECURITY }),
  ),
  { field: 'containers', pattern: /violates PodSecurity/, recorded: POD_SECURITY },
  {
    field: 'priorityClassName',
    pattern: /no PriorityClass/,
    recorded: 'pods "entitled" is forbidden: no PriorityClass with name reserved was found',
  },
  {
    field: 'preemptionPolicy',
    pattern: /PreemptionPolicy/,
    recorded:
      'pods "digest" is forbidden: the string value of PreemptionPolicy (Never) must not be provided in pod spec; priority admission controller computed PreemptLowerPriority from the given PriorityClass name',
  },
  {
    field: 'priority',
    pattern: /integer value of priority/,
    recorded:
      'pods "numbered" is forbidden: the integer value of priority (7) must not be provided in pod spec; priority admission controller computed 0 from the given PriorityClass name',
  },
  {
    field: 'globalDefault',
    pattern: /marked as default/,
    recorded:
      'priorityclasses.scheduling.k8s.io "background" is forbidden: PriorityClass everyday is already marked as default. Only one default can exist',
  },
  {
    field: 'replicas',
    pattern: /requested: (?:count\/)?pods=/,
    recorded: 'pods "second" is forbidden: exceeded quota: one-seat, requested: pods=1, used: pods=1, limited: pods=1',
  },
  {
    field: 'resources',
    pattern: /(?:exceeded|failed) quota|usage per|request ratio|must be less than or equal to \S+ limit/,
    recorded: 'Invalid value: "500m": must be less than or equal to cpu limit of 250m',
  },
  {
    field: 'containers',
    pattern: /must specify (?:limits|requests|cpu|memory)/,
    recorded: 'pods "first-try" is forbidden: failed quota: budget: must specify limits.cpu for: app',
  },
  {
    field: 'namespace',
    pattern: /\bnamespaces? /,
    recorded: 'pods "root" is forbidden: violates PodSecurity "baseline:latest": host namespaces (hostNetwork=true)',
  },
];

/** Of the warning events on an operator's workload. These samples were not captured from an operator's own events. */
export const OPERATORS = {
  /** This one is an event's reason. */
  makesNoPods: { pattern: /^(FailedCreate$|Failed(To)?Create\w*Pod|Invalid)/, recorded: 'InvalidRayClusterMetadata' },
  race: { pattern: /already exists/, recorded: 'pods "held" already exists' },
  /** LeaderWorkerSet says this of a StatefulSet that is refused, and of one that is only there already. It has the pod's name. */
  maybeRace: {
    pattern: /Failed to create worker statefulset for leader pod ([^\s:]+)/,
    recorded: 'Failed to create worker statefulset for leader pod nginx-leaderworkerset-0',
  },
} satisfies Record<string, Message>;
