# What every local cluster holds, each under its API path. The node is shaped like one of fake-gpu-operator's.

/api/v1/nodes:
  - apiVersion: v1
    kind: Node
    metadata:
      name: docprobe-node
      labels:
        kubernetes.io/arch: amd64
        kubernetes.io/os: linux
        kubernetes.io/hostname: docprobe-node
        run.ai/simulated-gpu-node-pool: default
        run.ai/fake.gpu: "true"
        nvidia.com/gpu.count: "4"
        nvidia.com/gpu.memory: "11441"
        nvidia.com/gpu.present: "true"
        nvidia.com/gpu.product: Tesla-K80
        nvidia.com/gpu.deploy.dcgm-exporter: "true"
        nvidia.com/mig.strategy: mixed
    status:
      capacity: &size { cpu: "32", memory: 128Gi, ephemeral-storage: 1Ti, pods: "250", nvidia.com/gpu: "4" }
      allocatable: *size
      conditions: [{ type: Ready, status: "True", reason: KubeletReady }]

/apis/node.k8s.io/v1/runtimeclasses:
  - { apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: { name: nvidia }, handler: runc }

# The volume controller really erases a hostPath folder whose policy is not Retain,
# so no client may store one, not even kubectl on a kept cluster.
/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: { name: docprobe-retain-volumes }
    spec:
      matchConstraints:
        resourceRules:
          - { apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [persistentvolumes] }
      validations:
        - expression: request.dryRun || object.spec.persistentVolumeReclaimPolicy == 'Retain'
          message: this cluster shares the host's files, so a volume's reclaim policy must be Retain

/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: { name: docprobe-retain-volumes }
    spec: { policyName: docprobe-retain-volumes, validationActions: [Deny] }
