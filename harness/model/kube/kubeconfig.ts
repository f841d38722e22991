import type { Access } from './api.js';

/** A kubeconfig, as JSON, which every Kubernetes program reads. */
export function kubeconfigOf({ server, ca, token, cert, key }: Access): string {
  const base64 = (pem?: string): string | undefined => pem && Buffer.from(pem).toString('base64');
  const name = 'docprobe';
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(ca) } }],
    users: [{ name, user: { token, 'client-certificate-data': base64(cert), 'client-key-data': base64(key) } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  });
}
