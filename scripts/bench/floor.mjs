import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { awaitApiServer } from '../../harness/cluster/local/boot.js';
import { makeCredentials } from '../../harness/cluster/local/credentials.js';
import { Api } from '../../harness/model/kube/api.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  server.close();
  return port;
}

/** The seconds from starting a bare etcd and kube-apiserver to /readyz. Its flags do not follow docprobe's. */
export async function floor(programs) {
  const cwd = mkdtempSync(join(tmpdir(), 'floor-'));
  const { token, cert, key, accounts } = await makeCredentials();
  const files = {
    cert,
    key,
    public: accounts.publicKey,
    private: accounts.privateKey,
    tokens: `${token},admin,admin,system:masters\n`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const [store, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const port = await freePort();
  const flags = {
    etcd: `--data-dir=etcd --heartbeat-interval=5 --election-timeout=25 --unsafe-no-fsync
      --listen-client-urls=${store} --advertise-client-urls=${store} --listen-peer-urls=${peer}`,
    'kube-apiserver': `--etcd-servers=${store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1
      --secure-port=${port} --endpoint-reconciler-type=none --tls-cert-file=cert --tls-private-key-file=key
      --token-auth-file=tokens --authorization-mode=RBAC --service-account-key-file=public
      --service-account-signing-key-file=private --service-account-issuer=https://kubernetes.default.svc
      --service-cluster-ip-range=10.96.0.0/16 --allow-privileged --enable-priority-and-fairness=false
      --feature-gates=WatchList=false`,
  };
  const end = new AbortController();
  const start = performance.now();
  const children = Object.entries(flags).map(([name, text]) =>
    spawn(programs[name], text.split(/\s+/), { cwd, env: { GOGC: '400' }, stdio: 'ignore' }),
  );
  const exits = children.map((child) => once(child, 'exit'));
  try {
    await awaitApiServer(new Api({ server: `https://127.0.0.1:${port}`, ca: cert, token }, end.signal));
    return (performance.now() - start) / 1000;
  } finally {
    end.abort();
    for (const child of children) child.kill('SIGKILL');
    await Promise.all(exits);
    rmSync(cwd, { recursive: true });
  }
}
