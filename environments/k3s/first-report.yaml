# For --config: the versions on which the fault of docs-under-test/queues was first reported.
env: k3s
versions: { k3s: v1.36.5, kai: v0.18.6, fakeGpuOperator: 0.2.1 }
