export function crdOf(group: string, kind: string, size: object = { type: 'integer' }) {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', properties: { size } } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    // As published CRDs can be: with no storage version, and with a webhook that does not run here.
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      conversion: { strategy: 'Webhook' },
      versions: [{ name: 'v1', served: true, storage: false, schema: { openAPIV3Schema } }],
    },
  };
}
