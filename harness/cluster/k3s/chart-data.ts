import type { Fields } from '../../base/json.js';
import type { Publisher } from '../programs/releases/publishers.js';

/** A Helm chart, as a file in environments/ gives it. */
export interface ChartData {
  /** Also the name of its release. */
  name: string;
  publisher: Publisher;
  /** Below the publisher's address: an OCI repository, or the index.yaml of a chart repository. */
  repository: string;
  /** Whether the chart's versions lack the leading "v" of its project's. */
  bareVersion?: boolean;
  namespace: string;
  /** Present if it has flags of its own: `--${flag}-version` and `--${flag}-chart`. */
  flag?: string;
  values: Fields[];
  /** A folder or an archive of the user's. Without one, the chart comes from `repository`. */
  folder?: string;
  /** Whether helm is to wait for its workloads, since nothing else tells when they are ready. */
  waits?: boolean;
  /** The placeholder version in a checkout of the project, and the values that give such a chart published images. */
  checkout?: { version: string; values: Fields[] };
}
