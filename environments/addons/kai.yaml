# KAI-Scheduler. On `local` its programs run as processes, and on `k3s` its chart is installed.
title: KAI-Scheduler
version: v0.19.0
supported: ">=0.16.0"
kinds:
  - scheduling.run.ai/Queue
  - scheduling.run.ai/PodGroup
  - kai.scheduler/Topology
  - kai.scheduler/SchedulingShard
  - kai.scheduler/Config
crds: crds

bundles:
  - name: kai
    module: &module github.com/kai-scheduler/KAI-scheduler
    glibc: &glibc { when: { before: v0.18.0 }, use: "2.34" }
    buildMinutes: 3
    publisher: ghcr
    files:
      - name: scheduler
        package: cmd/scheduler
        image: { repository: kai-scheduler/kai-scheduler/scheduler, path: workspace/app }
      - name: binder
        package: cmd/binder
        image: { repository: kai-scheduler/kai-scheduler/binder, path: workspace/app }
      - name: podgrouper
        package: cmd/podgrouper
        image: { repository: kai-scheduler/kai-scheduler/podgrouper, path: workspace/app }
      - name: admission
        package: cmd/admission
        image: { repository: kai-scheduler/kai-scheduler/admission, path: workspace/app }
      - name: queuecontroller
        package: cmd/queuecontroller
        image: { repository: kai-scheduler/kai-scheduler/queuecontroller, path: workspace/app }

  - name: kai-operator
    module: *module
    glibc: *glibc
    publisher: ghcr
    files:
      - name: operator
        package: cmd/operator
        image: { repository: kai-scheduler/kai-scheduler/operator, path: workspace/app }
      - name: podgroupcontroller
        package: cmd/podgroupcontroller
        image: { repository: kai-scheduler/kai-scheduler/podgroupcontroller, path: workspace/app }

  - name: kai-crds
    module: *module
    publisher: ghcr
    files:
      - { name: crds, folder: deployments/kai-scheduler/crds, chart: &chart kai-scheduler/kai-scheduler/kai-scheduler }

local:
  absentFor: { the usage database of time-based fair share: usageDBConfig }
  absent:
    - the usage database of time-based fair share
    - when: { isolated: false }
      use: KAI's webhooks, operator, controllers and GPU fractions (no user namespaces here)
    - when: { byHand: true }
      use: KAI's eviction of stale gangs

  stages:
    # KAI's binder holds a GPU for a fraction with a pod of its own, and waits for that pod to say which GPU it got.
    - apiVersion: kwok.x-k8s.io/v1alpha1
      kind: Stage
      metadata: { name: reservation-pod-gets-a-gpu }
      spec:
        resourceRef: { apiGroup: v1, kind: Pod }
        selector:
          matchExpressions:
            - { key: .metadata.namespace, operator: In, values: [kai-resource-reservation] }
            - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
            - { key: .status.phase, operator: In, values: [Running] }
            - { key: '.metadata.annotations["run.ai/reserve_for_gpu_index"]', operator: DoesNotExist }
        next:
          patches:
            - root: metadata
              template: |
                annotations: { run.ai/reserve_for_gpu_index: '0' }

  parts:
    - name: KAI's objects
      # What its chart leaves in a cluster, with GPU sharing on.
      objects:
        - /api/v1/namespaces:
            - { apiVersion: v1, kind: Namespace, metadata: { name: kai-scheduler } }
            - { apiVersion: v1, kind: Namespace, metadata: { name: kai-resource-reservation } }

          /apis/scheduling.k8s.io/v1/priorityclasses:
            - { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: train }, value: 50 }
            - {
                apiVersion: scheduling.k8s.io/v1,
                kind: PriorityClass,
                metadata: { name: build-preemptible },
                value: 75,
              }
            - { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: build }, value: 100 }
            - { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: inference }, value: 125 }

          /apis/scheduling.run.ai/v2/queues:
            - apiVersion: scheduling.run.ai/v2
              kind: Queue
              metadata: { name: default-parent-queue }
              spec:
                resources: &uncapped
                  cpu: { quota: 0, limit: -1, overQuotaWeight: 1 }
                  memory: { quota: 0, limit: -1, overQuotaWeight: 1 }
                  gpu: { quota: 0, limit: -1, overQuotaWeight: 1 }
            - apiVersion: scheduling.run.ai/v2
              kind: Queue
              metadata: { name: default-queue }
              spec: { parentQueue: default-parent-queue, resources: *uncapped }

        - /api/v1/namespaces/kai-resource-reservation/serviceaccounts:
            - { apiVersion: v1, kind: ServiceAccount, metadata: { name: kai-resource-reservation } }

    # It waits while no page has a use for it.
    - name: KAI-Scheduler
      bundles: [kai]
      files:
        kai-scheduler.yaml:
          # The config that KAI's operator generates for the default shard. With no file, the scheduler orders its plugins
          # differently and lacks podaffinity.
          actions: allocate, consolidation, reclaim, preempt, stalegangeviction
          tiers:
            - plugins:
                - name: predicates
                - name: proportion
                - name: priority
                - name: nodeavailability
                - name: resourcetype
                - name: podaffinity
                - name: elastic
                - name: kubeflow
                - name: ray
                - name: subgrouporder
                - name: taskorder
                - name: nominatednode
                - name: dynamicresources
                - name: minruntime
                - name: topology
                - name: snapshot
                - name: sg-nodelocalgreedy
                - name: sg-multinodegang
                - name: gpupack
                - name: nodeplacement
                  arguments: { cpu: binpack, gpu: binpack }
                - name: gpusharingorder
                - { when: { since: v0.18.0 }, use: { name: backgroundpods } }

      processes:
        - name: kai-scheduler
          program: scheduler
          # It never rests between cycles, so a warm cluster stops it while idle.
          pausedWhenIdle: true
          isScheduler: true
          args:
            - --scheduler-conf=kai-scheduler.yaml
            # A longer period saves CPU, and adds as much delay to each verdict. A warm cluster pauses the scheduler.
            - { when: { byHand: false }, use: --schedule-period=20ms }
            - { when: { byHand: true }, use: --schedule-period=250ms }
            - --listen-address=127.0.0.1:${metricsPort}
            # This server would hand any local user a snapshot of the cluster. It has no switch, but gives up on a taken port.
            - --plugin-server-port=${apiPort}
            - { when: { byHand: false }, use: --default-staleness-grace-period=60s }
            # A person's pods stay, and KAI panics when it evicts a stale gang whose queue does not exist.
            - { when: { byHand: true }, use: --default-staleness-grace-period=-1s }
            - --qps=500
            - --burst=1000
            - { when: { byHand: false }, use: --v=0 }
            # At this level its log shows each decision.
            - { when: { byHand: true }, use: --v=3 }
          env: { GOGC: "400" }

        - name: kai-podgrouper
          program: podgrouper
          args:
            - --metrics-bind-address=0
            - --health-probe-bind-address=0
            - --qps=500
            - --burst=1000
            - --zap-log-level=error
            - --zap-stacktrace-level=panic

        - name: kai-binder
          program: binder
          args:
            - --metrics-bind-address=0
            - --health-probe-bind-address=0
            - --fake-gpu-nodes
            - --qps=500
            - --burst=1000
            - --zap-log-level=error
            - --zap-stacktrace-level=panic

        # These two listen on every interface, so they run only inside a network namespace.
        - when: { isolated: true }
          use:
            name: kai-admission
            program: admission
            args:
              - --metrics-bind-address=0
              - --health-probe-bind-address=0
              - --webhook-addr=9444
              - --gpu-sharing-enabled
              - --zap-log-level=error
              - --zap-stacktrace-level=panic

        - when: { isolated: true }
          use:
            name: kai-queuecontroller
            program: queuecontroller
            args:
              - --metrics-listen-address=0
              # Its webhook is what counts. No verdict reads the status that it writes, several times a pod if let.
              - { when: { byHand: false }, use: --qps=1 }
              - { when: { byHand: true }, use: --qps=20 }
              - --burst=20
              - --zap-log-level=error
              - --zap-stacktrace-level=panic

      objects:
        - when: { isolated: true }
          use:
            /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: { name: mutating-kai-admission }
                webhooks:
                  - name: admission.run.ai
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: { url: "https://127.0.0.1:9444/mutate--v1-pod", caBundle: "${caBundle}" }
                    rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
                    matchConditions:
                      - &kaiPods { name: kai-pods, expression: "object.spec.schedulerName == 'kai-scheduler'" }
                    namespaceSelector: &userNamespaces
                      matchExpressions:
                        # The last is not in the install. It holds docprobe's empty canary pods, which need no webhook.
                        - key: kubernetes.io/metadata.name
                          operator: NotIn
                          values: [kube-system, kai-scheduler, docprobe-canary]
                    reinvocationPolicy: IfNeeded

            /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: { name: validating-kai-admission }
                webhooks:
                  - name: admission.run.ai
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: { url: "https://127.0.0.1:9444/validate--v1-pod", caBundle: "${caBundle}" }
                    rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
                    matchConditions:
                      - *kaiPods
                      # Not in the install. A page's updates name their manager, and KAI's own need no check.
                      - when: { byHand: false }
                        use:
                          name: from-a-page
                          expression: request.operation == 'CREATE' || has(request.options.fieldManager)
                    namespaceSelector: *userNamespaces
                  - when: { since: v0.18.0 }
                    use:
                      name: podresize.admission.run.ai
                      admissionReviewVersions: [v1]
                      sideEffects: None
                      clientConfig: { url: "https://127.0.0.1:9444/validate--v1-pod-resize", caBundle: "${caBundle}" }
                      rules: [{ apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [pods/resize] }]
                      matchConditions: [*kaiPods]
                      namespaceSelector: *userNamespaces
                  - when: { since: v0.17.0 }
                    use:
                      name: topology.admission.run.ai
                      admissionReviewVersions: [v1]
                      sideEffects: None
                      clientConfig:
                        url: https://127.0.0.1:9444/validate-kai-scheduler-v1alpha1-topology
                        caBundle: ${caBundle}
                      rules:
                        - apiGroups: [kai.scheduler]
                          apiVersions: [v1alpha1]
                          operations: [CREATE, UPDATE]
                          resources: [topologies]
              - apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: { name: kai-queue-validation-v2 }
                webhooks:
                  - name: queue-validation.kai.scheduler
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9443/validate-scheduling-run-ai-v2-queue
                      caBundle: ${caBundle}
                    rules:
                      - {
                          apiGroups: [scheduling.run.ai],
                          apiVersions: [v2],
                          operations: [CREATE, UPDATE],
                          resources: [queues],
                        }

      # A webhook that refuses what it should is both registered and served.
      ready:
        - when: { isolated: true }
          use:
            dryRun: /apis/scheduling.run.ai/v2/queues
            object: { apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: { name: webhook-check }, spec: {} }
            denial: denied the request
        - when: { isolated: true }
          use:
            dryRun: /api/v1/namespaces/kai-resource-reservation/pods
            object:
              metadata: { name: webhook-check, annotations: { gpu-fraction: none } }
              spec:
                schedulerName: kai-scheduler
                serviceAccountName: kai-resource-reservation
                containers: [{ name: check, image: none }]
            denial: denied the request

    - name: KAI's PodGroup controller
      bundles: [kai-operator]
      startsFor: [podgroups.scheduling.run.ai]
      processes:
        - when: { isolated: true }
          use:
            name: kai-podgroupcontroller
            program: podgroupcontroller
            # No flag moves its webhook off the Queue controller's port.
            ownNetwork: { inner: 9443, outer: 9445 }
            args:
              - --metrics-bind-address=0
              - --health-probe-bind-address=0
              - { when: { byHand: false }, use: --qps=1 }
              - --burst=20
      objects:
        - when: { isolated: true }
          use:
            /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: { name: kai-podgroup-validation }
                webhooks:
                  - name: podgroup-validation.kai.scheduler
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9445/validate-scheduling-run-ai-v2alpha2-podgroup
                      caBundle: ${caBundle}
                    rules:
                      [
                        {
                          apiGroups: [scheduling.run.ai],
                          apiVersions: [v2alpha2],
                          operations: [CREATE, UPDATE],
                          resources: [podgroups],
                        },
                      ]
                    # Not in the install. Without it, podgrouper's groups would fare by whether this part had started.
                    matchConditions: [{ name: written-by-hand, expression: "!has(object.metadata.ownerReferences)" }]
      ready:
        - when: { isolated: true }
          use:
            dryRun: /apis/scheduling.run.ai/v2alpha2/namespaces/default/podgroups
            object:
              apiVersion: scheduling.run.ai/v2alpha2
              kind: PodGroup
              metadata: { name: webhook-check }
              spec: { subGroups: [{ name: twin, minMember: 1 }, { name: twin, minMember: 1 }] }
            denial: denied the request

    # These CRDs cost the API server a second each. harness/addons/kai/shards.ts starts the operator.
    - name: KAI's shards
      bundles: [kai-operator]
      startsFor: &operatorCrds [schedulingshards.kai.scheduler, configs.kai.scheduler]
      crds: *operatorCrds
      objects:
        - /apis/kai.scheduler/v1/schedulingshards:
            - { apiVersion: kai.scheduler/v1, kind: SchedulingShard, metadata: { name: default }, spec: {} }
          /apis/kai.scheduler/v1/configs:
            - apiVersion: kai.scheduler/v1
              kind: Config
              metadata: { name: kai-config }
              spec:
                namespace: kai-scheduler
                # The parts above are already running, and a rendered scheduler is run as a process.
                admission: &off { service: { enabled: false } }
                binder: *off
                podGrouper: *off
                podGroupController: *off
                queueController: *off
                nodeScaleAdjuster: *off
                scheduler: { replicas: 0 }
                # A shard may count on a Prometheus that another block sets up. The scheduler is never given the address.
                prometheus: { externalPrometheusUrl: "http://127.0.0.1:9" }

k3s:
  # Before 0.2.0, fake-gpu-operator's chart gets the rights that a GPU fraction needs only if this namespace exists.
  objects:
    /api/v1/namespaces:
      - { apiVersion: v1, kind: Namespace, metadata: { name: kai-resource-reservation } }

  chart:
    name: kai-scheduler
    flag: kai
    publisher: ghcr
    repository: *chart
    namespace: kai-scheduler

    # Helm values. The entries are merged in order.
    values:
      - when: { before: v0.19.0 }
        use: { global: { gpuSharing: true } }
      - when: { since: v0.19.0 }
        use: { global: { gpuSharingMode: NonMemoryEnforced } }
      # Every verdict waits for a cycle or two, and the default period is 1s.
      - scheduler: { args: { schedule-period: 200ms } }
      # The one node's room is left to the examples. By default these ask for more memory than a small engine has.
      - scheduler: &noRoom { resources: { requests: { cpu: "0", memory: "0" } } }
        admission: *noRoom
        binder: *noRoom
        podgrouper: *noRoom
        podgroupcontroller: *noRoom
        queuecontroller: *noRoom
        operator: *noRoom

    checkout:
      version: 0.0.0
      values:
        - global: { registry: ghcr.io/kai-scheduler/kai-scheduler, tag: "${version}" }

  # The Config's Ready covers every service but the scheduler, and says nothing of whether a webhook answers.
  ready:
    - { get: /apis/kai.scheduler/v1/configs/kai-config, condition: Ready }
    - { get: /apis/apps/v1/namespaces/kai-scheduler/deployments/kai-scheduler-default, condition: Available }
    - dryRun: /apis/scheduling.run.ai/v2/queues
      object: { apiVersion: scheduling.run.ai/v2, kind: Queue, metadata: { name: check }, spec: { resources: {} } }
    - dryRun: /apis/scheduling.run.ai/v2alpha2/namespaces/default/podgroups
      object:
        { apiVersion: scheduling.run.ai/v2alpha2, kind: PodGroup, metadata: { name: check }, spec: { minMember: 1 } }
    - dryRun: /api/v1/namespaces/default/pods
      object:
        metadata: { name: check }
        spec: { schedulerName: kai-scheduler, containers: [{ name: check, image: none }] }
