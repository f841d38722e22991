# The k3s container.
image: rancher/k3s
# It writes a static pod's manifest on the node.
shellImage: docker.io/library/busybox:1.37
pauseImage: registry.k8s.io/pause:3.10
# What k3s, KAI and fake-gpu-operator are thought to need. An engine of 2 GiB reports a little more than this.
memoryMiB: 1800
command:
  - server
  # No page may change an object with such a name. A taint on this node would evict the install.
  - --node-name=docprobe-k3s
  # A simulated node is ready as soon as it is made.
  - --kube-apiserver-arg=disable-admission-plugins=TaintNodesByCondition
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
  # For simulated-nodes.yaml.
  - { when: { before: v1.36.0 }, use: --kube-apiserver-arg=feature-gates=MutatingAdmissionPolicy=true }
  - when: { before: v1.36.0 }
    use: --kube-apiserver-arg=runtime-config=admissionregistration.k8s.io/v1beta1=true
