// What an API group's name tells, with no cluster to ask.

const BUILT_IN =
  /^[^.]*$|^(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io$/;

const OF_FILES =
  /\.config\.k8s\.io$|^(?:admission|apiserver|audit|client\.authentication|(?:credentialprovider\.)?kubelet|kubeadm)\.k8s\.io$|^kind\.(?:x-|sigs\.)k8s\.io$/;

/** Whether its kinds are the config files and messages of Kubernetes' own programs, which no cluster serves. */
export const isFileGroup = (group: string): boolean => OF_FILES.test(group);

export const needsCrds = (group: string): boolean => !BUILT_IN.test(group) && !isFileGroup(group);
