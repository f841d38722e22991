apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: nvidia }
handler: runc
---
apiVersion: v1
kind: ConfigMap
metadata: { name: topology }
data:
  # Quoted, or the formatter would take the braces for YAML's own.
  gpus: "{{ .Values.topology.nodePools.default.gpuCount }}"
