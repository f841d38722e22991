# The processes of a local cluster. Each runs in the cluster's own folder, which only its user can enter.

# These make the API.
first:
  - name: etcd
    program: etcd
    args:
      - --data-dir=etcd
      # Unix sockets, so that no other user can reach it. etcd wants their names to look like host:port.
      - --listen-client-urls=unix://etcd.sock:0
      - --advertise-client-urls=unix://etcd.sock:0
      - --listen-peer-urls=unix://peer.sock:0
      - --initial-advertise-peer-urls=unix://peer.sock:0
      - --initial-cluster=default=unix://peer.sock:0
      - --heartbeat-interval=5
      - --election-timeout=25
      - --unsafe-no-fsync
      - --snapshot-count=1000
      - --logger=zap
      - --log-level=error
    env: { ETCD_UNSUPPORTED_ARCH: arm64 }

  - name: kube-apiserver
    program: kube-apiserver
    args:
      - --etcd-servers=unix://etcd.sock:0
      - --etcd-compaction-interval=30s
      - { when: { byHand: false }, use: --event-ttl=1m }
      - { when: { byHand: true }, use: --event-ttl=2h }
      - --bind-address=127.0.0.1
      - --advertise-address=127.0.0.1
      - --secure-port=${apiPort}
      - --endpoint-reconciler-type=none
      - --tls-cert-file=k8s-webhook-server/serving-certs/tls.crt
      - --tls-private-key-file=k8s-webhook-server/serving-certs/tls.key
      - --token-auth-file=tokens.csv
      - --anonymous-auth=false
      # The one token is an administrator's, and setting up RBAC's roles would take a second.
      - --authorization-mode=AlwaysAllow
      - --service-account-key-file=accounts.pub
      - --service-account-signing-key-file=accounts.key
      - --service-account-issuer=https://kubernetes.default.svc
      - --service-cluster-ip-range=10.96.0.0/16
      - --allow-privileged
      - --enable-priority-and-fairness=false
      - --profiling=false
      # The watch cache stays on: without it a run is slower, for 70 MB less.
      # With etcd 3.4, streaming lists stall their clients for seconds.
      - --feature-gates=WatchList=false
      # No controller here would lift the taint that this puts on a new node.
      - --disable-admission-plugins=TaintNodesByCondition
      - when: { isolated: false }
        use: --egress-selector-config-file=egress.yaml
    # The limit is soft. It keeps a long run from tripling a heap that holds its recent history.
    # It does half of the cluster's work, so it alone may use every core.
    env: { GOGC: "200", GOMEMLIMIT: "${apiServerMiB}MiB", GOMAXPROCS: "" }

# These start once the CRDs are served.
then:
  - name: kwok
    program: kwok
    args:
      - --kubeconfig=kubeconfig
      - --config=stages.yaml
      - --manage-all-nodes
      - --node-lease-duration-seconds=0
      - --cidr=10.244.0.0/16

  - name: kube-scheduler
    program: kube-scheduler
    isScheduler: true
    args:
      - --kubeconfig=kubeconfig
      - --leader-elect=false
      - --secure-port=0
      - --kube-api-qps=500
      - --kube-api-burst=1000

# This starts once the API server is wholly ready. Any sooner, it would wait a full second before it looked again.
last:
  - name: kube-controller-manager
    program: kube-controller-manager
    args:
      - --kubeconfig=kubeconfig
      - --leader-elect=false
      - --secure-port=0
      - --root-ca-file=k8s-webhook-server/serving-certs/tls.crt
      - --flex-volume-plugin-dir=flex
      - --kube-api-qps=500
      - --kube-api-burst=1000
      - --pvclaimbinder-sync-period=1s
      - --horizontal-pod-autoscaler-sync-period=100ms
      # Only those that stand between a manifest and its pods, or clean up after it.
      - --controllers=deployment-controller,replicaset-controller,replicationcontroller-controller
      - --controllers=statefulset-controller,daemonset-controller,job-controller,garbage-collector-controller
      - --controllers=resourcequota-controller,namespace-controller,serviceaccount-controller
      - --controllers=root-ca-certificate-publisher-controller,taint-eviction-controller,disruption-controller
      - --controllers=persistentvolume-binder-controller,persistentvolume-protection-controller
      - --controllers=persistentvolumeclaim-protection-controller
      # Operators wait for these, and tutorials read what they make.
      - --controllers=serviceaccount-token-controller,endpointslice-controller,endpoints-controller
      - --service-account-private-key-file=accounts.key
      # It is only asked whether a target exists: no page's autoscaler is stored.
      - --controllers=horizontal-pod-autoscaler-controller
