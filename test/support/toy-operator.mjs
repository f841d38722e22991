// An operator for the kind Kettle, which reports what a Kettle's `spec.outcome` asks it to. Its one flag is a health port.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Api } from '../../dist/model/kube/api.js';

const CONDITIONS = {
  boils: { type: 'Ready', status: 'True' },
  leaks: { type: 'Stalled', status: 'True', reason: 'Leaking', message: 'the kettle has a hole' },
  simmers: { type: 'Ready', status: 'False', reason: 'Lukewarm', message: 'the hob is off' },
};

const { clusters, users } = JSON.parse(readFileSync(process.env.KUBECONFIG, 'utf8'));
const { server, 'certificate-authority-data': ca } = clusters[0].cluster;
const api = new Api({ server, ca: atob(ca), token: users[0].user.token }, new AbortController().signal);
createServer((_, response) => response.end()).listen(Number(process.argv[2]), '127.0.0.1');

for (; ; await sleep(50)) {
  for (const { metadata, spec, status } of await api.list('/apis/example.com/v1/kettles')) {
    const hasWater = !spec.water || (await api.get(`/api/v1/namespaces/default/configmaps/${spec.water}`));
    const condition = hasWater ? CONDITIONS[spec.outcome] : CONDITIONS.leaks;
    if (status || !condition) continue;
    await api.patch(`/apis/example.com/v1/namespaces/default/kettles/${metadata.name}`, {
      status: { conditions: [condition] },
    });
  }
}
