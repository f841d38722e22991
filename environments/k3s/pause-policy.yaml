# An operator makes pods behind docprobe's back, and adds containers of its own to them. So the API server gives those
# pods the pause image, and leaves them only what bears on scheduling, as docprobe does for a page's own pods.

objects:
  /apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies:
    - apiVersion: admissionregistration.k8s.io/v1beta1
      kind: MutatingAdmissionPolicy
      metadata: { name: docprobe-pause }
      spec:
        failurePolicy: Fail
        reinvocationPolicy: Never
        matchConstraints:
          resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
        matchConditions:
          # The charts' own pods belong to these two, and so does no pod of a workload that an operator runs.
          - name: made-for-an-operator
            expression: >-
              has(object.metadata.ownerReferences) &&
              object.metadata.ownerReferences.exists(owner, !(owner.kind in ['ReplicaSet', 'DaemonSet']))
          # A dry run must judge the pod as it is written.
          - name: stored
            expression: "!request.dryRun || request.name == 'docprobe-check'"
        variables:
          - name: spec
            expression: dyn(object.spec)
          # The pause image never exits, so only a sidecar can stay an init container.
          - name: kept
            expression: >-
              {
                'containers': dyn(variables.spec.containers),
                'initContainers': dyn(variables.spec.?initContainers.orValue([]).filter(each, has(each.restartPolicy)))
              }
          # Each is added first, since only a field that is there can be removed.
          - name: dropped
            expression: "['hostNetwork', 'hostPID', 'hostIPC', 'hostUsers', 'imagePullSecrets', 'runtimeClassName']"
        mutations:
          - patchType: JSONPatch
            jsonPatch:
              expression: >-
                variables.dropped.map(field, JSONPatch{op: 'add', path: '/spec/' + field, value: false}) +
                variables.dropped.map(field, JSONPatch{op: 'remove', path: '/spec/' + field}) +
                [
                  JSONPatch{op: 'add', path: '/spec/securityContext', value: {
                    'runAsNonRoot': dyn(true), 'runAsUser': dyn(65535), 'seccompProfile': dyn({'type': 'RuntimeDefault'})
                  }},
                  JSONPatch{op: 'add', path: '/spec/volumes', value:
                    variables.spec.?volumes.orValue([]).filter(volume, has(volume.persistentVolumeClaim))}
                ] +
                variables.kept.map(field, JSONPatch{op: 'add', path: '/spec/' + field, value: variables.kept[field].map(each, {
                  'name': dyn(each.name),
                  'image': dyn('${pauseImage}'),
                  ?'resources': each.?resources,
                  ?'restartPolicy': each.?restartPolicy,
                  'securityContext': dyn({'allowPrivilegeEscalation': dyn(false), 'capabilities': dyn({'drop': ['ALL']})})
                })})

  /apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicybindings:
    - apiVersion: admissionregistration.k8s.io/v1beta1
      kind: MutatingAdmissionPolicyBinding
      metadata: { name: docprobe-pause }
      spec: { policyName: docprobe-pause }

# The policy is in force once a dry run of this pod comes back with the pause image.
check:
  metadata:
    name: docprobe-check
    ownerReferences: [{ apiVersion: batch/v1, kind: Job, name: check, uid: check }]
  spec: { containers: [{ name: check, image: none }] }
