#!/bin/bash
# get-node.sh FOLDER: unpacks the programs of a node from conda-forge and Debian. Nothing is installed on the host.
set -euo pipefail
out=$1 work=$1.partial
rm -rf "$work"
mkdir -p "$work"/{debs,node/bin,node/cni,node/lib}
cd "$work"
# A kubelet may be up to three minor versions older than its API server.
micromamba create --yes --quiet --prefix "$work/conda" --override-channels -c conda-forge kubernetes-node==1.34.3
cp conda/bin/{kubelet,kube-proxy} node/bin
(cd debs && apt-get download -qq -o APT::Sandbox::User="$(id -un)" \
  busybox-static containerd containernetworking-plugins iptables libip4tc2 libip6tc2 libxtables12 runc)
for package in debs/*.deb; do dpkg-deb -x "$package" root; done
for name in busybox containerd containerd-shim-runc-v2 ctr runc xtables-legacy-multi; do
  cp "$(find root -type f -path "*bin/$name" -print -quit)" node/bin
done
cp root/usr/lib/cni/{ptp,host-local,loopback,portmap} node/cni
cp -a root/usr/lib/*-linux-gnu/{lib*,xtables} node/lib
chmod -R a+rX node
mv node "$out"
rm -rf "$work"
