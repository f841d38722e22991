# What KWOK does in place of a kubelet.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: { name: node-turns-ready }
spec:
  resourceRef: { apiGroup: v1, kind: Node }
  selector:
    matchExpressions:
      - { key: '.status.conditions.[] | select(.type == "Ready") | .status', operator: NotIn, values: ["True"] }
  next:
    statusTemplate: |
      conditions:
        - { type: Ready, status: 'True', reason: KubeletReady }
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: { name: bound-pod-runs }
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: DoesNotExist }
      - { key: .status.phase, operator: In, values: [Pending] }
  next:
    statusTemplate: |
      {{ $now := Now }}
      phase: Running
      startTime: {{ Quote $now }}
      conditions:
        - { type: Initialized, status: 'True', lastTransitionTime: {{ Quote $now }} }
        - { type: ContainersReady, status: 'True', lastTransitionTime: {{ Quote $now }} }
        - { type: Ready, status: 'True', lastTransitionTime: {{ Quote $now }} }
      containerStatuses:
      {{ range .spec.containers }}
        - name: {{ Quote .name }}
          image: {{ Quote .image }}
          ready: true
          started: true
          restartCount: 0
          # The API server takes this field as the sign of a kubelet that can resize a pod in place.
          resources: {}
          state: { running: { startedAt: {{ Quote $now }} } }
      {{ end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
# A pod that a finalizer keeps would hold its room. A Job lifts its own only with its next pod, after a back-off.
metadata: { name: deleted-pod-stops }
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: Exists }
      - { key: ".metadata.finalizers.[]", operator: Exists }
      - { key: ".metadata.deletionGracePeriodSeconds | tostring", operator: In, values: ["0"] }
      - { key: .status.phase, operator: In, values: [Running] }
  next:
    statusTemplate: |
      phase: Failed
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: { name: deleted-pod-goes }
spec:
  resourceRef: { apiGroup: v1, kind: Pod }
  selector:
    matchExpressions:
      - { key: .metadata.deletionTimestamp, operator: Exists }
      # With no grace, the API server removes the pod itself.
      - { key: ".metadata.deletionGracePeriodSeconds | tostring", operator: NotIn, values: ["0"] }
  next: { delete: true }
