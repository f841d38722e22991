name: jobset
module: sigs.k8s.io/jobset
version: v0.10.1
crds: config/components/crd/bases
webhooks: config/components/webhook/manifests.yaml
args: [--config=jobset-config.yaml]
files:
  jobset-config.yaml:
    apiVersion: config.jobset.x-k8s.io/v1alpha1
    kind: Configuration
    leaderElection: { leaderElect: false }
    internalCertManagement: { enable: false }
    metrics: { bindAddress: "0" }
    health: { healthProbeBindAddress: "127.0.0.1:${healthPort}" }
    webhook: { host: 127.0.0.1, port: "${webhookPort}", certDir: "${certDir}" }
keepsToLoopback: true
kinds:
  - kind: JobSet
    replicas: [{ each: spec.replicatedJobs.*, count: [replicas, template.spec.parallelism] }]
