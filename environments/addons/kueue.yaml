# Kueue. Its other kinds get a dry run: nothing here answers an AdmissionCheck, and MultiKueue would run a page's kubeconfig.
title: Kueue
version: v0.17.0
kinds:
  - kueue.x-k8s.io/ClusterQueue
  - kueue.x-k8s.io/Cohort
  - kueue.x-k8s.io/LocalQueue
  - kueue.x-k8s.io/ResourceFlavor
  - kueue.x-k8s.io/Topology
  - kueue.x-k8s.io/WorkloadPriorityClass
crds: kueue-crds

bundles:
  - name: kueue
    module: &module sigs.k8s.io/kueue
    buildMinutes: 5
    publisher: kubernetes-images
    files:
      - name: kueue
        package: cmd/kueue
        image: { repository: kueue/kueue, path: manager }

  - name: kueue-crds
    module: *module
    publisher: github
    files:
      - name: kueue-crds
        folder: config/components/crd/bases
        address: kubernetes-sigs/kueue/raw/${version}/config/components/crd/bases
        members:
          - kueue.x-k8s.io_admissionchecks.yaml
          - kueue.x-k8s.io_clusterqueues.yaml
          - kueue.x-k8s.io_cohorts.yaml
          - kueue.x-k8s.io_localqueues.yaml
          - kueue.x-k8s.io_multikueueclusters.yaml
          - kueue.x-k8s.io_multikueueconfigs.yaml
          - kueue.x-k8s.io_provisioningrequestconfigs.yaml
          - kueue.x-k8s.io_resourceflavors.yaml
          - kueue.x-k8s.io_topologies.yaml
          - kueue.x-k8s.io_workloadpriorityclasses.yaml
          - kueue.x-k8s.io_workloads.yaml
      - name: kueue-webhooks
        folder: config/components/webhook
        address: kubernetes-sigs/kueue/raw/${version}/config/components/webhook
        members: [manifests.yaml]

local:
  apiServerMiB: 100
  absent:
    - Kueue's admission checks and MultiKueue
    - when: { isolated: false }
      use: Kueue itself (no user namespaces here)
  parts:
    # It starts with the cluster, since a mere label hands it a Job.
    - when: { isolated: true }
      use:
        name: Kueue
        bundles: [kueue]
        # It looks for a CRD that comes later only every two minutes.
        needsCrds:
          - leaderworkersets.leaderworkerset.x-k8s.io
          - pytorchjobs.kubeflow.org
          - rayclusters.ray.io
          - rayjobs.ray.io
        files:
          kueue.yaml:
            apiVersion: config.kueue.x-k8s.io/v1beta2
            kind: Configuration
            namespace: kueue-system
            leaderElection: { leaderElect: false }
            internalCertManagement: { enable: false }
            metrics: { bindAddress: "0" }
            health: { healthProbeBindAddress: "0" }
            webhook: { host: 127.0.0.1, port: 9448, certDir: k8s-webhook-server/serving-certs }
            clientConnection: { qps: 500, burst: 1000 }
            # The last acts only on a job that asks to be elastic, and a page that has one tells its reader to turn it on.
            featureGates: { VisibilityOnDemand: false, MultiKueue: false, ElasticJobsViaWorkloadSlices: true }
            integrations:
              frameworks:
                - batch/job
                - pod
                - deployment
                - statefulset
                - jobset.x-k8s.io/jobset
                - kubeflow.org/pytorchjob
                - leaderworkerset.x-k8s.io/leaderworkerset
                - ray.io/raycluster
                - ray.io/rayjob
        processes:
          - name: kueue
            program: kueue
            # It wants a certificate for its metrics even when it serves none.
            certDir: /etc/kueue/metrics/certs
            args: [--config=kueue.yaml, --zap-log-level=error, --zap-stacktrace-level=panic]
        objects:
          - /api/v1/namespaces:
              - { apiVersion: v1, kind: Namespace, metadata: { name: kueue-system } }
        webhooks:
          manifests: kueue-webhooks
          port: 9448
          caBundle: ${caBundle}
          exemptNamespaces: [kueue-system]
          converts:
            - clusterqueues.kueue.x-k8s.io
            - cohorts.kueue.x-k8s.io
            - localqueues.kueue.x-k8s.io
            - multikueueclusters.kueue.x-k8s.io
            - workloads.kueue.x-k8s.io
        ready:
          - &refusesQueue
            dryRun: /apis/kueue.x-k8s.io/v1beta2/clusterqueues
            object:
              apiVersion: kueue.x-k8s.io/v1beta2
              kind: ClusterQueue
              metadata: { name: webhook-check }
              spec: { namespaceSelector: { matchLabels: { "not a key": x } } }
            denial: denied the request

k3s:
  chart:
    name: kueue
    publisher: kubernetes-images
    repository: kueue/charts/kueue
    bareVersion: true
    namespace: kueue-system
    values:
      - controllerManager:
          manager: { resources: { requests: { cpu: 10m, memory: 32Mi } } }
          featureGates: [{ name: ElasticJobsViaWorkloadSlices, enabled: true }]
  ready:
    - { get: /apis/apps/v1/namespaces/kueue-system/deployments/kueue-controller-manager, condition: Available }
    - *refusesQueue
