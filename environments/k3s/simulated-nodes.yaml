# Simulated nodes beside the real one. KWOK plays their kubelet, with the stages of the local environment.

kwok:
  - /api/v1/namespaces:
      - { apiVersion: v1, kind: Namespace, metadata: { name: docprobe-kwok } }
  - /api/v1/namespaces/docprobe-kwok/serviceaccounts:
      - { apiVersion: v1, kind: ServiceAccount, metadata: { name: kwok } }
    /api/v1/namespaces/docprobe-kwok/configmaps:
      - { apiVersion: v1, kind: ConfigMap, metadata: { name: stages }, data: { stages.yaml: "${stages}" } }
    /apis/rbac.authorization.k8s.io/v1/clusterrolebindings:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: { name: docprobe-kwok }
        roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
        subjects: [{ kind: ServiceAccount, namespace: docprobe-kwok, name: kwok }]
  - /api/v1/namespaces/docprobe-kwok/pods:
      - apiVersion: v1
        kind: Pod
        metadata: { name: kwok }
        spec:
          nodeName: ${realNode}
          serviceAccountName: kwok
          containers:
            - name: kwok
              image: registry.k8s.io/kwok/kwok:${kwok}
              args:
                - --config=/stages/stages.yaml
                - --manage-all-nodes=false
                - --manage-nodes-with-label-selector=${simulated}=true
                # Without leases, k3s would take these nodes for dead.
                - --node-lease-duration-seconds=40
                - --cidr=10.244.0.0/16
              volumeMounts: [{ name: stages, mountPath: /stages }]
          volumes: [{ name: stages, configMap: { name: stages } }]

# With these labels, fake-gpu-operator would take a simulated node for one of its own, and put its other labels back.
withoutLabels: [run.ai/simulated-gpu-node-pool, nvidia.com/gpu.deploy.dcgm-exporter]

# Without --run-images, no pod of a page may start as it is written, whoever makes it. A kubelet refuses a pod whose
# selector it does not match, so this holds against `nodeName` and a Binding too.
confinement:
  /apis/${policyApi}/mutatingadmissionpolicies:
    - apiVersion: ${policyApi}
      kind: MutatingAdmissionPolicy
      metadata: { name: docprobe-simulated }
      spec:
        failurePolicy: Fail
        reinvocationPolicy: IfNeeded
        matchConstraints:
          resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
        matchConditions:
          - name: not-of-the-install
            expression: "!request.namespace.startsWith('docprobe-') && !(request.namespace in ${installNamespaces})"
          # docprobe has given such a pod the pause image.
          - name: not-paused
            expression: >-
              request.operation == 'CREATE'
              ? dyn(request.options).?fieldManager.orValue('') != '${pausedManager}'
              : '${simulated}' in oldObject.spec.?nodeSelector.orValue({})
        mutations:
          - patchType: JSONPatch
            jsonPatch:
              expression: >-
                (has(object.spec.nodeSelector) ? [] : [JSONPatch{op: 'add', path: '/spec/nodeSelector', value: {}}]) +
                [JSONPatch{op: 'add', path: '/spec/nodeSelector/' + jsonpatch.escapeKey('${simulated}'), value: 'true'}]

  /apis/${policyApi}/mutatingadmissionpolicybindings:
    - apiVersion: ${policyApi}
      kind: MutatingAdmissionPolicyBinding
      metadata: { name: docprobe-simulated }
      spec: { policyName: docprobe-simulated }
