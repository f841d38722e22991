# fake-gpu-operator's chart, and its values.
name: fake-gpu-operator
flag: fake-gpu-operator
publisher: ghcr
repository: run-ai/fake-gpu-operator/fake-gpu-operator
namespace: gpu-operator

# Helm values. The entries are merged in order.
values:
  - topology: { nodePools: { default: { gpuCount: 4 } } }
    environment: { resourceReservationNamespace: kai-resource-reservation }
    devicePlugin: &service
      image: { pullPolicy: IfNotPresent }
      # The one node's room is left to the examples.
      resources: &noRoom { requests: { cpu: "0", memory: "0" } }
    statusUpdater: *service
    statusExporter: { image: { pullPolicy: IfNotPresent }, resources: *noRoom, kwok: { resources: *noRoom } }
    topologyServer: *service
    migFaker: { enabled: false }
    kwokGpuDevicePlugin: { enabled: false }

checkout:
  version: 0.0.1
  values:
    - devicePlugin: &published { image: { tag: "${version}" } }
      statusUpdater: *published
      statusExporter: *published
      topologyServer: *published
