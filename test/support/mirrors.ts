import { vi } from 'vitest';

/** Points every publisher at loopback, so that no test can reach a real one. */
export function useMirrors(files: string, registry: string = files): void {
  for (const name of ['KUBERNETES', 'GITHUB', 'HELM']) vi.stubEnv(`DOCPROBE_${name}_MIRROR`, files);
  for (const name of ['GHCR', 'KUBERNETES_IMAGES', 'QUAY']) vi.stubEnv(`DOCPROBE_${name}_MIRROR`, registry);
}
