# Kubeflow's training operator, for PyTorchJob. Each further kind would cost the API server as much again.
title: Kubeflow Training Operator
version: v1.9.3
kinds: [kubeflow.org/PyTorchJob]
workloads:
  - kind: kubeflow.org/PyTorchJob
    replicas: [{ each: spec.pytorchReplicaSpecs.*, count: [replicas] }]
    suspendedBy: spec.runPolicy.suspend
    alsoMakes: [/api/v1/services, /apis/autoscaling/v2/horizontalpodautoscalers]
crds: kubeflow-crds

bundles:
  - name: kubeflow
    module: &module github.com/kubeflow/training-operator
    buildMinutes: 2
    publisher: ghcr
    files:
      - name: kubeflow-operator
        package: cmd/training-operator.v1
        image: { repository: kubeflow/training-v1/training-operator, tag: v1-d6eb98e, path: manager }

  - name: kubeflow-crds
    module: *module
    publisher: github
    files:
      - name: kubeflow-crds
        folder: manifests/base/crds
        address: kubeflow/training-operator/raw/${version}/manifests/base/crds
        members: [kubeflow.org_pytorchjobs.yaml]

local:
  apiServerMiB: 30
  parts:
    - name: the training operator
      bundles: [kubeflow]
      startsFor: &crds [pytorchjobs.kubeflow.org]
      crds: *crds
      processes:
        # Its webhook listens on every interface.
        - when: { isolated: true }
          use:
            name: kubeflow-operator
            program: kubeflow-operator
            # It looks for its certificate there, whatever TMPDIR says.
            certDir: /tmp/k8s-webhook-server/serving-certs
            args:
              - --enable-scheme=pytorchjob
              - --metrics-bind-address=0
              - --health-probe-bind-address=0
              - --webhook-server-port=9446
              - --kube-api-qps=500
              - --kube-api-burst=1000
              - --zap-log-level=error
      objects:
        - /api/v1/namespaces:
            - { apiVersion: v1, kind: Namespace, metadata: { name: kubeflow } }
        - /api/v1/namespaces/kubeflow/secrets:
            - { apiVersion: v1, kind: Secret, metadata: { name: training-operator-webhook-cert } }
        - when: { isolated: true }
          use:
            # Under its usual name, the operator would overwrite the caBundle.
            /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations:
              - apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: { name: kubeflow-validating }
                webhooks:
                  - name: validator.pytorchjob.training-operator.kubeflow.org
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig:
                      url: https://127.0.0.1:9446/validate-kubeflow-org-v1-pytorchjob
                      caBundle: ${caBundle}
                    rules:
                      [
                        {
                          apiGroups: [kubeflow.org],
                          apiVersions: [v1],
                          operations: [CREATE, UPDATE],
                          resources: [pytorchjobs],
                        },
                      ]
      ready:
        - when: { isolated: true }
          use:
            dryRun: /apis/kubeflow.org/v1/namespaces/default/pytorchjobs
            object:
              apiVersion: kubeflow.org/v1
              kind: PyTorchJob
              metadata: { name: webhook-check }
              spec: { pytorchReplicaSpecs: { Worker: {} } }
            denial: denied the request
