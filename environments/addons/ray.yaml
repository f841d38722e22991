# KubeRay. A RayService is ready only when Ray itself answers, so it gets a dry run.
title: KubeRay
version: v1.5.1
kinds: [ray.io/RayCluster, ray.io/RayJob]
workloads:
  - kind: ray.io/RayCluster
    replicas:
      - { each: spec.headGroupSpec }
      - { each: spec.workerGroupSpecs.*, count: &count [replicas, numOfHosts], least: minReplicas, most: maxReplicas }
    suspendedBy: spec.suspend
    alsoMakes: [/api/v1/services, /api/v1/serviceaccounts]
  # Its submitter pod comes last, and for the default scheduler, so it is not followed.
  - kind: ray.io/RayJob
    replicas:
      - { each: spec.rayClusterSpec.headGroupSpec }
      - { each: spec.rayClusterSpec.workerGroupSpecs.*, count: *count, least: minReplicas, most: maxReplicas }
    suspendedBy: spec.suspend
    through: [/apis/ray.io/v1/rayclusters]
    alsoMakes: [/api/v1/services, /apis/batch/v1/jobs]
crds: ray-crds

bundles:
  - name: ray
    module: &module github.com/ray-project/kuberay/ray-operator
    buildMinutes: 4
    # It is built with cgo, for Debian 12.
    glibc: "2.34"
    publisher: quay
    files:
      - name: ray-operator
        image: { repository: kuberay/operator, path: manager }

  - name: ray-crds
    module: *module
    publisher: github
    files:
      - name: ray-crds
        folder: config/crd/bases
        address: ray-project/kuberay/raw/${version}/ray-operator/config/crd/bases
        members: [ray.io_rayclusters.yaml, ray.io_rayjobs.yaml, ray.io_rayservices.yaml]

local:
  apiServerMiB: 450
  parts:
    - name: KubeRay
      bundles: [ray]
      startsFor: &crds [rayclusters.ray.io, rayjobs.ray.io, rayservices.ray.io]
      crds: *crds
      processes:
        # It dials the dashboard of each RayJob.
        - when: { isolated: true }
          use:
            name: ray-operator
            program: ray-operator
            args:
              - --enable-leader-election=false
              - --metrics-addr=0
              - --health-probe-bind-address=0
              - --qps=500
              - --burst=1000
              - --zap-log-level=error

k3s:
  chart:
    name: kuberay-operator
    publisher: github
    repository: ray-project/kuberay-helm/raw/gh-pages/index.yaml
    bareVersion: true
    namespace: docprobe-ray
    values:
      - resources: { requests: { cpu: "0", memory: "0" } }
        # Its pod has a way out of the cluster, and a page has a say in the address of a dashboard. This sends those calls
        # to a closed port of the pod's own. The API server is reached by HTTPS.
        env: [{ name: HTTP_PROXY, value: "http://127.0.0.1:9" }]
  ready:
    - { get: /apis/apps/v1/namespaces/docprobe-ray/deployments/kuberay-operator, condition: Available }
