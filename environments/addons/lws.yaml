title: LeaderWorkerSet
version: v0.7.0
kinds: [leaderworkerset.x-k8s.io/LeaderWorkerSet]
workloads:
  - kind: leaderworkerset.x-k8s.io/LeaderWorkerSet
    replicas: [{ each: spec, count: [replicas, leaderWorkerTemplate.size] }]
    through: [/apis/apps/v1/statefulsets]
    alsoMakes: [/api/v1/services, /apis/apps/v1/controllerrevisions]
crds: lws-crds

bundles:
  - name: lws
    module: &module sigs.k8s.io/lws
    buildMinutes: 2
    publisher: kubernetes-images
    files:
      - name: lws-operator
        package: cmd
        image: { repository: lws/lws, path: manager }

  - name: lws-crds
    module: *module
    publisher: github
    files:
      - name: lws-crds
        folder: config/crd/bases
        address: kubernetes-sigs/lws/raw/${version}/config/crd/bases
        members: [leaderworkerset.x-k8s.io_leaderworkersets.yaml]

local:
  apiServerMiB: 50
  parts:
    - name: LeaderWorkerSet's controller
      bundles: [lws]
      startsFor: &crds [leaderworkersets.leaderworkerset.x-k8s.io]
      crds: *crds
      files:
        lws.yaml:
          apiVersion: config.lws.x-k8s.io/v1alpha1
          kind: Configuration
          leaderElection: { leaderElect: false }
          internalCertManagement: { enable: false }
          metrics: { bindAddress: "0" }
          health: { healthProbeBindAddress: "0" }
          webhook: { host: 127.0.0.1, port: 9447, certDir: k8s-webhook-server/serving-certs }
      processes:
        # Its port is fixed, and only a network of the cluster's own is sure to have it free.
        - when: { isolated: true }
          use: { name: lws-operator, program: lws-operator, args: [--config=lws.yaml, --zap-log-level=error] }
      objects:
        - when: { isolated: true }
          use:
            /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: { name: lws-mutating }
                webhooks:
                  - name: mleaderworkerset.kb.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9447/mutate-leaderworkerset-x-k8s-io-v1-leaderworkerset
                      caBundle: ${caBundle}
                    rules:
                      [
                        {
                          apiGroups: [leaderworkerset.x-k8s.io],
                          apiVersions: [v1],
                          operations: [CREATE, UPDATE],
                          resources: [leaderworkersets],
                        },
                      ]
                  - name: mpod.kb.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9447/mutate--v1-pod
                      caBundle: ${caBundle}
                    rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
                    objectSelector: { matchExpressions: [{ key: leaderworkerset.sigs.k8s.io/name, operator: Exists }] }
            /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: { name: lws-validating }
                webhooks:
                  - name: vleaderworkerset.kb.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9447/validate-leaderworkerset-x-k8s-io-v1-leaderworkerset
                      caBundle: ${caBundle}
                    rules:
                      [
                        {
                          apiGroups: [leaderworkerset.x-k8s.io],
                          apiVersions: [v1],
                          operations: [CREATE, UPDATE],
                          resources: [leaderworkersets],
                        },
                      ]
                  - name: vpod.kb.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9447/validate--v1-pod
                      caBundle: ${caBundle}
                    rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
                    objectSelector: { matchExpressions: [{ key: leaderworkerset.sigs.k8s.io/name, operator: Exists }] }
      ready:
        - when: { isolated: true }
          use: &webhookAnswers
            dryRun: /apis/leaderworkerset.x-k8s.io/v1/namespaces/default/leaderworkersets
            object:
              apiVersion: leaderworkerset.x-k8s.io/v1
              kind: LeaderWorkerSet
              metadata: { name: webhook-check }
              spec:
                leaderWorkerTemplate:
                  size: 4
                  subGroupPolicy: { subGroupSize: 5 }
                  workerTemplate: { spec: { containers: [{ name: check, image: none }] } }
            denial: denied the request

k3s:
  chart:
    name: lws
    publisher: kubernetes-images
    repository: lws/charts/lws
    bareVersion: true
    namespace: docprobe-lws
    values:
      - resources: { requests: { cpu: "0", memory: "0" } }
  ready:
    - { get: /apis/apps/v1/namespaces/docprobe-lws/deployments/lws-controller-manager, condition: Available }
    - *webhookAnswers
