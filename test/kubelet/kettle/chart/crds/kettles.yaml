apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: kettles.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { plural: kettles, kind: Kettle }
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
