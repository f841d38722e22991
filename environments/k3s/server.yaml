# The k3s container.
image: rancher/k3s
pauseImage: registry.k8s.io/pause:3.10
# What k3s, KAI and fake-gpu-operator are thought to need. An engine of 2 GiB reports a little more than this.
memoryMiB: 1800
command:
  - server
  # A name that no page uses, since a taint on this node would evict the install. `docprobe-…` could not be labelled.
  - --node-name=k3s-of-docprobe
  # fake-gpu-operator gives GPUs to the nodes of this pool.
  - --node-label=run.ai/simulated-gpu-node-pool=default
  # Each of these would put pods in kube-system, and none has a part in scheduling.
  - --disable=local-storage,metrics-server,servicelb,traefik
  # k3s's RuntimeClass "nvidia" would keep Helm from installing fake-gpu-operator's.
  - --disable=runtimes
  - --disable-helm-controller
  - --disable-network-policy

# Real images need DNS: fake-gpu-operator's nvidia-smi finds its server by name.
withPauseImages:
  - --disable=coredns

# For pause-policy.yaml.
withPausePolicy:
  - --kube-apiserver-arg=feature-gates=MutatingAdmissionPolicy=true
  - --kube-apiserver-arg=runtime-config=admissionregistration.k8s.io/v1beta1=true
