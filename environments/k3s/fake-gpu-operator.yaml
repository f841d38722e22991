# fake-gpu-operator's chart, and its values.
name: fake-gpu-operator
flag: fake-gpu-operator
repository: run-ai/fake-gpu-operator/fake-gpu-operator
namespace: gpu-operator

# Helm values. The entries are merged in order.
values:
  - topology: { nodePools: { default: { gpuCount: 4 } } }
    environment: { resourceReservationNamespace: kai-resource-reservation }
    devicePlugin: &pullOnce { image: { pullPolicy: IfNotPresent } }
    statusUpdater: *pullOnce
    statusExporter: *pullOnce
    topologyServer: *pullOnce
    migFaker: { enabled: false }
    kwokGpuDevicePlugin: { enabled: false }
